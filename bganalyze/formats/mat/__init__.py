"""Jellyfish text transcripts (.mat, .txt)."""
