"""Backgammon SGF, as GNU Backgammon writes it."""
