"""Pages that stand by themselves, and sites of them."""
