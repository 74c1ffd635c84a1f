"""Who won a game and for how much, by its board, its written result and the next score line."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from bganalyze.diagnostics import Code
from bganalyze.record import DoubleEntry, GameRecord, ResultEntry, RollEntry, UnreadableEntry
from bganalyze.replay.progress import Progress, Trust
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Cube, Offer, Seat, other
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.position import OFF
from bganalyze.rules.score import (
    Ending,
    Outcome,
    Score,
    Win,
    added,
    cannot_lose,
    is_far_ahead,
    largest_possible_win,
    size_of_win,
    win_in_sight,
)
from bganalyze.words import count_of

# What a record's score lines and results say about each other, before any game is replayed.


class Gain(NamedTuple):
    """What the next score line says that a game was worth."""

    seat: Seat
    points: int
    is_confirmed: bool  # by the score line after that one


def as_written_after(game: GameRecord, score: Score) -> list[Score]:
    """The score if the game's written result is added: two, if the result has no column."""
    result = game.result
    if result is None:
        return []
    return [added(score, seat, result.points) for seat in SEATS if result.seat in (seat, None)]


def is_carried(games: Sequence[GameRecord], index: int, score: Score) -> bool:
    """Whether the next score line follows from this game having started at `score`."""
    following = games[index + 1].score if index + 1 < len(games) else None
    return following in as_written_after(games[index], score)


def gain_by_next_line(games: Sequence[GameRecord], index: int, score: Score) -> Gain | None:
    """What the next score line adds to `score`, if it adds to one side only."""
    following = games[index + 1] if index + 1 < len(games) else None
    if not following or not following.score or following.number > games[index].number + 1:
        return None
    gains = following.score[0] - score[0], following.score[1] - score[1]
    if min(gains) != 0 or max(gains) == 0:
        return None
    return Gain(gains.index(max(gains)), max(gains), is_carried(games, index + 1, following.score))


# What a game could be worth when its moves ran out.


def _cubes(game: Progress) -> list[Cube]:
    return [game.state.cube, game.rival_cube] if game.rival_cube else [game.state.cube]


def _needed(game: Progress, seat: Seat) -> int | None:
    """The points that end the match in this player's favour."""
    rules = game.state.rules
    return rules.point_cap if rules.is_money else rules.away(game.state.score, seat)


def _most(game: Progress, winner: Seat, cube: Cube) -> Win:
    """The largest win that the board still allows."""
    position = game.seen_by(winner)
    win = largest_possible_win(position) if position else Win.BACKGAMMON
    return game.state.rules.counted(win, cube)


def _worth(game: Progress, winner: Seat, points: int) -> Outcome | None:
    """The outcome of resigning this many points, if that can be done."""
    is_unseen_finish = game.trust is Trust.LOST and _bore_off_last(game)
    ending = Ending.PLAYED_OUT if is_unseen_finish else Ending.RESIGNED
    needed = _needed(game, winner)
    ends_match = needed is not None and points >= needed
    for cube, win in product(_cubes(game), Win):
        # A number that ends the match often says nothing about the size of the win.
        if points == cube.value * win and (not ends_match or win <= _most(game, winner, cube)):
            return Outcome(ending, cube.value, winner, game.state.rules.within_cap(points), win)
    if needed is not None and ends_match:
        return Outcome(ending, game.state.cube.value, winner, needed)
    return None


def _points_resigned(game: Progress) -> int | None:
    """What the resignation itself says that it was worth."""
    if game.resignation and game.resignation.win:
        return game.state.rules.points(game.state.cube, game.resignation.win)
    return game.resignation.points if game.resignation else None


def _bore_off_last(game: Progress) -> bool:
    """Whether the record looks played out: the winner's bear-off is its last move."""
    last = game.moves[-1].written if game.moves else None
    return (
        isinstance(last, RollEntry)
        and game.result is not None
        and game.result.seat in (last.seat, None)
        and game.resignation is None
        and any(step.target == OFF for step in last.play)
    )


def _leads_the_race(game: Progress, seat: Seat) -> bool:
    position = game.seen_by(seat)
    return position is not None and is_far_ahead(position)


# Settles a game: who won, how much, and whether its written result says so.


