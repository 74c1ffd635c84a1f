"""Pools, clusters, and finding and saving files. It knows no backgammon."""
