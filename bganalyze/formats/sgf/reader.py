"""Reads backgammon SGF into records. White is the left seat."""

import re
from collections import Counter
from operator import itemgetter

from bganalyze.diagnostics import Code, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.sgf import syntax
from bganalyze.formats.sgf.analysis import Stakes
from bganalyze.formats.sgf.syntax import COLOURS, Node
from bganalyze.formats.tags import read_heading, rules_from_tags, variant_named
from bganalyze.formats.text import lines_of
from bganalyze.record import (
    BeaverEntry,
    BoardEdit,
    Comment,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    UnreadableEntry,
    holds_one_turn,
    mark_as_position,
)
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Cube, Seat, is_cube_value, other
from bganalyze.rules.position import BAR, OFF, Position, side_with
from bganalyze.rules.score import Rules, Score, Win
from bganalyze.words import count_of, excerpt

_BACKGAMMON = re.compile(r"\s*0*6\b")
_MATCH_INFO = re.compile(r"\b(length|game|ws|bs|forfeit|hint) *: *(-?[0-9]{1,9}(?![0-9]))?")


def read_sgf(text: str) -> list[Record]:
    """A collection may hold other games too, which are left out."""
    trees = syntax.read_trees(text)
    matches: list[list[list[Node]]] = []
    for tree in (tree for tree in trees if _BACKGAMMON.match(tree[0].value("GM"))):
        if not matches or _starts_a_match(tree[0], matches[-1][-1][0]):
            matches.append([])
        matches[-1].append(tree)
    if not matches:
        game = excerpt(f"GM[{trees[0][0].value('GM') or 1}]")
        message = f"this SGF file is of another game: {game}, where backgammon is GM[6]"
        raise UnreadableError(message, Code.NOT_A_MATCH, trees[0][0].span)
    lines = text.split("\n")
    records = [_read_match(match, lines) for match in matches]
    if others := len(trees) - sum(map(len, matches)):
        left_out = f"{count_of(others, 'record')} of a game other than backgammon"
        records[0].unread = [*records[0].unread, f"the file's {left_out} cannot be carried over"]
    return records


def _match_info(root: Node) -> dict[str, int]:
    """Only the length cannot be worked out from the games, so only it must be a number."""
    info = {}
    for value in root.properties.get("MI", []):
        for key, number in _MATCH_INFO.findall(value.lower()):
            if number:
                info[key] = max(0, int(number))
            elif key == "length" and not re.search(r"(?i): *(money|unlimited|$)", value):
                raise UnreadableError(f"MI needs a number in {excerpt(value)}", span=root.span)
    return info


def _starts_a_match(root: Node, previous: Node) -> bool:
    info, before = _match_info(root), _match_info(previous)
    number, last = info.get("game"), before.get("game", 0)
    if info.get("length", before.get("length")) != before.get("length"):
        return True
    names, names_before = _players(root), _players(previous)
    if names and names_before and names != names_before and number != last + 1:
        return True
    return number is not None and number <= min(1, last) and not (info.get("ws") or info.get("bs"))


def _players(root: Node) -> tuple[str, str] | None:
    names = root.value("PW"), root.value("PB")
    return names if any(names) else None


def _rule_words(root: Node) -> set[str]:
    return {word.strip() for word in root.value("RU").lower().split(":")}


def _read_match(trees: list[list[Node]], lines: list[str]) -> Record:
    root, first = trees[0][0], _match_info(trees[0][0])
    record = Record(format="sgf", players=_players(root) or ("", ""), lines=lines)
    if any(node.is_fork for tree in trees for node in tree):
        record.unread = ["only the main line is carried over, not the variations"]
    for name, tag in (syntax.TAG_PROPERTIES | {"WR": "Player 1 Elo", "BR": "Player 2 Elo"}).items():
        if value := root.value(name):
            record.tags[tag] = value.replace("-", ".") if name == "DT" else value
    read_heading(lines_of(root.value("GC")), record)
    record.rules = _read_rules(root, record)
    # Programs count games from 0, and the specification from 1.
    counts_from_one = first.get("game") == 1 and not first.get("ws") and not first.get("bs")
    # A missing CrawfordGame is a claim only from a program that is known to write it.
    is_crawford = ["crawfordgame" in _rule_words(tree[0]) for tree in trees]
    marks_crawford = (
        _is_gnubgs(root) or root.value("AP").startswith("bganalyze") or any(is_crawford)
    )
    for index, tree in enumerate(trees):
        info = _match_info(tree[0])
        number = info["game"] + (not counts_from_one) if "game" in info else index + 1
        game = GameRecord(number, tree[0].span, _players(tree[0]))
        game.score = (info["ws"], info["bs"]) if "ws" in info and "bs" in info else None
        game.crawford = is_crawford[index] if marks_crawford else None
        game.add_comments(lines_of(tree[0].value("GC")) if index else ())
        record.games.append(game)
        _read_game(tree, record, is_last=tree is trees[-1])
    if holds_one_turn(record):
        _read_position(trees[0], record)
    return record


