"""Who is who: one name for each player, whatever slip or nickname a sheet or a log has.

A nickname is found by results; its looks are only one more clue. A log fits a row if their results,
rounds, dates and lengths agree. Each nickname is first taken for whoever fits the most of its logs.
That narrows down its opponents, who narrow it down in turn.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple

from bganalyze.names import name_key, people_by_key
from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import other
from bganalyze.tournament.audit import Findings, pair
from bganalyze.tournament.event import (
    DiscrepancyCode,
    Event,
    Question,
    Result,
    places_of,
    players_in,
    setting,
)
from bganalyze.tournament.labels import round_key, unaccented
from bganalyze.tournament.stage import STILL_IN, Stage

UNNAMED = "(unnamed)"
_OWN = "a player of their own"
_SHORTEST_NAME_WITH_A_TYPO = 5
_SOUNDS = str.maketrans("vwcqzyj", "ffkksii", "h")  # so Stephen is Steven, and Erik is Eric
_MOST_MATCHES_OF_A_TYPO = 2
_MOST_NAMES_ALIKE = 8  # more than this are a pattern, such as numbered guests, and no typo
_LEAST_LIKENESS = 0.75  # as difflib measures it
# A sheet may give the day that a round was due, and a log's round may be a server's own.
_EVIDENCE = (
    ("score", "length", "round", "date"),
    ("score", "length", "round"),
    ("score", "length", "date"),
    ("score", "length"),
)
_MOST_FITS = 200  # a log that fits more rows than this says nothing
_MOST_PASSES = 12
_LEAST_SHARE = 2 / 3  # of a nickname's logs must fit, which leaves room for typos on the sheet


class Roster:
    """Gives each player the name in the aliases or else the first spelling it was shown."""

    def __init__(self, aliases: Mapping[str, Sequence[str]] | None = None) -> None:
        self._names = people_by_key(aliases or {})
        self._seen: dict[str, str] = {}

    def name(self, spelling: str) -> str:
        if spelling not in self._seen:
            tidy = " ".join(unicodedata.normalize("NFC", spelling).split())
            self._seen[spelling] = self._names.setdefault(name_key(spelling), tidy or UNNAMED)
        return self._seen[spelling]

    def key(self, spelling: str) -> str:
        """Equal for two spellings of one player."""
        return name_key(self._names.get(name_key(spelling), spelling or UNNAMED))

    def pair(self, spellings: tuple[str, str]) -> tuple[str, str]:
        """Nobody plays themselves, so one name in both seats is two players."""
        left, right = map(self.name, spellings)
        return left, f"{right} (right)" if left == right else right


def _alike(names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs that differ by one letter, or by spelling, accents, word order or an initial."""
    numbered, alike = defaultdict(list), defaultdict(list)
    for name in sorted(names):
        numbered[tuple(_numbers(name))].append(name)
    for numbers, group in numbered.items():
        for name in group if len(group) > 1 else ():
            for form in {*_loose_forms(name), *_typo_forms(name)}:
                alike[form, numbers].append(name)
    groups = (group for group in alike.values() if len(group) <= _MOST_NAMES_ALIKE)
    pairs = {two for group in groups for two in combinations(group, 2)}
    return sorted(two for two in pairs if not _differ_in_first_name(*two))


