"""The errors that bganalyze raises. Each message is written for the user."""


class InputError(ValueError):
    """Input that cannot be used. It is the base of all the others."""


class InvalidValueError(InputError):
    """A position, cube, roll, score or ID that cannot occur, or text that names none."""


class IllegalActionError(InputError):
    """An action that the rules do not allow at this point of the game."""


class AmbiguousPlayError(IllegalActionError):
    """A play that could mean either of two legal plays."""


class EngineError(InputError):
    """An engine that is missing, does not run, or cannot evaluate the position."""


class OutputError(InputError):
    """A file that cannot be written, or that must not be."""
