"""The use cases, which the command line and the library both call."""
