"""Places in a stage that puts players out: the later a player goes out, the better."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import BracketSide, name_for, round_key, round_keys
from bganalyze.tournament.stages.order import Order, Rounds, players_in, playing_order, steps

_MOST_PLAY_OFF_CANDIDATES = 4


class Comeback(NamedTuple):
    """A player who goes on after being put out."""

    player: str
    loss: Result
    match: Result


@dataclass
class Draw:
    order: Order
    lives: int
    out_in: dict[str, int] = field(default_factory=dict)  # the round that put each player out
    places: dict[str, int] = field(default_factory=dict)
    champion: str | None = None
    comebacks: list[Comeback] = field(default_factory=list)
    play_offs: list[Result] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)

    @property
    def rounds(self) -> Rounds:
        return self.order.rounds

    def round_name(self, level: int) -> str:
        written = self.rounds[level][0].round
        is_one_name = all(match.round == written for match in self.rounds[level])
        if self.lives == 1 and not is_one_name and (left := round_key(written).players_left):
            written = name_for(left) if self.order.is_named else ""  # for "SF 1" and "SF 2"
        if written and (self.order.is_named or is_one_name):
            return f"Round {written}" if written.isdigit() else written
        players_left = 2 ** (len(self.rounds) - level)
        is_regular = self.lives == 1 and self.champion and players_left < 2 * len(self.places)
        return name_for(players_left) if is_regular else f"Round {level + 1}"


def knockout(matches: Sequence[Result]) -> Draw | None:
    named = [match for match in matches if round_key(match.round).for_place]
    rest = [match for match in matches if not round_key(match.round).for_place]
    if not named and (readings := list(_unnamed_play_offs(rest))):
        play_off, drawn = max(reversed(readings), key=lambda each: each[0].date or date.min)
        pairing = " v ".join(play_off.players)
        drawn.assumptions.append(f"{pairing} was taken as the play-off for third place.")
        if len(readings) > 1:
            drawn.assumptions.append("Another match fits as well, so name its round to be sure.")
        return _with_play_offs(drawn, [play_off])
    draw = eliminate(rest, 1)
    return draw and _with_play_offs(draw, named)


def _unnamed_play_offs(matches: Sequence[Result]) -> Iterator[tuple[Result, Draw]]:
    """Each match that may be that of the beaten semi-finalists, and the draw without it."""
    losses = Counter(name for match in matches for name in match.losers)
    candidates = [m for m in matches if all(losses[n] == 1 + (n in m.losers) for n in m.players)]
    for play_off in candidates if len(candidates) <= _MOST_PLAY_OFF_CANDIDATES else ():
        draw = eliminate([match for match in matches if match is not play_off], 1)
        if draw and not draw.comebacks and all(draw.places.get(n) == 3 for n in play_off.players):
            yield play_off, draw


def _widest_first(play_off: Result) -> tuple[int, int]:
    key = round_key(play_off.round)
    return -key.places_at_stake, key.for_place


def _with_play_offs(draw: Draw, play_offs: list[Result]) -> Draw:
    draw.play_offs = sorted(play_offs, key=_widest_first)
    for match in draw.play_offs:
        key = round_key(match.round)
        place = key.for_place or 3
        are_level = all(draw.places.get(name) == place for name in match.players)
        if match.winner is not None and are_level and key.places_at_stake > 2:
            draw.places[match.losers[0]] += key.places_at_stake // 2
        elif match.winner is not None and are_level:
            for name in [name for name, shared in draw.places.items() if shared == place]:
                draw.places[name] += 0 if name == match.winner_name else 2 - (name in match.losers)
        elif match.winner is not None:
            draw.assumptions.append(
                f"The play-off {' v '.join(match.players)} changes no place, because its players "
                f"did not share place {place}."
            )
    return draw


def eliminate(matches: Sequence[Result], lives: int, is_swiss: bool = False) -> Draw | None:
    """None if nothing shows the order of play."""
    order = playing_order(matches, lives) if matches else None
    if order is None:
        return None
    if lives == 1:
        order = order._replace(rounds=[list(_deciders(played)) for played in order.rounds])
    draw = Draw(order, lives, assumptions=[order.assumption] if order.assumption else [])
    last_seen = _follow(draw)
    _crown(draw, last_seen)
    _place(draw, list(last_seen), is_swiss)
    return draw


def _deciders(played: Sequence[Result]) -> Iterator[Result]:
    """One match stands for a best of three. A series that is level is still to be decided."""
    series = defaultdict(list)
    for match in played:
        series[frozenset(match.players)].append(match)
    for matches in series.values():
        wins = Counter(match.winner_name for match in matches if match.winner is not None)
        if len(wins) == 2 and len(set(wins.values())) == 1:
            yield replace(matches[-1], winner=None, score=None, is_walkover=False)
        else:
            yield max(reversed(matches), key=lambda match: wins[match.winner_name])


def _follow(draw: Draw) -> dict[str, int]:
    """Puts players out round by round. Gives each one's last round."""
    last_seen = {n: at for at, played in enumerate(draw.rounds) for n in players_in(played)}
    losses: Counter[str] = Counter()
    put_out_by: dict[str, Result] = {}
    is_over = round_key(draw.rounds[-1][0].round).is_final
    for level, played in enumerate(draw.rounds):
        for match in played:
            for name in match.players:
                if draw.out_in.get(name, level) < level:
                    draw.comebacks.append(Comeback(name, put_out_by[name], match))
                    del draw.out_in[name]
        for match in played:
            losses.update(match.losers)
            for name in match.losers:
                if losses[name] >= draw.lives:
                    draw.out_in[name], put_out_by[name] = level, match
            # Whatever a row says or leaves blank, the player who plays on has gone through.
            stays, goes_on = sorted(match.players, key=lambda name: last_seen.get(name, 0))
            is_left_behind = last_seen.get(stays) == level < last_seen.get(goes_on, 0)
            # The winner over a player who re-entered may only be waiting for the next round.
            may_wait = match.winner is not None and level + 2 >= len(draw.rounds) and not is_over
            if draw.lives == 1 and is_left_behind and stays not in match.losers and not may_wait:
                draw.out_in[stays] = level
    return last_seen


