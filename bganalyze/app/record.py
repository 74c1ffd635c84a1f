"""Carries out what a typist enters, and keeps the file up to date with it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from stat import S_IWUSR
from typing import BinaryIO, NamedTuple

from bganalyze.app.convert import why_unfaithful
from bganalyze.app.matches import Reading
from bganalyze.app.record_sheet import RefusedError, Sheet, TypedLine, lines_of
from bganalyze.diagnostics import Code
from bganalyze.errors import InputError, OutputError
from bganalyze.formats import limits
from bganalyze.formats.registry import FORMATS, format_in, write_file
from bganalyze.formats.shorthand import heading as titles
from bganalyze.formats.sources import Source, read_file
from bganalyze.formats.tags import rules_from_tags
from bganalyze.formats.text import plain
from bganalyze.record import STANDS, Record, ResignationEntry
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Match
from bganalyze.rules.cube import SEATS, Players
from bganalyze.runtime.saving import back_up, save
from bganalyze.words import count_of, excerpt

_UNNAMED: Players = ("Player 1", "Player 2")
_CHANGE = re.compile(
    r"(edit|insert|delete)\b\s*(?:(?:(\d{1,4})\.)?(\d{1,4})\b\s*(.*))?", re.IGNORECASE
)
_SCORE_LINE = re.compile(r" \d+ vs?\.? .* \d+$")  # Ann 2 v Bob 0
# A game that is replayed alone and unfinished always earns these.
_EXPECTED = (Code.STARTS_MID_MATCH, Code.UNFINISHED)
_BARE_DICE = re.compile(r"(.*: *)?[1-6]-?[1-6]:?")
_TURN = re.compile(r"(?:\d+\) *)?(?:\D+: *)?([1-6])-?([1-6])(?![/-]):? *(.*)")
_MOST_REFUSED_IN_A_ROW = 3
QUIT = ("quit", "q", "exit")
# Lines that an edit has left without a place are kept in the file, as remarks that start so.
_WAITING = "waiting to be entered: "


class Draft(NamedTuple):
    sheet: Sheet
    waiting: tuple[str, ...] = ()  # after a change: the first line that did not fit, and the rest


class MatchFile:
    """The file that a match is typed into."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup: Path | None = None
        suffix = path.suffix.lower()
        format = next((f for f in FORMATS if suffix in (f".{f.name}", *f.suffixes)), None)
        if str(path) == "-" or suffix == ".zip" or (format and not format.write):
            raise InputError(f"{path} cannot be written; name a .mat, .sgf or .json file")
        if path.exists() and not path.is_file():
            raise OutputError(f"cannot write {path}: it is not an ordinary file")
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & S_IWUSR):
            raise OutputError(f"cannot write {path}: it is read-only")
        self._format = format.name if format else "mat"
        self._data = self._on_disk()
        # The same match as we write it. Where that differs, saving could lose some of the file.
        self._rewritten = self._data

    def _on_disk(self) -> bytes:
        return read_file(str(self.path)) if os.path.lexists(self.path) else b""

    def resume(self) -> Draft | None:
        """None if there is no match in the file yet."""
        if not self._data.strip():
            return None
        try:
            return self._resumed(Reading().matches(Source(str(self.path), self._data)))
        except InputError as error:
            refusal = f"{self.path} cannot be resumed, and is left as it is: {error}"
            raise InputError(refusal) from None

    def _resumed(self, matches: Sequence[Match]) -> Draft:
        match, *others = matches
        if others:
            raise InputError("it holds more than one match")
        for error in match.errors:
            raise InputError(f"line {error.line}: {error.message}" if error.line else error.message)
        if (format := format_in(self._data).name) != self._format:
            raise InputError(f"it holds {format}, but would be saved as {self._format}")
        if match.record.has_analysis:
            raise InputError("the analysis that is stored in it would be lost")
        record = canonical_record(match)
        waiting = tuple(c.removeprefix(_WAITING) for c in record.comments if c.startswith(_WAITING))
        left, right = (match.players[seat] or f"Player {seat + 1}" for seat in SEATS)
        remarks = [each for each in record.comments if not each.startswith(_WAITING)]
        heading = replace(record, players=(left, right), games=[], comments=remarks)
        if match.winner is not None and match.rules.winner(match.score) is None:
            for entry in record.games[-1].entries:  # a forfeit
                if isinstance(entry, ResignationEntry):
                    entry.ends_match = True
        games, is_open = record.games, record.games and not record.games[-1].result
        sheet = Sheet.typed(heading, games) if is_open else Sheet.starting(heading, games)
        if reason := why_unfaithful(self._written(sheet, ()), [match.score]):
            raise InputError(f"once saved, {reason}")
        self._rewritten = self._written(sheet, waiting)
        return Draft(sheet, waiting)

    def _written(self, sheet: Sheet, waiting: Sequence[str]) -> bytes:
        comments = [*sheet.heading.comments, *(_WAITING + line for line in waiting)]
        record = replace(sheet.heading, games=sheet.games, comments=comments)
        return write_file([record], self._format)

    def save(self, sheet: Sheet, waiting: Sequence[str]) -> None:
        if self._on_disk() != self._data:
            raise OutputError(f"another program has changed {self.path}, so it is left as it is")
        data = self._written(sheet, waiting)
        if data == self._rewritten:
            return
        if self._data != self._rewritten:
            self.backup = back_up(self.path, self._data)
        save(self.path, data, overwrite=True)
        self._data = self._rewritten = data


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
        self.draft = resumed or Draft(Sheet.starting(Record(format="json", players=_UNNAMED)))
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
        is_known = {left.casefold(), right.casefold()} == set(map(str.casefold, known))
        if self.has_players and not is_known:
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
        if heading.rules != sheet.heading.rules:
            if any(game.entries for game in sheet.games):
                raise RefusedError("the rules cannot change after the first move")
            sheet = sheet.restarted(heading)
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
        if tag := titles.tag_in(line):
            if not titles.asks_for_shorthand(tag):
                self._tag(*tag)
            return True
        words = re.split("[;#]", line)[0]
        length, rest = titles.length_in(words), titles.without_length(words)
        if length is not None:
            self.play_to(length)
        players = None if _SCORE_LINE.search(rest) else titles.versus(rest)
        if players:
            self.name(players)
        return not line or length is not None or players is not None

    def _tag(self, name: str, value: str) -> None:
        old = self.sheet.heading
        new = replace(old, tags=dict(old.tags), earlier_tags=list(old.earlier_tags))
        new.add_tag(name, value)
        stated, usual = (rules_from_tags(old.rules.length, each.tags) for each in (new, old))
        self._start_again(new if stated == usual else replace(new, rules=stated))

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
        state, players = sheet.state, sheet.heading.players
        if state and re.match(rf"{re.escape(players[state.to_act])}(:| resigns| wins)", waiting[0]):
            return _replayed(entered, waiting[1:], *told, f"That replaces {excerpt(waiting[0])}.")
        return _replayed(entered, waiting, *told)

    def lines(self, number: int | None = None) -> list[TypedLine]:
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
        sheet = Sheet.typed(heading, games[: index + 1], stop=int(move))
        if text and sheet.branch.state.is_opening and (opener := lines[at].seat) is not None:
            sheet = sheet.only(sheet.branch.turned_to(opener))  # unless the line names the other
        sheet = sheet.entered(text, is_watched=True) if text else sheet
        typed = lines_of(sheet.games[-1], heading)
        changed = next((line.text for line in reversed(typed) if line.move), "")
        rest = [line.text for line in lines[at + (verb != "insert") :]]
        for later in games[index + 1 :]:
            rest += [f"Game {later.number}", *(line.text for line in lines_of(later, heading))]
        done = "is deleted" if verb == "delete" else f"is now {excerpt(changed)}"
        return _replayed(sheet, (*rest, *self.draft.waiting), f"Move {move} {done}.")


