"""Reads backgammon SGF into records. White is the left seat."""

import re

from bganalyze.diagnostics import Code, InputError
from bganalyze.formats import limits
from bganalyze.formats.sgf.syntax import (
    COLOURS,
    TAG_PROPERTIES,
    Node,
    WrittenRoll,
    play_of,
    point_of,
    read_move,
    read_trees,
)
from bganalyze.formats.tags import rules_from_tags, variant_named
from bganalyze.record import (
    Beaver,
    Blank,
    Comment,
    Double,
    Entry,
    Format,
    GameRecord,
    Pass,
    Record,
    Resignation,
    Result,
    Roll,
    Setup,
    Take,
    Unreadable,
)
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Cube, Seat, is_cube_value
from bganalyze.rules.position import Position, side_with
from bganalyze.rules.score import Rules
from bganalyze.words import excerpt

_BACKGAMMON = "6"
_OWNERS = {"w": LEFT, "b": RIGHT, "c": None, "n": None}
_TAG_LINE = re.compile(r'\[(\w[\w /-]*?) *"(.*)"\]')


def read_sgf(text: str) -> list[Record]:
    lines = text.split("\n")
    matches: list[list[list[Node]]] = []
    for tree in read_trees(text):
        if tree[0].value("GM").strip() != _BACKGAMMON:
            game = excerpt(f"GM[{tree[0].value('GM') or 1}]")
            message = f"this SGF file is of another game: {game}, where backgammon is GM[6]"
            raise InputError(message, Code.NOT_A_MATCH, tree[0].span)
        if not matches or _starts_a_match(tree[0], matches[-1][-1][0]):
            matches.append([])
        matches[-1].append(tree)
    return [_read_match(trees, lines) for trees in matches]


def _match_info(root: Node) -> dict[str, int]:
    info = {}
    for value in root.properties.get("MI", []):
        key, _, number = (part.strip() for part in value.lower().partition(":"))
        if key in ("length", "game", "ws", "bs", "forfeit"):
            if not re.fullmatch(r"[0-9]{1,9}", number):
                raise InputError(f"MI needs a number in {excerpt(value)}", span=root.span)
            info[key] = int(number)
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
    root = trees[0][0]
    record = Record(format=Format.SGF, players=_players(root) or ("", ""), lines=lines)
    record.has_variations = any(node.is_fork for tree in trees for node in tree)
    _read_heading(root, record)
    record.rules = _read_rules(root, record)
    info = _match_info(root)
    # Programs count games from 0, and the specification from 1.
    counts_from_one = info.get("game") == 1 and not info.get("ws") and not info.get("bs")
    # A missing CrawfordGame is a claim only from a program that is known to write it.
    marks_crawford = root.value("AP").startswith(("GNU Backgammon", "bganalyze")) or any(
        "crawfordgame" in _rule_words(tree[0]) for tree in trees
    )
    for index, tree in enumerate(trees):
        info = _match_info(tree[0])
        number = info["game"] + (not counts_from_one) if "game" in info else index + 1
        game = GameRecord(number, tree[0].span, _players(tree[0]))
        if "ws" in info and "bs" in info:
            game.score = info["ws"], info["bs"]
        if marks_crawford:
            game.crawford = "crawfordgame" in _rule_words(tree[0])
        if index:
            _add_comments(game, tree[0].value("GC"))
        _read_game(tree, game)
        record.games.append(game)
    return record


def _read_heading(root: Node, record: Record) -> None:
    for name, tag in (TAG_PROPERTIES | {"WR": "Player 1 Elo", "BR": "Player 2 Elo"}).items():
        if value := root.value(name):
            record.tags[tag] = value.replace("-", ".") if name == "DT" else value
    # Tags that SGF has no property for are kept as lines of the game comment.
    for line in root.value("GC").splitlines():
        if tag_line := _TAG_LINE.fullmatch(line.strip()):
            record.tags[tag_line[1]] = tag_line[2]
        elif line.strip():
            record.comments.append(line.strip())


def _read_rules(root: Node, record: Record) -> Rules:
    length = _match_info(root).get("length", 0)
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", root.span)
    rules, words = rules_from_tags(length, record.tags), _rule_words(root)
    # GNU Backgammon turns the Crawford rule off by leaving it out; other programs write no RU.
    states_rules = words != {""} or root.value("AP").startswith("GNU Backgammon")
    variants = sorted(word for word in words if "gammon" in word)
    return rules._replace(
        variant=variant_named(variants[0]) if variants else rules.variant,
        crawford=rules.crawford
        and (not states_rules or bool(words & {"crawford", "crawfordgame"})),
        jacoby=rules.jacoby or "jacoby" in words,
        cube_limit=1 if "nocube" in words else rules.cube_limit,
    )


def _add_comments(game: GameRecord, text: str) -> None:
    lines = (line.strip() for line in text.splitlines())
    game.comments += [Comment(len(game.entries), line) for line in lines if line]


