"""Settles a game: who won, how much, and whether its written result says so."""

from collections.abc import Iterator
from typing import NamedTuple

from bganalyze.diagnostics import Code
from bganalyze.record import DoubleEntry, ResultEntry, RollEntry, UnreadableEntry
from bganalyze.replay.board import Trust
from bganalyze.replay.game import Referee
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Cube, Seat, other
from bganalyze.rules.position import OFF
from bganalyze.rules.race import cannot_lose, is_far_ahead
from bganalyze.rules.score import Ending, Outcome, Win, largest_possible_win, size_of_win
from bganalyze.words import count_of

_CODE_FOR_THE_MATCH = 100  # GridGammon writes 100 points, and Backgammon Studio 4016


class Gain(NamedTuple):
    """What the next score line says that a game was worth."""

    seat: Seat
    points: int
    is_confirmed: bool  # by the score line after that one


def settle(game: Referee, gain: Gain | None, is_last: bool) -> Outcome:
    if game.board.trust is Trust.IN_DOUBT and _contradicts_the_board(game):
        game.board.lose()
        game.ending, game.winner = Ending.UNFINISHED, None
    if game.winner is not None:
        return _settle_decided(game, game.winner, gain)
    doubling = game.doubling
    if doubling.is_beavered:
        doubling.take()
    stops_here = is_last and game.result is None
    if doubling.to_answer is not None and not game.resignation and not stops_here:
        doubling.report_unanswered(doubling.to_answer)
        doubling.rival = doubling.cube.taken_by(doubling.to_answer)
    if game.result is None:
        return _settle_without_result(game, gain, is_last)
    return _settle_resigned(game, game.result, gain)


def _cubes(game: Referee) -> list[Cube]:
    return [cube for cube in (game.doubling.cube, game.doubling.rival) if cube]


def _last_roll_bore_off(game: Referee) -> bool:
    """Whether the record looks played out: the winner's bear-off is its last move."""
    last = game.moves[-1].written if game.moves else None
    return (
        isinstance(last, RollEntry)
        and game.result is not None
        and game.result.seat in (last.seat, None)
        and game.resignation is None
        and any(step.target == OFF for step in last.play)
    )


def _contradicts_the_board(game: Referee) -> bool:
    if game.ending is not Ending.PLAYED_OUT or game.winner is None:
        return game.winner is None and _last_roll_bore_off(game)
    result = game.result
    outcomes = _decided_outcomes(game, game.winner)
    return result is not None and not any(_is_written_as(game, o, result.points) for o in outcomes)


def _decided_outcomes(game: Referee, winner: Seat) -> Iterator[Outcome]:
    position = game.board.seen_by(winner)
    is_played_out = position and game.ending is Ending.PLAYED_OUT
    for cube in _cubes(game):
        win = size_of_win(position) if position and is_played_out else Win.SINGLE
        win = game.rules.counted(win, cube)
        yield Outcome(game.ending, cube.value, winner, _capped(game, cube.value * win), win)


def _capped(game: Referee, points: int) -> int:
    return min(points, game.rules.point_cap or points)


def _needed(game: Referee, seat: Seat) -> int | None:
    """The points that end the match in this player's favour."""
    return game.rules.point_cap if game.rules.is_money else game.rules.away(game.score, seat)


def _is_written_as(game: Referee, outcome: Outcome, points: int) -> bool:
    """Exporters write a win in full, or cut it to the match length or to the points needed."""
    needed = _needed(game, outcome.winner or LEFT) or outcome.points
    full = outcome.cube * outcome.win
    return points in (full, min(full, needed), min(full, game.rules.length or full))


def _settle_decided(game: Referee, winner: Seat, gain: Gain | None) -> Outcome:
    """The board or a pass has decided the game, so its result is only a claim."""
    outcomes = list(_decided_outcomes(game, winner))
    result, findings = game.result, game.findings
    if result is None:
        return outcomes[0]
    agreed = next((o for o in outcomes if _is_written_as(game, o, result.points)), None)
    outcome = agreed or outcomes[0]
    if result.seat == other(winner):
        name, loser = findings.name(winner), findings.name(other(winner))
        if gain.seat == winner if gain else _stands_beside_last_play(game, result):
            findings.report(Code.RESULT_COLUMN, f"{name} won, but this is {loser}'s column")
        else:
            findings.report(Code.WRONG_WINNER, f"{name} won this game, not {loser}")
            return outcome
    if agreed is None:
        findings.report(Code.WRONG_POINTS, _why_wrong_points(game, outcome, result.points))
        if findings.stands(Code.WRONG_POINTS):
            return outcome._replace(points=result.points)
    return outcome


