"""Jellyfish text transcripts."""