def _read_position(tree: list[Node], record: Record) -> None:
    """GNU Backgammon saves no double with a position, but it does save a hint that was asked for.

    A hint on doubling is written as `double`, and a hint on answering as a `take` alone.
    """
    entries = record.games[0].entries
    stated = [seat for seat in map(_player_on_roll, tree) if seat is not None]
    analyses = map(Stakes(record.rules.length).analysis_in, reversed(tree))
    analysis = next(filter(None, analyses), None)
    last, has_double = entries[-1], any(isinstance(entry, DoubleEntry) for entry in entries)
    seat = stated[-1] if stated else LEFT
    is_a_hint = _is_gnubgs(tree[0]) or "hint" in _match_info(tree[0])
    if isinstance(last, TakeEntry | PassEntry) and not has_double:
        seat = seat if stated else other(last.seat)
        entries[-1] = DoubleEntry(seat, span=last.span, analysis=analysis)
    elif isinstance(last, DoubleEntry) and analysis and is_a_hint:
        seat = last.seat
        entries.pop()
    mark_as_position(record, seat, analysis, is_doubled=isinstance(entries[-1], DoubleEntry))


def _is_gnubgs(root: Node) -> bool:
    return root.value("AP").startswith("GNU Backgammon")


def _read_rules(root: Node, record: Record) -> Rules:
    length = _match_info(root).get("length", 0)
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", root.span)
    rules, words = rules_from_tags(length, record.tags), _rule_words(root)
    # GNU Backgammon turns the Crawford rule off by leaving it out; other programs write no RU.
    states_rules = words != {""} or _is_gnubgs(root)
    variants = sorted(word for word in words if "gammon" in word.replace("backgammon", ""))
    is_crawford_off = states_rules and not words & {"crawford", "crawfordgame"}
    return rules._replace(
        variant=variant_named(variants[0]) if variants else rules.variant,
        crawford=rules.crawford and not is_crawford_off,
        jacoby=rules.jacoby or "jacoby" in words,
        cube_limit=1 if "nocube" in words else rules.cube_limit,
    )


# Reads the nodes of one SGF game: its moves, set positions and result.

_OWNERS = {"w": LEFT, "b": RIGHT, "c": None, "n": None}
_SIZES = {name: win for win in Win for name in (str(win.value), win.name.lower())}
_SETUP_NODES = 3  # a board, the cube's value and its owner
_WHOLE_BOARD = frozenset(range(1, BAR + 1))
# `W+2R`, and the longer spellings. `R` is a resignation, `T` a loss on time and `F` a forfeit.
_WINNER = re.compile(r"(W(?:HITE)?|B(?:LACK)?)\b\s*\+?\s*([0-9]{1,9})?(?:\.0+)?[\s+]*([RTF])?")
_SCORE = re.compile(r"([0-9]{1,9}) *[-:] *([0-9]{1,9})")


def _read_game(tree: list[Node], record: Record, is_last: bool) -> None:
    """Fills in the entries and comments of the record's newest game."""
    game, reader = record.games[-1], _NodeReader(record)
    # A last node with nothing but a comment is about the result.
    has_epilogue = len(tree) > 1 and list(tree[-1].properties) == ["C"]
    for node in tree[:-1] if has_epilogue else tree:
        reader.read(node)
    result = next((node for node in tree if "RE" in node.properties), tree[0])
    _add_result(game, result, is_last, is_forfeit=bool(_match_info(tree[0]).get("forfeit")))
    game.add_comments(lines_of(tree[-1].value("C")) if has_epilogue else ())
    game.comments = sorted((_in_place(each, game) for each in game.comments), key=itemgetter(0))


def _in_place(comment: Comment, game: GameRecord) -> Comment:
    for mark, after in ((syntax.BEFORE, 0), (syntax.AFTER, len(game.entries))):
        if comment.text.startswith(mark):
            return Comment(after, comment.text.removeprefix(mark))
    return comment