class Refusal(NamedTuple):
    number: int
    line: str
    reason: str


def enter_all(session: Session, stream: BinaryIO) -> Iterator[tuple[Sheet, list[str]] | Refusal]:
    """For each line, the sheet before it and what to tell the typist, or else its refusal.

    As at the prompt, the next line may put a refused one right, so a refusal is held until then.
    """
    held, in_a_row = None, 0
    lines = iter(lambda: stream.readline(4 * limits.LINE_CHARACTERS + 4), b"")
    for number, data in enumerate(lines, 1):
        line = data.decode(errors="replace").strip()
        if line.lower() in QUIT:
            break
        if not line:
            continue
        if held and _BARE_DICE.fullmatch(held.line) and re.search("(?i)resign|win", line):
            line = f"{held.line} {line}"  # the player rolled, and then resigned
        elif held and _is_another_turn(line, held.line):
            yield held._replace(reason=f"{held.reason}\nthe turns after it are not read")
            return
        elif held and line.lower() != STANDS:
            yield held
        before = session.sheet
        try:
            told = session.enter(line)
        except OutputError:
            raise
        except InputError as error:
            held, in_a_row = Refusal(number, line, str(error)), in_a_row + 1
            if in_a_row == _MOST_REFUSED_IN_A_ROW:
                rest = f"that is {in_a_row} lines in a row, so the rest are not read"
                yield held._replace(reason=f"{error}\n{rest}")
                return
        else:
            held, in_a_row = None, 0
            yield before, told
    if held:
        yield held


def _is_another_turn(line: str, refused: str) -> bool:
    """It would take the refused turn's place. A correction keeps either the dice or the play."""
    new, old = _TURN.fullmatch(line), _TURN.fullmatch(refused)
    if not (new and old):
        return False
    return set(new.group(1, 2)) != set(old.group(1, 2)) and not (new[3] and new[3] == old[3])


def _replayed(sheet: Sheet, lines: Sequence[str], *told: str) -> tuple[Draft, list[str]]:
    """Enters lines until one does not fit. That one and the rest wait."""
    said = list(told)
    for index, line in enumerate(lines):
        try:
            before, sheet = sheet, _fitted(sheet, line)
        except RefusedError as error:
            said.append(f"{excerpt(line)} no longer fits: {error}.")
            return Draft(sheet, tuple(lines[index:])), said
        said += _warnings(before, sheet)
    return Draft(sheet), [*said, f"{count_of(len(lines), 'later line')} replayed, and all fit."]


def _fitted(sheet: Sheet, line: str) -> Sheet:
    """A line that is out of turn after a change must not be made to fit by a dance."""
    entered, state = sheet.entered(line, is_watched=True), sheet.state
    trail = entered.branch.trail[len(sheet.branch.trail) :]
    if state and not sheet.skips_a_turn and any(made.is_supplied for made in trail):
        raise RefusedError(f"it is {sheet.heading.players[state.to_act]}'s turn")
    return entered


def _warnings(before: Sheet, after: Sheet) -> list[str]:
    known = [found.message for found in before.replayed.diagnostics]
    found = (each for each in after.replayed.diagnostics if each.code not in _EXPECTED)
    return [f"Note: {each.message}." for each in found if each.message not in known]