def check_names(stages: Sequence[Stage], event: Event, found: Findings) -> list[tuple[str, str]]:
    """Asks about two names that the results show may be one player's. Returns all that look alike.

    Two who have played each other, or in the same round, are two.
    """
    matches, occasions = defaultdict(list), defaultdict(set)
    drawn = (played for stage in stages if stage.draw for played in stage.draw.rounds)
    listed = (each for stage in stages for each in (stage.results, stage.fixtures))
    for match in dict.fromkeys(chain(*listed, *drawn)):
        key = round_key(match.round)
        for name in filter(None, match.players if match.row or match.path else ()):
            matches[name].append(match)
            occasions[name].add((match.stage, key, match.session) if key.order else match)
    pairs = [two for two in _alike(matches) if occasions[two[0]].isdisjoint(occasions[two[1]])]
    changed = [two for stage in stages for two in _changed_names(stage, found)]
    declared = {name for name, others in event.aliases.items() if not others}
    found.questions += (q for stage in stages for q in _about_absentees(stage, declared))
    near_misses, slips = [], defaultdict(list)
    for two in dict.fromkeys([*pairs, *changed]):
        rare, usual = sorted(
            two, key=lambda name: (len(matches[name]), [-(m.row or 0) for m in matches[name]])
        )
        if declared.intersection(two):
            continue
        is_loose = not set(_loose_forms(rare)).isdisjoint(_loose_forms(usual))
        is_long = max(len("".join(_words(name))) for name in two) >= _SHORTEST_NAME_WITH_A_TYPO
        is_close = is_loose or (is_long and len(matches[rare]) <= _MOST_MATCHES_OF_A_TYPO)
        near_misses += [two] * is_close
        if two in changed or _fill_one_place(rare, usual, stages, is_close):
            slips[usual].append(rare)
    for usual, rare_names in slips.items():
        rows = places_of(match for name in rare_names for match in matches[name])
        own = [*event.aliases.get(usual, ()), *rare_names]
        answers = [setting(("aliases", usual), own, "they are one player")]
        answers += [setting(("aliases", name), [], _OWN) for name in rare_names]
        found.questions.append(
            Question(f"{rows}: {' and '.join(rare_names)} may be {usual}", answers)
        )
    return near_misses


def _about_absentees(stage: Stage, declared: set[str]) -> Iterator[Question]:
    """A name with no result, which the play has passed by, may be an unknown word for a bye."""
    blank = [match for match in stage.fixtures if match.row]
    played = set(players_in([*stage.results, *(match for match in blank if match.is_adjourned)]))
    if stage.draw:
        absent = sorted(stage.draw.out_in.keys() - played - set(stage.draw.withdrawn))
    else:
        absent = [n for n in players_in(blank[:1]) if all(n in m.players for m in blank)]
        absent = [name for name in absent if name not in played and len(blank) > 1 and played]
    for name in (name for name in absent if name not in declared):
        answers = [setting(("aliases", "bye"), [name]), setting(("aliases", name), [], _OWN)]
        yield Question(f"{name} has no result in {stage.name}, and may stand for a bye", answers)


def _fill_one_place(rare: str, usual: str, stages: Sequence[Stage], is_close: bool) -> bool:
    """Whether the two have only one player's results between them. Jan and Dan need more proof."""
    tables = [(stage, {each.player: each for each in stage.standings}) for stage in stages]
    shared = [(stage, table) for stage, table in tables if rare in table and usual in table]
    for stage, table in shared:
        two, most = (table[rare], table[usual]), max(each.played for each in stage.standings)
        if stage.lives:
            left = stage.draw.withdrawn if stage.draw else []
            is_waiting = any(each.status == STILL_IN or each.player in left for each in two)
            fits = is_close and is_waiting and sum(each.losses for each in two) <= stage.lives
        else:
            is_one_share = two[0].played == 1 < two[1].played == most - 1
            fits = (is_close and two[0].played < most) or (
                is_one_share and stage.format != "league"
            )
        if not fits:
            return False
    if shared or not is_close:
        return bool(shared)
    # A stranger turns up in a stage whose other players all come from another one.
    entries = Counter(name for _, table in tables for name in table)
    return any(
        rare in table
        and entries[rare] == 1
        and 2 * sum(entries[n] > 1 for n in table) >= len(table)
        for _, table in tables
    )


def _changed_names(stage: Stage, found: Findings) -> Iterator[tuple[str, str]]:
    """A winner vanishes from a knockout, and the next round has a player who was not in this one.

    That may also be a withdrawal and a bye, so the newcomer must have a name like the winner's, be
    the only one in a full round, or have played before.
    """
    rounds = stage.draw.rounds if stage.draw and stage.lives == 1 else []
    levels = defaultdict(list)
    for level, played in enumerate(rounds):
        for name in players_in(played):
            levels[name].append(level)
    for level, played in enumerate(rounds[:-1]):
        newcomers = [name for name in players_in(rounds[level + 1]) if level not in levels[name]]
        is_full = len(rounds[level + 1]) >= len(played) / 2
        for match in (m for m in played if m.winner_name and levels[m.winner_name][-1] == level):
            winner = match.winner_name
            is_out = stage.draw is not None and winner in stage.draw.out_in
            alike = [n for n in newcomers if (is_out or is_full) and look_alike(n, winner)]
            others = [name for name in newcomers if levels[name][0] < level == levels[winner][0]]
            is_said = is_out and any(winner in m.withdrawn for m in stage.results)
            if is_out and is_full and len(newcomers) == 1 and not (others or is_said):
                alike = newcomers
            if len(alike) == 1:
                yield min(winner, alike[0]), max(winner, alike[0])
            elif len(others) == 1 and is_out:
                message = (
                    f"{winner} won but does not play again, and {others[0]} is in the next round "
                    "without playing in this one; they count as two players. If they are one, "
                    "correct the name or add an alias"
                )
                found.report(DiscrepancyCode.CHANGED_NAME, message, match)


