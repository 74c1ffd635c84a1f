"""The .xg and .xgp files of eXtreme Gammon. Its player 1 is the left seat."""