def settle(game: Progress, gain: Gain | None, is_last: bool) -> Outcome:
    """`gain` is what the next score line says of this game."""
    if result := game.result:
        game.entry_index = game.index_of(result)
    if game.trust is Trust.IN_DOUBT and _contradicts_the_board(game):
        game.reopen()
    _close_last_offer(game, is_last)
    if decided := game.state.outcome:
        return _check_result(game, decided, result, gain) if result else decided
    outcome = _resigned(game, result, gain) if result else _without_result(game, gain, is_last)
    if outcome is None:
        return Outcome(Ending.UNFINISHED, game.state.cube.value)
    return _as_given_up(game, outcome, is_last) if outcome.ending is Ending.RESIGNED else outcome


def _close_last_offer(game: Progress, is_last: bool) -> None:
    """A beaver needs no answer, and nor does a double that is resigned to or ends the file."""
    state = game.state
    if state.offer > Offer.DOUBLE:
        game.take()
    elif state.offer and not game.resignation and (game.result or not is_last):
        violation = state.violation(CubeAction.DOUBLE, game.players)
        game.report(Code.UNANSWERED_DOUBLE, str(violation), about=game.moves[-1].written)
        game.rival_cube = state.cube_if_taken


def _contradicts_the_board(game: Progress) -> bool:
    decided, result = game.state.outcome, game.result
    if decided is None:
        return _bore_off_last(game)
    if decided.ending is not Ending.PLAYED_OUT or result is None:
        return False
    return not any(_is_written_as(game, outcome, result) for outcome in _outcomes(game, decided))


def _outcomes(game: Progress, decided: Outcome) -> list[Outcome]:
    """What the game was worth under each reading of the cube."""
    state, winner = game.state, decided.winner or LEFT
    win = Win.SINGLE if decided.ending is Ending.PASSED else size_of_win(state.seen_by(winner))
    return [state.rules.outcome(decided.ending, cube, winner, win) for cube in _cubes(game)]


def _is_written_as(game: Progress, outcome: Outcome, result: ResultEntry) -> bool:
    """Exporters write a win in full, or cut it to the match length or to the points needed."""
    full = outcome.cube * outcome.win
    needed = _needed(game, outcome.winner or LEFT) or outcome.points
    return result.points in (full, min(full, needed), min(full, game.state.rules.length or full))


def _check_result(
    game: Progress, decided: Outcome, result: ResultEntry, gain: Gain | None
) -> Outcome:
    """The board or a pass has decided the game, so its result is only a claim."""
    if (result.seat, result.points) == (decided.winner, decided.points):
        return decided
    agreed = [each for each in _outcomes(game, decided) if _is_written_as(game, each, result)]
    outcome, winner = agreed[0] if agreed else decided, decided.winner or LEFT
    if result.seat == other(winner):
        name, loser = game.name(winner), game.name(other(winner))
        if not (gain.seat == winner if gain else _is_beside_last_play(game, outcome, result)):
            game.report(Code.WRONG_WINNER, f"{name} won this game, not {loser}")
            return outcome
        game.report(Code.RESULT_COLUMN, f"{name} won, but this is {loser}'s column")
    if agreed:
        return outcome
    game.report(Code.WRONG_POINTS, _why_wrong(game.state, outcome, result.points))
    return outcome._replace(points=result.points) if game.stands(Code.WRONG_POINTS) else outcome


def _is_beside_last_play(game: Progress, outcome: Outcome, result: ResultEntry) -> bool:
    """Some transcribers put the result in the free cell next to the winner's last bear-off."""
    play = game.moves[-1].written.span
    is_beside = bool(play and result.span and play.line == result.span.line)
    return is_beside and outcome.ending is Ending.PLAYED_OUT


def _why_wrong(state: GameState, outcome: Outcome, written: int) -> str:
    worth = f"with the cube on {outcome.cube} is worth {outcome.points}, not {written}"
    if outcome.ending is Ending.PASSED:
        return f"a pass {worth}"
    size = "single game" if outcome.win is Win.SINGLE else outcome.win.name.lower()
    if state.rules.is_money and state.cube.owner is None:
        if state.rules.jacoby:
            worth += ": under the Jacoby rule, gammons need a turned cube"
        elif written == outcome.cube:
            worth += "; if the Jacoby rule was in force, use --jacoby"
    return f"a {size} {worth}"


