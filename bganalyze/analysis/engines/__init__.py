"""The sources of evaluations: two engines, and analysis stored in a file."""
