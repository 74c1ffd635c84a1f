"""What positions are worth: the values that engines and files give, match equities, and PR."""