def _crown(draw: Draw, last_seen: dict[str, int]) -> None:
    """Names the champion if the final has been played."""
    last = draw.rounds[-1]
    key = round_keys(played[0].round for played in draw.rounds)[last[0].round]
    decided = [match for match in last if match.winner is not None]
    is_early = draw.order.is_named and (key.players_left > 2 or key.side is BracketSide.LOSERS)
    if len(players_in(last)) != 2 or is_early or not decided:
        return
    finalists = players_in(last)
    still_in = [name for name in last_seen if name not in draw.out_in]
    is_final = key.is_final and (draw.lives == 1 or key.side is BracketSide.GRAND_FINAL)
    if not is_final and not set(still_in) <= set(finalists):
        return
    left = [name for name in finalists if name in still_in]
    if len(left) == 2 and (draw.lives > 2 or len(decided) < len(last)):
        return
    draw.champion = left[0] if len(left) == 1 else decided[-1].winner_name
    for name in still_in:
        if name != draw.champion:
            draw.out_in[name] = last_seen[name]
            draw.assumptions.append(
                f"{name} lost the final, and it was taken that no second final is played."
                if name in finalists
                else f"{name} stopped while still in, and is placed by the last round played."
            )
    draw.out_in.pop(draw.champion, None)


def _place(draw: Draw, players: list[str], is_swiss: bool) -> None:
    lateness = dict(draw.out_in)
    has_sides = any(round_key(played[0].round).side is BracketSide.LOSERS for played in draw.rounds)
    if draw.lives == 2 and draw.champion and not is_swiss and not has_sides:
        # Numbered rounds are times of day. The round of the losers' bracket is what counts.
        to_go = steps(match for played in reversed(draw.rounds) for match in reversed(played))
        ends = {name: match for played in draw.rounds for match in played for name in match.players}
        lateness = {name: -to_go[ends[name]] for name in lateness}
    going_out = Counter(lateness.values())
    if draw.lives == 1 and not draw.champion:
        for level, played in enumerate(draw.rounds):
            going_out[level] += sum(
                match.is_fixture and not any(name in lateness for name in match.players)
                for match in played
                if all(match.players)
            )
    place_in, left = {}, len(players)
    for level in sorted(going_out):
        left -= going_out[level]
        place_in[level] = max(left, 1) + 1
    if draw.lives == 1 and not draw.champion and draw.order.is_named:
        for level, played in enumerate(draw.rounds):
            if size := round_key(played[0].round).players_left:
                place_in[level] = min(place_in[level], size // 2 + 1)
    if draw.order.unordered:
        latest = _latest_possible(draw).items()
        lateness |= {name: level for name, level in latest if level in place_in}
    draw.places = {name: place_in[lateness[name]] if name in lateness else 1 for name in players}
    if shared := ["/".join(names) for names in draw.order.unordered]:
        draw.assumptions.append(
            f"Nothing shows who went out first, so these share a place: {', '.join(shared)}. "
            "They and the players whom they beat have the best place that they may have reached."
        )


def _latest_possible(draw: Draw) -> dict[str, int]:
    """If a player may have gone out a round later, so may everyone whom that player beat."""
    rivals = {name: names for names in draw.order.unordered for name in names}
    latest: dict[str, int] = dict(draw.out_in)
    gained: Counter[str] = Counter()
    for played in reversed(draw.rounds):
        for match in played:
            for name in filter(draw.out_in.__contains__, match.losers):
                last = max(draw.out_in.get(rival, 0) for rival in rivals.get(name, [name]))
                latest[name] = min(last + gained[match.winner_name], len(draw.rounds) - 1)
                gained[name] = latest[name] - draw.out_in[name]
    return latest
