"""Plays and positions as text."""
