"""Finds files and runs jobs on them."""
