"""Presents results. Nothing here computes one."""
