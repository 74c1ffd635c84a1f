"""The GNU Backgammon executable. It analyses an SGF file that we write, and saves it again."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bganalyze.analysis.engines.stored import stored_evaluation
from bganalyze.analysis.evaluation import Evaluation, Level, Turn, allows_beavers
from bganalyze.diagnostics import InputError
from bganalyze.formats.sgf.reader import read_sgf
from bganalyze.formats.sgf.writer import write_sgf
from bganalyze.record import Double, Entry, GameRecord, Record, Roll, Setup, Take
from bganalyze.rules.cube import LEFT, other
from bganalyze.rules.movegen import legal_plays

# In its own count. Standard is its "world class" setting, and deep its "grandmaster".
_PLIES = {Level.QUICK: 1, Level.STANDARD: 2, Level.DEEP: 3}
_SECONDS_FOR_A_TURN = 120


def find_gnubg() -> str | None:
    # Debian installs it in /usr/games, which is not on every user's PATH.
    path = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    return shutil.which("gnubg-cli", path=path) or shutil.which("gnubg", path=path)


def run_gnubg(commands: Sequence[str], folder: Path, timeout: float) -> str:
    """Run commands in a folder, with none of the user's settings. It exits 0 whatever happens."""
    return subprocess.run(
        [find_gnubg() or "gnubg", "-t", "-q", "-r"],
        cwd=folder,
        env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "en", "HOME": str(folder)},
        input="\n".join(commands) + "\n",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        check=True,
    ).stdout


def gnubg_version() -> str:
    try:
        with TemporaryDirectory() as folder:
            banner = run_gnubg(["show version"], Path(folder), _SECONDS_FOR_A_TURN)
    except (subprocess.SubprocessError, OSError) as error:
        raise InputError(f"GNU Backgammon is installed, but does not run: {error}") from None
    version = re.search(r"GNU Backgammon (\S+)", banner)
    return version[1] if version else "unknown"


class Gnubg:
    def evaluate(self, turns: Sequence[Turn], level: Level) -> list[Evaluation]:
        first = turns[0].situation
        entries = [entry for turn in turns for entry in _entries(turn)]
        game = GameRecord(1, score=first.score, crawford=first.crawford, entries=entries)
        record = Record(players=("left", "right"), rules=first.rules, games=[game])
        plies = _PLIES[level]
        commands = [
            "set display off",
            "set threads 1",
            f"set beavers {3 if allows_beavers(first) else 0}",
            f"set analysis chequerplay evaluation plies {plies}",
            f"set analysis cubedecision evaluation plies {plies}",
            f"set analysis movefilter {plies} 0 0 8 0.16",
            "load match in.sgf",
            "analyse match",
            "save match out.sgf",
        ]
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "in.sgf").write_text(write_sgf(record), encoding="utf-8")
            run_gnubg(commands, folder, _SECONDS_FOR_A_TURN * len(turns))
            (analysed,) = read_sgf((folder / "out.sgf").read_text(encoding="utf-8"))
        moves = [entry for entry in analysed.games[0].entries if isinstance(entry, Roll | Double)]
        return [
            stored_evaluation(turn._replace(stored=move.analysis))
            for turn, move in zip(turns, moves, strict=True)
        ]


def _entries(turn: Turn) -> Iterator[Entry]:
    """Each turn is set up afresh, so the turns need not follow one another."""
    position, seat, cube, _, _, _, dice, _ = turn.situation
    yield Setup(position if seat == LEFT else position.flipped(), cube)
    if dice:
        plays = legal_plays(position, dice)
        yield Roll(seat, dice, plays[turn.played or next(iter(plays))])
    else:
        yield from (Double(seat), Take(other(seat)))
