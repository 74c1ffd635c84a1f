"""Reads a transcript into records, one for each match in it."""

import re
from dataclasses import replace

from lark import Token

from bganalyze.diagnostics import Code, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.mat.cells import span_of
from bganalyze.formats.mat.columns import Columns
from bganalyze.formats.mat.games import GameReader, comment_text
from bganalyze.formats.mat.syntax import MatchText, Tag, read_strictly, read_tag, split_transcript
from bganalyze.formats.tags import rules_at_site, rules_from_tags, states_a_rule
from bganalyze.record import Comment, Record
from bganalyze.rules.cube import SEATS
from bganalyze.rules.score import Rules

_PLACED_COMMENT = re.compile(r"\[Game (\d{1,9}), Move (\d{1,9}): (.*)\]", re.IGNORECASE)


def read_mat(text: str) -> list[Record]:
    lines = lines_within_limits(text)
    reader = GameReader(lines, Columns(text, lines))
    records = []
    heading: list[Token] = []
    matches = split_transcript(text)
    for index, match in enumerate(matches, 1):
        heading += match.heading
        # A length line with no game under it is a title, or the header of an empty file.
        if match.games:
            match = match._replace(games=_without_footers(match.games))
            next_heading = _take_next_heading(match.games[-1]) if index < len(matches) else []
            records.append(_read_match(match, heading, lines, reader))
            heading = next_heading
    if not records:
        has_length = len(matches) > 1
        missing = 'no "Game 1"' if has_length else 'no "7 point match" or "Game 1"'
        raise UnreadableError(f"this is not a match: it has {missing} line", Code.NOT_A_MATCH)
    return records


def lines_within_limits(text: str) -> list[str]:
    limits.refuse_above(limits.TRANSCRIPT_CHARACTERS, len(text), "the number of characters")
    limits.refuse_above(limits.LINES, text.count("\n"), "the number of lines")
    lines = text.split("\n")
    longest = max(lines, key=len)
    where = Span(lines.index(longest) + 1, 1)
    limits.refuse_above(limits.LINE_CHARACTERS, len(longest), "the length of this line", where)
    return lines


def _without_footers(games: list[list[Token]]) -> list[list[Token]]:
    """`Started: 19:30  Ended: 21:15` looks like a score line, but no game follows it."""
    kept = games[:1]
    for first, *rest in games[1:]:
        if first.type == "SCORE_LINE" and all(map(_could_be_heading, rest)):
            kept[-1] += [Token.new_borrow_pos("CELL", first.value, first), *rest]
        else:
            kept.append([first, *rest])
    return kept


def _take_next_heading(last_game: list[Token]) -> list[Token]:
    """Remove the tags and titles that stand between a match's last cell and the next match."""
    end = len(last_game)
    while end > 1 and _could_be_heading(last_game[end - 1]):
        end -= 1
    # A remark directly under the last row is still about that row.
    while end < len(last_game) and _is_attached(last_game[end], last_game[end - 1]):
        end += 1
    heading = last_game[end:]
    del last_game[end:]
    return heading


def _could_be_heading(token: Token) -> bool:
    is_title = token.type == "CELL" and not read_strictly("cell", token)
    return is_title or token.type in ("TAG", "COMMENT")


def _is_attached(token: Token, previous: Token) -> bool:
    is_next_line = (token.line or 0) <= (previous.end_line or 0) + 1
    return is_next_line and not _tag_in(token)


def _tag_in(token: Token) -> Tag | None:
    """A tag, or a comment such as `;Jacobi rule: True` that states a rule."""
    if token.type == "TAG":
        return read_tag(token)
    setting = read_strictly("comment", comment_text(token))
    return setting if isinstance(setting, Tag) and states_a_rule(setting.name) else None


def _read_match(
    match: MatchText, heading: list[Token], lines: list[str], reader: GameReader
) -> Record:
    record = Record(format="mat", lines=lines)
    for token in heading:
        _read_heading_line(record, token)
    for tokens in match.games:
        record.games.append(reader.read(tokens, record.games[-1].number + 1 if record.games else 1))
    record.diagnostics, reader.diagnostics = reader.diagnostics, []
    place_comments(record)
    # The Player 1 tag is the right column in some files, so the seats come from the score line.
    named = (game.players for game in record.games if game.players)
    record.players = next(named, None) or (record.tag("Player 1"), record.tag("Player 2"))
    for seat in SEATS:
        if reader.ratings[seat]:
            record.tags.setdefault(f"Player {seat + 1} Elo", reader.ratings[seat])
    try:
        record.rules = _read_rules(match, record)
    except UnreadableError as error:  # the file's other matches can still be read
        where = error.diagnostic.span or record.games[0].span
        return Record(diagnostics=[replace(error.diagnostic, span=where)], lines=lines)
    return record


def _read_heading_line(record: Record, token: Token) -> None:
    if tag := _tag_in(token):
        record.add_tag(tag.name, tag.value)
    else:
        record.comments.append(comment_text(token))


def place_comments(record: Record) -> None:
    """Move each `[Game 2, Move 9: text]` of the header to the move that it names."""
    games = {game.number: game for game in reversed(record.games)}
    general = []
    for text in record.comments:
        placed = _PLACED_COMMENT.fullmatch(text)
        game = games.get(int(placed[1])) if placed else None
        if placed and game and int(placed[2]) <= len(game.entries):
            game.comments.append(Comment(int(placed[2]), placed[3]))
        else:
            general.append(text)
    record.comments = general


def _read_rules(match: MatchText, record: Record) -> Rules:
    if match.length_line is None and match.games[0][0].type == "NAMES_LINE":
        return rules_from_tags(0, record.tags)  # a one-game export is a game for money
    if match.length_line is None:
        message = 'a line such as "7 point match" must come before the first game'
        record.diagnostics.append(found(Code.MISSING_LENGTH, message, record.games[0].span))
        return rules_from_tags(0, record.tags)
    record.length_span = span_of(match.length_line)
    length = read_strictly("length_line", match.length_line.value)
    if not isinstance(length, int):
        length = limits.MATCH_LENGTH + 1
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", record.length_span)
    return stated_rules(length, record, len(record.games))


def stated_rules(length: int, record: Record, games: int) -> Rules:
    return rules_at_site(rules_from_tags(length, record.tags), record, games)
