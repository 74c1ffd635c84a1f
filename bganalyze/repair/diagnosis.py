"""The repairs that are offered for a match, and what keeps one from being called likely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bganalyze.formats.mat.edits import Edit
from bganalyze.repair.change import Change, Typo
from bganalyze.replay.match import Match
from bganalyze.rules.cube import SEATS
from bganalyze.words import count_of

DELETES_A_PLAY = "deletes a play"
MOST_WITH_A_CAUTION = 0.5  # the confidence, which is then below "likely"


@dataclass(frozen=True)
class Repair:
    typos: tuple[Typo, ...]
    edits: Sequence[Edit]  # none for a format that has no lines to edit
    confidence: float  # the chance that this is what happened
    errors_left: int
    lets_stand: bool
    cautions: tuple[str, ...] = ()  # each keeps it from being called likely

    @property
    def summary(self) -> str:
        return "; ".join(typo.described for typo in self.typos)

    @property
    def certainty(self) -> str:
        if self.confidence >= 0.97:
            return "very likely"
        return "likely" if self.confidence >= 0.9 else "possible"


@dataclass
class Diagnosis:
    repairs: list[Repair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def cautions_for(before: Match, after: Match, changes: Sequence[Change]) -> Iterator[str]:
    if any(change.deletes_plays for change in changes):
        yield DELETES_A_PLAY
    for old, new in zip(before.games, after.games, strict=False):
        old_result, new_result = old.written.result, new.written.result
        is_moved = old_result and new_result and {old_result.seat, new_result.seat} == set(SEATS)
        if is_moved or old.winner not in (None, new.winner):
            yield f"changes the winner of game {old.number}"
    if after.errors:
        yield f"leaves {count_of(len(after.errors), 'error')}"
