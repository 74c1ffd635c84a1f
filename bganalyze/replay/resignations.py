"""Settles a game that was resigned. The board cannot say who won it, but it can raise a doubt."""

import re
from collections.abc import Iterator

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.record import ResultEntry
from bganalyze.replay.endgame import Endgame, Ruling
from bganalyze.replay.progress import Trust
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.race import cannot_lose, is_far_ahead, win_in_sight
from bganalyze.rules.score import Ending, Outcome, Win
from bganalyze.words import count_of

_CODE_FOR_THE_MATCH = 100  # GridGammon writes 100 points, and Backgammon Studio 4016
_FORFEIT = re.compile(
    r"\b(forfeit\w*|walk-?over|on time|out of time|timed? ?out|time loss|flag fell|disconnect\w*)",
    re.IGNORECASE,
)


def as_given_up(end: Endgame, outcome: Outcome, is_last: bool) -> Outcome:
    """Tells a resigned gammon from a forfeit, where the resignation ends the match.

    Exporters write both as the points that the winner needed, so the board has to decide.
    """
    winner, resignation, game = outcome.winner or LEFT, end.progress.resignation, end.at.game
    forfeit = outcome._replace(win=Win.SINGLE, is_forfeit=True)
    remarks = (text for after, text in game.comments if after >= len(game.entries) - 1)
    if is_last and (game.states_a_forfeit or any(map(_FORFEIT.search, remarks))):
        return forfeit
    needed, position = end.needed(winner), end.progress.seen_by(winner)
    if needed is None or outcome.points < needed:
        return forfeit if is_last and game.claims_the_match and not end.rules.is_money else outcome
    if position is None or (resignation and resignation.win):
        return outcome
    win = end.rules.counted(win_in_sight(position), end.cube)
    if outcome.cube * win < needed:
        return forfeit
    enough = next(size for size in Win if outcome.cube * size >= needed)
    win = max(enough, min(win, outcome.win))
    points = end.rules.within_cap(outcome.cube * win)
    return outcome if win is outcome.win else outcome._replace(win=win, points=points)


def settle_resigned(end: Endgame, result: ResultEntry) -> Ruling:
    winner, doubt = _winner(end, result)
    if winner is None:
        return Ruling(Outcome(Ending.UNFINISHED, end.cube.value), [doubt] if doubt else [])
    if doubt:
        end = end._replace(progress=end.progress.with_diagnostic(doubt))
    outcome, found = _points(end, winner, result.points)
    is_sound = end.progress.doubts.trust is Trust.SURE and not any(each.is_error for each in found)
    if is_sound and not doubt:
        # If the wrong player has the win, that also explains a size that could not be lost.
        found = list(_unlikely_winner(end, winner)) or found
    return Ruling(outcome, [doubt, *found] if doubt else found)


def _winner(end: Endgame, result: ResultEntry) -> tuple[Seat | None, Diagnostic | None]:
    gain, resignation, seat = end.gain, end.progress.resignation, result.seat
    if seat is None:
        return _winner_with_no_column(end, result)
    if not resignation or resignation.seat != seat or (gain and gain.seat == seat):
        return seat, None
    name = end.at.name(seat)
    # `Losses` is always the loser's, but too few exporters write `Resigns` to be sure of it.
    if gain or resignation.points:
        message = f"{name} resigned this game, and so did not win it"
        return other(seat), end.at.diagnostic(Code.WRONG_WINNER, message)
    if (position := end.progress.seen_by(seat)) and is_far_ahead(position):
        return seat, None
    message = f"{name} both resigns and wins; move one of the two to the other column"
    return None, end.at.diagnostic(Code.UNCLEAR_WINNER, message)


def _winner_with_no_column(
    end: Endgame, result: ResultEntry
) -> tuple[Seat | None, Diagnostic | None]:
    progress = end.progress
    if end.gain:
        return end.gain.seat, None
    if progress.resignation and progress.resignation.seat is not None:
        return other(progress.resignation.seat), None

    def could_win(seat: Seat) -> bool:
        outcome = end.resigned(seat, result.points)
        ends_match = end.rules.is_money or result.points >= (end.needed(seat) or 0)
        is_possible = outcome is not None and outcome.win <= end.most(seat, end.cube)
        return is_possible and (ends_match or not result.ends_match)

    if len(possible := [seat for seat in SEATS if could_win(seat)]) == 1:
        return possible[0], None
    for seat in SEATS:
        if (position := progress.seen_by(seat)) and is_far_ahead(position):
            return seat, None
    message = (
        f"the file has lost the indent that shows whether {end.at.name(LEFT)} or "
        f"{end.at.name(RIGHT)} won this game; put the result in the winner's column"
    )
    return None, end.at.diagnostic(Code.UNCLEAR_WINNER, message)


