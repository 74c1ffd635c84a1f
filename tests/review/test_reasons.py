"""Every kind of reason is held to a count that shares no code with it."""

import random
import re
from collections import Counter
from functools import cache
from itertools import groupby, product

import pytest

import bganalyze
from bganalyze import GameState, Roll
from bganalyze.engine.builtin import first_look
from bganalyze.equity.cube import CubeError, cube_verdict
from bganalyze.equity.match_table import match_chance
from bganalyze.equity.values import Chances, CubeEvaluation, ply
from bganalyze.review import reasons
from tests import corpus
from tests.benchmarks.analysis import club_files


class Side:
    """The board after a play, as lists of the points that the checkers stand on."""

    def __init__(self, state, play):
        self.chances, self.state = play.chances, state.after_play(play.after)
        self.own, self.theirs = (checkers(side) for side in play.after)
        before = checkers(state.position.opponent)
        self.hit = {25 - p for p in Counter(before) - Counter(self.theirs)}
        self.points = {p for p, n in Counter(self.own).items() if n > 1 and 0 < p < 25}
        self.lead = sum(self.theirs) - sum(self.own)
        self.has_contact = max(self.own) + max(self.theirs) > 25

    def count(self, low, high):
        return sum(low <= point <= high for point in self.own)

    def is_passed(self, point):
        return 25 - max(self.theirs) > point

    def shots(self, highest=24):
        def can_hit(dice):
            rolled = self.state.apply(Roll(dice))
            steps = (step for play in rolled.legal_actions() for step in play.steps)
            return any(step.hit and 25 - step.target <= highest for step in steps)

        return sum(
            can_hit(dice) * (2 - (dice[0] == dice[1]))
            for dice in product(range(1, 7), repeat=2)
            if dice[0] >= dice[1]
        )

    def blots(self):
        return sum(self.own.count(p) == 1 and not self.is_passed(p) for p in range(1, 25))

    def prime(self):
        runs = groupby(p in self.points and not self.is_passed(p) for p in range(1, 25))
        return max((len(list(run)) for is_held, run in runs if is_held), default=0)

    def builders(self, target):
        return sum(self.own.count(p) not in (0, 2) for p in range(target + 1, target + 7))

    def front(self):
        return min(point for point in self.own if point >= 19)


def checkers(side):
    return [point for point, count in enumerate(side) for _ in range(count)]


def percent(more, less):
    return round(100 * (more - less))


