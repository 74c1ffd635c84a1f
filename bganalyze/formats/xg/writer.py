"""Writes a replayed match, money session or position as eXtreme Gammon saves one."""

import re
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import Any

from bganalyze.equity.cube import cube_verdict, judge_answer, judge_double
from bganalyze.equity.values import DOUBLE_PASS, Chances, Depth
from bganalyze.formats.dates import date_played
from bganalyze.formats.replayed import (
    DEEPEST_PLIES,
    RatedTurn,
    ReplayedGame,
    lost_depths,
    replayed_games,
)
from bganalyze.formats.tags import heading_lines
from bganalyze.formats.xg import layout
from bganalyze.formats.xg.layout import CubeTurn, GameEnd, GameStart, MatchEnd, MatchStart, PlayTurn
from bganalyze.formats.xg.reader import read_header
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    DoubleEntry,
    PassEntry,
    Record,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT
from bganalyze.rules.dice import high_first
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, write_dice
from bganalyze.rules.position import CHECKERS, Variant, signed_counts
from bganalyze.rules.score import Ending

_SIGNS = {LEFT: 1, RIGHT: -1, None: 0}
_LEVELS = {depth: level for level, depth in reversed(layout.DEPTHS.items())}
_ANSWERS = (PassEntry, TakeEntry, BeaverEntry)
# XG's two codes for the right cube action, by whether to double and whether to take.
_VERDICTS = {(0, 0): (-1, 0), (1, 0): (2, 1), (0, 1): (0, 2), (1, 1): (1, 3)}
_USUAL_LIMIT = 10
_SAME_EQUITY = 0.0001


def write_xg(record: Record) -> bytes:
    games, comments = replayed_games(record), _Comments()
    heading = _heading(record)
    lines = heading_lines(record, read_header(MatchStart.pack(**heading)))
    heading |= {"comment": comments.index_of(lines), "is_imported": not games[0].is_position}
    records = [raw for game in games for raw in _game(record, game, comments)]
    last, rules = games[-1], record.rules
    if rules.length and (rules.winner(last.end_score) is not None or last.is_forfeit(record)):
        score, winner = rules.capped(last.end_score), _SIGNS[last.outcome.winner]
        records.append(MatchEnd.pack(score=score, winner=winner))
    header = MatchStart.pack(**heading, match_id=zlib.crc32(b"".join(records)))
    title = " vs. ".join(record.players)
    remark = record.analyst and f"Analysed by {record.analyst}"
    return layout.write_members([header, *records], b"".join(comments), title, remark)


def lost_in_xg(record: Record) -> Iterator[str]:
    if any(layout.wide(name).decode("utf-16-le") != name for name in record.players):
        yield f"a name is cut to {layout.LONGEST_TEXT} characters"
    yield from lost_depths(record, set(_LEVELS))


class _Comments(list[bytes]):
    def index_of(self, lines: Sequence[str]) -> int:
        """Adds a comment, as rich text in which no character of the user's is a command."""
        if not lines:
            return -1

        def spelt_out(found: re.Match[str]) -> str:
            halves = memoryview(found[0].encode("utf-16", "replace")[2:]).cast("h")
            return "".join(f"\\u{half}?" for half in halves)

        escaped = (re.sub(r"[^ -~]", spelt_out, re.sub(r"[\\{}]", r"\\\g<0>", s)) for s in lines)
        body = "".join(f"{line}\\par " for line in escaped)
        self.append(
            b"{\\rtf1\\ansi{\\fonttbl{\\f0 Tahoma;}}\\uc1\\f0\\fs18 %b}\r\n" % body.encode()
        )
        return len(self) - 1


def _heading(record: Record) -> dict[str, Any]:
    rules, games = record.rules, replayed_games(record)
    has_beavers = any(isinstance(entry, BeaverEntry) for game in games for entry in game.entries)
    highest = max(_USUAL_LIMIT, *(game.outcome.cube.bit_length() for game in games))
    variant = rules.variant if rules.variant.checkers == CHECKERS else Variant.HYPERGAMMON
    fields = {
        "old_names": [name.encode("cp1252", "replace") for name in record.players],
        "names": list(map(layout.wide, record.players)),
        "length": rules.length or layout.MONEY,
        "variant": layout.VARIANTS.index(variant),
        "crawford": rules.crawford,
        "jacoby": rules.is_money and rules.jacoby,
        "beavers": rules.is_money and (rules.beavers or has_beavers),
        "has_auto_doubles": rules.auto_doubles,
        "auto_doubles": rules.auto_doubles,
        "cube_limit": rules.cube_limit.bit_length() - 1 if rules.cube_limit else highest,
    }
    for name in ("event", "site", "round"):
        text = record.tag(name)
        fields |= {name: layout.wide(text), f"old_{name}": text.encode("cp1252", "replace")}
    if day := date_played(record):
        clock = re.match(r"([01]?[0-9]|2[0-3])[.:]([0-5][0-9])", record.tag("EventTime"))
        start = datetime.combine(day, time(int(clock[1]), int(clock[2])) if clock else time())
        fields["days"] = (start - layout.DAY_ZERO) / timedelta(1)
    return fields


