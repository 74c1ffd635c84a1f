"""Flattens a match into rows. Workers run this, so it loads nothing heavy."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from bganalyze.formats.dates import WrittenDate, settle_dates, written_date
from bganalyze.names import Aliases
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.replay.match import Game, Match
from bganalyze.replay.summary import Summary, summary_of
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.position import BAR, HOME


class GameRow(NamedTuple):
    game: int
    left_before: int
    right_before: int
    crawford: bool
    winner_seat: Seat | None
    ending: str
    cube: int
    multiplier: int
    points: int
    verified: bool
    late_doubler: Seat | None


class DoubleRow(NamedTuple):
    game: int
    move: int
    line: int | None
    seat: Seat
    value: int
    redouble: bool
    doubler_score: int
    taker_score: int
    doubler_pips: int | None
    taker_pips: int | None
    answer: str | None
    doubler_points: int | None
    verified: bool


class DiagnosticRow(NamedTuple):
    line: int | None
    severity: str
    code: str
    message: str
    game: int | None
    move: int | None
    quote: tuple[str, str, str] | None

    @property
    def place(self) -> str:
        parts = ("game", self.game), ("move", self.move), ("line", self.line)
        return ", ".join(f"{name} {number}" for name, number in parts if number)


class MatchRows(NamedTuple):
    """All that the reports need of one match."""

    summary: Summary
    written_date: WrittenDate  # which the rest of a batch may help to read
    diagnostics: Sequence[DiagnosticRow] = ()
    games: Sequence[GameRow] = ()
    doubles: Sequence[DoubleRow] = ()
    rolls: bytes = b""  # see `packed_rolls`
    failure: str = ""  # why the match could not be turned into rows

    def with_summary(self, **changes: Any) -> "MatchRows":
        return self._replace(summary=self.summary._replace(**changes))


def summary_rows(match: Match) -> MatchRows:
    """For a caller that builds no table of a report."""
    return MatchRows(summary_of(match), written_date(match.record))


def match_rows(match: Match) -> MatchRows:
    lines = match.record.lines
    return summary_rows(match)._replace(
        diagnostics=[
            DiagnosticRow(
                d.line, d.severity.value, d.code.value, d.message, d.game, d.move, d.quote(lines)
            )
            for d in match.diagnostics
        ],
        games=[_game_row(game) for game in match.games],
        doubles=[
            _double_row(game, index)
            for game in match.games
            for index, move in enumerate(game.moves)
            if type(move.written) is DoubleEntry
        ],
        rolls=packed_rolls(game for game in match.games if game.verified),
    )


def as_one_archive(matches: Sequence[MatchRows], aliases: Aliases) -> list[MatchRows]:
    """With each player's own name, and the dates that only the whole batch can settle."""
    days = settle_dates([each.written_date for each in matches])
    return [
        each.with_summary(date=day, players=aliases.pair(each.summary.players))
        for each, day in zip(matches, days, strict=True)
    ]


def _game_row(game: Game) -> GameRow:
    return GameRow(
        game=game.number,
        left_before=game.start_score[LEFT],
        right_before=game.start_score[RIGHT],
        crawford=game.crawford,
        winner_seat=game.winner,
        ending=game.ending.value,
        cube=game.cube,
        multiplier=int(game.outcome.win),
        points=game.points,
        verified=game.verified,
        late_doubler=_late_doubler(game),
    )


def _late_doubler(game: Game) -> Seat | None:
    """After the Crawford game the trailer has nothing to lose, and should double at once."""
    score = game.start_score
    if game.crawford or not game.rules.is_match_point(score) or score[0] == score[1]:
        return None
    trailer = score.index(min(score))
    own_turns = (move for move in game.moves if move.seat == trailer)
    first_chance = next((m for m in own_turns if m.state and m.state.may_double), None)
    return trailer if first_chance and isinstance(first_chance.written, RollEntry) else None


def _double_row(game: Game, index: int) -> DoubleRow:
    move = game.moves[index]
    position, cube = move.before if move.state else None, move.cube
    seat, answer = move.seat, game.answer_to(index)
    won = game.points if game.winner == seat else -game.points
    return DoubleRow(
        game=game.number,
        move=index + 1,
        line=move.line,
        seat=seat,
        value=cube.taken_by(other(seat)).value,
        redouble=cube.owner is not None,
        doubler_score=game.start_score[seat],
        taker_score=game.start_score[other(seat)],
        doubler_pips=position.pips[0] if position else None,
        taker_pips=position.pips[1] if position else None,
        answer=answer.action.value if answer else None,
        doubler_points=None if game.winner is None else won,
        verified=game.verified,
    )


def packed_rolls(games: Iterable[Game]) -> bytes:
    """Two bytes for each roll, since an archive has millions.

    From the lowest bit: six for the points closed to a checker on the bar, three for each die, one
    for the seat, and one for made-up dice. An opening roll is all zeros: it is never a doublet, so
    it is no test of the dice.
    """
    packed = array("H")
    for game in games:
        packed.append(0)
        packed.fromlist([
            (_closed(at.opponent[1 : HOME + 1]) if (at := move.before) and at.mover[BAR] else 0)
            | roll.dice[0] << 6 | roll.dice[1] << 9 | roll.seat << 12 | roll.is_stand_in << 13
            for move in game.moves
            if type(roll := move.written) is RollEntry
        ][1:])  # fmt: skip
    return packed.tobytes()


@cache
def _closed(home_board: bytes) -> int:
    return sum(1 << point for point, checkers in enumerate(home_board) if checkers > 1)
