"""Carries out what a typist enters: turns, and the commands that take them back or change them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bganalyze.app.recording.file import MatchFile
from bganalyze.app.recording.lines import Line, lines_of
from bganalyze.app.recording.sheet import RefusedError, Sheet
from bganalyze.diagnostics import Code
from bganalyze.formats import limits
from bganalyze.formats.shorthand.heading import (
    is_the_shorthand_tag,
    length_in,
    tag_in,
    without_length,
)
from bganalyze.formats.shorthand.names import Names, versus
from bganalyze.formats.shorthand.syntax import MASKS
from bganalyze.formats.tags import rules_from_tags
from bganalyze.formats.text import plain
from bganalyze.record import STANDS, Record
from bganalyze.rules.cube import Players
from bganalyze.words import count_of, excerpt

UNNAMED: Players = ("Player 1", "Player 2")
_CHANGE = re.compile(
    r"(edit|insert|delete)\b\s*(?:(?:(\d{1,4})\.)?(\d{1,4})\b\s*(.*))?", re.IGNORECASE
)
_SCORE_LINE = re.compile(r" \d+ vs?\.? .* \d+$")  # Ann 2 v Bob 0
# A game that is replayed alone and unfinished always earns these.
_EXPECTED = (Code.STARTS_MID_MATCH, Code.UNFINISHED)


class Draft(NamedTuple):
    sheet: Sheet
    waiting: tuple[str, ...] = ()  # after a change: the first line that did not fit, and the rest


class Session:
    """Every change is saved at once, and can be undone."""

    def __init__(
        self, path: Path, players: Players | None, length: int | None, is_watched: bool
    ) -> None:
        self.file = MatchFile(path)
        self._is_watched = is_watched
        self._history: list[Draft] = []
        self._refused = ""
        self._answers: dict[str, str] = {}  # the readings of an unclear line, by their numbers
        resumed = self.file.resume()
        heading = Record(format="json", players=UNNAMED)
        self.draft = Draft(*resumed) if resumed else Draft(Sheet.starting(heading))
        self.has_players = self.has_length = bool(resumed)
        if players:
            self.name(players)
        if length is not None:
            self.play_to(length)

    @property
    def sheet(self) -> Sheet:
        return self.draft.sheet

    def name(self, players: Players) -> None:
        left, right = (" ".join(name.replace(":", " ").split()) for name in players)
        known = self.sheet.heading.players
        if self.has_players and {left.casefold(), right.casefold()} != set(
            map(str.casefold, known)
        ):
            raise RefusedError(f"this match is between {known[0]} and {known[1]}")
        if not (left and right) or left.casefold() == right.casefold():
            raise RefusedError("the two players need different names")
        if not self.has_players:
            self._start_again(replace(self.sheet.heading, players=(left, right)))
        self.has_players = True

    def play_to(self, length: int) -> None:
        heading = self.sheet.heading
        if self.has_length and length != heading.rules.length:
            terms = "for money" if heading.rules.is_money else f"to {heading.rules.length}"
            raise RefusedError(f"this match is played {terms}")
        limits.refuse_above(limits.MATCH_LENGTH, length, "the match length")
        if not self.has_length:
            self._start_again(replace(heading, rules=rules_from_tags(length, heading.tags)))
        self.has_length = True

    def _start_again(self, heading: Record) -> None:
        sheet = self.sheet
        if heading.rules != sheet.heading.rules and any(game.entries for game in sheet.games):
            raise RefusedError("the rules cannot change after the first move")
        if heading.rules != sheet.heading.rules:
            start = Sheet.starting(heading)
            sheet = replace(
                start, branches=(start.branches[0]._replace(trail=sheet.branches[0].trail),)
            )
        self.draft = self.draft._replace(sheet=replace(sheet, heading=heading))

    def enter(self, line: str) -> list[str]:
        """What the typist should be told. A line that is refused raises, and changes nothing."""
        limits.refuse_above(limits.LINE_CHARACTERS, len(line), "the length of this line")
        line, refused, self._refused = plain(line).strip(), self._refused, ""
        line, self._answers = self._answers.get(line, line), {}
        before, word = self.draft, line.lower()
        if word in ("undo", "u"):
            draft, told = self._undone()
        elif word == STANDS and not refused:
            raise RefusedError("no line has just been refused, so there is nothing to let stand")
        elif word == STANDS:
            return self.enter(f"{refused} {STANDS}")
        elif self._reads_heading(line):
            draft, told = self.draft, []
        else:
            try:
                draft, told = self._after(line)
            except RefusedError as error:
                change = _CHANGE.fullmatch(line)
                command = line[: change.start(4)] if change and change[4] else ""
                self._refused = line
                self._answers = {str(n): command + each for n, each in enumerate(error.choices, 1)}
                raise
        if self.has_length:
            self.file.save(draft.sheet.settled, draft.waiting)
        if draft != before and word not in ("undo", "u"):
            self._history.append(before)
        self.draft = draft
        return told

    def _reads_heading(self, line: str) -> bool:
        """A tag, the length or the names, as they stand at the top of a file of notes."""
        heading = self.sheet.heading
        if tag := tag_in(line):
            if not is_the_shorthand_tag(*tag):
                tagged = replace(
                    heading, tags={**heading.tags}, earlier_tags=[*heading.earlier_tags]
                )
                tagged.add_tag(*tag)
                tags = tagged.tags
                stated, usual = (
                    rules_from_tags(heading.rules.length, t) for t in (tags, heading.tags)
                )
                self._start_again(
                    replace(tagged, rules=heading.rules if stated == usual else stated)
                )
            return True
        words = re.split("[;#]", line)[0]
        length, rest = length_in(words), without_length(words)
        if length is not None:
            self.play_to(length)
        players = None if _SCORE_LINE.search(rest) else versus(rest)
        if players:
            self.name(players)
        return not line or length is not None or players is not None

    def _after(self, line: str) -> tuple[Draft, list[str]]:
        sheet, waiting = self.draft
        if not self.has_length and not line.startswith((";", "#")):
            raise RefusedError(
                'give the match length first, with --length or a line such as "7 point match"'
            )
        if line.lower() in ("skip", "skip all"):
            if not waiting:
                raise RefusedError("no line is waiting")
            if line.lower() == "skip all":
                return Draft(sheet), [f"Dropped {count_of(len(waiting), 'waiting line')}."]
            return _replayed(sheet, waiting[1:], f"Dropped {excerpt(waiting[0])}.")
        if change := _CHANGE.fullmatch(line):
            return self._changed(change[1].lower(), change[2], change[3], change[4])
        entered = sheet.entered(line, self._is_watched)
        told = _warnings(sheet, entered)
        if not waiting or line.startswith((";", "#")):
            return Draft(entered, waiting), told
        state, masked = sheet.state, Names(sheet.heading.players).masked(waiting[0])
        if state and masked.startswith(MASKS[state.to_act]):
            return _replayed(entered, waiting[1:], *told, f"That replaces {excerpt(waiting[0])}.")
        return _replayed(entered, waiting, *told)

    def lines(self, number: int | None = None) -> list[Line]:
        """The lines of the game with this number, or of the last."""
        return lines_of(self.sheet.games[self._index_of(number)], self.sheet.heading)

    def _index_of(self, number: int | None) -> int:
        numbers = [game.number for game in self.sheet.games]
        if number is not None and number not in numbers:
            raise RefusedError(f"there is no game {number}")
        return len(numbers) - 1 if number is None else numbers.index(number)

    def _undone(self) -> tuple[Draft, list[str]]:
        if self._history:
            return self._history.pop(), ["Undone."]
        games = [game for game in self.sheet.games if game.entries]
        moves = [line for line in self.lines(games[-1].number) if line.move] if games else []
        if not moves:
            raise RefusedError("there is nothing to undo")
        draft, _ = self._changed("delete", str(games[-1].number), str(moves[-1].move), "")
        return draft, [f"Took back {excerpt(moves[-1].text)}."]

    def _changed(
        self, verb: str, game: str | None, move: str | None, text: str
    ) -> tuple[Draft, list[str]]:
        if not move or bool(text) == (verb == "delete"):
            example = "delete 12" if verb == "delete" else f"{verb} 12 43 20 10"
            raise RefusedError(f'write it as "{example}"; for move 12 of game 2, write 2.12')
        heading, games = self.sheet.heading, self.sheet.games
        index = self._index_of(int(game) if game else None)
        lines = lines_of(games[index], heading)
        at = next((at for at, line in enumerate(lines) if line.move == int(move)), None)
        if at is None:
            raise RefusedError(f"game {games[index].number} has no move {move}")
        sheet = Sheet.starting(heading, games[:index], games[index])
        for line in lines[:at]:
            sheet = sheet.entered(line.text, is_watched=True)
        if text and sheet.branches[0].state.is_opening and lines[at].seat is not None:
            start = sheet.branches[0]  # whoever opened still does, unless the line names the other
            sheet = replace(
                sheet, branches=(start._replace(state=start.state.turned_to(lines[at].seat or 0)),)
            )
        sheet = sheet.entered(text, is_watched=True) if text else sheet
        typed = lines_of(sheet.games[-1], heading)
        changed = next((line.text for line in reversed(typed) if line.move), "")
        rest = [line.text for line in lines[at + (verb != "insert") :]]
        for later in games[index + 1 :]:
            rest += [f"Game {later.number}", *(line.text for line in lines_of(later, heading))]
        done = "is deleted" if verb == "delete" else f"is now {excerpt(changed)}"
        return _replayed(sheet, (*rest, *self.draft.waiting), f"Move {move} {done}.")


def _replayed(sheet: Sheet, lines: Sequence[str], *told: str) -> tuple[Draft, list[str]]:
    """Enters lines until one does not fit. That one and the rest wait."""
    said = list(told)
    for index, line in enumerate(lines):
        try:
            before, sheet = sheet, _fitted(sheet, line)
        except RefusedError as error:
            return Draft(sheet, tuple(lines[index:])), [
                *said,
                f"{excerpt(line)} no longer fits: {error}.",
            ]
        said += _warnings(before, sheet)
    return Draft(sheet), [*said, f"{count_of(len(lines), 'later line')} replayed, and all fit."]


def _fitted(sheet: Sheet, line: str) -> Sheet:
    """A line that is out of turn after a change must not be made to fit by a dance."""
    entered, state = sheet.entered(line, is_watched=True), sheet.state
    trail = entered.branches[0].trail[len(sheet.branches[0].trail) :]
    if state and not sheet.skips_a_turn and any(made.is_supplied for made in trail):
        raise RefusedError(f"it is {sheet.heading.players[state.to_act]}'s turn")
    return entered


def _warnings(before: Sheet, after: Sheet) -> list[str]:
    known = [found.message for found in before.replayed.diagnostics]
    found = (each for each in after.replayed.diagnostics if each.code not in _EXPECTED)
    return [f"Note: {each.message}." for each in found if each.message not in known]