class _NodeReader:
    def __init__(self, record: Record) -> None:
        self._record, self._entries = record, record.games[-1].entries
        self._stakes = Stakes(record.rules.length)
        self._cube = Cube()  # a node may set its value or its owner alone
        self._on_roll: Seat | None = None
        self._is_editing = False  # nothing has been rolled or played since the board was last set

    def read(self, node: Node) -> None:
        if node.stray:
            self._pass_over(node.stray, "this text is not an SGF property")
        if (seat := _player_on_roll(node)) is not None:
            self._on_roll = seat
        if node.properties.keys() & {"AE", "AW", "AB"}:
            self._set_board(node)
        if node.properties.keys() & {"CV", "CP", "CO"}:
            self._set_cube(node)
            self._stakes = Stakes(self._stakes.length)
        self._stakes.nodes.append(node)
        movers = [COLOURS.index(name) for name in node.properties if name in ("W", "B")]
        for seat in movers:
            self._move(node, seat)
        if "DI" in node.properties and not movers:
            self._set_dice(node)
        self._record.games[-1].add_comments(lines_of(node.value("C")))

    def _pass_over(self, span: Span, reason: str) -> None:
        warning = found(Code.STRAY_TEXT, f"{reason}, and is passed over", span)
        self._record.diagnostics.append(warning)

    def _unreadable(self, node: Node, seat: Seat, text: str, expected: str) -> None:
        reason = f"{excerpt(text)} is not {expected}"
        self._entries.append(UnreadableEntry(seat, text, reason, node.span, node.span))

    @property
    def _last(self) -> Entry | None:
        return self._entries[-1] if self._entries else None

    @property
    def _is_doubled(self) -> bool:
        recent = reversed(self._entries[-1 - _SETUP_NODES :])
        moves = (entry for entry in recent if not isinstance(entry, SetupEntry))
        return isinstance(next(moves, None), DoubleEntry | BeaverEntry)

    @property
    def _unplayed_roll(self) -> RollEntry | None:
        last = self._last
        return last if isinstance(last, RollEntry) and last.no_play is NoPlay.HIDDEN else None

    def _forget_set_dice(self, seat: Seat) -> None:
        """Dice that were set give way to the roll that is made, by either side at a fresh start."""
        before = self._entries[-2:-1]
        is_fresh = not before or isinstance(before[0], SetupEntry)
        if (waiting := self._unplayed_roll) and (waiting.seat == seat or is_fresh):
            self._entries.pop()

    def _move(self, node: Node, seat: Seat) -> None:
        value = node.value(COLOURS[seat]).strip()
        match move := syntax.read_move(value):
            case None if re.match(r".?[1-9]", value):
                self._unreadable(node, seat, value, "a roll or a cube action")
            case None if value.strip("0"):  # nothing, or 00, is a turn with no roll
                self._pass_over(node.span, f"{excerpt(value)} is not a roll or a cube action")
            case ("DICE", _, letters):
                self._add_roll(node, RollEntry(seat, move.dice, syntax.play_of(letters, seat)))
                self._on_roll = other(seat)
            case ("RESIGN", _, size):
                resigns = ResignationEntry(seat, node.span, win=_SIZES.get(size))
                resigns.ends_match = size == "match"
                self._entries.append(resigns)
            case ("DOUBLE", _, _):
                self._double(node, seat)
            case (answer, _, _):
                self._answer(node, seat, answer)

    def _add_roll(self, node: Node, roll: RollEntry) -> None:
        self._forget_set_dice(roll.seat)
        roll.span, roll.analysis = node.span, self._stakes.analysis_in(node)
        self._entries.append(roll)
        self._is_editing = False

    def _double(self, node: Node, seat: Seat) -> None:
        self._forget_set_dice(seat)
        if self._is_doubled:
            self._entries.append(BeaverEntry(seat, span=node.span))
            self._cube = self._cube._replace(value=self._cube.value * 2)
        else:
            analysis = self._stakes.analysis_in(node)
            self._entries.append(DoubleEntry(seat, span=node.span, analysis=analysis))
            self._cube, self._on_roll = self._cube.taken_by(other(seat)), seat
        self._is_editing = False

    def _answer(self, node: Node, seat: Seat, word: str) -> None:
        """The same words answer a double and a resignation."""
        is_yes = word in ("TAKE", "ACCEPT")
        if isinstance(self._last, ResignationEntry):
            if not is_yes:
                self._entries.pop()
        elif word in ("TAKE", "DROP") or self._is_doubled:
            self._forget_set_dice(seat)
            self._entries.append((TakeEntry if is_yes else PassEntry)(seat, span=node.span))
            self._stakes = Stakes(self._stakes.length)

    def _set_dice(self, node: Node) -> None:
        value, seat = node.value("DI").strip(), self._on_roll or LEFT
        if (move := syntax.read_move(value)) and move.kind == "DICE":
            self._add_roll(node, RollEntry(seat, move.dice, no_play=NoPlay.HIDDEN))
        elif value.strip("0"):
            self._unreadable(node, seat, value, "a roll")

    def _add_setup(self, setup: SetupEntry) -> None:
        """GNU Backgammon writes the dice of a set position first, and its board and cube after."""
        self._entries.insert(len(self._entries) - bool(self._unplayed_roll), setup)

    def _set_board(self, node: Node) -> None:
        edit = _board_edit(node)
        if edit is None:
            self._unreadable(node, LEFT, "AE, AW or AB", "a list of points such as [a][c:f]")
            return
        last, roll = self._last, self._unplayed_roll
        has_both_sides = "AW" in node.properties and "AB" in node.properties
        if self._is_editing and isinstance(last, SetupEntry) and (earlier := _as_edit(last)):
            # A position may be built over several nodes, and is judged only when it is whole.
            edit = BoardEdit(earlier.cleared | edit.cleared, edit.applied_to(earlier.added))
            self._entries.pop()
        elif has_both_sides and "AE" not in node.properties:
            edit = edit._replace(cleared=_WHOLE_BOARD)  # a full board has no room for more
        position = edit.added if edit.cleared == _WHOLE_BOARD else None
        # Dice, then a new board with the other player on roll: that is how an illegal play is kept.
        if roll and position and self._passes_the_turn(node, roll):
            roll.no_play, roll.illegal_board = None, position.from_side(roll.seat)
            self._on_roll = other(roll.seat)
        else:
            self._add_setup(SetupEntry(position, span=node.span, edit=None if position else edit))
            self._is_editing = True

    def _passes_the_turn(self, node: Node, roll: RollEntry) -> bool:
        seat = _player_on_roll(node)
        return len(self._entries) > 1 if seat is None else seat != roll.seat

    def _set_cube(self, node: Node) -> None:
        value = node.value("CV").strip().lstrip("0") or str(self._cube.value)
        owner = (node.value("CP") or node.value("CO")).strip().lower()
        is_value = re.fullmatch(r"[0-9]{1,9}", value) and is_cube_value(int(value))
        if not is_value or (owner and owner[0] not in _OWNERS):
            self._unreadable(node, LEFT, f"{value} {owner}".strip(), "a cube")
            return
        self._cube = Cube(int(value), _OWNERS[owner[0]] if owner else self._cube.owner)
        self._add_setup(SetupEntry(cube=self._cube, span=node.span))


