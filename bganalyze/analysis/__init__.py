"""Rates plays, cube decisions and luck."""
