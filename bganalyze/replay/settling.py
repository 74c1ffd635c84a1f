"""Settles a game: who won, how much, and whether its written result says so."""

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.record import DoubleEntry, ResultEntry, UnreadableEntry
from bganalyze.replay.endgame import Endgame, Ruling, bore_off_last
from bganalyze.replay.progress import Cursor, Progress, Trust
from bganalyze.replay.recovery import cube
from bganalyze.replay.resignations import as_given_up, settle_resigned
from bganalyze.replay.scorelines import Gain
from bganalyze.rules.cube import Offer, Seat, other
from bganalyze.rules.score import Ending, Outcome, Win, size_of_win
from bganalyze.words import count_of


def settle(
    progress: Progress, game: Cursor, gain: Gain | None, is_last: bool
) -> tuple[Progress, Outcome]:
    """`gain` is what the next score line says of this game."""
    entries = game.game.entries
    at = game.at(progress.result or entries[-1]) if entries else game
    if progress.doubts.trust is Trust.IN_DOUBT and _contradicts_the_board(Endgame(progress, at)):
        progress = progress.with_board_lost().reopened()
    if progress.state.offer:
        progress = _closed_offer(progress, at, is_last)
    outcome, diagnostics = _ruling(Endgame(progress, at, gain), is_last)
    for diagnostic in diagnostics:
        progress = progress.with_diagnostic(diagnostic)
    if outcome.ending is Ending.RESIGNED:
        outcome = as_given_up(Endgame(progress, at, gain), outcome, is_last)
    return progress, outcome


def _ruling(end: Endgame, is_last: bool) -> Ruling:
    result, outcome = end.progress.result, end.progress.state.outcome
    if outcome and outcome.winner is not None:
        if result is None or (result.seat, result.points) == (outcome.winner, outcome.points):
            return Ruling(outcome)
        return _settle_decided(end, outcome.winner, result)
    return settle_resigned(end, result) if result else _settle_without_result(end, is_last)


def _closed_offer(progress: Progress, at: Cursor, is_last: bool) -> Progress:
    """A beaver needs no answer, and nor does a double that is resigned to or ends the file."""
    if progress.state.offer > Offer.DOUBLE:
        return cube.taken(progress)
    if progress.resignation or (is_last and progress.result is None):
        return progress
    doubts = progress.doubts._replace(rival_cube=progress.state.cube_if_taken)
    return cube.unanswered(progress, at, None)._replace(doubts=doubts)


def _contradicts_the_board(end: Endgame) -> bool:
    outcome, result = end.progress.state.outcome, end.progress.result
    if outcome is None or outcome.winner is None:
        return bore_off_last(end.progress)
    if outcome.ending is not Ending.PLAYED_OUT or result is None:
        return False
    return not any(_is_written_as(end, each, result) for each in _outcomes(end, outcome.winner))


def _outcomes(end: Endgame, winner: Seat) -> list[Outcome]:
    """What the game was worth under each reading of the cube."""
    state = end.progress.state
    is_passed = state.outcome is not None and state.outcome.ending is Ending.PASSED
    ending = Ending.PASSED if is_passed else Ending.PLAYED_OUT
    win = Win.SINGLE if is_passed else size_of_win(state.seen_by(winner))
    return [end.rules.outcome(ending, each, winner, win) for each in end.cubes]


def _is_written_as(end: Endgame, outcome: Outcome, result: ResultEntry) -> bool:
    """Exporters write a win in full, or cut it to the match length or to the points needed."""
    full = outcome.cube * outcome.win
    needed = end.needed(outcome.winner or 0) or outcome.points
    return result.points in (full, min(full, needed), min(full, end.rules.length or full))


def _settle_decided(end: Endgame, winner: Seat, result: ResultEntry) -> Ruling:
    """The board or a pass has decided the game, so its result is only a claim."""
    outcomes, at = _outcomes(end, winner), end.at
    agreed = next((each for each in outcomes if _is_written_as(end, each, result)), None)
    outcome, found = agreed or outcomes[0], list[Diagnostic]()
    if result.seat == other(winner):
        name, loser = at.name(winner), at.name(other(winner))
        if not (end.gain.seat == winner if end.gain else _is_beside_last_play(end, outcome)):
            message = f"{name} won this game, not {loser}"
            return Ruling(outcome, [at.diagnostic(Code.WRONG_WINNER, message)])
        found.append(at.diagnostic(Code.RESULT_COLUMN, f"{name} won, but this is {loser}'s column"))
    if agreed is None:
        found.append(at.diagnostic(Code.WRONG_POINTS, _why_wrong(end, outcome, result.points)))
        if at.stands(Code.WRONG_POINTS):
            outcome = outcome._replace(points=result.points)
    return Ruling(outcome, found)


def _is_beside_last_play(end: Endgame, outcome: Outcome) -> bool:
    """Some transcribers put the result in the free cell next to the winner's last bear-off."""
    play, result = end.progress.moves[-1].written.span, end.at.entry and end.at.entry.span
    return bool(
        play and result and play.line == result.line and outcome.ending is Ending.PLAYED_OUT
    )


def _why_wrong(end: Endgame, outcome: Outcome, written: int) -> str:
    worth = f"is worth {outcome.points}, not {written}"
    if outcome.ending is Ending.PASSED:
        return f"a pass with the cube on {outcome.cube} {worth}"
    size = "single game" if outcome.win is Win.SINGLE else outcome.win.name.lower()
    message = f"a {size} with the cube on {outcome.cube} {worth}"
    if end.rules.is_money and end.cube.owner is None and end.rules.jacoby:
        return f"{message}: under the Jacoby rule, gammons need a turned cube"
    if end.rules.is_money and end.cube.owner is None and written == outcome.cube:
        return f"{message}; if the Jacoby rule was in force, use --jacoby"
    return message


def _settle_without_result(end: Endgame, is_last: bool) -> Ruling:
    progress, gain = end.progress, end.gain
    outcome, evidence = gain and end.resigned(gain.seat, gain.points), "next score line"
    if not outcome and progress.resignation and progress.resignation.seat is not None:
        points = end.points_resigned or end.cube.value
        outcome, evidence = end.resigned(other(progress.resignation.seat), points), "resignation"
    ruling = Ruling(outcome or Outcome(Ending.UNFINISHED, end.cube.value))
    # A garbled last cell, or a double with no answer, is already an error.
    last = progress.moves[-1].written if progress.moves else None
    is_reported = isinstance(last, UnreadableEntry | DoubleEntry) and progress.errors
    if is_reported or (is_last and not outcome):
        return ruling
    message = "this game has no result"
    if outcome and outcome.winner is not None:
        name, won = end.at.name(outcome.winner), count_of(outcome.points, "point")
        message += f"; by the {evidence}, {name} won {won}"
    return ruling._replace(diagnostics=[end.at.diagnostic(Code.MISSING_RESULT, message)])
