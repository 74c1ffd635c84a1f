"""Replays a record through the rules and rules on every claim in it."""
