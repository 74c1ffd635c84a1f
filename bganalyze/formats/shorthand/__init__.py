"""Notes typed in shorthand. Unlike a transcript, they cannot be read without following the game.

`layout` and `phrases` turn lines into notes. `plays` finds the legal plays that a note fits,
`branches` takes one reading of a game past one note, and `games` picks among the readings.
"""
