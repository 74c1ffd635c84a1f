"""Why one choice is worse than another, in a player's words.

A reason is a fact about the two positions. It is given only if it counts against the choice that
the equities count against, so it can be incomplete but not false. "It" is always the worse choice.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from bganalyze.equity.cube import CubeError, CubeVerdict
from bganalyze.equity.match_table import MONEY_TAKE_POINT, equity_scale
from bganalyze.equity.values import Candidate, Chances
from bganalyze.review import features
from bganalyze.review.decisions import Decision
from bganalyze.review.features import THEIR_HOME, Boards, Counts, Points
from bganalyze.review.variations import for_money
from bganalyze.rules.dice import ROLLS, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays, points_hit
from bganalyze.rules.position import BAR, HOME, Position, rearmost
from bganalyze.rules.score import Win
from bganalyze.words import count_of

NO_SIMPLE_REASON = "Nothing simple explains the gap."
_MOST_REASONS = 3
_NOTICEABLE = 0.01  # a smaller difference in a chance is not worth a sentence
_CLEAR_LEAD = 8  # pips: a whole roll
_LAST_BLOCKING_POINT = 11
_MIDPOINT = 13
_DEAD_BOARD = 8  # checkers on the two deepest points
# The points to build, in the order in which a player wants them.
_BEST_POINTS = (5, 4, 7, 6, 3, 8, 9, 10, 11, 2, 1)
_MANY_GAMMONS = 0.2
_MONEY_DOUBLE = 0.42  # about the cubeless equity that a double needs for money
_SCORE_MATTERS = 0.04  # the least shift of a take point or a doubling point that is a reason
_EASY_TAKE = 0.1  # so many more wins than a take needs are no argument for a double
_LONG_RACE, _PASSING_LEAD = 40, 0.12  # in so many pips or more, a lead of this share is a pass
# The cube errors that come of thinking too little of the doubler's position, and too much.
_UNDERRATING = {CubeError.MISSED_DOUBLE, CubeError.MISSED_CASH, CubeError.WRONG_TAKE}
_OVERRATING = {CubeError.EARLY_DOUBLE, CubeError.WRONG_PASS}


class Reason(NamedTuple):
    weight: float  # a rough share of the gap that such a fact accounts for. It only sorts
    text: str


class Comparison:
    """Two plays of one roll."""

    def __init__(self, state: GameState, best: Candidate, worse: Candidate) -> None:
        self.state, self.best, self.worse = state, best, worse
        sides = b"".join((*state.position, *best.after, *worse.after))
        boards = np.frombuffer(sides, np.uint8).reshape(3, 2, -1)
        self.before, self.boards = boards[0], boards[1:]

    def count(self, feature: Callable[[Boards], Counts]) -> list[int]:
        """After the best play, and after the worse one."""
        return list(feature(self.boards).tolist())

    def only_in(self, feature: Callable[[Boards], Points]) -> tuple[set[int], set[int]]:
        """The points that only the best play has, and those that only the worse one has."""
        best, worse = (set(np.flatnonzero(each).tolist()) for each in feature(self.boards))
        return best - worse, worse - best

    @property
    def lead(self) -> int:
        """In the race, after the worse play."""
        own, theirs = self.worse.after.pips
        return theirs - own


_Reasons: TypeAlias = Iterator[Reason]


def _shots(after: Position) -> tuple[int, int]:
    """How many of the opponent's 36 throws can hit: anywhere, and outside the opponent's home."""
    reply, behind = after.flipped(), BAR - rearmost(after.opponent)
    if 1 not in after.mover[behind + 1 : BAR]:
        return 0, 0
    anywhere = outside = 0
    for roll in ROLLS:
        left = {play.opponent for play in legal_plays(reply, roll)} - {after.mover}
        anywhere += ways(roll) * bool(left)
        outside += ways(roll) * any(side[:THEIR_HOME] != after.mover[:THEIR_HOME] for side in left)
    return anywhere, outside


def _named(points: Iterable[int]) -> str:
    return " and ".join(f"the {point}-point" for point in sorted(points, reverse=True))


def _in_the_race(lead: int) -> str:
    return f"while {abs(lead)} pips {'ahead' if lead > 0 else 'behind'}"


def _is_only_running(plays: Comparison) -> bool:
    """With the board already dead, there is nothing left to build or to bury."""
    return bool(features.buried(plays.before) >= _DEAD_BOARD)


def _hitting(plays: Comparison) -> _Reasons:
    best, worse = (
        points_hit(plays.state.position, each.after) for each in (plays.best, plays.worse)
    )
    if len(best) > len(worse):
        pips = plays.best.after.pips[1] - plays.worse.after.pips[1]
        sent_back = f", which would cost the opponent {pips} pips" if pips >= _CLEAR_LEAD else ""
        if worse:
            yield Reason(0.8, f"It hits {count_of(len(worse), 'checker')}, not {len(best)}.")
        else:
            yield Reason(1.0, f"It does not hit on {_named(best)}{sent_back}.")
    elif len(best) == len(worse) and sum(best) - sum(worse) >= _CLEAR_LEAD // 2:
        yield Reason(
            0.7,
            f"It hits on {_named(worse)}, not on {_named(best)}, "
            f"and so gains {sum(best) - sum(worse)} fewer pips in the race.",
        )


def _safety(plays: Comparison) -> _Reasons:
    # Nearly any roll can hit a back checker, and players do not count those as shots.
    (all_best, best), (all_worse, worse) = _shots(plays.best.after), _shots(plays.worse.after)
    gammons = plays.worse.chances.lose_gammon - plays.best.chances.lose_gammon
    if worse - best >= 2 or worse > best == 0:
        hits = features.hits(plays.before, plays.boards)
        start = "It hits, but" if hits[1] > hits[0] else "It"
        if (all_best, all_worse) == (best, worse):
            fact = f"leaves {count_of(worse, 'shot')}"
        else:
            fact = f"can be hit by {count_of(worse, 'roll')} outside the opponent's home"
        yield Reason(0.45 + (worse - best) / 24, f"{start} {fact}, not {best}.")
    fewer, more = plays.count(features.exposed_blots)
    if more > fewer and gammons >= _NOTICEABLE:
        yield Reason(0.35, f"It leaves {count_of(more, 'blot')} that can be attacked, not {fewer}.")


def _anchoring(plays: Comparison) -> _Reasons:
    lacking, instead = plays.only_in(features.anchors)
    had = set(np.flatnonzero(features.anchors(plays.before)).tolist())
    # The nearer an anchor is to the opponent's 5-point, the more it is worth.
    if not lacking or min(instead, default=BAR) <= min(lacking):
        return
    point = min(lacking)
    # Leaving the 24-point is the usual thing, until the opponent has a board to attack with.
    is_a_split = point == BAR - 1 and features.home_points(plays.before[::-1]) < 3
    if point in had:
        behind = f" {_in_the_race(plays.lead)}" if plays.lead <= -_CLEAR_LEAD else ""
        yield Reason(
            0.2 if is_a_split else 0.9, f"It gives up the anchor on the {point}-point{behind}."
        )
    else:
        yield Reason(0.9, f"It does not make the anchor on the {point}-point.")


def _building(plays: Comparison) -> _Reasons:
    lacking, instead = plays.only_in(features.held)
    wanted = [point for point in _BEST_POINTS if point in lacking | instead]
    had = plays.state.position.mover
    if wanted and (point := wanted[0]) in lacking:
        made = [each for each in instead if had[each] < 2 and each <= _LAST_BLOCKING_POINT]
        weight = 0.85 if point in _BEST_POINTS[:5] else 0.5
        if had[point] > 1:
            yield Reason(weight, f"It gives up the {point}-point.")
        elif made:
            yield Reason(weight, f"It makes {_named(made)}, not the {point}-point.")
        else:
            yield Reason(weight, f"It does not make the {point}-point.")
    if outposts := [p for p in lacking if _MIDPOINT <= p < THEIR_HOME - 1 and had[p] > 1]:
        name = "the midpoint" if outposts == [_MIDPOINT] else _named(outposts)
        yield Reason(0.45, f"It gives up {name}, which the best play keeps.")
    longer, shorter = plays.count(features.prime)
    if longer > shorter and longer >= 4:
        yield Reason(0.6, f"It has {count_of(shorter, 'point')} in a row, not {longer}.")


def _burying(plays: Comparison) -> _Reasons:
    fewer, more = plays.count(features.buried)
    if more > fewer and rearmost(plays.worse.after.mover) > HOME and not _is_only_running(plays):
        buried = count_of(more, "checker")
        yield Reason(0.55, f"It has {buried} buried on the 1-point or 2-point, not {fewer}.")


def _builders(plays: Comparison) -> _Reasons:
    """Only for a quiet choice. A hit, a run or a new point uses builders up to some purpose."""
    best, worse = plays.best.after, plays.worse.after
    best_back, worse_back = plays.count(features.back)
    if (
        best.opponent != worse.opponent
        or best_back != worse_back
        or any(plays.only_in(features.held))
    ):
        return
    behind = BAR - rearmost(best.opponent)
    for point in _BEST_POINTS[:5]:
        if point >= behind and best.mover[point] < 2 and best.opposing(point) < 2:
            more, fewer = (
                sum(count not in (0, 2) for count in side[point + 1 : point + 7])
                for side in (best.mover, worse.mover)
            )
            # It takes two checkers to make a point, and a slot is better than a builder.
            if more > fewer and more > 1 and worse.mover[point] <= best.mover[point]:
                points = count_of(fewer, "point")
                yield Reason(0.3, f"It has builders for the {point}-point on {points}, not {more}.")
            return


def _back_checkers(plays: Comparison) -> _Reasons:
    best, worse = plays.count(features.back)
    sides = plays.best.after.mover, plays.worse.after.mover
    if worse > best:
        ahead = f", {_in_the_race(plays.lead)}" if plays.lead >= _CLEAR_LEAD else ""
        text = f"It leaves {count_of(worse, 'checker')} back, not {best}{ahead}."
        yield Reason(0.65 if ahead or not best else 0.4, text)
    elif worse < best and plays.lead <= -_CLEAR_LEAD:
        yield Reason(0.6, f"It runs {_in_the_race(plays.lead)}.")
    elif worse == best > 0:
        front, rear = (next(p for p in range(THEIR_HOME, BAR + 1) if side[p]) for side in sides)
        if front < rear < BAR and not _is_only_running(plays):
            text = f"It has no back checker beyond the {rear}-point"
            yield Reason(0.35, f"{text}, where the best play has one on the {front}-point.")


def _racing(plays: Comparison) -> _Reasons:
    most, least = plays.count(features.off)
    if most > least:
        yield Reason(0.7, f"It has {count_of(least, 'checker')} off, not {most}.")
    fewer, more = plays.count(features.outside)
    if more > fewer and not plays.worse.after.has_contact:
        yield Reason(0.6, f"It leaves {count_of(more, 'checker')} outside, not {fewer}.")
    if plays.best.after.has_contact != plays.worse.after.has_contact:
        breaks = plays.best.after.has_contact
        if breaks and plays.lead < 0:
            yield Reason(0.95, f"It breaks contact {_in_the_race(plays.lead)}.")
        elif not breaks and plays.lead >= _CLEAR_LEAD:
            yield Reason(0.95, f"It stays in contact {_in_the_race(plays.lead)}.")


def _gammon_values(state: GameState) -> tuple[float, float]:
    """What a gammon adds to the equity of a win, and to that of a loss."""
    scale = equity_scale(state)
    won, lost = equity_scale(state, state.rules.points(state.cube, Win.GAMMON))
    return round(scale.equity(won) - 1, 6), round(-1 - scale.equity(lost), 6)


def _gammons(plays: Comparison) -> _Reasons:
    """Only a trade, or gammons that make most of the gap. Every worse play wins less somehow."""
    state, best, worse = plays.state, plays.best.chances, plays.worse.chances
    wins = worse.win - best.win
    fewer_won, more_lost = best.gammon - worse.gammon, worse.lose_gammon - best.lose_gammon
    of_winning, of_losing = _gammon_values(state)
    if max(fewer_won * of_winning, more_lost * of_losing) <= max(-2 * wins, 0):
        if max(wins, fewer_won) <= -_NOTICEABLE:
            idle = "" if of_winning else ", and gammons do not count here"
            trade = f"{-fewer_won:.0%} more gammons, but {-wins:.0%} fewer games"
            yield Reason(0.5, f"It wins {trade}{idle}.")
        return
    if more_lost * of_losing > fewer_won * of_winning:
        share, change, verb, away = more_lost, "loses {:.0%} more gammons", "cost", state.away[1]
    else:
        share, change, verb, away = fewer_won, "wins {:.0%} fewer gammons", "win", state.away[0]
    if share >= _NOTICEABLE:
        gain = f"wins {wins:.0%} more games, but " if wins >= _NOTICEABLE else ""
        stake = (
            f", which {verb} the match at this score" if 0 < away <= 2 * state.cube.value else ""
        )
        yield Reason(0.75 if gain else 0.42, f"It {gain}{change.format(share)}{stake}.")


def play_reasons(state: GameState, best: Candidate, worse: Candidate) -> list[str]:
    """The weightiest few. There are none if nothing simple explains the gap."""
    plays = Comparison(state, best, worse)
    found = list(_racing(plays))
    if best.after.has_contact or worse.after.has_contact:
        for kind in _hitting, _safety, _anchoring, _building, _burying, _back_checkers:
            found += kind(plays)
        found = found or list(_builders(plays))
    found = sorted([*found, *_gammons(plays)], reverse=True)
    return [reason.text for reason in found[:_MOST_REASONS]]


def cube_reasons(state: GameState, cube: CubeVerdict, error: CubeError) -> list[str]:
    """Why this error is one. The state is the doubler's."""
    found = [_verdict_in_figures(state, cube, error), *_cube_gammons(state, cube, error)]
    if error in _UNDERRATING or error in _OVERRATING:
        found += _race_and_score(state, cube, is_underrated=error in _UNDERRATING)
    if error in (CubeError.MISSED_DOUBLE, CubeError.MISSED_CASH):
        # With too little for a money double, the score is the main reason, however slight it is.
        if _cubeless_equity(cube.taker.flipped()) < _MONEY_DOUBLE:
            found = [*_score_for_doubling(state, cube, _NOTICEABLE), *found]
        else:
            found += _score_for_doubling(state, cube, _SCORE_MATTERS)
    return found[:_MOST_REASONS]


