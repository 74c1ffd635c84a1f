"""Checks a sheet against itself: scores that end no match, and matches that are there twice."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import TypeVar

from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.rules.score import Rules, Win
from bganalyze.tournament.draw import PLAYERS_TO_A_SLIP
from bganalyze.tournament.findings import (
    Code,
    Findings,
    Question,
    Ruling,
    ask_about,
    rule_on,
    setting,
)
from bganalyze.tournament.labels import DECIDER, BracketSide, Naming, Round, letters, round_keys
from bganalyze.tournament.results import Result, losses_in, players_in
from bganalyze.words import write_score

_Key = TypeVar("_Key", bound=Hashable)
_LONGEST_USUAL_MATCH = 25
_FEWEST_FOR_A_HABIT = 3
_MOST_ROUNDS = 100  # that are compared with each other


def mark_series(lengths: Mapping[Result, int | None], best_of: int | None) -> None:
    """Where the scores stop at 2-0 and 2-1, or at 3, they count the matches won in a series."""
    rows = list(lengths)
    tops = [max(row.score) for row in rows if row.score]
    most = max(tops, default=0)
    are_won = all(row.names_winner for row in rows if row.score)
    is_usual = most in (2, 3) and tops.count(most) >= max(
        _FEWEST_FOR_A_HABIT - are_won, len(tops) / 2
    )
    if best_of != 1 and (is_usual or best_of == 2 * most - 1):
        for row, length in lengths.items():
            if row.score and (row.length or length or best_of or 0) > most:
                row.best_of = row.best_of or 2 * most - 1


def check_score(row: Result, length: int | None, are_marks: bool, found: Findings) -> None:
    """A score that cannot end a match is dropped, and so is a win that rests on it alone."""
    row.length = length if row.length is None else row.length
    if not (score := row.score) or row.is_money:
        row.winner = None if row.is_money else row.winner
        return
    is_exempt = are_marks or (row.is_ruled and not min(score) < (row.length or 0) < max(score))
    length = None if is_exempt else row.length
    if row.best_of and not are_marks and max(score) <= row.best_of // 2 + 1 < (length or 99):
        length, row.best_of = row.best_of // 2 + 1, 1  # the score is that of the whole series
        row.names_winner |= max(score) == length
    is_too_high = length and max(score) > _highest_score(length) and not row.is_ruled
    if length and (min(score) >= length or is_too_high):
        _drop_score(row, Code.IMPOSSIBLE_SCORE, f"a match to {length} cannot end {{}}", found)
    elif length and max(score) < length:
        _drop_score(row, Code.UNFINISHED_SCORE, f"{{}} does not finish a match to {length}", found)
    elif length:
        row.score = Rules(length).capped(score)
    elif row.winner is None or row.is_adjourned:
        _drop_score(row, Code.UNFINISHED_SCORE, "the match stands unfinished at {}", found)


def _highest_score(length: int) -> int:
    """From one point short, a backgammon on the highest cube that anyone has a use for."""
    return length - 1 + Win.BACKGAMMON * max(2, 1 << (length - 1).bit_length())


def _drop_score(row: Result, code: Code, message: str, found: Findings) -> None:
    """The message has {} for the score."""
    message, row.score = message.format(write_score(row.score or (0, 0))), None
    if code is Code.UNFINISHED_SCORE and not row.names_winner:
        row.winner, row.is_adjourned = None, True
    outcome = f"as a win for {row.winner_name}, with no score" if row.winner_name else "for nobody"
    found.report(code, f"{message}; it counts {outcome}", row)


class _Progress:
    """Who went through in a draw, as far as the later rows of its stage show."""

    def __init__(self, matches: Sequence[Result]) -> None:
        self._matches = [match for match in matches if match.players[1]]
        self.keys = round_keys(match.round for match in matches)

    @cached_property
    def _last(self) -> Mapping[str, Round | int]:
        """Each player's last round or, with no rounds, their losses."""
        matches, keys = self._matches, self.keys
        if len({match.pair for match in matches}) > len(players_in(matches)):
            return {}  # too many for a knockout
        if not all(key.is_understood for key in keys.values()):
            return losses_in(m for m in matches if m.names_winner or m.is_walkover or m.score)
        drawn = (match for match in matches if not keys[match.round].for_place)
        ordered = sorted(drawn, key=lambda match: keys[match.round])
        last = {name: keys[match.round] for match in ordered for name in match.players}
        comebacks = sum(last[name] > keys[m.round] for m in ordered for name in m.losers)
        is_numbered = all(key.naming is Naming.NUMBERED for key in keys.values())
        return {} if is_numbered and comebacks > len(last) // PLAYERS_TO_A_SLIP else last

    @property
    def is_a_table(self) -> bool:
        are_numbered = (
            key.naming is Naming.NUMBERED and not key.side for key in self.keys.values()
        )
        return all(are_numbered) and not self._last

    def is_final(self, match: Result) -> bool:
        """By its name, or as the one match of a knockout's last round."""
        key = self.keys[match.round]
        last_in = [name for name, last in self._last.items() if last == key]
        return key.is_final or (len(last_in) == 2 and key == max(self.keys.values()))

    def goes_on(self, match: Result) -> Seat | None:
        key = self.keys[match.round]
        ends = [self._last.get(name, key) for name in match.players]
        seats = [s for s in SEATS if ends[s] != key and match.players[s] not in match.losers]
        stays = len(seats) == 1 and (ends[other(seats[0])] == key or not key.is_understood)
        return seats[0] if stays and not key.for_place else None