def _stands_beside_last_play(game: Referee, result: ResultEntry) -> bool:
    """Some transcribers put the result in the free cell next to the winner's last bear-off."""
    play = game.moves[-1].written.span
    is_beside = play is not None and result.span is not None and play.line == result.span.line
    return is_beside and game.ending is Ending.PLAYED_OUT


def _why_wrong_points(game: Referee, outcome: Outcome, written: int) -> str:
    worth = f"is worth {outcome.points}, not {written}"
    if outcome.ending is Ending.PASSED:
        return f"a pass with the cube on {outcome.cube} {worth}"
    rules, is_centred = game.rules, game.doubling.cube.owner is None
    size = "single game" if outcome.win is Win.SINGLE else outcome.win.name.lower()
    message = f"a {size} with the cube on {outcome.cube} {worth}"
    if rules.is_money and is_centred and rules.jacoby:
        return f"{message}: under the Jacoby rule, gammons need a turned cube"
    if rules.is_money and is_centred and written == outcome.cube:
        return f"{message}; if the Jacoby rule was in force, use --jacoby"
    return message


def _settle_without_result(game: Referee, gain: Gain | None, is_last: bool) -> Outcome:
    outcome = gain and _resignation(game, gain.seat, gain.points)
    evidence, resigned, cube = "next score line", game.resignation, game.doubling.cube.value
    if not outcome and resigned and resigned.seat is not None:
        points = _points_resigned(game) or cube
        outcome, evidence = _resignation(game, other(resigned.seat), points), "resignation"
    # A garbled last cell, or a double with no answer, is already an error.
    last = game.moves[-1].written if game.moves else None
    is_reported = isinstance(last, UnreadableEntry | DoubleEntry) and game.findings.errors
    if (outcome or not is_last) and not is_reported:
        message = "this game has no result"
        if outcome and outcome.winner is not None:
            name, won = game.findings.name(outcome.winner), count_of(outcome.points, "point")
            message += f"; by the {evidence}, {name} won {won}"
        game.findings.report(Code.MISSING_RESULT, message)
    return outcome or Outcome(Ending.UNFINISHED, cube)


def _resignation(game: Referee, winner: Seat, points: int) -> Outcome | None:
    """The outcome of resigning this many points, if that can be done."""
    is_unseen_finish = game.board.trust is Trust.LOST and _last_roll_bore_off(game)
    ending = Ending.PLAYED_OUT if is_unseen_finish else Ending.RESIGNED
    needed = _needed(game, winner)
    ends_match = needed is not None and points >= needed
    for cube in _cubes(game):
        for win in Win:
            # A number that ends the match often says nothing about the size of the win.
            if points == cube.value * win and (not ends_match or win <= _most(game, winner, cube)):
                return Outcome(ending, cube.value, winner, _capped(game, points), win)
    if needed is not None and ends_match:
        return Outcome(ending, game.doubling.cube.value, winner, needed)
    return None


def _most(game: Referee, winner: Seat, cube: Cube) -> Win:
    position = game.board.seen_by(winner)
    return game.rules.counted(largest_possible_win(position) if position else Win.BACKGAMMON, cube)