def _without_result(game: Progress, gain: Gain | None, is_last: bool) -> Outcome | None:
    outcome, evidence = gain and _worth(game, gain.seat, gain.points), "next score line"
    if not outcome and game.resignation and game.resignation.seat is not None:
        points = _points_resigned(game) or game.state.cube.value
        outcome, evidence = _worth(game, other(game.resignation.seat), points), "resignation"
    # A garbled last cell, or a double with no answer, is already an error.
    last = game.moves[-1].written if game.moves else None
    if isinstance(last, UnreadableEntry | DoubleEntry) and game.errors:
        return outcome
    if outcome:
        won = f"{game.name(outcome.winner or LEFT)} won {count_of(outcome.points, 'point')}"
        game.report(Code.MISSING_RESULT, f"this game has no result; by the {evidence}, {won}")
    elif not is_last:
        game.report(Code.MISSING_RESULT, "this game has no result")
    return outcome


# Settles a game that was resigned. The board cannot say who won it, but it can raise a doubt.

_CODE_FOR_THE_MATCH = 100  # GridGammon writes 100 points, and Backgammon Studio 4016
_FORFEIT = re.compile(
    r"\b(forfeit\w*|walk-?over|on time|out of time|timed? ?out|time loss|flag fell|disconnect\w*)",
    re.IGNORECASE,
)


def _resigned(game: Progress, result: ResultEntry, gain: Gain | None) -> Outcome | None:
    earlier = len(game.diagnostics)
    if (winner := _winner(game, result, gain)) is None:
        return None
    outcome = _points(game, winner, result.points, gain)
    has_error = any(found.is_error for found in game.diagnostics[earlier:])
    if game.trust is Trust.SURE and not has_error and (doubt := _why_unlikely(game, winner, gain)):
        # If the wrong player has the win, that also explains a size that could not be lost.
        del game.diagnostics[earlier:]
        game.report(Code.UNLIKELY_WINNER, doubt)
    return outcome


def _winner(game: Progress, result: ResultEntry, gain: Gain | None) -> Seat | None:
    resignation, seat = game.resignation, result.seat
    if seat is None:
        return gain.seat if gain else _winner_with_no_column(game, result)
    if not resignation or resignation.seat != seat or (gain and gain.seat == seat):
        return seat
    name = game.name(seat)
    # `Losses` is always the loser's, but too few exporters write `Resigns` to be sure of it.
    if gain or resignation.points:
        game.report(Code.WRONG_WINNER, f"{name} resigned this game, and so did not win it")
        return other(seat)
    if _leads_the_race(game, seat):
        return seat
    message = f"{name} both resigns and wins; move one of the two to the other column"
    game.report(Code.UNCLEAR_WINNER, message)
    return None


def _winner_with_no_column(game: Progress, result: ResultEntry) -> Seat | None:
    if game.resignation and game.resignation.seat is not None:
        return other(game.resignation.seat)

    def could_win(seat: Seat) -> bool:
        outcome = _worth(game, seat, result.points)
        ends_match = game.state.rules.is_money or result.points >= (_needed(game, seat) or 0)
        is_possible = outcome is not None and outcome.win <= _most(game, seat, game.state.cube)
        return is_possible and (ends_match or not result.ends_match)

    for shows_the_winner in (could_win, partial(_leads_the_race, game)):
        if len(seats := list(filter(shows_the_winner, SEATS))) == 1:
            return seats[0]
    message = (
        f"the file has lost the indent that shows whether {game.name(LEFT)} or "
        f"{game.name(RIGHT)} won this game; put the result in the winner's column"
    )
    game.report(Code.UNCLEAR_WINNER, message)
    return None


def _points(game: Progress, winner: Seat, written: int, gain: Gain | None) -> Outcome:
    outcome = _worth(game, winner, written)
    is_disputed = outcome is None or (gain and gain[:2] != (winner, written))
    scored = _worth(game, gain.seat, gain.points) if gain and is_disputed else None
    if outcome is None:
        return _impossible_points(game, winner, written, scored)
    # The board cannot tell which of two numbers is wrong, but the later score lines can.
    if gain and scored and gain.is_confirmed:
        code = Code.WRONG_POINTS if gain.seat == winner else Code.WRONG_WINNER
        name, points = game.name(gain.seat), count_of(gain.points, "point")
        game.report(code, f"the later score lines give {name} {points}")
        return scored
    if stated := _resigned_instead(game, winner, outcome, gain):
        return stated
    _check_excess(game, winner, outcome, written)
    return outcome