def settle_open_rows(matches: Sequence[Result], found: Findings) -> None:
    """A walkover that names no winner, and a score that is short of the other matches' length."""
    progress = _Progress(matches)
    for match in (match for match in matches if match.lacks_winner):
        match.winner, match.is_walkover = progress.goes_on(match), True
        if match.winner is None:
            doubt = "this is a walkover or a forfeit, but it does not say who won"
            found.questions.append(ask_about(match, doubt, Ruling.DOUBLE_FORFEIT))
    tops = {m: max(m.score) for m in matches if m.score and m.length is None and not m.is_ruled}
    # Where each pair plays so many matches, as in 3-0 and 2-1, the scores add up to the same.
    are_series = len(tops) > _FEWEST_FOR_A_HABIT and len({sum(m.score or ()) for m in tops}) == 1
    lengths = {} if are_series else usual_lengths(tops, progress.keys)
    if lengths and progress.is_a_table:  # where a round whose winners all overshot is no longer
        lengths = dict.fromkeys(lengths, min(lengths.values()))
    by_round = {key: _length_by(key, lengths) for key in progress.keys.values() if lengths}
    times = Counter(tops.values())
    # The matches of a series are often shorter than single ones.
    meetings = Counter((match.key, match.pair, top) for match, top in tops.items())
    # A short match that the director has let stand shows that the others were long enough.
    upheld = (max(match.score) for match in matches if match.is_ruled and match.score)
    enough = min((top for top in upheld if top % 2), default=inf)
    for match, top in tops.items():
        key = progress.keys[match.round]
        if top == (length := by_round.get(key, top)):
            continue
        could_end = top % 2 == 1  # matches are played to an odd number of points
        is_extra = key.for_place or DECIDER.fullmatch(letters(match.round))  # and often shorter
        is_extra = is_extra or meetings[match.key, match.pair, top] > 1
        is_explained = match.best_of == 1 or match.withdrawn or (top >= enough and not key.is_final)
        is_over = top > length or is_explained or (could_end and (match.names_winner or is_extra))
        is_live = not could_end or (progress.is_final(match) and times[top] == 1)
        if top > max(_LONGEST_USUAL_MATCH, _highest_score(length)):
            _drop_score(match, Code.IMPOSSIBLE_SCORE, f"a match to {length} cannot end {{}}", found)
        elif is_over or progress.goes_on(match) == match.winner:
            continue
        elif is_live and not match.names_winner:
            message = f"{{}} does not finish a match to {length}, as the others were"
            _drop_score(match, Code.UNFINISHED_SCORE, message, found)
        else:
            score = write_score(match.score or (0, 0))
            of_its_round = "stages", match.stage, "round_lengths", match.round
            found.ask(
                f"{match.label}: it stands at {score}, but other matches went to {length}",
                *(rule_on(match.label, each) for each in (Ruling.AS_WRITTEN, Ruling.UNFINISHED)),
                *([setting(of_its_round, top)] if key.is_understood else []),
                setting(["length"], top, "of all matches, and a last game may overshoot it"),
            )


def _length_by(key: Round, lengths: Mapping[Round, int]) -> int:
    """Matches grow no shorter towards a final."""
    if key in lengths and key.naming is not Naming.PLAYERS_LEFT:
        return lengths[key]
    own = {played: n for played, n in lengths.items() if played.side is key.side} or lengths
    so_far = (length for played, length in own.items() if played <= key)
    return max(so_far, default=0) or min(own.values())


