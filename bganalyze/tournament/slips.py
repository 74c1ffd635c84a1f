"""Names that may be slips: another spelling of a player's, or an unknown word for a bye."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Code, Findings, Ruling, rule_on, setting
from bganalyze.tournament.labels import Role, is_lesser, role_of
from bganalyze.tournament.results import Result, grouped, losses_in, places_of, players_in
from bganalyze.tournament.roster import alike_pairs, are_close, look_alike
from bganalyze.tournament.stage import STILL_IN, Stage

_OWN = "a player of their own"
# A substitute, as in "Ed (for Bob)", or a second entry, as in "Bob (2)" and "Bob*".
_ANOTHERS_ENTRY = re.compile(r".*\bfor (.+)\)|(.+?) ?(?:\*+|\([2-9]\))")
_MOST_MATCHES_OF_A_TYPO = 2
_FEWEST_NAMES_OF_A_KIND = 5
_LEAST_CHANCE = 0.01  # that any real player would score as little as a name does


def check_names(stages: Sequence[Stage], event: Event, found: Findings) -> list[tuple[str, str]]:
    """Asks about a name that may be no player's, or another's. Returns the pairs that are alike."""
    matches = defaultdict(list)
    drawn = (played for stage in stages if stage.draw for played in stage.draw.rounds)
    listed = (each for stage in stages for each in (stage.results, stage.fixtures))
    for match in dict.fromkeys(chain(*listed, *drawn)):
        for name in filter(None, match.players if match.row or match.path else ()):
            matches[name].append(match)
    declared = {name for name, others in event.aliases.items() if not others}
    for name in sorted(set(_phantoms(stages, matches)) - declared):
        found.ask(
            f"{places_of(matches[name])}: {name} never scores, and may stand for a bye",
            setting(("aliases", "bye"), [*event.aliases.get("bye", ()), name]),
            setting(("aliases", name), [], _OWN),
            *(rule_on(match.label, Ruling.VOID, "it is no match") for match in matches[name][:1]),
        )
    if seats := sorted(set(_placeholders(stages, matches)) - declared):
        rows = places_of(match for name in seats for match in matches[name])
        found.ask(
            f"{rows}: {', '.join(seats)} may stand for whoever qualifies",
            setting(("aliases", "TBD"), [*event.aliases.get("TBD", ()), *seats]),
            *(setting(("aliases", name), [], _OWN) for name in seats),
        )

    def occasions(name: str) -> set[object]:
        """Two who have played each other, or in the same round, are two."""
        return {(m.stage, m.key, m.session) if m.key.order else m for m in matches[name]}

    def usage(name: str) -> tuple[int, list[int]]:
        """Of two names that are as common, the later is the slip."""
        return len(matches[name]), [-(match.row or 0) for match in matches[name]]

    pairs = [two for two in alike_pairs(matches) if occasions(two[0]).isdisjoint(occasions(two[1]))]
    changed = [two for stage in stages for two in _changed_names(stage, found)]
    changed += (two for stage in stages for two in _shared_lives(stage))
    told = ((name, _ANOTHERS_ENTRY.fullmatch(name)) for name in matches)
    marked = [(name, own) for name, of in told if of and (own := of[1] or of[2]) in matches]
    changed += marked
    near_misses, slips = [], defaultdict(list)
    for two in (two for two in dict.fromkeys([*pairs, *changed]) if declared.isdisjoint(two)):
        rare, usual = two if two in marked else sorted(two, key=usage)
        is_close = are_close(rare, usual, len(matches[rare]) <= _MOST_MATCHES_OF_A_TYPO)
        near_misses += [two] * is_close
        if two in changed or _fill_one_place(rare, usual, stages, is_close):
            slips[usual].append(rare)
    for usual, names in slips.items():
        rows = places_of(match for name in names for match in matches[name])
        aliases = [*event.aliases.get(usual, ()), *names]
        found.ask(
            f"{rows}: {' and '.join(names)} may be {usual}",
            setting(("aliases", usual), aliases, "they are one player"),
            *(setting(("aliases", name), [], _OWN) for name in names),
        )
    return near_misses


def _phantoms(stages: Sequence[Stage], matches: dict[str, list[Result]]) -> Iterator[str]:
    """The names that never score, where something else too suggests an unknown word for a bye."""
    scores = [m.score for stage in stages for m in stage.results if m.score and max(m.score) > 1]
    all_nils, looks = sum(not min(score) for score in scores), Counter(map(_looks, matches))
    are_alike = max(looks.values(), default=0) >= max(_FEWEST_NAMES_OF_A_KIND, len(matches) - 2)
    for name, own in matches.items():
        if not all(match.row and not match.path and _is_blank_for(name, match) for match in own):
            continue
        nils = sum(max(match.score) > 1 for match in own if match.score)
        # A real player loses every other match, and some of those to nil.
        chance = ((all_nils - nils + 1) / (len(scores) - nils + 5) / 2) ** nils * len(matches)
        is_unlikely = chance < _LEAST_CHANCE and len(matches) % 2 == 0
        is_unplayed = nils or not any(match.expects_a_log for match in own) or name.islower()
        is_unlike_all = are_alike and looks[_looks(name)] == 1 and is_unplayed
        in_rounds = (
            match for match in own if match.round and not (match.is_weekly or match.is_re_entry)
        )
        rounds = grouped(in_rounds, lambda match: (match.stage, match.key))
        is_everywhere = any(len({match.pair for match in played}) > 1 for played in rounds.values())
        is_passed_by = any(_passes_by(stage, name, own) for stage in stages)
        if is_unlikely or is_unlike_all or is_everywhere or is_passed_by:
            yield name


def _placeholders(stages: Sequence[Stage], matches: dict[str, list[Result]]) -> Iterator[str]:
    """The names that have only one fixture, in play-offs or late in a draw, where none can join."""
    has_a_table = any(stage.results and not stage.format.is_knockout for stage in stages)
    for stage in (stage for stage in stages if stage.draw and not is_lesser(stage.name)):
        rounds = stage.draw.rounds if stage.draw else []
        is_fed = has_a_table and role_of(stage.name) is Role.MAIN
        for name in players_in(chain(*rounds[0 if is_fed else 2 :])):
            if len(own := matches.get(name, [])) == 1 and own[0].is_fixture:
                yield name


def _is_blank_for(name: str, match: Result) -> bool:
    has_points = match.score and match.score[match.players.index(name)]
    is_marked = name in (*match.withdrawn, *match.disqualified)
    return not (has_points or is_marked or match.is_adjourned or match.winner_name == name)


def _looks(name: str) -> tuple[bool, int]:
    """Whether it starts with a capital, and whether it is one word, a full name or a sentence."""
    words = len(name.split())
    return name[0].isupper(), (words > 1) + (words > 4)


def _passes_by(stage: Stage, name: str, own: Sequence[Result]) -> bool:
    """Whether the play has gone on without a name that has no result."""
    if not all(match.is_fixture for match in own if match.stage == stage.name):
        return False
    if stage.draw:
        is_left_out = any(m.key.is_final for m in stage.results) and name in stage.still_in
        return is_left_out or (name in stage.draw.out_in and name not in stage.draw.withdrawn)
    return len(own) > 1 and bool(stage.rounds) and [m for m in stage.fixtures if m.row] == own


def _fill_one_place(rare: str, usual: str, stages: Sequence[Stage], is_close: bool) -> bool:
    """Whether the two have only one player's results between them. Jan and Dan need more proof."""
    fields = [stage.players for stage in stages]
    shared = [stage for stage, own in zip(stages, fields, strict=True) if {rare, usual} <= own]
    if shared or not is_close:
        return bool(shared) and all(_share_one_place(rare, usual, s, is_close) for s in shared)
    # A stranger turns up in a stage whose other players all come from another one.
    entries = Counter(chain(*fields))
    own = next(own for own in fields if rare in own)
    return entries[rare] == 1 and 2 * sum(entries[name] > 1 for name in own) >= len(own)