def _cubeless_equity(chances: Chances) -> float:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon


def _doubling_point(state: GameState, chances: Chances) -> float:
    """The winning chances from which a double gains more than it risks, with these gammons."""
    win, gammon, _, lose_gammon, _ = chances
    gain = risk = 0.0
    for size, won, lost in (
        (Win.SINGLE, win - gammon, 1 - win - lose_gammon),
        (Win.GAMMON, gammon, lose_gammon),
    ):
        now, doubled = (
            equity_scale(state, size * cube.value) for cube in (state.cube, state.cube_if_taken)
        )
        gain += (doubled.win - now.win) * won / win
        risk += (now.lose - doubled.lose) * lost / (1 - win)
    return risk / (risk + gain) if risk + gain else 0.0


def _score_for_doubling(state: GameState, cube: CubeVerdict, least_shift: float) -> Iterator[str]:
    """What makes a double better at this score than for money."""
    chances, opponent_away = cube.taker.flipped(), state.away[1]
    if state.rules.is_money or opponent_away <= state.cube.value or not 0 < chances.win < 1:
        return
    here, money = (_doubling_point(each, chances) for each in (state, for_money(state)))
    if money - here >= least_shift:
        window = f"the doubling window opens at {here:.0%} of games"
        yield f"At this score {window}, where for money it opens at {money:.0%}."
    elif opponent_away <= state.cube_if_taken.value:
        yield "At this score the opponent could not redouble, so a double gives no cube away."


