"""Each name of `find --where` is counted again here, one decision at a time."""

import pytest

import bganalyze
from bganalyze import InputError
from bganalyze.reports.decisions import parts_of
from bganalyze.reports.where import DEEPEST, LONGEST, Facts, Where
from bganalyze.rules.plays import points_hit
from tests.helpers import SAMPLES

[REVIEW] = bganalyze.analyze(
    bganalyze.read(SAMPLES / "matches/amber-indigo.sgf"), engine="stored", cache=False
)
PARTS = parts_of(REVIEW)
FACTS = Facts(PARTS["figures"], PARTS["boards"])


def own(decision):
    return decision.state.checkers(decision.seat)


def theirs(decision):
    return decision.state.checkers(1 - decision.seat)


def pips(side):
    return sum(point * checkers for point, checkers in enumerate(side))


def best(decision):
    return decision.candidates[0].after if decision.candidates else decision.played


def hit(decision, after):
    return points_hit(decision.state.position, after)


def made(decision, after):
    return sum(own(decision)[point] < 2 <= after.mover[point] for point in range(1, 25))


def wins(decision):
    if decision.cube:
        return decision.cube.taker.win if decision.kind == "answer" else 1 - decision.cube.taker.win
    return decision.candidates[0].chances.win if decision.candidates else 0


CONDITIONS = {
    "own(20) >= 2": lambda d: own(d)[20] >= 2,
    "Opponent(24) = 1 OR opponent(25)": lambda d: theirs(d)[24] == 1 or theirs(d)[25],
    "pips - opponent_pips > 20": lambda d: pips(own(d)) - pips(theirs(d)) > 20,
    "abs(lead) < 5 && -lead > 0": lambda d: 0 < pips(own(d)) - pips(theirs(d)) < 5,
    "200 - 10 - 2 * (pips + 6) / 4 > 130": lambda d: pips(own(d)) < 114,
    "off": lambda d: own(d)[0],
    "not contact": lambda d: not d.state.position.has_contact,
    "(best.take or best.pass) and wins < .5 and lead < 0": lambda d: (
        d.kind == "answer" and wins(d) < 0.5 and pips(own(d)) > pips(theirs(d))
    ),
    "40% < wins <= 60%": lambda d: 0.4 < wins(d) <= 0.6,
    "best.hits > played.hits": lambda d: d.played and len(hit(d, best(d))) > len(hit(d, d.played)),
    "best.loose_hits": lambda d: (
        d.played and any(p <= 6 and best(d).mover[p] == 1 for p in hit(d, best(d)))
    ),
    "played.points_made = 1": lambda d: d.played and made(d, d.played) == 1,
    "not played.blots > 1": lambda d: d.played and d.played.mover[1:25].count(1) <= 1,
    "played.own(5) <> own(5)": lambda d: d.played and d.played.mover[5] != own(d)[5],
    "played.hits or missed_double": lambda d: (
        (d.played and hit(d, d.played)) or d.cube_error == "missed-double"
    ),
    "contact and advanced_anchors": lambda d: (
        d.state.position.has_contact
        and any(own(d)[p] > 1 and any(theirs(d)[26 - p :]) for p in range(18, 23))
    ),
    "opponent_back = 1": lambda d: sum(theirs(d)[19:]) == 1,
    "owns_cube and cube = 2": lambda d: d.state.cube == (2, d.seat),
    "away < opponent_away": lambda d: d.state.score[d.seat] > d.state.score[1 - d.seat],
    "dice = 13 or doublet": lambda d: (
        d.state.dice and (sorted(d.state.dice) == [1, 3] or len(set(d.state.dice)) == 1)
    ),
    "race or bar and loss > 0": lambda d: (
        (not d.state.position.has_contact and any(d.state.position.mover[7:]))
        or (own(d)[25] and d.loss)
    ),
}


@pytest.mark.parametrize("text", CONDITIONS)
def test_a_condition(text):
    wanted = [bool(CONDITIONS[text](decision)) for decision in REVIEW.decisions]
    assert 0 < sum(wanted) < len(wanted)
    assert Where(text).passes(FACTS).tolist() == wanted


@pytest.mark.parametrize(
    ("text", "message", "pointed_at"),
    [
        ("own(20) >= 2 and pip > 3", 'try "pips"', "pip"),
        ("hits > 1", 'try "played.hits"', "hits"),
        ("own > 1", 'try "own(N)"', "own"),
        ("race and own(26)", "a point from 1 to 24", "own"),
        ("pips(3)", "takes no parentheses", "pips"),
        ("wins > 60", "from 0 to 1", "60"),
        ("dice = 31 or 42", "a number alone", "42"),
        ("dice = 6-5", "a roll such as 31", "dice"),
        ("pips > > 3", "cannot stand here", ">"),
        ("(pips > 3", "a closing parenthesis is missing", ""),
        ("", "missing", ""),
        ("__import__('os')", "cannot stand here", "'"),
        ("race or " * 100 + "\n?", "cannot stand here", "?"),
        ("(" * (DEEPEST + 1), f"at most {DEEPEST}", "("),
    ],
)
def test_a_mistake_is_pointed_at(text, message, pointed_at):
    with pytest.raises(InputError) as error:
        Where(text)
    first, quote, pointer = str(error.value).split("\n")
    assert message in first
    assert quote[pointer.index("^") : len(pointer)] == pointed_at


def test_the_longest_and_deepest_conditions_are_read():
    deep = "not race or 1 < 2 + 3 * -abs(" * DEEPEST + "pips" + ")" * DEEPEST
    for text in deep, "1+" * (LONGEST // 2 - 2) + "pips":
        assert Where(text).passes(FACTS).any()
    with pytest.raises(InputError, match="at most 1,000 characters"):
        Where("pips".ljust(LONGEST + 1))
