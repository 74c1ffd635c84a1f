"""Writes a replayed match, money session or position as eXtreme Gammon saves one."""

import re
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from bganalyze.equity.values import DOUBLE_PASS, Chances, Depth
from bganalyze.formats import binary, replayed
from bganalyze.formats.dates import date_played
from bganalyze.formats.replayed import DEEPEST_PLIES, RatedTurn, ReplayedGame
from bganalyze.formats.tags import heading_lines
from bganalyze.formats.xg import layout
from bganalyze.formats.xg.layout import CubeTurn, GameEnd, GameStart, MatchEnd, MatchStart, PlayTurn
from bganalyze.formats.xg.reader import read_header
from bganalyze.record import CubeEntry, DoubleEntry, Record, RollEntry, SetupEntry, TakeEntry
from bganalyze.rules.cube import CENTRED, LEFT, RIGHT
from bganalyze.rules.dice import Dice, high_first
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps, write_dice
from bganalyze.rules.position import signed_counts
from bganalyze.rules.score import Ending, Rules

_SIGNS = {LEFT: 1, RIGHT: -1, None: 0}
_LEVELS = {depth: level for level, depth in reversed(layout.DEPTHS.items())}
# XG's two codes for the right cube action, by whether to double and whether to take.
_VERDICTS = {(0, 0): (-1, 0), (1, 0): (2, 1), (0, 1): (0, 2), (1, 1): (1, 3)}
_UNROLLED, _UNROLLED_IN_A_POSITION = (7, 7), (1, 1)
_USUAL_LIMIT = 10
_SAME_EQUITY = 0.0001
_RICH_TEXT = r"{\rtf1\ansi{\fonttbl{\f0 Tahoma;}}\uc1\f0\fs18 %s}" + "\r\n"


def write_xg(record: Record) -> bytes:
    games, rules, comments = replayed.replayed_games(record), record.rules, _Comments()
    header = _header(record, games)
    header.comment = comments.index_of(heading_lines(record, read_header(header)))
    parts = [part for game in games for part in _game(game, rules, comments)]
    last = games[-1]
    if rules.length and (rules.winner(last.end_score) is not None or last.is_forfeit(rules)):
        score, winner = rules.capped(last.end_score), _SIGNS[last.outcome.winner]
        parts.append(MatchEnd.new(score=score, winner=winner))
    header.match_id = zlib.crc32(b"".join(part.raw for part in parts))
    title, remark = " vs. ".join(record.players), record.analyst and f"Analysed by {record.analyst}"
    return layout.write_members([header, *parts], "".join(comments).encode(), title, remark)


def lost_in_xg(record: Record) -> Iterator[str]:
    if any(layout.wide(name).decode("utf-16-le") != name for name in record.players):
        yield f"a name is cut to {layout.LONGEST_TEXT} characters"
    yield from replayed.lost_depths(record, set(_LEVELS))


class _Comments(list[str]):
    def index_of(self, lines: Sequence[str]) -> int:
        if not lines:
            return -1
        self.append(_RICH_TEXT % "".join(f"{_escaped(line)}\\par " for line in lines))
        return len(self) - 1


def _escaped(text: str) -> str:
    """As rich text in which no character of the user's is a command."""

    def spelt_out(found: re.Match[str]) -> str:
        halves = memoryview(found[0].encode("utf-16", "replace")[2:]).cast("h")
        return "".join(f"\\u{half}?" for half in halves)

    return re.sub(r"[^ -~]", spelt_out, re.sub(r"[\\{}]", r"\\\g<0>", text))


def _header(record: Record, games: list[ReplayedGame]) -> MatchStart:
    rules, header = record.rules, MatchStart.new(is_imported=not games[0].is_position)
    header.left, header.right = record.players
    header.event, header.site, header.round = map(record.tag, ("Event", "Site", "Round"))
    header.length, header.variant = rules.length or layout.MONEY, binary.number_of(rules.variant)
    header.crawford = rules.crawford
    header.jacoby = rules.is_money and rules.jacoby
    header.beavers = rules.is_money and replayed.has_beavers(record)
    header.has_auto_doubles = header.auto_doubles = rules.auto_doubles
    highest = max(_USUAL_LIMIT, *(game.outcome.cube.bit_length() for game in games))
    header.cube_limit = rules.cube_limit.bit_length() - 1 if rules.cube_limit else highest
    if day := date_played(record):
        clock = re.match(r"([01]?[0-9]|2[0-3])[.:]([0-5][0-9])", record.tag("EventTime"))
        start = datetime.combine(day, time(int(clock[1]), int(clock[2])) if clock else time())
        header.days = (start - layout.DAY_ZERO) / timedelta(1)
    return header


