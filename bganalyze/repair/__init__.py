"""Finds the typo behind an error, and the edit that mends it."""
