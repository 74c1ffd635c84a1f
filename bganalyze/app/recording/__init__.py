"""Typing a match in: the `sheet` so far, the `session` that changes it, and the `file` it is in."""
