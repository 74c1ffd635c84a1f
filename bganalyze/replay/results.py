"""Who won a game and for how much, by its board, its written result and the next score line."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.record import DoubleEntry, GameRecord, ResultEntry, RollEntry, UnreadableEntry
from bganalyze.replay.following import taken, unanswered
from bganalyze.replay.progress import Cursor, Progress, Trust
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Cube, Offer, Seat, other
from bganalyze.rules.position import OFF
from bganalyze.rules.score import (
    Ending,
    Outcome,
    Rules,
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


# A game as it stood when its moves ran out, and what it could then be worth.


class Ruling(NamedTuple):
    outcome: Outcome
    diagnostics: Sequence[Diagnostic] = ()


class Endgame(NamedTuple):
    progress: Progress
    at: Cursor  # at the result or, if there is none, the last entry
    gain: Gain | None = None

    @property
    def rules(self) -> Rules:
        return self.progress.state.rules

    @property
    def cube(self) -> Cube:
        return self.progress.state.cube

    @property
    def cubes(self) -> list[Cube]:
        return [cube for cube in (self.cube, self.progress.doubts.rival_cube) if cube]

    @property
    def points_resigned(self) -> int | None:
        """What the resignation itself says that it was worth."""
        resignation = self.progress.resignation
        if resignation and resignation.win:
            return self.rules.points(self.cube, resignation.win)
        return resignation.points if resignation else None

    def needed(self, seat: Seat) -> int | None:
        """The points that end the match in this player's favour."""
        rules = self.rules
        return rules.point_cap if rules.is_money else rules.away(self.progress.state.score, seat)

    def most(self, winner: Seat, cube: Cube) -> Win:
        """The largest win that the board still allows."""
        position = self.progress.seen_by(winner)
        win = largest_possible_win(position) if position else Win.BACKGAMMON
        return self.rules.counted(win, cube)

    def resigned(self, winner: Seat, points: int) -> Outcome | None:
        """The outcome of resigning this many points, if that can be done."""
        is_unseen_finish = self.progress.doubts.trust is Trust.LOST and _bore_off_last(
            self.progress
        )
        ending = Ending.PLAYED_OUT if is_unseen_finish else Ending.RESIGNED
        needed = self.needed(winner)
        ends_match = needed is not None and points >= needed
        for cube in self.cubes:
            for win in Win:
                # A number that ends the match often says nothing about the size of the win.
                if points == cube.value * win and (
                    not ends_match or win <= self.most(winner, cube)
                ):
                    return Outcome(ending, cube.value, winner, self.rules.within_cap(points), win)
        if needed is not None and ends_match:
            return Outcome(ending, self.cube.value, winner, needed)
        return None


def _bore_off_last(progress: Progress) -> bool:
    """Whether the record looks played out: the winner's bear-off is its last move."""
    last = progress.moves[-1].written if progress.moves else None
    return (
        isinstance(last, RollEntry)
        and progress.result is not None
        and progress.result.seat in (last.seat, None)
        and progress.resignation is None
        and any(step.target == OFF for step in last.play)
    )


# Settles a game: who won, how much, and whether its written result says so.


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
        outcome = _as_given_up(Endgame(progress, at, gain), outcome, is_last)
    return progress, outcome


def _ruling(end: Endgame, is_last: bool) -> Ruling:
    result, outcome = end.progress.result, end.progress.state.outcome
    if outcome and outcome.winner is not None:
        if result is None or (result.seat, result.points) == (outcome.winner, outcome.points):
            return Ruling(outcome)
        return _settle_decided(end, outcome.winner, result)
    return _settle_resigned(end, result) if result else _settle_without_result(end, is_last)


def _closed_offer(progress: Progress, at: Cursor, is_last: bool) -> Progress:
    """A beaver needs no answer, and nor does a double that is resigned to or ends the file."""
    if progress.state.offer > Offer.DOUBLE:
        return taken(progress)
    if progress.resignation or (is_last and progress.result is None):
        return progress
    doubts = progress.doubts._replace(rival_cube=progress.state.cube_if_taken)
    return unanswered(progress, at, None)._replace(doubts=doubts)


def _contradicts_the_board(end: Endgame) -> bool:
    outcome, result = end.progress.state.outcome, end.progress.result
    if outcome is None or outcome.winner is None:
        return _bore_off_last(end.progress)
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


# Settles a game that was resigned. The board cannot say who won it, but it can raise a doubt.

_CODE_FOR_THE_MATCH = 100  # GridGammon writes 100 points, and Backgammon Studio 4016
_FORFEIT = re.compile(
    r"\b(forfeit\w*|walk-?over|on time|out of time|timed? ?out|time loss|flag fell|disconnect\w*)",
    re.IGNORECASE,
)


def _as_given_up(end: Endgame, outcome: Outcome, is_last: bool) -> Outcome:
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


def _settle_resigned(end: Endgame, result: ResultEntry) -> Ruling:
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
