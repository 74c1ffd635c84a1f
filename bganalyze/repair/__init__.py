"""Finds the slip behind an error, and the edit that mends it."""
