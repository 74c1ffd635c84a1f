"""The key at the foot of a page. It explains only the terms that the page uses."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    found_by: str  # a pattern
    meaning: str


_TERMS = (
    Term("Equity", "equity|loses \\d",
        "What a choice is worth on average. Winning the present cube is 1, and losing it is -1. "
        "A loss is the best choice's equity, less that of the choice made."),
    Term("Error, blunder", "[Bb]lunder",
        "In play, an error loses 0.020 or more, and a blunder 0.080 or more."),
    Term("PR", "\\bPR\\b",
        "Performance rating: 500 times the average loss. Lower is better. By the counting rule "
        "“unforced”, forced plays and obvious cube decisions are left out."),
    Term("95% interval", "95%",
        "The range in which the true figure lies 19 times in 20. More matches narrow it."),
    Term("Leak", "[Ll]eak",
        "A kind of decision in which a player loses more than elsewhere, beyond chance."),
    Term("Missed double", "missed.double", "The player should have doubled, and did not."),
    Term("Early double", "early.double", "The player doubled, but was not yet strong enough."),
    Term("Too good", "too.good", "Playing on for a gammon was worth more than doubling."),
    Term("Cash", "\\bcash\\b", "To double when the opponent should pass."),
    Term("Beaver", "[Bb]eaver", "For money: to take, and at once redouble while keeping the cube."),
    Term("Wrong take or pass", "wrong.(take|pass)", "The other answer to the double was right."),
    Term("Blitz", "\\bblitz\\b", "One side attacks the other's checkers in its home board."),
    Term("Priming game", "priming.game|against.prime",
        "One side, or each, holds the other behind a run of four or more points."),
    Term("Holding game", "holding.game",
        "One side, or each, keeps an advanced anchor and waits for a shot."),
    Term("One checker back", "one.checker.back", "One side has a last checker to bring to safety."),
    Term("Back game", "back.game",
        "A side that is far behind holds two or more points in the other's home board."),
    Term("Ace-point game", "ace.point.game", "One side waits on the other's ace point for a shot."),
    Term("Containment", "[Cc]ontainment", "One side has hit late, and tries to trap that checker."),
    Term("Contact", "contact", "The two sides can still hit each other. In a race they cannot."),
    Term("3-away", "\\d-away", "The player needs 3 more points to win the match."),
    Term("Double match point", "double.match.point", "Each player needs one more point."),
    Term("Crawford game", "[Cc]rawford",
        "The first game after a player comes within a point of the match. It has no cube."),
    Term("Pips", "\\bpips\\b", "The total that a player must roll to bear off every checker."),
    Term("Valid", "[Vv]alid\\b",
        "A valid record breaks no rule. An error breaks one, and a warning marks something odd."),
    Term("Verified", "[Vv]erified", "Every position of the game could be followed."),
    Term("Dice tests", "Dice tests",
        "They ask whether each face comes equally often, whether doubles come one time in six, "
        "whether checkers enter from the bar as often as they should, and whether a roll depends "
        "on the one before."),
    Term("W, L", ">[WL]\\b", "A win or a loss for the player of that row, whose score is first."),
    Term("Walkover, w/o", "w/o|walkover", "A match that was won without play."),
    Term("Bye", "\\bbyes?\\b", "A round that a player sits out."),
    Term("XGID", "XGID", "A position as a line of text that other programs can open."),
)  # fmt: skip


def terms_in(html: str) -> list[Term]:
    return [term for term in _TERMS if re.search(term.found_by, html)]
