"""What positions are worth: our own networks and their search, and other programs' opinions."""
