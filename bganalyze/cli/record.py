"""`bganalyze record`."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import complain, finish, warn, write
from bganalyze.errors import InputError, OutputError
from bganalyze.formats import limits
from bganalyze.render.text.terminal import safe

if TYPE_CHECKING:
    from bganalyze.app.recording.session import Session

_MOST_REFUSED_IN_A_ROW = 3


def record(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A .mat, .sgf or .json file. One that exists is resumed."
        ),
    ],
    players: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="The two players' names.")
    ] = None,
    length: Annotated[
        int | None,
        typer.Option(
            min=0, max=limits.MATCH_LENGTH, metavar="N", help="The match length, or 0 for money."
        ),
    ] = None,
) -> None:
    """Type a match in, turn by turn, in shorthand. Every turn is saved at once."""
    from bganalyze.app.recording.session import Session
    from bganalyze.render.text.record import score_heading, waiting_line

    is_watched = sys.stdin.isatty()
    session = Session(file, players, length, is_watched)
    if is_watched:
        from bganalyze.cli.record_prompt import converse

        converse(session)
    has_failed = not is_watched and _read_lines(session)
    if session.file.backup:
        warn(f"{file} is now written in our own way. The original is kept as {session.file.backup}")
    if doubt := session.sheet.doubt:
        complain(doubt)
    if waiting := session.draft.waiting:
        warn(f"{waiting_line(waiting)} They are kept in the file as remarks.")
    saved = f"It is saved in {file}." if file.exists() else "Nothing was entered."
    write(safe(f"{score_heading(session.sheet.settled)}. {saved}") + "\n")
    finish(has_failed or bool(doubt or (waiting and not is_watched)))


def _read_lines(session: "Session") -> bool:
    """True if a line was refused. As at the prompt, the next line may put it right."""
    from bganalyze.render.text.record import what_happened

    refusals, in_a_row = 0, 0
    held: tuple[int, str, str] | None = None  # a refusal that the next line may explain
    lines = iter(lambda: sys.stdin.buffer.readline(4 * limits.LINE_CHARACTERS + 4), b"")
    for number, data in enumerate(lines, 1):
        line = data.decode(errors="replace").strip()
        if line.lower() in ("quit", "q", "exit"):
            break
        if not line:
            continue
        if (
            held
            and re.fullmatch(r"(.*: *)?[1-6]-?[1-6]:?", held[1])
            and re.search("(?i)resign|win", line)
        ):
            line, held = f"{held[1]} {line}", None  # the player rolled, and then resigned
        elif held and line.lower() != "stands":
            complain(f"line {held[0]}: {held[2]}")
            refusals += 1
        before, held = session.sheet, None
        try:
            told = session.enter(line)
        except OutputError:
            raise
        except InputError as error:
            held, in_a_row = (number, line, str(error)), in_a_row + 1
            if in_a_row == _MOST_REFUSED_IN_A_ROW:
                held = (
                    number,
                    line,
                    f"{error}\nthat is {in_a_row} lines in a row, so the rest are not read",
                )
                break
        else:
            in_a_row = 0
            write(
                "".join(
                    f"{safe(text)}\n" for text in (*what_happened(before, session.sheet), *told)
                )
            )
    if held:
        complain(f"line {held[0]}: {held[2]}")
    return bool(refusals or held)