def _verdict_in_figures(state: GameState, cube: CubeVerdict, error: CubeError) -> str:
    wins, needs = cube.taker.win, cube.live_take_point
    games = f"{wins:.0%} of games"
    if needs:
        is_level = f"{needs:.0%}" == f"{wins:.0%}"
        games += (
            ", which is about what a take needs"
            if is_level
            else f", and needs about {needs:.0%} to take"
        )
    match error:
        case CubeError.WRONG_TAKE:
            return f"The taker wins only {games}."
        case CubeError.WRONG_PASS:
            return f"The taker wins {games}."
        case CubeError.MISSED_CASH:
            return f"It risks a point that a double would cash: the opponent wins only {games}."
        case CubeError.MISSED_DOUBLE if state.away[1] in range(1, state.cube.value + 1):
            return "Any loss already loses the match, so a double risks nothing."
        case CubeError.MISSED_DOUBLE if wins > (needs or 0) + _EASY_TAKE:
            gain = f"{cube.double_take:.2f} after a take, against {cube.no_double:.2f} now"
            return f"The doubler wins {1 - wins:.0%} of games, which is worth {gain}."
        case CubeError.MISSED_DOUBLE:
            return f"The opponent wins only {games}."
        case CubeError.EARLY_DOUBLE:
            return f"The opponent still wins {games}."
        case CubeError.TOO_GOOD:
            gammons = cube.taker.lose_gammon
            return f"Playing on wins a gammon in {gammons:.0%} of games, and loses only {wins:.0%}."
    owned = -cube.after("take") / 2
    return f"The taker wins {wins:.0%} of games, and with the cube has an equity of {owned:+.2f}."


