"""The rules of backgammon. Standard library only: no text, no I/O."""