# Each is given the worse play, the best one, the points held before, and the sentence's numbers.
CHECKS = {
    r"It does not hit on the N-point\.": lambda w, b, _, p: not w.hit and b.hit == {p},
    r"It does not hit on the N-point, which would cost the opponent N pips\.": (
        lambda w, b, _, p, n: not w.hit and b.hit == {p} and n == p
    ),
    r"It does not hit on the N-point and .*": lambda w, b, _, p: not w.hit and p == max(b.hit),
    r"It hits N checkers?, not N\.": lambda w, b, _, x, y: len(w.hit) == x < y == len(b.hit),
    r"It hits on the N-point.*, not on .* gains N fewer pips in the race\.": (
        lambda w, b, _, p, n: p in w.hit and n == b.lead - w.lead > 0
    ),
    r"It (?:hits, but )?leaves N shots?, not N\.": lambda w, b, _, x, y: (
        w.shots() == x > y == b.shots()
    ),
    r"It (?:hits, but )?can be hit by N rolls? outside the opponent's home, not N\.": (
        lambda w, b, _, x, y: w.shots(18) == x > y == b.shots(18)
    ),
    r"It leaves N blots? that can be attacked, not N\.": lambda w, b, _, x, y: (
        w.blots() == x > y == b.blots()
    ),
    r"It gives up the anchor on the N-point\.": lambda w, b, had, p: (
        p in had & b.points - w.points and p >= 18
    ),
    r"It gives up the anchor on the N-point while N pips behind\.": (
        lambda w, b, had, p, n: p in had & b.points - w.points and n == -w.lead
    ),
    r"It does not make the (?:anchor on the )?N-point\.": lambda w, b, had, p: (
        p in b.points - w.points - had
    ),
    r"It gives up the N-point.*": lambda w, b, had, p: p in had & b.points - w.points,
    r"It gives up the midpoint, .*": lambda w, b, had: 13 in had & b.points - w.points,
    r"It makes the N-point.*, not the N-point\.": (
        lambda w, b, had, x, y: x in w.points - had and y in b.points - w.points - had
    ),
    r"It has N points? in a row, not N\.": lambda w, b, _, x, y: w.prime() == x < y == b.prime(),
    r"It has N checkers? buried on the 1-point or 2-point, not N\.": (
        lambda w, b, _, x, y: w.count(1, 2) == x > y == b.count(1, 2)
    ),
    r"It has builders for the N-point on N points?, not N\.": (
        lambda w, b, _, p, x, y: (
            w.builders(p) == x < y == b.builders(p)
            and p not in b.points
            and b.theirs.count(25 - p) < 2
            and (w.hit, w.points, w.count(19, 25)) == (b.hit, b.points, b.count(19, 25))
        )
    ),
    r"It leaves N checkers? back, not N\.": lambda w, b, _, x, y: (
        w.count(19, 25) == x > y == b.count(19, 25)
    ),
    r"It leaves N checkers? back, not N, while N pips ahead\.": (
        lambda w, b, _, x, y, n: w.count(19, 25) == x > y == b.count(19, 25) and n == w.lead
    ),
    r"It runs while N pips behind\.": lambda w, b, _, n: (
        w.count(19, 25) < b.count(19, 25) and n == -w.lead
    ),
    r"It has no back checker beyond the N-point, where the best play has one on the N-point\.": (
        lambda w, b, had, x, y: w.front() == x > y == b.front()
    ),
    r"It has N checkers? off, not N\.": lambda w, b, _, x, y: (
        w.count(0, 0) == x < y == b.count(0, 0)
    ),
    r"It leaves N checkers? outside, not N\.": lambda w, b, _, x, y: (
        w.count(7, 25) == x > y == b.count(7, 25)
    ),
    r"It breaks contact while N pips? behind\.": (
        lambda w, b, _, n: b.has_contact > w.has_contact and n == -w.lead
    ),
    r"It stays in contact while N pips ahead\.": (
        lambda w, b, _, n: w.has_contact > b.has_contact and n == w.lead
    ),
    r"It wins N% more gammons, but N% fewer games.*": lambda w, b, _, x, y: (
        (x, y)
        == (percent(w.chances.gammon, b.chances.gammon), percent(b.chances.win, w.chances.win))
    ),
    r"It wins N% more games, but .*": lambda w, b, _, n: (
        n == percent(w.chances.win, b.chances.win) > 0
    ),
    r"It (?:wins \d+% more games, but )?loses N% more gammons.*": (
        lambda w, b, _, n: n == percent(w.chances.lose_gammon, b.chances.lose_gammon) > 0
    ),
    r"It (?:wins \d+% more games, but )?wins N% fewer gammons.*": (
        lambda w, b, _, n: n == percent(b.chances.gammon, w.chances.gammon) > 0
    ),
}


def worse_plays():
    """From games that are played well enough to look like real ones."""
    two_on_the_bar = GameState.from_id("XGID=-a-aBBBBC--Bb--a-c-cb-b-B-:0:0:1:42:5:6:1:7:10")
    best, *others = first_look(two_on_the_bar)
    yield from ((two_on_the_bar, best, worse) for worse in others[:8])
    rng = random.Random(4)
    for _ in range(14):
        state = GameState.from_id(
            f"XGID=-b----E-C---eE---c-e----B-:0:0:1:00:{rng.randrange(6)}:{rng.randrange(6)}:0:7:10"
        )
        while not state.outcome:
            state = state.apply(Roll((rng.randint(1, 6), rng.randint(1, 6))))
            best, *others = first_look(state)
            if others and (worse := rng.choice(others[:6])).loss > 0.005:
                yield state, best, worse
            state = state.after_play(best.after)


def test_every_reason_is_true_and_every_kind_is_met(monkeypatch):
    monkeypatch.setattr(reasons, "_MOST_REASONS", 99)
    met = Counter()
    for state, best, worse in worse_plays():
        had = {point for point, count in enumerate(state.position.mover) if count > 1}
        for text in reasons.play_reasons(state, best, worse):
            fitting = {kind: found for kind in CHECKS if (found := pattern(kind).fullmatch(text))}
            assert fitting, text
            for kind, found in fitting.items():
                sides = Side(state, worse), Side(state, best)
                assert CHECKS[kind](*sides, had, *map(int, found.groups())), (state, text)
                met[kind] += 1
    assert set(met) == set(CHECKS)


@cache
def pattern(kind):
    return re.compile(kind.replace("N", r"(\d+)"))


def cube_reasons(rest, no_double, take, chances, error, board="-b----E-C---eE---c-e----B-"):
    state = GameState.from_id(f"XGID={board}:0:0:1:00:{rest}:10")
    cube = cube_verdict(state, CubeEvaluation(no_double, take, ply(3), Chances(*chances)))
    return reasons.cube_reasons(state, cube, CubeError(error))


