"""Pools, clusters, the cache file and saving. It knows no backgammon."""