def look_alike(first: str, second: str) -> bool:
    """A looser test than that for near misses, for names that something else already links."""
    one, another = _words(first), _words(second)
    if set(one) <= set(another) or set(another) <= set(one):
        return True
    if _numbers(first) != _numbers(second) or _differ_in_first_name(first, second):
        return False
    return (
        not set(_loose_forms(first)).isdisjoint(_loose_forms(second))
        or SequenceMatcher(None, "".join(one), "".join(another)).ratio() >= _LEAST_LIKENESS
    )


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", _bare(name))


def _bare(name: str) -> str:
    """Without a club or a seeding."""
    return re.sub(r"@.*|[(\[].*", "", name) or name


@lru_cache(maxsize=64)
def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unaccented(_bare(name)))


def _loose_forms(name: str) -> Iterator[str]:
    """Forms that survive accents, punctuation, word order or an initial."""
    words = _words(name)
    yield "".join(words)
    yield "".join(sorted(words))
    if len(words) > 1:
        yield f"{words[0][0]} {words[-1]}"


def _typo_forms(name: str) -> Iterator[str]:
    """Forms that survive one wrong letter, or another spelling of the same sounds."""
    if len(joined := "".join(_words(name))) > 2:
        yield re.sub(r"(.)\1+", r"\1", joined.replace("ph", "f").translate(_SOUNDS))
        yield from (joined[:index] + joined[index + 1 :] for index in range(min(len(joined), 60)))


def _differ_in_first_name(first: str, second: str) -> bool:
    """Either Ann Lee or Adam Lee may be A. Lee, but they are not each other."""
    one, another = _words(first), _words(second)
    if min(len(one), len(another)) < 2 or one[-1] != another[-1]:
        return False
    shorter, longer = sorted((one[0], another[0]), key=len)
    return (
        not longer.startswith(shorter)
        and set(_typo_forms(first)).isdisjoint({*_typo_forms(second), "".join(another)})
        and "".join(one) not in _typo_forms(second)
    )


class Nickname(NamedTuple):
    player: str
    nickname: str
    logs: int  # that fit the player's rows
    path: str  # of the first of them


class _Match(NamedTuple):
    sides: tuple[str, str]  # the winner, then the loser
    traits: dict[str, Hashable]  # only those that the record gives


def _match(record: Summary | Result) -> _Match:
    seat, played = record.winner or 0, round_key(record.round)
    traits = {
        "score": min(record.score) if record.score else None,
        "length": record.length,
        "round": played if played.is_understood and played.order else None,
        "date": record.date,
    }
    sides = record.players[seat], record.players[other(seat)]
    return _Match(sides, {name: value for name, value in traits.items() if value is not None})


class _OpenRows:
    """The rows that have no log yet, filed so that a log finds those that it fits at once."""

    def __init__(self, rows: Iterable[Result]) -> None:
        self.matches = {row: _match(row) for row in rows}
        self._kinds = dict.fromkeys(tuple(match.traits) for match in self.matches.values())
        self._files: dict[Hashable, dict[Hashable, list[Result]]] = {}

    def fitting(self, log: _Match, evidence: Sequence[str], known: set[str]) -> list[Result]:
        sides = tuple(side for side, name in enumerate(log.sides) if name in known)
        found: list[Result] = []
        for kind in self._kinds:
            shared = tuple(name for name in evidence if name in kind and name in log.traits)
            if (kind, shared, sides) not in self._files:
                file = self._files[kind, shared, sides] = defaultdict(list)
                for row, match in self.matches.items():
                    if tuple(match.traits) == kind:
                        file[_key(match, shared, sides)].append(row)
            rows = self._files[kind, shared, sides].get(_key(log, shared, sides), [])
            found += rows[: _MOST_FITS + 1]
        return found


