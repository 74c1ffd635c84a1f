"""The GNU Backgammon executable. It analyses an SGF file that we write, and saves it again."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TypeVar

from bganalyze.engines.evaluation import Evaluation, PlayEvaluation, Turn
from bganalyze.engines.stored import stored_evaluation
from bganalyze.equity.values import Candidate, CubeEvaluation, Depth, ply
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
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import Position

_Found = TypeVar("_Found")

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
        _see_out(process, timeout)
        output.seek(0)
        return output.read().decode(errors="replace")


def _see_out(process: subprocess.Popen[bytes], timeout: float) -> None:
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


def gnubg_version() -> str:
    try:
        with TemporaryDirectory() as folder:
            banner = run_gnubg(["show version"], Path(folder), _SECONDS_FOR_A_TURN)
    except (EngineError, OSError) as error:
        raise EngineError(f"GNU Backgammon is installed, but does not run: {error}") from None
    version = re.search(r"GNU Backgammon (\S+)", banner)
    return version[1] if version else "unknown"


class Gnubg:
    """It is slow to start, so `prepare` has a whole batch analysed for the questions to come."""

    def __init__(self) -> None:
        self._analysed: dict[tuple[GameState, Position | None, Depth], Evaluation] = {}

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        known = self._any_analysis(state, depth).cube
        return _given(known or self._analysis(state._replace(dice=None), None, depth).cube)

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        return _given(self._analysis(state, including, depth).play)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        plays = self.best_plays(state, depth, after).candidates
        return _given(next((c._replace(loss=0.0) for c in plays if c.after == after), None))

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        return self.cube(state, ply(3))

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        return self.play(state, after, ply(3))

    def luck(self, state: GameState, depth: Depth) -> float:
        return _given(self._any_analysis(state, depth).luck)

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        turns = [
            Turn(state, state.may_double, played=after, ranks_plays=state.dice is not None)
            for state, after in plays
        ]
        for turn, found in zip(turns, self._run(turns, depth.plies - 1), strict=True):
            self._analysed[turn.state, turn.played, depth] = found

    def _analysis(self, state: GameState, after: Position | None, depth: Depth) -> Evaluation:
        if (state, after, depth) not in self._analysed:
            self.prepare([(state, after)], depth)
        return self._analysed[state, after, depth]

    def _any_analysis(self, state: GameState, depth: Depth) -> Evaluation:
        """The cube and the luck come out the same whichever play was analysed with them."""
        for (other_state, _, other_depth), found in self._analysed.items():
            if (other_state, other_depth) == (state, depth):
                return found
        return self._analysis(state, None, depth)

    def _run(self, turns: Sequence[Turn], plies: int) -> list[Evaluation]:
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
        moves = [
            entry
            for entry in analysed.games[0].entries
            if isinstance(entry, RollEntry | DoubleEntry)
        ]
        return [
            stored_evaluation(turn._replace(stored=move.analysis))
            for turn, move in zip(turns, moves, strict=True)
        ]


def _given(found: _Found | None) -> _Found:
    if found is None:
        raise EngineError("GNU Backgammon left a position unanalysed")
    return found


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
