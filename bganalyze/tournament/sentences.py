"""How an event was read, and how it stands, in sentences."""

from collections.abc import Iterator, Sequence

from bganalyze.tournament.labels import Role, role_of
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.tournament.stage import Stage
from bganalyze.words import count_of

_MOST_NAMES_IN_A_SENTENCE = 16


def reading_of(scored: ScoredEvent) -> str:
    """Such as "A knockout of 13 players to 7 points, with a consolation"."""
    stages, main = scored.stages, scored.main
    at = stages.index(main) if main else len(stages)
    sentence = described(main) if main else _listed(stages) or "no matches"
    sentence += f", after {_listed(stages[:at])}" if main and at else ""
    sentence += f", with {_listed(stages[at + 1 :])}" if stages[at + 1 :] else ""
    return f"{sentence[0].upper()}{sentence[1:]}."


def described(stage: Stage) -> str:
    words = f"a {stage.format.words} of {count_of(len(stage.standings), 'player')}"
    if lengths := stage.lengths:
        words += f" to {_and([*map(str, lengths[:-1]), count_of(lengths[-1], 'point')])}"
    if stage.lives and not stage.format.is_knockout:
        words += f", who are out after {count_of(stage.lives, 'loss', 'losses')}"
    return words


def _listed(stages: Sequence[Stage]) -> str:
    parts = []
    for role, noun in ((Role.GROUP, "group"), (Role.CONSOLATION, "consolation")):
        number = sum(role_of(stage.name) is role for stage in stages)
        parts += [f"a {noun}" if number == 1 else count_of(number, noun)] * bool(number)
    others = [s for s in stages if role_of(s.name) not in (Role.GROUP, Role.CONSOLATION)]
    if len(others) > 3:
        return _and([*parts, count_of(len(others), "other stage" if parts else "stage")])
    return _and([*parts, *(f"{described(stage)} ({stage.name})" for stage in others)])


def _and(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def outcome_of(stage: Stage) -> Iterator[str]:
    if not stage.is_finished:
        listed = f", with {count_of(len(stage.fixtures), 'match', 'matches')} still to play"
        yield f"It is in progress{listed * bool(stage.fixtures)}, so its places may change."
        if stage.still_in:
            yield f"Still in: {_names(stage.still_in)}."
    elif winners := stage.winners:
        yield f"{'Winner' if len(winners) == 1 else 'Level in first place'}: {_names(winners)}."
    else:
        yield "It is finished, with no winner."


def _names(players: Sequence[str]) -> str:
    is_short = len(players) <= _MOST_NAMES_IN_A_SENTENCE
    separator = "; " if any("," in name for name in players) else ", "
    return separator.join(players) if is_short else count_of(len(players), "player")
