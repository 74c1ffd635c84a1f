"""Evaluates positions: the engines, how deep they look, and the cache."""
