"""`bganalyze record`."""

import sys
from dataclasses import dataclass
from pathlib import Path

from bganalyze.app.record import Refusal, Session, enter_all
from bganalyze.cli.console import complain, finish, warn, write, write_all
from bganalyze.cli.options import argument, option
from bganalyze.formats import limits
from bganalyze.render.terminal import safe
from bganalyze.render.text.record import score_heading, waiting_line, what_happened


@dataclass
class RecordCommand:
    """Type a match in, turn by turn, in shorthand. Every turn is saved at once."""

    file: Path = argument("FILE", "A .mat, .sgf or .json file. One that exists is resumed.")
    players: tuple[str, str] | None = option("--players A B", "The two players' names.")
    length: int | None = option(
        "--length N", "The match length, or 0 for money.", min=0, max=limits.MATCH_LENGTH
    )

    def run(self) -> None:
        is_watched = sys.stdin.isatty()
        session = Session(self.file, self.players, self.length, is_watched)
        if is_watched:
            from bganalyze.cli.record_prompt import converse

            converse(session)
        has_failed = not is_watched and _read_lines(session)
        if session.file.backup:
            warn(
                f"{self.file} has been rewritten, and the original is kept as {session.file.backup}"
            )
        if doubt := session.sheet.doubt:
            complain(doubt)
        if waiting := session.draft.waiting:
            warn(f"{waiting_line(waiting)} They are kept in the file as remarks.")
        saved = f"It is saved in {self.file}." if self.file.exists() else "Nothing was entered."
        write(safe(f"{score_heading(session.sheet.settled)}. {saved}") + "\n")
        finish(has_failed or bool(doubt or (waiting and not is_watched)))


def _read_lines(session: Session) -> bool:
    """True if a line was refused."""
    has_failed = False
    for entered in enter_all(session, sys.stdin.buffer):
        if isinstance(entered, Refusal):
            complain(f"line {entered.number}: {entered.reason}")
            has_failed = True
        else:
            before, told = entered
            write_all(f"{safe(text)}\n" for text in (*what_happened(before, session.sheet), *told))
    return has_failed
