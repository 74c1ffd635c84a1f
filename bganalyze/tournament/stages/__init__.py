"""The stages of an event: which matches each has, its format, its places and its bracket."""