def usual_lengths(tops: Mapping[Result, int], keys: Mapping[str, Round]) -> dict[Round, int]:
    """The length that each round's winning scores show. Empty if the stage has no such pattern."""
    rounds: dict[Round, Counter[int]] = defaultdict(Counter)
    for match, top in tops.items():
        rounds[keys[match.round]][top] += 1
    lengths = {}
    for key, counts in rounds.items():
        # The last game may overshoot, so it is the lowest score that many winners have.
        often = [n for n, times in counts.items() if n % 2 and times >= max(2, counts.total() / 4)]
        if often and min(often) <= _LONGEST_USUAL_MATCH:
            lengths[key] = min(often)
    for top, times in Counter(tops.values()).most_common(0 if lengths else 1):
        # Rounds of a single match each. An even score is more often an overshoot than a length.
        fewest = 2 if top % 2 or top == 2 else max(2, 0.6 * len(tops) + 0.5)
        if times >= fewest and top <= _LONGEST_USUAL_MATCH:
            lengths[min(rounds)] = top
    # Numbered rounds grow no shorter, so one whose few winners all overshot goes by those after it.
    numbered = (key for key in rounds if key.naming is Naming.NUMBERED)
    ends = [(key, top) for key in numbered for top in rounds[key] if top % 2]
    for key in lengths if len(rounds) <= _MOST_ROUNDS else ():
        later = Counter(top for each, top in ends if each >= key and each.side is key.side)
        lengths[key] = min([lengths[key], *(top for top, times in later.items() if times > 1)])
    shown = set(lengths.values())
    return lengths if 2 * sum(top in shown for top in tops.values()) >= len(tops) else {}


def _clashes(entries: Iterable[tuple[_Key, Result]]) -> dict[_Key, list[Result]]:
    """The matches that share a key. None do if most do, for then the event is played that way."""
    filed: dict[_Key, Result] = {}
    clashes: dict[_Key, list[Result]] = {}
    for key, match in entries:
        if (first := filed.setdefault(key, match)) is not match:
            clashes.setdefault(key, [first]).append(match)
    least = max(2, min(_FEWEST_FOR_A_HABIT, len(filed) * 2 / 3), len(filed) / 3)
    return {} if len(clashes) >= least else clashes


def _in_a_round(matches: Sequence[Result]) -> Iterator[Result]:
    """Some programs tag every log as round 0, or with a note."""
    return (m for m in matches if m.round and not m.is_money and (m.row or m.key.order))


def _are_days_apart(matches: Sequence[Result]) -> bool:
    return len({(match.date, match.session) for match in matches}) == len(matches)


def claim_of(match: Result) -> str:
    score = f" {write_score((max(match.score), min(match.score)))}" if match.score else ""
    return f"{match.winner_name or 'nobody'} won{score}"


def without_repeats(
    matches: Sequence[Result], found: Findings
) -> tuple[list[Result], list[Question]]:
    """Leaves out a row that repeats another, or that the other's log contradicts.

    The questions are about other second results in one round, which only a knockout can explain.
    """
    dropped, questions = set(), []
    clashes = _clashes(((m.key, m.pair), m) for m in _in_a_round(matches) if not m.is_fixture)
    has_losers = clashes and any(match.key.side is BracketSide.LOSERS for match in matches)
    meet_again = any(m.is_weekly and claim_of(m) != claim_of(n) for m, n, *_ in clashes.values())
    for (key, _), rivals in clashes.items():
        # Two logs are two matches, three rows are a best of three, and a final may be played again.
        is_final = key.is_final or (has_losers and key.side is not BracketSide.LOSERS)
        if len(rivals) > 2 or is_final or all(m.path for m in rivals) or _are_days_apart(rivals):
            continue
        if any(match.is_ruled or match.best_of for match in rivals):
            continue
        kept, second = sorted(rivals, key=lambda match: not match.path)
        claim, rival_claim = claim_of(kept), claim_of(second)
        is_same = claim == rival_claim and (kept.score or kept.is_walkover or not kept.is_weekly)
        if is_same and not meet_again:
            found.report(Code.DUPLICATE_ROW, f"it repeats {kept.place}, and is not counted", second)
            dropped.add(second)
        elif kept.path and not kept.is_weekly:
            message = f"it says {rival_claim}, but {kept.place} says {claim} in the same round"
            found.report(Code.CONTRADICTION, f"{message}; only {kept.place} counts", second)
            dropped.add(second)
        elif is_same or not kept.is_weekly:
            answers = [rule_on(second.label, Ruling.AS_WRITTEN, "both count")]
            answers += [rule_on(match.label, Ruling.VOID) for match in rivals]
            result = "the same result" if is_same else "another result"
            doubt = f"{second.label}: {kept.place} has {result} for them in the same round"
            questions.append(Question(doubt, answers, second))
    return [match for match in matches if match not in dropped], questions


def twice_in_a_round(matches: Sequence[Result], allows_re_entry: bool, found: Findings) -> None:
    own = (m for m in _in_a_round(matches) if m.round != m.worksheet)  # which may be a whole day
    seats = (((m.key, name), m) for m in own for name in m.players if name)
    for (_, name), played in _clashes(seats).items():
        is_series = len({match.pair for match in played}) == 1
        may_re_enter = allows_re_entry or any(match.is_re_entry for match in played)
        has_re_entered = may_re_enter and name in losses_in(played)
        if not (is_series or has_re_entered or _are_days_apart(played)):
            message = f"{name} already has a match in this round, in {played[0].place}"
            found.report(Code.TWICE_IN_A_ROUND, f"{message}; each result counts", played[1])