def _game(game: ReplayedGame, rules: Rules, comments: _Comments) -> Iterator[layout.Part]:
    first = game.turns[min(game.turns)].state if game.turns else GameState.start(rules)
    remarks = _remarks(game)
    yield GameStart.new(
        score=game.score,
        crawford=game.crawford,
        board=signed_counts(first.seen_by(LEFT)),
        number=game.number,
        is_unfinished=game.outcome.winner is None,
        auto_doubles=first.cube.exponent if first.cube.owner is None else 0,
        comment=comments.index_of(remarks[-1]),
        last_comment=comments.index_of(remarks[len(game.entries)]),
    )
    for index, entry in enumerate(game.entries):
        if isinstance(entry, RollEntry | DoubleEntry):
            *parts, last = _turn(game, index, entry)
            last.comment = comments.index_of(remarks[index])
            yield from (*parts, last)
    if turn := game.waiting:
        may_double = game.is_position or not turn.state.is_opening
        doubled = layout.UNDECIDED if may_double else layout.MAY_NOT_DOUBLE
        dice = _UNROLLED_IN_A_POSITION if game.is_position else _UNROLLED
        yield _cube_turn(game, len(game.entries), doubled, dice)
    if game.result:
        yield _game_end(game, rules, game.result.points)


def _game_end(game: ReplayedGame, rules: Rules, points: int) -> GameEnd:
    end = GameEnd.new(score=rules.capped(game.end_score), points=points)
    end.winner = _SIGNS[game.outcome.winner]
    if rules.crawford and not rules.is_match_point(game.score or (0, 0)):
        end.crawford_is_next = rules.is_match_point(game.end_score)
    if game.outcome.ending is not Ending.PASSED:
        end.ending = game.outcome.win
    if game.outcome.ending is Ending.RESIGNED:
        end.ending += layout.RESIGNED
        end.resignation_errors = layout.UNRATED, layout.UNRATED
    if game.is_forfeit(rules):
        end.ending = layout.MATCH_RESIGNED
    return end


def _answers(game: ReplayedGame, double: int) -> list[CubeAction]:
    answers = []
    for entry in game.entries[double + 1 : double + 4]:
        if not isinstance(entry, CubeEntry) or isinstance(entry, DoubleEntry):
            break
        answers.append(entry.action)
    return answers


def _remarks(game: ReplayedGame) -> dict[int, list[str]]:
    """By the index of the roll or double that each follows. -1 is the start of the game."""
    remarks, starts = defaultdict(list), [-1, *game.turns]
    for after, text in game.comments:
        turn = starts[bisect_left(starts, after) - 1]
        if game.result and after == len(game.entries):
            turn = after
        elif after - turn <= len(_answers(game, turn)):
            text = layout.ON_THE_OFFER[after - turn - 1] + text
        remarks[turn].append(text)
    return remarks


def _turn(
    game: ReplayedGame, index: int, entry: RollEntry | DoubleEntry
) -> Iterator[CubeTurn | PlayTurn]:
    """A roll after a take has no cube record of its own: the double's has its dice."""
    turn = game.turn_at(index)
    if isinstance(entry, DoubleEntry):
        following = game.turns.get(index + len(_answers(game, index)) + 1)
        dice = following and following.state.dice
        yield _cube_turn(game, index, layout.DOUBLED, dice or _UNROLLED)
        return
    if not (index and isinstance(game.entries[index - 1], TakeEntry)):
        could_double = turn.state.may_double and (turn.after or not game.is_position)
        doubled = layout.NOT_DOUBLED if could_double or turn.cube else layout.MAY_NOT_DOUBLE
        yield _cube_turn(game, index, doubled, entry.dice)
    yield _play_turn(turn, entry)