def _settle_resigned(game: Referee, result: ResultEntry, gain: Gain | None) -> Outcome:
    findings, cube = game.findings, game.doubling.cube
    winner = _infer_winner(game, result, gain) if result.seat is None else result.seat
    if game.resignation and game.resignation.seat == winner and not (gain and gain.seat == winner):
        winner = _rule_on_resigners_win(game, winner, gain)
    outcome = _resignation(game, winner, result.points)
    scored = gain and _resignation(game, gain.seat, gain.points)
    # The board cannot tell which of two numbers is wrong, but the later score lines can.
    if gain and scored and gain[:2] != (winner, result.points) and gain.is_confirmed and outcome:
        name = findings.name(gain.seat)
        code = Code.WRONG_POINTS if gain.seat == winner else Code.WRONG_WINNER
        findings.report(code, f"the later score lines give {name} {count_of(gain.points, 'point')}")
        return scored
    if outcome and (given := _resigned_instead(game, outcome, gain)):
        return given
    if outcome is None:
        single, gammon, backgammon = (cube.value * win for win in Win)
        findings.report(
            Code.WRONG_POINTS,
            f"with the cube on {cube.value} a game is worth {single}, {gammon} or {backgammon}, "
            f"not {result.points}",
        )
        if findings.stands(Code.WRONG_POINTS):
            return Outcome(Ending.RESIGNED, cube.value, winner, result.points)
        win = Win(max(1, min(result.points // cube.value, _most(game, winner, cube))))
        return scored or Outcome(Ending.RESIGNED, cube.value, winner, cube.value * win, win)
    if game.board.trust is Trust.SURE:
        _doubt_the_size(game, outcome, winner, result.points)
        _doubt_the_winner(game, winner, gain)
    return outcome


def _doubt_the_size(game: Referee, outcome: Outcome, winner: Seat, written: int) -> None:
    most = _most(game, winner, game.doubling.cube)
    limit, needed = game.doubling.cube.value * most, _needed(game, winner)
    # An exporter marks a match that is given up by the points needed, the length, or a huge number.
    concedes_the_match = written in (needed, game.rules.length) or written >= _CODE_FOR_THE_MATCH
    if outcome.win > most:
        resigned = f"a {outcome.win.name.lower()}"
    elif outcome.points > limit and outcome.points == needed and not concedes_the_match:
        resigned = f"{written} points and the match"
    else:
        return
    game.findings.report(
        Code.EXCESS_RESIGNATION,
        f"{game.findings.name(other(winner))} resigns {resigned}, "
        f"but could lose no more than {count_of(limit, 'point')}",
    )


def _doubt_the_winner(game: Referee, winner: Seat, gain: Gain | None) -> None:
    """Only its column says whose a resigned game is, and an indent is easily lost or gained."""
    loser, position = other(winner), game.board.seen_by(other(winner))
    last = game.moves[-1] if game.moves else None
    if position is None or last is None or game.findings.diagnostics:
        return
    is_on_roll = (last.written.seat == loser) == (last.after is None)
    is_borne_out = gain or (game.resignation and game.resignation.seat == loser)
    if cannot_lose(position, is_on_roll):
        state = "could no longer lose it"
    elif is_far_ahead(position) and not is_borne_out:
        state = "leads the race by {} pips to {}".format(*position.pips)
    else:
        return
    name, rival = game.findings.name(winner), game.findings.name(loser)
    message = f"{name} is given this game, but {rival} {state}; check the column of the result"
    game.findings.report(Code.UNLIKELY_WINNER, message)


def _rule_on_resigners_win(game: Referee, resigner: Seat, gain: Gain | None) -> Seat:
    """The result is in the column of the player who resigned. Gives the winner."""
    name = game.findings.name(resigner)
    # `Losses` is always the loser's, but too few exporters write `Resigns` to be sure of it.
    if gain or (game.resignation and game.resignation.points):
        game.findings.report(Code.WRONG_WINNER, f"{name} resigned this game, and so did not win it")
        return other(resigner)
    game.findings.report(Code.UNCLEAR_WINNER, f"{name} both resigns and wins; read as a win")
    return resigner


def _points_resigned(game: Referee) -> int | None:
    resigned = game.resignation
    if resigned and resigned.win:
        return game.doubling.cube.value * game.rules.counted(resigned.win, game.doubling.cube)
    return resigned.points if resigned else None


def _resigned_instead(game: Referee, won: Outcome, gain: Gain | None) -> Outcome | None:
    """`Losses 2 point` repeats the result. Where the two differ, the next score line decides."""
    resigned, winner, stated = game.resignation, won.winner, _points_resigned(game)
    if resigned is None or stated is None or winner is None or game.findings.errors:
        return None
    given, needed = _resignation(game, winner, stated), _needed(game, winner)
    if given and min(given.points, needed or given.points) == min(won.points, needed or won.points):
        return None
    loser, points = game.findings.name(other(winner)), count_of(stated, "point")
    message = f"{loser} resigns {points}, but the result says {won.points}"
    is_result_sound = given is None or (gain is not None and gain.points == won.points)
    game.findings.report(Code.WRONG_POINTS, message, resigned.span if is_result_sound else None)
    return won if is_result_sound else given


def _infer_winner(game: Referee, result: ResultEntry, gain: Gain | None) -> Seat:
    """The winner of a resigned game whose result has lost its column."""
    if gain:
        return gain.seat
    if game.resignation and game.resignation.seat is not None:
        return other(game.resignation.seat)

    def could_win(seat: Seat) -> bool:
        outcome = _resignation(game, seat, result.points)
        ends_match = game.rules.is_money or result.points >= game.rules.away(game.score, seat)
        return (
            outcome is not None
            and outcome.win <= _most(game, seat, game.doubling.cube)
            and (ends_match or not result.ends_match)
        )

    possible = [seat for seat in SEATS if could_win(seat)]
    if len(possible) == 1:
        return possible[0]
    position = game.board.seen_by(LEFT)
    leader = RIGHT if position and position.pips[RIGHT] < position.pips[LEFT] else LEFT
    if position and is_far_ahead(position if leader == LEFT else position.flipped()):
        return leader
    game.findings.report(
        Code.UNCLEAR_WINNER,
        "the file has lost the indent that shows whose win this is; "
        f"read as {game.findings.name(leader)}'s, who leads the race",
    )
    return leader
