"""A site of linked pages: an index, and a page for each player and for each match."""
