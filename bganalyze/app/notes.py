"""Trims and words the diagnostics of notes, whether or not they were read as shorthand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.formats.shorthand import SHORTHAND, has_spare_steps
from bganalyze.record import Entry, UnreadableEntry
from bganalyze.replay.match import Match
from bganalyze.rules.score import Ending

_SIGNS_OF_SHORTHAND = (Code.NOT_A_MATCH, Code.UNREADABLE, Code.OUT_OF_TURN, Code.MISSING_LENGTH)
_FROM_THE_SCORE = (
    *(Code.UNFINISHED, Code.MISSING_RESULT, Code.WRONG_SCORE, Code.WRONG_CRAWFORD),
    *(Code.CRAWFORD_DOUBLE, Code.DEAD_CUBE_DOUBLE, Code.FALSE_MATCH_END, Code.EXCESS_RESIGNATION),
)


def without_knock_on_faults(match: Match) -> Match:
    """A note that cannot be followed leaves the score in doubt, and all that follows from it."""
    if match.record.format == SHORTHAND:
        match.diagnostics = list(_causes(match))
    return match


def _causes(match: Match) -> Iterator[Diagnostic]:
    lost_at, line = inf, None
    for found in match.diagnostics:
        entry, game = _entry_of(found, match), found.game_index or 0
        if isinstance(entry, UnreadableEntry) and found.code is entry.code:
            lost_at = min(lost_at, game)
            if found.line != line:  # or an error in the cube action before it has caused this one
                yield found
        elif game < lost_at or not _follows_from_the_score(found, match):
            line = found.line if found.is_error else line
            yield found


def _follows_from_the_score(found: Diagnostic, match: Match) -> bool:
    if found.code is Code.WRONG_POINTS:  # a resignation may be worth just the points needed
        return match.games[found.game_index or 0].ending is Ending.RESIGNED
    return found.code in _FROM_THE_SCORE


def _entry_of(found: Diagnostic, match: Match) -> Entry | None:
    if found.game_index is None or found.entry_index is None:
        return None
    return match.games[found.game_index].written.entries[found.entry_index]


def may_be_shorthand(matches: Sequence[Match]) -> bool:
    return any(
        found.code in _SIGNS_OF_SHORTHAND or has_spare_steps(_entry_of(found, match))
        for match in matches
        if match.record.format in (None, "mat")
        for found in match.errors[:2]
    )


def point_to_shorthand(matches: Sequence[Match], as_notes: Sequence[Match]) -> None:
    """Adds a hint to the first error, if the file reads further as shorthand."""
    match = next((match for match in matches if match.errors), None)
    moves = [move for notes in as_notes for game in notes.games for move in game.moves]
    if match is None or not any(move.after for move in moves):
        return
    first = match.errors[0]
    if first.code is Code.NOT_A_MATCH:
        message = "this is not a transcript, but it looks like notes; read them with --shorthand"
    elif reads_further(as_notes, matches):
        message = f"{first.message}; this looks like shorthand, which needs --shorthand"
    else:
        return
    match.diagnostics[match.diagnostics.index(first)] = replace(first, message=message)


def reads_further(as_notes: Sequence[Match], matches: Sequence[Match]) -> bool:
    return _last_sound_line(as_notes) > _last_sound_line(matches)


def _last_sound_line(matches: Sequence[Match]) -> float:
    errors = (error for match in matches for error in match.errors)
    return min((e.line or 0 for e in errors if e.code is not Code.MISSING_LENGTH), default=inf)
