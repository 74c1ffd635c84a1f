"""The stated limits on input. Each is far above real use, and keeps a reader's memory bounded."""

from dataclasses import dataclass

from bganalyze.diagnostics import Code, Span, UnreadableError

MB = 2**20
FILE_BYTES = 32 * MB
TRANSCRIPT_CHARACTERS = 5 * MB  # some 3,500 games
LINE_CHARACTERS = 4_000
LINES = 200_000
UNREADABLE_CELLS = 1_000
SGF_VALUES = 1_000_000
SGF_NESTING = 200
JSON_VALUES = 2_000_000
BGF_BYTES = 32 * MB  # decompressed
BGF_VALUES = 3_000_000  # some 250 analysed games
BGF_NESTING = 50
BGF_TEXT = MB  # characters of comments and tags
XG_MATCH_BYTES = 256 * MB  # some 50,000 turns
XG_COMMENT_BYTES = 4 * MB  # of rich text: some 10,000 comments
XG_INDEX_BYTES = MB
# These are the format's own, but for a whole file, which may hold many matches.
OGXM_GAMES = 1_000  # of one match
OGXM_SECTIONS = 4_096  # of one match
OGXM_LIST = 100_000
OGXM_PLIES = 100_000
OGXM_DECISIONS = 300_000
OGXM_NOTES = 4_096
ZIP_MEMBERS = 50_000
ZIP_DIRECTORY_BYTES = 16 * MB
ZIP_BYTES = 1024 * MB  # all of its members, decompressed
SHEET_ROWS = 200_000
SHEET_CELLS = 2_000_000
MATCH_LENGTH = 9_999
NUMBER = 999_999_999  # a cube value, a score or a game's points
ENTRIES = 5_000  # rolls, cube actions and the like in one game
FAULTS = 100  # of one game. Once it has an error, no more than these are listed
DOUBLES = 28  # in one game, with beavers: a backgammon on that cube is still within NUMBER


def refuse_above(limit: int, amount: int, what: str, span: Span | None = None) -> None:
    if amount > limit:
        raise UnreadableError(f"{what} is over the limit of {limit:,}", Code.TOO_LARGE, span)


@dataclass
class Tally:
    """A running count of something in a file, which is refused once the count passes its limit."""

    limit: int
    what: str
    count: int = 0

    def add(self, amount: int = 1) -> None:
        self.count += amount
        refuse_above(self.limit, self.count, self.what)