def _share_one_place(rare: str, usual: str, stage: Stage, is_close: bool) -> bool:
    table = {each.player: each for each in stage.standings}
    one, another = table[rare], table[usual]
    if stage.lives:
        left = stage.draw.withdrawn if stage.draw else []
        is_waiting = any(each.status == STILL_IN or each.player in left for each in (one, another))
        return is_close and is_waiting and one.losses + another.losses <= stage.lives
    most = max(each.played for each in stage.standings)
    is_one_share = one.played == 1 < another.played == most - 1 and stage.format != "league"
    return is_one_share or (is_close and one.played < most)


def _changed_names(stage: Stage, found: Findings) -> Iterator[tuple[str, str]]:
    """A winner vanishes from a knockout, and the next round has a player who was not in this one.

    That may also be a withdrawal and a bye, so the newcomer must have a name like the winner's, be
    the only one in a full round, or have played before.
    """
    if not (stage.draw and stage.lives == 1):
        return
    rounds, levels = stage.draw.rounds, defaultdict(list)
    for level, played in enumerate(rounds):
        for name in players_in(played):
            levels[name].append(level)
    withdrawn = {name for match in stage.results for name in match.withdrawn}
    for level, (played, following) in enumerate(pairwise(rounds)):
        newcomers = [name for name in players_in(following) if level not in levels[name]]
        is_full = len(following) >= len(played) / 2
        for match in (m for m in played if m.winner_name and levels[m.winner_name][-1] == level):
            winner = match.winner_name
            is_out = winner in stage.draw.out_in
            alike = [n for n in newcomers if (is_out or is_full) and look_alike(n, winner)]
            others = [name for name in newcomers if levels[name][0] < level == levels[winner][0]]
            if is_out and is_full and len(newcomers) == 1 and not (others or winner in withdrawn):
                alike = newcomers
            if len(alike) == 1:
                yield min(winner, alike[0]), max(winner, alike[0])
            elif len(others) == 1 and is_out:
                message = (
                    f"{winner} won but does not play again, and {others[0]} is in the next round "
                    "without playing in this one; they count as two players. If they are one, "
                    "correct the name or add an alias"
                )
                found.report(Code.CHANGED_NAME, message, match)


def _shared_lives(stage: Stage) -> Iterator[tuple[str, str]]:
    """A name leaves a double knockout with a life left, and the only late entrant has the rest."""
    if not (stage.draw and stage.draw.has_sides):
        return
    excused = players_in(match for match in stage.results if match.is_walkover or match.withdrawn)
    late = stage.players.difference(players_in(stage.draw.rounds[0]), excused)
    losses, rounds = losses_in(stage.results), [set(players_in(own)) for own in stage.draw.rounds]
    for name in sorted(set(stage.draw.withdrawn).difference(excused)):
        free = late.difference(*(players for players in rounds if name in players))
        others = [each for each in free if losses[each] + losses[name] <= stage.draw.lives]
        if len(others) == 1 and (len(late) == 1 or others[0] in stage.draw.withdrawn):
            yield min(name, *others), max(name, *others)