def _game(record: Record, game: ReplayedGame, comments: _Comments) -> Iterator[bytes]:
    entries, outcome, rules = game.entries, game.outcome, record.rules
    first = next(iter(game.turns.values()), game.waiting)
    cube = first.state.cube if first else CENTRED
    remarks = _remarks(game)
    yield GameStart.pack(
        score=game.score,
        crawford=game.crawford,
        board=signed_counts(first.state.seen_by(LEFT) if first else rules.variant.start),
        number=game.number,
        is_unfinished=outcome.winner is None,
        auto_doubles=cube.exponent if cube.owner is None else 0,
        comment=comments.index_of(remarks.get(-1, ())),
        last_comment=comments.index_of(remarks.get(len(entries), ())),
    )
    for index, entry in enumerate(entries):
        if not isinstance(entry, RollEntry | DoubleEntry):
            continue
        turn, comment = game.turn_at(index), comments.index_of(remarks.get(index, ()))
        before = entries[index - 1] if index else None
        # A game's first record shows a set position, unless that is the usual one.
        is_usual = (turn.state.position, turn.state.cube) == (rules.variant.start, CENTRED)
        is_edited = isinstance(before, SetupEntry) and (index > 1 or is_usual)
        if isinstance(entry, DoubleEntry):
            answers = _answers(game, index)
            following = game.turns.get(index + len(answers) + 1)
            dice = following.state.dice if following else None
            fields = _cube_turn(turn, 1, answers) | {"is_edited": is_edited, "comment": comment}
            yield CubeTurn.pack(**fields, dice=write_dice(high_first(dice or (7, 7))).encode())
            continue
        if not isinstance(before, TakeEntry):
            may_double = turn.state.may_double and (turn.after or not game.is_position)
            fields = _cube_turn(turn, 0 if may_double or turn.cube else -2)
            dice_text = write_dice(high_first(entry.dice)).encode()
            yield CubeTurn.pack(**fields, dice=dice_text, is_edited=is_edited)
        yield PlayTurn.pack(**_play_turn(turn, entry), comment=comment)
    if game.waiting:
        is_edited = any(isinstance(entry, SetupEntry) for entry in entries[-1:]) and (
            bool(game.turns) or game.waiting.state.position == rules.variant.start
        )
        dice_text = b"11" if game.is_position else b"77"
        doubled = -2 if game.waiting.state.is_opening and not game.is_position else -1
        yield CubeTurn.pack(
            **_cube_turn(game.waiting, doubled), dice=dice_text, is_edited=is_edited
        )
    if game.result:
        ending = {Ending.PASSED: 0, Ending.RESIGNED: layout.RESIGNED + outcome.win}
        was_match_point = rules.is_match_point(game.score or (0, 0))
        is_match_point = rules.crawford and rules.is_match_point(game.end_score)
        yield GameEnd.pack(
            score=rules.capped(game.end_score),
            crawford_is_next=is_match_point and not was_match_point,
            winner=_SIGNS[outcome.winner],
            points=game.result.points,
            ending=layout.MATCH_RESIGNED
            if game.is_forfeit(record)
            else ending.get(outcome.ending, outcome.win),
            resignation_errors=(layout.UNRATED,) * 2 if outcome.ending is Ending.RESIGNED else None,
        )


def _answers(game: ReplayedGame, double: int) -> list[CubeEntry]:
    answers: list[CubeEntry] = []
    for entry in game.entries[double + 1 : double + 4]:
        if not isinstance(entry, _ANSWERS):
            break
        answers.append(entry)
    return answers