def _key(match: _Match, traits: Sequence[str], sides: Sequence[int]) -> Hashable:
    return *(match.traits[name] for name in traits), *(match.sides[side] for side in sides)


def find_nicknames(
    logs: Mapping[int, Summary], rows: Sequence[Result]
) -> tuple[list[Nickname], dict[int, Summary]]:
    """Also gives the logs under the sheet's names, where those were found."""
    known = {name for row in rows for name in row.players}
    named, found = dict(logs), list[Nickname]()

    def strangers() -> dict[int, _Match]:
        return {
            index: _match(log)
            for index, log in named.items()
            if log.winner is not None and not known.issuperset(log.players)
        }

    def open_rows() -> _OpenRows:
        paired = pair(named, rows)
        played = (row for row in rows if row.expects_a_log and row.winner is not None)
        return _OpenRows(row for row in played if row not in paired)

    if not (waiting := strangers()):
        return [], named
    free = open_rows()
    for evidence in _EVIDENCE:
        for _ in range(_MOST_PASSES):
            if not (settled := _settle(waiting, free, evidence, known)):
                break
            for nickname, (player, fitted) in settled.items():
                found.append(Nickname(player, nickname, len(fitted), logs[fitted[0]].path))
            for index, log in named.items():
                left, right = (settled[n][0] if n in settled else n for n in log.players)
                named[index] = log._replace(players=(left, right))
            waiting, free = strangers(), open_rows()
    return sorted(found), named


def _settle(
    logs: dict[int, _Match], free: _OpenRows, evidence: Sequence[str], known: set[str]
) -> dict[str, tuple[str, list[int]]]:
    """The player behind each nickname that this evidence pins down, and the logs that show it."""
    fits = {index: free.fitting(log, evidence, known) for index, log in logs.items()}
    fits = {index: rows for index, rows in fits.items() if len(rows) <= _MOST_FITS}
    appearances: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index in fits:
        for side, name in enumerate(logs[index].sides):
            if name not in known:
                appearances[name].append((index, side))
    suspects: dict[str, set[str]] = {}

    def support(nickname: str) -> dict[str, dict[int, Result]]:
        """For each player, the nickname's logs that fit a row of theirs. A row serves once."""
        shown: dict[str, dict[int, Result]] = defaultdict(dict)
        for index, side in appearances[nickname]:
            opponents = suspects.get(logs[index].sides[1 - side])
            for row in fits[index]:
                sides = free.matches[row].sides
                is_possible = not opponents or sides[1 - side] in opponents
                if is_possible and row not in shown[sides[side]].values():
                    shown[sides[side]].setdefault(index, row)
        return shown

    for _ in range(_MOST_PASSES):
        before = dict(suspects)
        for nickname in appearances:
            counts = {player: len(shown) for player, shown in support(nickname).items()}
            most = max(counts.values(), default=0)
            suspects[nickname] = {player for player, count in counts.items() if count == most}
        if suspects == before:
            break

    def is_pinned(name: str) -> bool:
        return name in known or len(suspects[name]) == 1

    claims = {
        nickname: (player, support(nickname)[player])
        for nickname, players in suspects.items()
        if len(players) == 1
        for player in players
    }
    claimed = {claim for _, shown in claims.values() for claim in shown.items()}
    claimants = Counter(row for _, row in claimed)
    settled = {}
    for nickname, (player, shown) in claims.items():
        sure = [i for i, row in shown.items() if claimants[row] == 1]
        sure = [index for index in sure if all(map(is_pinned, logs[index].sides))]
        clues = sum(_clues(logs[i], free.matches[shown[i]], known) for i in sure)
        names = {name for index, _ in appearances[nickname] for name in logs[index].sides}
        has_met = player in names or any(suspects.get(n) == {player} for n in names - {nickname})
        if clues >= 2 and len(sure) >= _LEAST_SHARE * len(appearances[nickname]) and not has_met:
            settled[nickname] = player, sure
    return settled


def _clues(log: _Match, row: _Match, known: set[str]) -> int:
    """What speaks for the two being one match, less what speaks against it."""
    shared = (log.traits.keys() & row.traits.keys()) - {"length"}
    agreed = sum(log.traits[name] == row.traits[name] for name in shared)
    is_a_slip = all(map(look_alike, log.sides, row.sides))
    return max(0, 2 * agreed - len(shared) + any(name in known for name in log.sides) + is_a_slip)
