"""The format of a stage: the one that the event file gives, or else the first that its rows fit."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bganalyze.tournament.draw import PLAYERS_TO_A_SLIP, Draw, eliminate, knockout
from bganalyze.tournament.event import StageFormat, Terms
from bganalyze.tournament.labels import BracketSide, Naming, Role, role_of, round_keys
from bganalyze.tournament.order import (
    DrawRules,
    is_balanced,
    keeps_brackets_apart,
    rounds_as_named,
    rounds_for,
)
from bganalyze.tournament.results import Result, losses_in, players_in, wins_in

# An event is a round robin, though perhaps not yet a finished one, if this share of pairs has met.
ROUND_ROBIN_SHARE = 0.75
MOST_LIVES = 5
_SMALL_LEAGUE = 6  # players


class Shape(NamedTuple):
    format: StageFormat
    reason: str = ""  # why it was assumed; empty if the event file gave it
    draw: Draw | None = None
    lives: int | None = None  # the losses that put a player out


def shape_of(name: str, matches: Sequence[Result], terms: Terms, rules: DrawRules) -> Shape:
    """`matches` has the fixtures, and no byes. Where no format fits, it is a table of wins."""
    if terms.format is StageFormat.KNOCKOUT:
        return Shape(terms.format, "", knockout(matches, rules), 1)
    if terms.format is StageFormat.DOUBLE_KNOCKOUT:
        return Shape(terms.format, "", eliminate(matches, rules._replace(lives=2)), 2)
    if name.lower().endswith("play-offs") and (shape := _as_named(name, matches, rules)):
        return shape  # whatever the event file says of the table before them
    if terms.losses:
        draw = eliminate(matches, rules._replace(lives=terms.losses, is_swiss=True))
        return Shape(StageFormat.SWISS, "", draw, terms.losses)
    if terms.format:
        return Shape(terms.format)
    if not matches or any(match.is_money for match in matches):
        return Shape(StageFormat.LEAGUE, f"it has {'money sessions' if matches else 'no matches'}")
    is_a_group = role_of(name) is Role.GROUP or all(match.is_in_crosstable for match in matches)
    return (
        _as_named(name, matches, rules)
        or _round_robin(matches, share=1)
        or (_round_robin([*matches, *rules.called_off], share=1) if rules.called_off else None)
        or (None if is_a_group else _knockout(name, matches, terms, rules))
        or (None if matches[0].is_in_crosstable else _several_lives(matches, rules))
        or _round_robin(matches, 0 if is_a_group else ROUND_ROBIN_SHARE)
        or (None if matches[0].is_weekly else _round_robin(_pairings(matches), 1) or swiss(matches))
        or Shape(StageFormat.LEAGUE, "the results fit no other format")
    )


def _as_named(name: str, matches: Sequence[Result], rules: DrawRules) -> Shape | None:
    keys, reason = round_keys(m.round for m in matches), "its rounds are named as a knockout's"
    if losers := {key for key in keys.values() if key.side is BracketSide.LOSERS}:
        # A "losers' final" with no losers' bracket before it is a play-off for third place.
        draw = knockout(matches, rules) if all(key.players_left == 2 for key in losers) else None
        if draw and draw.play_offs:
            return Shape(StageFormat.KNOCKOUT, reason, draw, 1)
        draw = eliminate(matches, rules._replace(lives=2))
        return Shape(StageFormat.DOUBLE_KNOCKOUT, "its rounds name a losers' bracket", draw, 2)
    # A pile of logs may hold a final or two, so most of the rounds must be named.
    by_size = sum(keys[match.round].naming is Naming.PLAYERS_LEFT for match in matches)
    if 2 * by_size > len(matches) and (draw := knockout(matches, rules)):
        if draw.comebacks and (shape := _several_lives(matches, rules) or _round_robin(matches, 1)):
            return shape
        if all(match.row for match in matches) or draw.has_few_comebacks:
            return Shape(StageFormat.KNOCKOUT, reason, draw, 1)
    if "swiss" in name.lower():
        shape = _several_lives(matches, rules._replace(is_swiss=True))
        return shape or Shape(StageFormat.SWISS, "its name says so")
    return None


def _round_robin(matches: Sequence[Result], share: float) -> Shape | None:
    """Its fixtures will be listed, so the rematches of a casual league are no second leg."""
    players = len(players_in(matches))
    if players < 3 or len(matches) < share * (pairs := players * (players - 1) // 2):
        return None
    meetings = Counter(match.pair for match in matches if all(match.players))
    rematches = meetings.total() - len(meetings)
    legs = 2 if rematches >= max(2, players // 2) else 1
    format = StageFormat.DOUBLE_ROUND_ROBIN if legs == 2 else StageFormat.ROUND_ROBIN
    if not meetings or len(meetings) < share * pairs:
        return None
    if len(meetings) == pairs and set(meetings.values()) == {legs}:
        return Shape(format, f"each pair meets {'twice' if legs == 2 else 'once'}")
    if share == 1 or max(meetings.values()) > legs + 1:
        return None
    if legs == 2:
        reason = "each pair had met before any met again"
        return Shape(format, reason) if _has_a_first_leg(matches, pairs) else None
    is_casual = rematches and share and len(meetings) < pairs
    return None if is_casual else Shape(format, f"{len(meetings)} of its {pairs} pairs have met")


def _pairings(matches: Sequence[Result]) -> list[Result]:
    """One of the matches that a pair plays in one round."""
    return list({(match.round or match, match.pair): match for match in matches}.values())


def _has_a_first_leg(matches: Sequence[Result], pairs: int) -> bool:
    has_rounds = all(match.key.is_understood for match in matches)
    played = sorted(matches, key=lambda m: (has_rounds and m.key, m.session, m.date or date.max))
    is_ordered = has_rounds or all(match.date or match.session for match in matches)
    return is_ordered and len({match.pair for match in played[:pairs]}) == pairs


def _knockout(name: str, matches: Sequence[Result], terms: Terms, rules: DrawRules) -> Shape | None:
    players, pairings = len(players_in(matches)), len({match.pair for match in matches})
    if pairings > 1.5 * players or not (draw := knockout(matches, rules)):
        return None
    is_named, role = any(played[0].key.players_left for played in draw.rounds), role_of(name)
    is_expected = is_named or role is Role.CONSOLATION or (role is Role.MAIN and name != "Main")
    if len(draw.rounds) < 2 and not is_expected:
        return None  # a first round looks the same in every format
    if draw.comebacks:
        is_whole = draw.champion is not None and len(draw.rounds) > 2 and players > 5
        has_a_slip = draw.has_few_comebacks and (is_whole or is_named)
        fits = terms.re_entries or not draw.unexplained or has_a_slip
        reason = "nearly every player stops at the first loss"
    else:
        has_weekly_rematches = matches[0].is_weekly and len(matches) > pairings
        fits = not has_weekly_rematches and (is_expected or _looks_like_a_draw(draw, matches))
        reason = "nobody plays on after a loss"
        reason += " without a re-entry" * any(match.is_re_entry for match in matches)
    return Shape(StageFormat.KNOCKOUT, reason, draw, 1) if fits else None


def _looks_like_a_draw(draw: Draw, matches: Sequence[Result]) -> bool:
    """Of results that could be those of a knockout, though no name says so."""
    players, pairings = len(players_in(matches)), len({match.pair for match in matches})
    # Challonge numbers the play-off for third place as round 0.
    is_guessed = any(not match.key.for_place and match.round != "0" for match in draw.play_offs)
    if players <= 2 or (is_guessed and (players == 4 or len(draw.rounds) < rounds_for(players))):
        return False  # as much two rounds of a Swiss or a round robin
    if pairings < len(matches) < 1.6 * pairings and not (draw.order.is_named or draw.is_over):
        return False  # in a league too, a few players may have met more than once
    # One player's run of wins, in a folder of their own matches, is no draw.
    is_a_field = players > 3 or bool(matches[0].row)
    is_under_way = is_a_field and (draw.is_over or pairings > players / 2)
    is_ladder = players > 3 and all(len(played) == 1 for played in draw.rounds)
    return (is_under_way and is_balanced(draw.rounds)) or (draw.order.is_named and not is_ladder)


def _several_lives(matches: Sequence[Result], rules: DrawRules) -> Shape | None:
    """Nobody has more than so many losses, and those who have them play no more."""
    players, losses = players_in(matches), losses_in(matches)
    lives = max(losses.values(), default=0)
    if not 2 <= lives <= MOST_LIVES or len(players) < 3:
        return None
    # The runner-up of a single grand final has a life left, and so has anyone who withdraws.
    still_in = sum(losses[name] < lives and name not in rules.gone for name in players)
    is_whole = still_in <= 1 + (len(players) > 3) + len(players) // (2 * PLAYERS_TO_A_SLIP)
    rules = rules._replace(lives=lives)
    draw = eliminate(matches, rules) if rules.is_double else None
    is_double = draw is not None and keeps_brackets_apart(draw.rounds)
    draw = draw if is_double else eliminate(matches, rules._replace(is_swiss=True))
    if draw and any(_is_out_before(bye, draw) for bye in rules.bye_rows):
        return None
    if draw:
        is_at_its_end = draw.is_over or (is_double and rules.second_final)
        fits = not draw.comebacks and (
            is_whole if is_at_its_end else _is_under_way(draw, is_double)
        )
    else:
        fits, is_double = is_whole and (still_in == 1 or len(players) > 4), rules.is_double
    # In a small weekly league, all but the leader often happen to have as many losses.
    if matches[0].is_weekly and len(players) <= _SMALL_LEAGUE and not (draw and is_double):
        return None
    if still_in > 1 and not is_double and _round_robin(matches, ROUND_ROBIN_SHARE):
        return None
    format = StageFormat.DOUBLE_KNOCKOUT if is_double else StageFormat.SWISS
    return Shape(format, f"players stop after {lives} losses", draw, lives) if fits else None


def _is_out_before(bye: Result, draw: Draw) -> bool:
    level = draw.out_in.get(name := bye.players[0])
    has_lost = level is not None and name not in draw.withdrawn
    return has_lost and bye.key.is_understood and draw.rounds[level or 0][0].key < bye.key


def _is_under_way(draw: Draw, is_double: bool) -> bool:
    """In a plain Swiss too, whoever loses every round has the most losses, but only at the end."""
    players, rounds = len(draw.places), len(draw.rounds)
    absent = [
        players - sum(at < level for at in draw.out_in.values()) - len(players_in(played))
        for level, played in enumerate(draw.rounds)
    ]
    # A whole round must have been played without those who are out.
    most = 1 + players // PLAYERS_TO_A_SLIP
    last_whole = rounds - 1 - (absent[-1] > most)
    left = [at for name, at in draw.out_in.items() if name not in draw.withdrawn]
    are_many = sum(at < rounds - 1 for at in left) >= max(2, players / 2 ** (draw.lives + 1))
    is_shown = players > 5 and are_many and sum(at < last_whole for at in left) > players % 2
    is_play_off = draw.rounds[-1][0].key.players_left
    return is_shown and not is_play_off and (is_double or max(absent[:-1]) <= most)


def swiss(matches: Sequence[Result]) -> Shape | None:
    """Nearly everyone plays once in each round, mostly against someone with as many wins."""
    rounds, players = rounds_as_named(matches), len(players_in(matches))
    if len(rounds) < 2 or players < 4 or not all(match.round for match in matches):
        return None
    is_full = all(0.7 * players <= 2 * len(played) <= players + 2 for played in rounds[:-1])
    wins: Counter[str] = Counter()
    close = 0
    for played in rounds:
        close += sum(abs(wins[match.players[0]] - wins[match.players[1]]) <= 1 for match in played)
        wins.update(wins_in(played))
    if is_full and close >= 0.8 * len(matches):
        return Shape(StageFormat.SWISS, "each round pairs players with about as many wins")
    return None
