"""The GNU Backgammon executable. It analyses an SGF file that we write, and saves it again."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, TemporaryFile

from bganalyze.engine.evaluation import Evaluation, Level, Turn, at_one_depth
from bganalyze.engine.method import stored_evaluation
from bganalyze.errors import EngineError
from bganalyze.formats.sgf.reader import read_sgf
from bganalyze.formats.sgf.writer import write_sgf
from bganalyze.record import (
    DoubleEntry,
    Entry,
    GameRecord,
    Record,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import LEFT, other
from bganalyze.rules.plays import legal_plays

# It counts one ply fewer than we do. Standard is its "world class", and deep its "grandmaster".
_PLIES = {Level.QUICK: 1, Level.STANDARD: 2, Level.DEEP: 3}
_SECONDS_FOR_A_TURN = 120


def find_gnubg() -> str | None:
    # Debian installs it in /usr/games, which is not on every user's PATH.
    path = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    found = shutil.which("gnubg-cli", path=path) or shutil.which("gnubg", path=path)
    return found and str(Path(found).absolute())


def run_gnubg(commands: Sequence[str], folder: Path, timeout: float) -> str:
    """Run commands in a folder, with none of the user's settings. It exits 0 whatever happens."""
    with TemporaryFile() as script, TemporaryFile() as output:
        script.write(os.fsencode("\n".join(commands) + "\n"))
        script.seek(0)
        process = subprocess.Popen(
            [find_gnubg() or "gnubg", "-t", "-q", "-r"],
            cwd=folder,
            env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "en", "HOME": str(folder)},
            stdin=script,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        _wait_for(process, timeout)
        output.seek(0)
        return output.read().decode(errors="replace")


def _wait_for(process: subprocess.Popen[bytes], timeout: float) -> None:
    """Wait for it to end. If the wait is interrupted, the process is gone before we go on."""
    try:
        deadline = time.monotonic() + timeout
        while process.poll() is None:  # on Windows, nothing can interrupt a plain wait
            if time.monotonic() > deadline:
                raise EngineError(f"GNU Backgammon gave no answer in {timeout:g} seconds")
            time.sleep(0.01)
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        raise EngineError(f"GNU Backgammon failed with exit code {process.returncode}")


def quoted_path(path: PurePath) -> str:
    """A file's name in a command. It must be absolute: on Windows the program changes folder."""
    escape = "%" if sys.platform == "win32" else "\\"
    return '"' + str(path).replace(escape, escape * 2).replace('"', escape + '"') + '"'


def version() -> str:
    if not find_gnubg():
        raise EngineError(
            "GNU Backgammon is not installed. It comes with `apt-get install gnubg`, or from "
            "gnu.org, and must be on the PATH"
        )
    try:
        with TemporaryDirectory() as folder:
            banner = run_gnubg(["show version"], Path(folder), _SECONDS_FOR_A_TURN)
    except (EngineError, OSError) as error:
        raise EngineError(f"GNU Backgammon is installed, but does not run: {error}") from None
    found = re.search(r"GNU Backgammon (\S+)", banner)
    return found[1] if found else "unknown"


def evaluate(turns: Sequence[Turn], level: Level) -> list[Evaluation]:
    """It is slow to start, so it is given a game at a time. It chooses which plays to deepen."""
    games = groupby(turns, lambda turn: (turn.state.score, turn.state.crawford))
    return [found for _, game in games for found in _evaluate_game(list(game), _PLIES[level])]


def _evaluate_game(turns: Sequence[Turn], plies: int) -> Iterator[Evaluation]:
    first = turns[0].state
    entries = [entry for turn in turns for entry in _entries(turn)]
    game = GameRecord(1, score=first.score, crawford=first.crawford, entries=entries)
    record = Record(players=("left", "right"), rules=first.rules, games=[game])
    settings = [
        "set display off",
        "set threads 1",
        f"set beavers {3 if first.rules.allows_beavers else 0}",
        f"set analysis chequerplay evaluation plies {plies}",
        f"set analysis cubedecision evaluation plies {plies}",
        f"set analysis movefilter {plies} 0 0 8 0.16",
    ]
    (analysed,) = read_sgf(_analysed(write_sgf(record), settings, len(turns)))
    entries = analysed.games[0].entries
    moves = [entry for entry in entries if isinstance(entry, RollEntry | DoubleEntry)]
    for turn, move in zip(turns, moves, strict=True):
        cube, play, luck, *_ = stored_evaluation(turn._replace(stored=move.analysis))
        if (turn.has_cube_decision and not cube) or (turn.ranks_plays and not play):
            raise EngineError("GNU Backgammon left a position unanalysed")
        yield Evaluation(cube, play and at_one_depth(play, turn.played), luck)


def _analysed(sgf: str, settings: Sequence[str], turns: int) -> str:
    with TemporaryDirectory(prefix="bganalyze-") as name:
        folder = Path(name).absolute()
        given, saved = folder / "in.sgf", folder / "out.sgf"
        given.write_text(sgf, encoding="utf-8")
        work = (
            f"load match {quoted_path(given)}",
            "analyse match",
            f"save match {quoted_path(saved)}",
        )
        said = run_gnubg([*settings, *work], folder, _SECONDS_FOR_A_TURN * turns)
        if not saved.exists():
            last_line = said.strip().rpartition("\n")[2]
            raise EngineError(f"GNU Backgammon saved no analysis. It ended with: {last_line}")
        return saved.read_text(encoding="utf-8")


def _entries(turn: Turn) -> Iterator[Entry]:
    """Each turn is set up afresh, so the turns need not follow one another."""
    position, seat, cube, _, _, _, dice, _, *_ = turn.state
    yield SetupEntry(position if seat == LEFT else position.flipped(), cube)
    if dice:
        plays = legal_plays(position, dice)
        yield RollEntry(seat, dice, plays[turn.played or next(iter(plays))])
    else:
        yield from (DoubleEntry(seat), TakeEntry(other(seat)))