def _cube_gammons(state: GameState, cube: CubeVerdict, error: CubeError) -> Iterator[str]:
    taken = state._replace(cube=state.cube_if_taken)
    count, count_when_taken = (_gammon_values(each)[0] > 0 for each in (state, taken))
    theirs, doublers = cube.taker.gammon, cube.taker.lose_gammon
    match error:
        case CubeError.MISSED_CASH if not count and doublers >= _NOTICEABLE:
            yield "Without a double, a gammon wins no more than a single game here."
        case CubeError.WRONG_PASS if not count_when_taken and doublers >= _NOTICEABLE:
            yield "After a take, a gammon costs no more than a single game."
        case CubeError.EARLY_DOUBLE if count and not count_when_taken and doublers >= _MANY_GAMMONS:
            yield f"After a take, the doubler's {doublers:.0%} of gammons no longer count."
        case CubeError.WRONG_TAKE | CubeError.MISSED_DOUBLE:
            if count_when_taken and doublers >= _MANY_GAMMONS:
                yield f"The doubler wins a gammon in {doublers:.0%} of games."
    if error in _OVERRATING and _gammon_values(taken)[1] > 0 and theirs >= _MANY_GAMMONS / 2:
        yield f"The taker wins a gammon in {theirs:.0%} of games."