def _cube_turn(game: ReplayedGame, index: int, doubled: int, dice: Dice) -> CubeTurn:
    turn, answers = game.turns[index], _answers(game, index)
    state, part = turn.state, CubeTurn.new(doubled=doubled)
    _set_board(part, state)
    part.dice = write_dice(high_first(dice)).encode()
    part.answers = (*map(layout.ANSWERS.index, answers), -1, -1, -1)[:3]
    if index and isinstance(game.entries[index - 1], SetupEntry):
        # A game's first record shows a set position, unless that is the usual one.
        is_usual = (state.position, state.cube) == (state.rules.variant.start, CENTRED)
        part.is_edited = index > min(game.turns) or is_usual
    if not (cube := turn.cube):
        return part
    _set_question(part, state)
    verdict, cubeless = turn.verdict, turn.cubeless_equity(cube.chances)
    part.verdict, part.right_action = _VERDICTS[verdict.is_double, verdict.answer != "pass"]
    part.is_beaver, part.early_choice = verdict.answer == "beaver", -1
    part.equities = cube.no_double, cube.double_take, DOUBLE_PASS
    part.outputs = part.outputs_if_taken = _outputs(cube.chances, cubeless)
    part.level = part.level_asked = _level(cube.depth)
    part.rating_level = part.rating_level_asked = min(part.level, DEEPEST_PLIES - 1)
    if doubled in (layout.DOUBLED, layout.NOT_DOUBLED):
        part.error = turn.loss_of(CubeAction.DOUBLE if doubled else None)
        part.answer_error = -turn.loss_of(answers[0]) if answers else 0
    return part


def _play_turn(turn: RatedTurn, roll: RollEntry) -> PlayTurn:
    part = PlayTurn.new(dice=high_first(roll.dice))
    _set_board(part, turn.state)
    if turn.after:
        part.is_played, part.movers_after = True, signed_counts(turn.after)
        part.steps = _steps(roll.play if roll.illegal_board else turn.steps_to(turn.after))
        part.invalid = layout.ILLEGAL if roll.illegal_board else 0
    if turn.luck is not None:
        part.luck, part.luck_level = turn.luck, 0
    if not (plays := turn.plays[: layout.CANDIDATES]):
        return part
    if turn.made and turn.made not in plays:
        plays = [*plays[:-1], turn.made]
    _set_question(part, turn.state)
    part.rated_dice, part.choice, part.early_choices = part.dice, 1, (1, -1)
    part.count = part.rated_count = len(plays)
    part.afters = [signed_counts(play.after) for play in plays]
    part.plays = [_steps(turn.steps_to(play.after)) for play in plays]
    part.levels = [_level(play.depth) for play in plays]
    part.outputs = [_outputs(play.chances, play.equity) for play in plays]
    part.level = part.rating_level = min(_level(plays[0].depth), DEEPEST_PLIES - 1)
    part.is_no_choice = max(play.loss for play in plays) < _SAME_EQUITY
    part.error = -turn.made.loss if turn.made else layout.UNRATED
    part.equity_before_roll = plays[0].equity - (turn.luck or 0)
    return part


def _set_board(part: CubeTurn | PlayTurn, state: GameState) -> None:
    part.seat, part.board = _SIGNS[state.seat], signed_counts(state.seen_by(LEFT))
    part.cube = _SIGNS[state.cube.owner] * state.cube.exponent


def _set_question(part: CubeTurn | PlayTurn, state: GameState) -> None:
    """What the engine was asked, as the mover sees it."""
    rules = state.rules
    part.movers_board, part.crawford = signed_counts(state.position), state.crawford
    part.away = (-1, -1) if rules.is_money else state.away
    part.value, part.owner = state.cube.value, _SIGNS[state.cube.owner] * _SIGNS[state.seat]
    part.jacoby = rules.jacoby + 2 * rules.allows_beavers if rules.is_money else 0


def _level(depth: Depth) -> int:
    return _LEVELS.get(depth, DEEPEST_PLIES - 1)


def _outputs(chances: Chances, equity: float) -> tuple[float, ...]:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return lose_backgammon, lose_gammon, 1 - win, win, gammon, backgammon, equity


def _steps(play: Steps) -> tuple[int, ...]:
    """Pairs counted from 0, filled up with -1."""
    points = [point - 1 for step in play for point in step[:2]]
    return tuple(points + [-1] * 8)[:8]
