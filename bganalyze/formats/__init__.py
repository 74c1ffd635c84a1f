"""Bytes to records and back. A reader never judges what it reads."""
