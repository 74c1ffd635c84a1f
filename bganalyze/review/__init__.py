"""Rates the plays, cube decisions and luck of a match."""