def _player_on_roll(node: Node) -> Seat | None:
    """Who is on roll, if the node says."""
    return _OWNERS.get(node.value("PL").strip()[:1].lower())


def _board_edit(node: Node) -> BoardEdit | None:
    """None if its points cannot be read."""
    cleared, white, black = (syntax.points_listed(node, name) for name in ("AE", "AW", "AB"))
    if not re.fullmatch("[a-z]*", cleared + white + black):
        return None
    added = Counter(syntax.points_of(white, LEFT)), Counter(syntax.points_of(black, RIGHT))
    points = frozenset(syntax.points_of(cleared, LEFT))
    return BoardEdit(points - {OFF}, Position(*map(side_with, added)))


def _as_edit(setup: SetupEntry) -> BoardEdit | None:
    return BoardEdit(_WHOLE_BOARD, setup.position) if setup.position else setup.edit


def _add_result(game: GameRecord, node: Node, is_last: bool, is_forfeit: bool) -> None:
    text, entries = node.value("RE").strip().upper(), game.entries
    if named := _WINNER.match(text):
        winner, how = COLOURS.index(named[1][0]), named[3]
        points = int(named[2]) if named[2] else None
    elif (score := _SCORE.fullmatch(text)) and (won := _won(score, game.score or (0, 0))):
        (winner, points), how = won, None
        # As in chess, 1-0 may name only the winner. Then the moves or the next score say how much.
        if text in ("1-0", "0-1") and not (is_last and _is_plain_resignation(entries)):
            points = None
    else:
        return
    ends_match = how in ("T", "F") or (is_forfeit and bool(how))
    if entries and isinstance(last := entries[-1], ResignationEntry):
        # Programs differ on what the number after `resign` counts, so the result has the last word.
        last.win = last.win if points is None else None
        last.ends_match |= ends_match
    elif how or points is None:
        entries.append(ResignationEntry(other(winner), node.span, ends_match=ends_match))
    if points is not None:
        entries.append(ResultEntry(winner, points, span=node.span))


def _won(written: re.Match[str], start: Score) -> tuple[Seat, int] | None:
    """The winner and the points, from this game's own score or else the score after it."""
    for before in ((0, 0), start):
        gains = [int(written[seat + 1]) - before[seat] for seat in SEATS]
        if min(gains) == 0 < max(gains):
            return gains.index(max(gains)), max(gains)
    return None


def _is_plain_resignation(entries: list[Entry]) -> bool:
    """Whether the game stops with the cube untouched and nobody bearing off."""
    return all(
        isinstance(entry, RollEntry) and all(step.target != OFF for step in entry.play)
        for entry in entries
    )