def _remarks(game: ReplayedGame) -> dict[int, list[str]]:
    """By the index of the roll or double that each follows. -1 is the start of the game."""
    remarks: dict[int, list[str]] = {}
    for after, text in game.comments:
        turn = max((index for index in game.turns if index < after), default=-1)
        if game.result and after == len(game.entries):
            turn = after
        elif after and isinstance(game.entries[after - 1], DoubleEntry) and _answers(game, turn):
            text = layout.ON_THE_DOUBLE + text
        remarks.setdefault(turn, []).append(text)
    return remarks


def _place(state: GameState) -> dict[str, Any]:
    board, cube = signed_counts(state.seen_by(LEFT)), state.cube
    return {"seat": _SIGNS[state.seat], "board": board, "cube": _SIGNS[cube.owner] * cube.exponent}


def _question(state: GameState) -> dict[str, Any]:
    """What the engine was asked, as the mover sees it."""
    rules = state.rules
    return {
        "movers_board": signed_counts(state.position),
        "away": (-1, -1) if rules.is_money else state.away,
        "value": state.cube.value,
        "owner": _SIGNS[state.cube.owner] * _SIGNS[state.seat],
        "crawford": state.crawford,
        "jacoby": rules.is_money and rules.jacoby + 2 * rules.allows_beavers,
    }


def _level(depth: Depth) -> int:
    return _LEVELS.get(depth, DEEPEST_PLIES - 1)


def _outputs(chances: Chances, equity: float) -> tuple[float, ...]:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return lose_backgammon, lose_gammon, 1 - win, win, gammon, backgammon, equity


def _cube_turn(turn: RatedTurn, doubled: int, answers: Sequence[CubeEntry] = ()) -> dict[str, Any]:
    codes = [_ANSWERS.index(type(answer)) for answer in answers]
    fields = _place(turn.state) | {"doubled": doubled, "answers": [*codes, -1, -1, -1][:3]}
    if not (cube := turn.cube):
        return fields
    verdict = cube_verdict(turn.state, cube)
    outputs, level = _outputs(cube.chances, turn.cubeless_equity(cube.chances)), _level(cube.depth)
    code, right_action = _VERDICTS[verdict.is_double, verdict.answer != "pass"]
    fields |= _question(turn.state) | {
        "verdict": code,
        "right_action": right_action,
        "is_beaver": verdict.answer == "beaver",
        "equities": (cube.no_double, cube.double_take, DOUBLE_PASS),
        "early_choice": -1,
        **dict.fromkeys(("outputs", "outputs_if_taken"), outputs),
        **dict.fromkeys(("level", "level_asked"), level),
        **dict.fromkeys(("rating_level", "rating_level_asked"), min(level, DEEPEST_PLIES - 1)),
    }
    if doubled >= 0:
        fields["error"] = judge_double(verdict, bool(doubled))[0]
        fields["answer_error"] = -judge_answer(verdict, answers[0].action)[0] if answers else 0
    return fields


def _steps(play: Steps) -> tuple[int, ...]:
    return (*(point - 1 for step in play for point in step[:2]), *[-1] * 8)[:8]


def _play_turn(turn: RatedTurn, roll: RollEntry) -> dict[str, Any]:
    plays, dice = turn.plays[: layout.CANDIDATES], high_first(roll.dice)
    fields = _place(turn.state) | {"dice": dice}
    if turn.after:
        fields |= {
            "movers_after": signed_counts(turn.after),
            "steps": _steps(roll.play if roll.illegal_board else turn.steps_to(turn.after)),
            "invalid": layout.ILLEGAL if roll.illegal_board else 0,
            "is_played": True,
        }
    if turn.luck is not None:
        fields |= {"luck": turn.luck, "luck_level": 0}
    if not plays:
        return fields
    if turn.made and turn.made not in plays:
        plays = [*plays[:-1], turn.made]
    return fields | {
        **_question(turn.state),
        "rated_dice": dice,
        "afters": [signed_counts(play.after) for play in plays],
        "plays": [_steps(turn.steps_to(play.after)) for play in plays],
        "levels": [_level(play.depth) for play in plays],
        "outputs": [_outputs(play.chances, play.equity) for play in plays],
        "is_no_choice": max(play.loss for play in plays) < _SAME_EQUITY,
        "choice": 1,
        "early_choices": (1, -1),
        "error": -turn.made.loss if turn.made else layout.UNRATED,
        "equity_before_roll": plays[0].equity - (turn.luck or 0),
        **dict.fromkeys(("count", "rated_count"), len(plays)),
        **dict.fromkeys(("level", "rating_level"), min(_level(plays[0].depth), DEEPEST_PLIES - 1)),
    }