def _race_and_score(state: GameState, cube: CubeVerdict, is_underrated: bool) -> Iterator[str]:
    own, theirs = state.pips
    lead, share = count_of(abs(theirs - own), "pip"), (theirs - own) / own
    if own >= _LONG_RACE and (share >= _PASSING_LEAD) == is_underrated:
        if is_underrated or (share > 0 and not state.position.has_contact):
            only = "" if is_underrated else "only "
            yield f"The doubler leads the race by {only}{lead}, or {share:.0%}."
        elif share < 0:
            yield f"The doubler trails in the race by {lead}."
    shift = cube.take_point - MONEY_TAKE_POINT
    # Where the taker will redouble at once, the plain take point never applies.
    applies = (cube.live_take_point or cube.take_point) > cube.take_point - _EASY_TAKE
    if applies and abs(shift) >= _SCORE_MATTERS and (shift > 0) == is_underrated:
        plain = f"the take point before gammons and recubes is {cube.take_point:.0%}"
        yield f"At this score {plain}, where for money it is {MONEY_TAKE_POINT:.0%}."


def reasons_for(decision: Decision) -> list[str]:
    """Why a decision was a mistake. There are none for a right one, or for a resignation."""
    if decision.cube and decision.cube_error:
        return cube_reasons(decision.state, decision.cube, decision.cube_error)
    made = decision.played_candidate
    if made is None or not made.loss:
        return []
    return play_reasons(decision.state, decision.candidates[0], made) or [NO_SIMPLE_REASON]
