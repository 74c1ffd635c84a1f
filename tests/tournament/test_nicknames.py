"""The sheet shows who is behind a nickname, however unlike the names are."""

from random import Random

import pytest

from tests.tournament import draws
from tests.tournament.events import discrepancies, log, logs, read, scored, sheet


def league(seed, players=16, tags=("round", "day"), typos=0):
    """Each player has two nicknames. The sheet has the loser's score wrong in `typos` rows."""
    rng = Random(seed)
    owners = {f"{rng.getrandbits(40):x}": name for name in draws.names(players) * 2}
    nicknames = {name: [n for n in owners if owners[n] == name] for name in owners.values()}
    rows, played, used = [], [], set()
    matches = draws.round_robin(players, rng).rows
    wrong = rng.sample(range(len(matches)), typos)
    for at, (number, *pair) in enumerate(matches):
        names, points = [rng.choice(nicknames[name]) for name in pair], rng.randrange(7)
        known = dict.fromkeys(tags, number)
        ends = (names[0], f"7-{points}", names[1]), (names[1], f"{points}-7", names[0])
        played.append(log(*rng.choice(ends), **known))
        rows.append(
            f"{number},2026-01-{number:02},{','.join(pair)},7-{(points + (at in wrong)) % 7}"
        )
        used.update(names)
    rng.shuffle(played)
    return scored(played, sheet(*rows, columns="Round,Date")), {(owners[n], n) for n in used}


@pytest.mark.parametrize("tags", [("round", "day"), ("round",), ("day",), ()])
@pytest.mark.parametrize("seed", range(3))
def test_every_alias_is_suggested_and_no_wrong_one(seed, tags):
    event, aliases = league(seed, tags=tags)
    assert set(event.alias_suggestions) == aliases
    assert [standing.played for standing in event.standings] == [15] * 16


@pytest.mark.parametrize("seed", range(5))
def test_typos_on_the_sheet_lead_to_no_wrong_alias_and_nothing_counts_twice(seed):
    event, aliases = league(seed, typos=8)
    assert set(event.alias_suggestions) <= aliases
    assert len(event.results) == 120


def test_a_match_that_two_rows_fit_is_reported_and_counts_once():
    event = scored([log("x", "5-2", "y", 1, length=5)], sheet("1,A,B", "1,C,D"))
    assert event.alias_suggestions == []
    assert ("unlisted-log", None) in discrepancies(event)
    assert [standing.player for standing in event.standings] == list("ACBD")


def test_a_known_opponent_and_the_score_pin_a_nickname_down():
    event = scored([log("x", "5-2", "B", length=5)], sheet("1,A,B"))
    assert (event.alias_suggestions, discrepancies(event)) == (
        [("A", "x")],
        [("unknown-name", None)],
    )


def test_a_score_alone_pins_nobody_down():
    assert scored([log("x", "5-2", "y", length=5)], sheet("1,A,B")).alias_suggestions == []


def test_a_guest_whose_match_fits_no_row_is_reported_and_does_not_count():
    event = scored(logs("A 5-2 B", "Guest 5-2 B", length=5), sheet("1,A,B"))
    assert (event.alias_suggestions, len(event.results)) == ([], 1)
    assert discrepancies(event) == [("unlisted-log", None)]


@pytest.mark.parametrize(
    ("rows", "suggested"),
    [
        (["1,Ann Lee,X", "2,A. Lee,Y"], [("A. Lee", "Ann Lee")]),
        (["1,Ann Lee,X", "2,Adam Lee,Y"], []),
        (["1,Marta,X", "2,Marat,Y"], [("Marat", "Marta")]),
        (["1,Marta,X", "1,Marat,Y"], []),
    ],
)
def test_names_that_look_alike_are_suggested_only_if_they_could_be_one_player(rows, suggested):
    assert read([], sheet(*rows)).alias_suggestions == suggested


def test_one_log_in_three_that_fits_a_row_does_not_make_an_alias():
    played = logs("x 5-2 B", "x 5-1 C", "x 5-0 D", length=5)
    assert scored(played, sheet("1,A,B", "2,C,D")).alias_suggestions == []


def test_nobody_is_taken_for_a_player_whom_they_have_met():
    played = logs("x 5-2 B", "x 5-2 C", "x 5-0 A", length=5)
    assert scored(played, sheet("1,A,B", "2,A,C")).alias_suggestions == []


def test_a_row_that_fits_two_nicknames_pins_down_neither():
    played = logs("x 5-2 B", "y 5-2 B", length=5)
    assert scored(played, sheet("1,A,B")).alias_suggestions == []