def _impossible_points(
    game: Progress, winner: Seat, written: int, scored: Outcome | None
) -> Outcome:
    cube = game.state.cube.value
    values = f"{cube}, {2 * cube} or {3 * cube}"
    message = f"with the cube on {cube} a game is worth {values}, not {written}"
    game.report(Code.WRONG_POINTS, message)
    if game.stands(Code.WRONG_POINTS):
        return Outcome(Ending.RESIGNED, cube, winner, written)
    win = Win(max(1, min(written // cube, _most(game, winner, game.state.cube))))
    return scored or Outcome(Ending.RESIGNED, cube, winner, cube * win, win)


def _resigned_instead(
    game: Progress, winner: Seat, won: Outcome, gain: Gain | None
) -> Outcome | None:
    """`Losses 2 point` repeats the result. Where the two differ, the next score line decides."""
    resignation, stated = game.resignation, _points_resigned(game)
    if resignation is None or stated is None or game.errors:
        return None
    given, needed = _worth(game, winner, stated), _needed(game, winner)
    if given and min(given.points, needed or given.points) == min(won.points, needed or won.points):
        return None
    loser, points = game.name(other(winner)), count_of(stated, "point")
    message = f"{loser} resigns {points}, but the result says {won.points}"
    is_result_right = given is None or (gain and gain.points == won.points)
    game.report(Code.WRONG_POINTS, message, resignation.span if is_result_right else None)
    return won if is_result_right else given


def _check_excess(game: Progress, winner: Seat, outcome: Outcome, written: int) -> None:
    most = _most(game, winner, game.state.cube)
    limit, needed = game.state.cube.value * most, _needed(game, winner)
    # An exporter marks a match that is given up by the points needed, the length, or a huge number.
    concedes = written in (needed, game.state.rules.length) or written >= _CODE_FOR_THE_MATCH
    takes_the_match = limit < outcome.points == needed and not concedes
    if game.trust is Trust.SURE and (outcome.win > most or takes_the_match):
        resigned = f"{written} points and the match"
        resigned = f"a {outcome.win.name.lower()}" if outcome.win > most else resigned
        loser, points = game.name(other(winner)), count_of(limit, "point")
        message = f"{loser} resigns {resigned}, but could lose no more than {points}"
        game.report(Code.EXCESS_RESIGNATION, message)


def _why_unlikely(game: Progress, winner: Seat, gain: Gain | None) -> str | None:
    """Only its column says whose a resigned game is, and an indent is easily lost or gained."""
    if not game.moves:
        return None
    loser = other(winner)
    last, position = game.moves[-1], game.state.seen_by(loser)
    is_on_roll = (last.seat == loser) == (last.after is None)
    is_borne_out = gain or (game.resignation and game.resignation.seat == loser)
    if cannot_lose(position, is_on_roll):
        standing = "could no longer lose it"
    elif not is_borne_out and is_far_ahead(position):
        standing = "leads the race by {} pips to {}".format(*position.pips)
    else:
        return None
    name, rival = game.name(winner), game.name(loser)
    return f"{name} is given this game, but {rival} {standing}; check the column of the result"


def _as_given_up(game: Progress, outcome: Outcome, is_last: bool) -> Outcome:
    """Tells a resigned gammon from a forfeit, where the resignation ends the match.

    Exporters write both as the points that the winner needed, so the board has to decide.
    """
    winner, rules, written = outcome.winner or LEFT, game.state.rules, game.written
    forfeit = outcome._replace(win=Win.SINGLE, is_forfeit=True)
    remarks = (text for after, text in written.comments if after >= len(written.entries) - 1)
    if is_last and (written.states_a_forfeit or any(map(_FORFEIT.search, remarks))):
        return forfeit
    needed, position = _needed(game, winner), game.seen_by(winner)
    if needed is None or outcome.points < needed:
        return forfeit if is_last and written.claims_the_match and not rules.is_money else outcome
    if position is None or (game.resignation and game.resignation.win):
        return outcome
    win = rules.counted(win_in_sight(position), game.state.cube)
    if outcome.cube * win < needed:
        return forfeit
    enough = next(size for size in Win if outcome.cube * size >= needed)
    win = max(enough, min(win, outcome.win))
    points = rules.within_cap(outcome.cube * win)
    return outcome if win is outcome.win else outcome._replace(win=win, points=points)