def _read_game(tree: list[Node], game: GameRecord) -> None:
    # A last node with nothing but a comment is about the result.
    has_epilogue = len(tree) > 1 and list(tree[-1].properties) == ["C"]
    cube = Cube()
    for node in tree[:-1] if has_epilogue else tree:
        if node.properties.keys() & {"AE", "AW", "AB"}:
            _add_position(game, node)
        if node.properties.keys() & {"CV", "CP", "CO"}:
            cube = _add_cube(game, node, cube)
        for seat in SEATS:
            if COLOURS[seat] in node.properties:
                _add_move(game, node, seat)
        if "DI" in node.properties:
            _add_unplayed_roll(game, node)
        _add_comments(game, node.value("C"))
    game.entries += _read_result(tree[0])
    if has_epilogue:
        _add_comments(game, tree[-1].value("C"))


def _unreadable(node: Node, seat: Seat, text: str, expected: str) -> Unreadable:
    return Unreadable(seat, text, f"{excerpt(text)} is not {expected}", node.span, node.span)


def _unplayed_roll(game: GameRecord) -> Roll | None:
    last = game.entries[-1] if game.entries else None
    return last if isinstance(last, Roll) and last.blank is Blank.HIDDEN else None


def _forget_set_dice(game: GameRecord, seat: Seat) -> None:
    """Dice that were set give way to the roll that is made, by either side in a set position."""
    is_set_position = any(isinstance(entry, Setup) for entry in game.entries[-2:])
    if (waiting := _unplayed_roll(game)) and (waiting.seat == seat or is_set_position):
        game.entries.pop()


def _add_setup(game: GameRecord, setup: Setup) -> None:
    """GNU Backgammon writes the dice of a set position first, and its board and cube after."""
    game.entries.insert(len(game.entries) - bool(_unplayed_roll(game)), setup)


def _add_move(game: GameRecord, node: Node, seat: Seat) -> None:
    value, entries = node.value(COLOURS[seat]), game.entries
    move = read_move(value)
    _forget_set_dice(game, seat)
    if isinstance(move, WrittenRoll):
        play = play_of(move.letters, seat)
        entries.append(Roll(seat, move.dice, play, node.span, analysis=node.properties))
    elif move == "double" and entries and isinstance(entries[-1], Double | Beaver):
        entries.append(Beaver(seat, span=node.span))
    elif move == "double":
        entries.append(Double(seat, span=node.span, analysis=node.properties))
    elif move:
        entries.append((Take if move == "take" else Pass)(seat, node.span))
    else:
        entries.append(_unreadable(node, seat, value, "a roll or a cube action"))


def _add_unplayed_roll(game: GameRecord, node: Node) -> None:
    roll, colour = read_move(node.value("DI")), node.value("PL").upper()
    if isinstance(roll, WrittenRoll) and colour in tuple(COLOURS):
        seat = COLOURS.index(colour)
        _forget_set_dice(game, seat)
        unplayed = Roll(seat, roll.dice, (), node.span, Blank.HIDDEN, analysis=node.properties)
        game.entries.append(unplayed)
    else:
        game.entries.append(_unreadable(node, LEFT, node.value("DI"), "a roll by W or B"))


def _add_position(game: GameRecord, node: Node) -> None:
    letters = ["".join(node.properties.get(f"A{colour}", [])).lower() for colour in COLOURS]
    cleared = "".join(node.properties.get("AE", ["a:y"])).lower()
    if cleared not in ("a:y", "a:z") or not re.fullmatch("[a-z]*", "".join(letters)):
        expected = "a whole position: AE[a:y], then a letter for each checker"
        game.entries.append(_unreadable(node, LEFT, f"AE[{cleared}]", expected))
        return
    sides = (
        side_with({point_of(letter, seat): side.count(letter) for letter in set(side)})
        for seat, side in enumerate(letters)
    )
    position = Position(*sides)
    # Dice, and then a new board with the other player on roll: that is how an illegal play is kept.
    if (roll := _unplayed_roll(game)) and node.value("PL").upper() != COLOURS[roll.seat]:
        roll.blank, roll.declared = None, position if roll.seat == LEFT else position.flipped()
    else:
        _add_setup(game, Setup(position, span=node.span))


def _add_cube(game: GameRecord, node: Node, cube: Cube) -> Cube:
    value = node.value("CV").strip() or str(cube.value)
    owner = (node.value("CP") or node.value("CO")).strip().lower()
    is_value = re.fullmatch(r"[0-9]{1,9}", value) and is_cube_value(int(value))
    if not is_value or (owner and owner not in _OWNERS):
        game.entries.append(_unreadable(node, LEFT, f"{value} {owner}".strip(), "a cube"))
        return cube
    cube = Cube(int(value), _OWNERS[owner] if owner else cube.owner)
    _add_setup(game, Setup(cube=cube, span=node.span))
    return cube


def _read_result(root: Node) -> list[Entry]:
    result = re.match(r"\s*([WB])\+([0-9]{1,9})?\s*([RTF])?", root.value("RE").upper())
    if not result:
        return []
    winner = COLOURS.index(result[1])
    # `T` is a loss on time and `F` a forfeit. Both give up the match.
    ends_match = result[3] in ("T", "F") or bool(_match_info(root).get("forfeit"))
    resigned = Resignation(1 - winner, root.span, ends_match=ends_match)
    resignation: list[Entry] = [resigned] if result[3] else []
    points: list[Entry] = [Result(winner, int(result[2]), span=root.span)] if result[2] else []
    return resignation + points
