"""Computer-played sample matches, installed as `bganalyze.samples`."""
