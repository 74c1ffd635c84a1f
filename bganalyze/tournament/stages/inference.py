"""Works out a stage's format from its results. Where none fits, the stage is a table of wins."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.tournament.event import StageFormat, Terms
from bganalyze.tournament.labels import Role, role_of
from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import BracketSide, Naming, round_key, round_keys
from bganalyze.tournament.stages.elimination import Draw, eliminate, knockout
from bganalyze.tournament.stages.order import is_balanced, players_in, rounds_as_named

# An event is a round robin, though perhaps not yet a finished one, if this share of pairs has met.
ROUND_ROBIN_SHARE = 0.75
_PLAYERS_TO_A_TYPO = 8  # a knockout is still one if so few of its players go on after a loss
_MOST_LIVES = 5


class Shape(NamedTuple):
    format: StageFormat
    reason: str = ""  # why it was assumed; empty if the event file gave it
    draw: Draw | None = None
    lives: int | None = None  # the losses that put a player out


def shape_of(name: str, matches: Sequence[Result], terms: Terms) -> Shape:
    """`matches` has the fixtures, and no byes."""
    if terms.format is StageFormat.KNOCKOUT:
        return Shape(terms.format, "", knockout(matches), 1)
    if terms.format is StageFormat.DOUBLE_KNOCKOUT:
        return Shape(terms.format, "", eliminate(matches, 2), 2)
    if terms.losses:
        return Shape(StageFormat.SWISS, "", eliminate(matches, terms.losses, True), terms.losses)
    if terms.format:
        return Shape(terms.format)
    if not matches or any(match.is_money for match in matches):
        return Shape(
            StageFormat.LEAGUE, "it has money sessions" if matches else "it has no matches"
        )
    return (
        _as_named(name, matches)
        or _round_robin(matches, share=1)
        or _knockout(name, matches, terms)
        or _several_lives(matches)
        or _round_robin(matches, 0 if role_of(name) is Role.GROUP else ROUND_ROBIN_SHARE)
        or _swiss(matches)
        or Shape(StageFormat.LEAGUE, "the results fit no other format")
    )


def _as_named(name: str, matches: Sequence[Result]) -> Shape | None:
    keys = round_keys(match.round for match in matches)
    if losers := {key for key in keys.values() if key.side is BracketSide.LOSERS}:
        # A "losers' final" with no losers' bracket before it is a play-off for third place.
        draw = knockout(matches) if all(key.players_left == 2 for key in losers) else None
        if draw and draw.play_offs:
            return Shape(StageFormat.KNOCKOUT, "its rounds are named as a knockout's", draw, 1)
        reason = "its rounds name a losers' bracket"
        return Shape(StageFormat.DOUBLE_KNOCKOUT, reason, eliminate(matches, 2), 2)
    # A pile of logs may hold a final or two, so most of the rounds must be named.
    by_size = sum(keys[match.round].naming is Naming.PLAYERS_LEFT for match in matches)
    is_sheet = all(match.row for match in matches)
    if 2 * by_size > len(matches) and (draw := knockout(matches)):
        if draw.comebacks and (shape := _several_lives(matches) or _round_robin(matches, 1)):
            return shape
        if is_sheet or _has_few_comebacks(draw):
            return Shape(StageFormat.KNOCKOUT, "its rounds are named as a knockout's", draw, 1)
    if "swiss" in name.lower():
        shape = _several_lives(matches, is_swiss=True)
        return shape or Shape(StageFormat.SWISS, "its name says so")
    return None


def _round_robin(matches: Sequence[Result], share: float) -> Shape | None:
    meetings = Counter(frozenset(match.players) for match in matches if all(match.players))
    players = len(players_in(matches))
    pairs, most = players * (players - 1) // 2, max(meetings.values(), default=0)
    if players < 3 or len(meetings) < share * pairs or not most:
        return None
    # A replayed match or a tie-break does not make a double round robin.
    legs = 2 if 2 * meetings.total() >= 3 * pairs else 1
    is_whole = len(meetings) == pairs and set(meetings.values()) == {legs}
    if (share == 1 and not is_whole) or most > legs + 1:
        return None
    reason = f"each pair meets {'twice' if legs == 2 else 'once'}"
    reason = reason if is_whole else f"{len(meetings)} of its {pairs} pairs have met"
    return Shape(StageFormat.DOUBLE_ROUND_ROBIN if legs == 2 else StageFormat.ROUND_ROBIN, reason)


def _has_few_comebacks(draw: Draw) -> bool:
    unexplained = [each for each in draw.comebacks if not is_re_entry(each.player, draw)]
    return len(unexplained) <= max(1, len(draw.places) // _PLAYERS_TO_A_TYPO)


def is_re_entry(player: str, draw: Draw) -> bool:
    matches = (match for played in draw.rounds for match in played if player in match.players)
    return any(match.row and match.row.is_re_entry for match in matches)


def _knockout(name: str, matches: Sequence[Result], terms: Terms) -> Shape | None:
    players, role = len(players_in(matches)), role_of(name)
    if role is Role.GROUP or len(matches) > 1.5 * players or not (draw := knockout(matches)):
        return None
    is_named = any(round_key(played[0].round).players_left for played in draw.rounds)
    is_expected = is_named or role is Role.CONSOLATION or (role is Role.MAIN and name != "Main")
    if len(draw.rounds) < 2 and not is_expected:
        return None  # a first round looks the same in every format
    if draw.comebacks:
        is_whole = draw.champion is not None and len(draw.rounds) > 2 and players > 5
        is_explained = terms.re_entries or all(is_re_entry(c.player, draw) for c in draw.comebacks)
        fits = is_explained or (_has_few_comebacks(draw) and (is_whole or is_named))
        reason = "nearly every player stops at the first loss"
        return Shape(StageFormat.KNOCKOUT, reason, draw, 1) if fits else None
    is_guessed = any(not round_key(match.round).for_place for match in draw.play_offs)
    if is_guessed and players == 4 and not is_expected:
        return None  # as much two rounds of a Swiss or a round robin
    # One player's run of wins, in a folder of their own matches, is no draw.
    is_under_way = draw.champion or len(matches) > 0.6 * players
    is_a_draw = is_balanced(draw.rounds) and is_under_way and (players > 3 or matches[0].row)
    is_ladder = players > 3 and all(len(played) == 1 for played in draw.rounds)
    if is_expected or (players > 2 and (is_a_draw or (draw.order.is_named and not is_ladder))):
        return Shape(StageFormat.KNOCKOUT, "nobody plays on after a loss", draw, 1)
    return None


def _several_lives(matches: Sequence[Result], is_swiss: bool = False) -> Shape | None:
    """Nobody has more than so many losses, and those who have them play no more."""
    losses = Counter(name for match in matches for name in match.losers)
    players, lives = players_in(matches), max(losses.values(), default=0)
    if not 2 <= lives <= _MOST_LIVES or len(players) < 3:
        return None
    still_in = sum(losses[name] < lives for name in players)
    draw = eliminate(matches, lives, is_swiss=True)
    if draw is None:
        format = StageFormat.DOUBLE_KNOCKOUT if lives == 2 and not is_swiss else StageFormat.SWISS
        reason = f"every player but one has {lives} losses"
        return Shape(format, reason, None, lives) if still_in == 1 else None
    # In a plain Swiss too, whoever loses every round has the most losses only at the end.
    have_left = sum(level < len(draw.rounds) - 2 for level in draw.out_in.values())
    # The runner-up of a single grand final has a life left, and so has anyone who withdraws.
    is_whole = still_in <= 1 + (len(players) > 3) + len(players) // (2 * _PLAYERS_TO_A_TYPO)
    is_numbered = round_key(draw.rounds[-1][0].round).naming is Naming.NUMBERED
    is_under_way = is_numbered and have_left >= max(2, len(players) / _PLAYERS_TO_A_TYPO)
    if draw.comebacks or not (is_whole if draw.champion else is_under_way):
        return None
    reason = f"players stop after {lives} losses"
    if lives == 2 and not is_swiss and _keeps_brackets_apart(draw):
        return Shape(StageFormat.DOUBLE_KNOCKOUT, reason, eliminate(matches, 2), 2)
    return Shape(StageFormat.SWISS, reason, draw, lives)


def _keeps_brackets_apart(draw: Draw) -> bool:
    """In a double knockout the unbeaten meet only each other, until one of them is left."""
    beaten: set[str] = set()
    for played in draw.rounds:
        is_mixed = any(len(beaten.intersection(m.players)) == 1 for m in played if all(m.players))
        if is_mixed and (len(players_in(played)) > 2 or played not in draw.rounds[-2:]):
            return False
        beaten.update(name for match in played for name in match.losers)
    return True


def _swiss(matches: Sequence[Result]) -> Shape | None:
    """Nearly everyone plays once in each round, mostly against someone with as many wins."""
    rounds, players = rounds_as_named(matches), len(players_in(matches))
    if len(rounds) < 2 or players < 4 or not all(match.round for match in matches):
        return None
    is_full = all(0.7 * players <= 2 * len(played) <= players + 2 for played in rounds[:-1])
    wins: Counter[str] = Counter()
    close = 0
    for played in rounds:
        close += sum(abs(wins[match.players[0]] - wins[match.players[1]]) <= 1 for match in played)
        wins.update(match.winner_name for match in played if match.winner is not None)
    if is_full and close >= 0.8 * len(matches):
        return Shape(StageFormat.SWISS, "each round pairs players with about as many wins")
    return None