def _points(end: Endgame, winner: Seat, written: int) -> Ruling:
    gain, outcome = end.gain, end.resigned(winner, written)
    scored = gain and end.resigned(gain.seat, gain.points)
    if outcome is None:
        return _impossible_points(end, winner, written, scored)
    # The board cannot tell which of two numbers is wrong, but the later score lines can.
    if gain and scored and gain[:2] != (winner, written) and gain.is_confirmed:
        code = Code.WRONG_POINTS if gain.seat == winner else Code.WRONG_WINNER
        name, points = end.at.name(gain.seat), count_of(gain.points, "point")
        return Ruling(
            scored, [end.at.diagnostic(code, f"the later score lines give {name} {points}")]
        )
    return _resigned_instead(end, winner, outcome) or Ruling(
        outcome, list(_excess(end, winner, outcome, written))
    )


def _impossible_points(end: Endgame, winner: Seat, written: int, scored: Outcome | None) -> Ruling:
    cube = end.cube.value
    single, gammon, backgammon = (cube * win for win in Win)
    message = (
        f"with the cube on {cube} a game is worth {single}, {gammon} or {backgammon}, not {written}"
    )
    win = Win(max(1, min(written // cube, end.most(winner, end.cube))))
    outcome = scored or Outcome(Ending.RESIGNED, cube, winner, cube * win, win)
    if end.at.stands(Code.WRONG_POINTS):
        outcome = Outcome(Ending.RESIGNED, cube, winner, written)
    return Ruling(outcome, [end.at.diagnostic(Code.WRONG_POINTS, message)])


def _resigned_instead(end: Endgame, winner: Seat, won: Outcome) -> Ruling | None:
    """`Losses 2 point` repeats the result. Where the two differ, the next score line decides."""
    resignation, stated = end.progress.resignation, end.points_resigned
    if resignation is None or stated is None or end.progress.errors:
        return None
    given, needed = end.resigned(winner, stated), end.needed(winner)
    if given and min(given.points, needed or given.points) == min(won.points, needed or won.points):
        return None
    loser, points = end.at.name(other(winner)), count_of(stated, "point")
    message = f"{loser} resigns {points}, but the result says {won.points}"
    if given is None or (end.gain and end.gain.points == won.points):
        return Ruling(won, [end.at.diagnostic(Code.WRONG_POINTS, message, resignation.span)])
    return Ruling(given, [end.at.diagnostic(Code.WRONG_POINTS, message)])


def _excess(end: Endgame, winner: Seat, outcome: Outcome, written: int) -> Iterator[Diagnostic]:
    most = end.most(winner, end.cube)
    limit, needed = end.cube.value * most, end.needed(winner)
    # An exporter marks a match that is given up by the points needed, the length, or a huge number.
    concedes_the_match = written in (needed, end.rules.length) or written >= _CODE_FOR_THE_MATCH
    takes_the_match = limit < outcome.points == needed and not concedes_the_match
    if end.progress.doubts.trust is Trust.SURE and (outcome.win > most or takes_the_match):
        resigned = f"{written} points and the match"
        resigned = f"a {outcome.win.name.lower()}" if outcome.win > most else resigned
        yield end.at.diagnostic(
            Code.EXCESS_RESIGNATION,
            f"{end.at.name(other(winner))} resigns {resigned}, "
            f"but could lose no more than {count_of(limit, 'point')}",
        )


def _unlikely_winner(end: Endgame, winner: Seat) -> Iterator[Diagnostic]:
    """Only its column says whose a resigned game is, and an indent is easily lost or gained."""
    progress, loser = end.progress, other(winner)
    if not progress.moves:
        return
    last, position = progress.moves[-1], progress.state.seen_by(loser)
    is_on_roll = (last.written.seat == loser) == (last.after is None)
    is_borne_out = end.gain or (progress.resignation and progress.resignation.seat == loser)
    if cannot_lose(position, is_on_roll):
        standing = "could no longer lose it"
    elif is_far_ahead(position) and not is_borne_out:
        standing = "leads the race by {} pips to {}".format(*position.pips)
    else:
        return
    name, rival = end.at.name(winner), end.at.name(loser)
    message = f"{name} is given this game, but {rival} {standing}; check the column of the result"
    yield end.at.diagnostic(Code.UNLIKELY_WINNER, message)
