"""Reads backgammon SGF into records. White is the left seat."""

import re

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.position import holds_one_turn, mark_as_position
from bganalyze.formats.sgf.analysis import Stakes, analysis_in
from bganalyze.formats.sgf.game import add_comments, player_on_roll, read_game
from bganalyze.formats.sgf.syntax import TAG_PROPERTIES, Node, read_trees
from bganalyze.formats.tags import rules_from_tags, variant_named
from bganalyze.record import DoubleEntry, GameRecord, PassEntry, Record, TakeEntry
from bganalyze.rules.cube import LEFT, other
from bganalyze.rules.score import Rules
from bganalyze.words import count_of, excerpt

_BACKGAMMON = re.compile(r"\s*0*6\b")
_MATCH_INFO = re.compile(r"\b(length|game|ws|bs|forfeit) *: *(-?[0-9]{1,9}(?![0-9]))?")
_TAG_LINE = re.compile(r'\[(\w[\w /-]*?) *"(.*)"\]')


def read_sgf(text: str) -> list[Record]:
    """A collection may hold other games too, which are left out."""
    trees = read_trees(text)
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
    root = trees[0][0]
    record = Record(format="sgf", players=_players(root) or ("", ""), lines=lines)
    if any(node.is_fork for tree in trees for node in tree):
        record.unread = ["only the main line is carried over, not the variations"]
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
            add_comments(game, tree[0].value("GC"))
        is_last, is_forfeit = tree is trees[-1], bool(info.get("forfeit"))
        record.diagnostics += read_game(tree, game, record.rules.length, is_last, is_forfeit)
        record.games.append(game)
    if holds_one_turn(record):
        _read_position(trees[0], record)
    return record


def _read_position(tree: list[Node], record: Record) -> None:
    """GNU Backgammon saves no double with a position, but it does save a hint that was asked for.

    A hint on doubling is written as `double`, and a hint on answering as a `take` alone.
    """
    entries = record.games[0].entries
    stated = [seat for seat in map(player_on_roll, tree) if seat is not None]
    analyses = (analysis_in(node, Stakes(record.rules.length)) for node in reversed(tree))
    analysis = next(filter(None, analyses), None)
    last, has_double = entries[-1], any(isinstance(entry, DoubleEntry) for entry in entries)
    seat = stated[-1] if stated else LEFT
    if isinstance(last, TakeEntry | PassEntry) and not has_double:
        seat = seat if stated else other(last.seat)
        entries[-1] = DoubleEntry(seat, span=last.span, analysis=analysis)
    elif isinstance(last, DoubleEntry) and analysis and _is_gnubgs(tree[0]):
        seat = last.seat
        entries.pop()
    mark_as_position(record, seat, analysis, is_doubled=isinstance(entries[-1], DoubleEntry))


def _is_gnubgs(root: Node) -> bool:
    return root.value("AP").startswith("GNU Backgammon")


def _read_heading(root: Node, record: Record) -> None:
    # Tags that SGF has no property for, or that are repeated, are lines of the game comment.
    lines = [line.strip() for line in root.value("GC").splitlines() if line.strip()]
    tags = [(found[1], found[2]) for found in map(_TAG_LINE.fullmatch, lines) if found]
    record.comments = [line for line in lines if not _TAG_LINE.fullmatch(line)]
    for name, tag in (TAG_PROPERTIES | {"WR": "Player 1 Elo", "BR": "Player 2 Elo"}).items():
        if (value := root.value(name)) and tag not in dict(tags):
            record.tags[tag] = value.replace("-", ".") if name == "DT" else value
    for tag, value in tags:
        record.add_tag(tag, value)


def _read_rules(root: Node, record: Record) -> Rules:
    length = _match_info(root).get("length", 0)
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", root.span)
    rules, words = rules_from_tags(length, record.tags), _rule_words(root)
    # GNU Backgammon turns the Crawford rule off by leaving it out; other programs write no RU.
    states_rules = words != {""} or _is_gnubgs(root)
    variants = sorted(word for word in words if "gammon" in word.replace("backgammon", ""))
    return rules._replace(
        variant=variant_named(variants[0]) if variants else rules.variant,
        crawford=rules.crawford
        and (not states_rules or bool(words & {"crawford", "crawfordgame"})),
        jacoby=rules.jacoby or "jacoby" in words,
        cube_limit=1 if "nocube" in words else rules.cube_limit,
    )