def test_a_wrong_take_is_explained_by_the_chances_and_the_gammons():
    # The taker needs (1.5 - 1/2) / (1 + 1.5) = 40% with a dead cube, which this equity stands for.
    assert cube_reasons("0:0:0:0", 0.9, 1.5, (0.7, 0.35, 0, 0, 0), "wrong-take") == [
        "The taker wins only 30% of games, and needs about 40% to take.",
        "The doubler wins a gammon in 35% of games.",
    ]


def test_an_early_double_at_two_away_wastes_the_gammons():
    found = cube_reasons("5:2:0:7", 0.9, 0.4, (0.7, 0.3, 0, 0.02, 0), "early-double")
    assert found[1] == "After a take, the doubler's 30% of gammons no longer count."


def test_a_take_point_that_the_score_raises_explains_a_wrong_take():
    found = cube_reasons("5:5:0:7", 0.9, 1.1, (0.7, 0, 0, 0, 0), "wrong-take")
    assert found[1].startswith("At this score the take point before gammons and recubes is 32%")


def test_a_take_point_that_an_automatic_recube_undoes_is_not_given():
    # The doubler is 2-away and the taker 5-away, who needs about 23%.
    found = cube_reasons("5:2:0:7", 0.9, 1.15, (0.8, 0, 0, 0, 0), "wrong-take")
    assert len(found) == 1


def test_the_score_comes_first_where_the_position_is_too_weak_for_a_money_double():
    # At 4-away 3-away, every win is a gammon and every loss a single game.
    found = cube_reasons("3:4:0:7", 0.5, 0.6, (0.45, 0.45, 0, 0, 0), "missed-double")
    gain = 1 - match_chance(2, 3, False)
    risk = match_chance(4, 2, False) - match_chance(4, 1, False)
    assert found[0] == (
        f"At this score the doubling window opens at {risk / (risk + gain):.0%} of games, "
        "where for money it opens at 33%."
    )


def test_a_dead_cube_explains_a_double_where_the_window_does_not():
    found = cube_reasons("3:5:0:7", 0.5, 0.6, (0.62, 0, 0, 0, 0), "missed-double")
    assert found[0].startswith("At this score the opponent could not redouble")


def test_the_score_is_no_reason_for_money_or_when_it_is_level():
    for rest in ("0:0:0:0", "0:0:0:25"):
        found = cube_reasons(rest, 0.5, 0.6, (0.62, 0, 0, 0, 0), "missed-double")
        assert "score" not in " ".join(found)


def test_a_race_is_explained_by_the_lead():
    race = "---BBCCBC-------ccccc-----"  # 85 pips against 105
    found = cube_reasons("0:0:0:0", 0.95, 1.4, (0.87, 0, 0, 0, 0), "wrong-take", race)
    assert found[1] == "The doubler leads the race by 20 pips, or 24%."


@pytest.mark.parametrize(
    ("rest", "figures", "error", "reason"),
    [
        ("4:6:0:7", (0, 0.2, (0.5, 0.1, 0, 0.1, 0)), "missed-double", "a double risks nothing"),
        ("0:0:0:0", (0.06, 0.11, (0.53, 0, 0, 0, 0)), "missed-double", "worth 0.11 after a take"),
        ("0:0:1:0", (0.9, 2, (0.9, 0.6, 0, 0, 0)), "missed-cash", "a gammon wins no more"),
        (
            "0:0:0:0",
            (1.3, 2.5, (0.9, 0.6, 0, 0, 0)),
            "too-good",
            "in 60% of games, and loses only 10%",
        ),
        ("5:2:0:7", (0.8, 0.7, (0.75, 0.3, 0, 0, 0)), "wrong-pass", "a gammon costs no more"),
        ("0:0:2:0", (-0.1, -0.4, (0.45, 0, 0, 0, 0)), "missed-beaver", "an equity of +0.20"),
    ],
)
def test_the_other_cube_errors(rest, figures, error, reason):
    assert any(reason in each for each in cube_reasons(rest, *figures, error))


@corpus.needs_corpus
def test_most_real_blunders_get_a_reason():
    reviews = bganalyze.analyze(bganalyze.read(*club_files("even")[:8]), level="quick", cache=False)
    blunders = [d for r in reviews for d in r.mistakes if d.grade == "blunder" and d.counted]
    explained = [reasons.reasons_for(each) != [reasons.NO_SIMPLE_REASON] for each in blunders]
    assert sum(explained) >= 0.8 * len(blunders) > 0
