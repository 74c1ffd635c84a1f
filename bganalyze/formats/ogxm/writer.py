"""Writes a replayed match or money session as OGXM."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from bganalyze.equity.values import DOUBLE_PASS, ROLLOUT, Depth
from bganalyze.errors import InputError
from bganalyze.formats import binary, replayed
from bganalyze.formats.dates import date_played
from bganalyze.formats.ogxm import layout
from bganalyze.formats.ogxm.layout import Action, Fields, Rule
from bganalyze.formats.ogxm.reader import read_header
from bganalyze.formats.replayed import RatedTurn, ReplayedGame
from bganalyze.formats.tags import heading_lines
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    NoPlay,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
)
from bganalyze.rules.cube import CENTRED, LEFT, other
from bganalyze.rules.game import CubeAction
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Ending, Rules

_ENDINGS = (Ending.PLAYED_OUT, Ending.PASSED, Ending.RESIGNED)
_FORFEITED = 4
_VERDICTS = ("no double", "double", "take", "pass", "too good", "beaver")
_ANOTHER_ENGINE = 3
_LONGEST_TEXT, _LONGEST_EVENT, _LONGEST_STAGE = 4096, 120, 60  # in bytes
_MS_IN_A_DAY = 86_400_000


def write_ogxm(record: Record) -> bytes:
    games = replayed.replayed_games(record)
    if games[0].is_position:
        raise InputError("OGXM holds matches, not single positions; try --to xgp")
    match = layout.MATCH.write(_header(record, games[0], games[-1]))
    kept = read_header(layout.MATCH.of(match))
    kept.analyst = record.analyst
    notes = defaultdict(list, {(layout.OF_MATCH, 0): heading_lines(record, kept)})
    sections, decisions, ply_numbers = [(b"MTCH", match)], list[bytes](), count()
    for at, game in enumerate(games):
        parts = [layout.GAME.write(_game(game, record.rules))]
        homes = [(layout.OF_GAME, at)]  # for each count of entries, the place of a comment
        for index in range(len(game.entries)):
            homes.append(homes[-1])
            for ply, number in zip(_plies(game, index, record.rules), ply_numbers, strict=False):
                homes[-1] = layout.OF_PLY, number
                parts.append(layout.PLY.write(ply))
                decisions += _decisions(game, index, number)
        for after, text in game.comments:
            notes[homes[after]].append(text)
        sections.append((b"GAME", b"".join(parts)))
    if content := b"".join(decisions):
        sections += [(b"ANAL", _analysis_block(content, record.analyst)), (b"DECS", content)]
    if content := b"".join(_notes(notes)):
        sections.append((b"ANNO", content))
    return layout.write_file(sections)


def lost_in_ogxm(record: Record) -> Iterator[str]:
    games = replayed.replayed_games(record)
    if any(getattr(entry, "illegal_board", None) for game in games for entry in game.entries):
        yield "OGXM keeps only the dice and the board of an illegal play"
    if any(map(_ends_unplayed, games)):
        yield "the last roll, which was not played, is left out"
    if [game.number for game in games] != list(range(1, len(games) + 1)):
        yield "the games are numbered from 1"
    turns = replayed.turns_in(record)
    if any(turn.made and turn.made.depth != turn.plays[0].depth for turn in turns):
        yield "plays that were searched deeper than the play made get its label"


def _cut(text: str, size: int = _LONGEST_TEXT) -> str | None:
    return text.encode(errors="replace")[:size].decode(errors="ignore") or None


def _notes(comments: dict[tuple[int, int], list[str]]) -> Iterator[bytes]:
    """A line that is too long for one note is spread over several."""
    for (scope, at), lines in sorted(comments.items()):
        for line in lines:
            start = 0
            while piece := _cut(line[start : start + _LONGEST_TEXT]):
                yield layout.NOTE.write({"scope": scope, "at": at, "text": piece})
                start += len(piece)


def _header(record: Record, first: ReplayedGame, last: ReplayedGame) -> Fields:
    rules, score, day = record.rules, first.score or (0, 0), date_played(record)
    money_rules = {
        Rule.JACOBY: rules.jacoby,
        Rule.BEAVERS: replayed.has_beavers(record),
        Rule.AUTO_DOUBLES: rules.auto_doubles,
    }
    in_force = money_rules if rules.is_money else {Rule.CRAWFORD: rules.crawford}
    is_cut_short = rules.winner(last.end_score) is None and last.is_forfeit(rules)
    number = re.fullmatch("[1-9][0-9]?", record.tag("Round"))
    days = (day - layout.EPOCH.date()).days if day else 0
    return {
        "length": rules.length,
        "variant": binary.number_of(rules.variant),
        "white": _cut(record.players[0]),
        "black": _cut(record.players[1]),
        "rules": sum(rule for rule, is_on in in_force.items() if is_on) or None,
        "cube_limit": rules.cube_limit and 1 << rules.cube_limit.bit_length() - 1,
        "score": score if any(score) else None,
        "result": (last.outcome.winner or 0) + 1 if rules.length and is_cut_short else None,
        "is_after_crawford": rules.crawford and rules.is_match_point(score) and not first.crawford,
        "event": _cut(record.tag("Event"), _LONGEST_EVENT),
        "round": int(number[0]) if number else None,
        "stage": None if number else _cut(record.tag("Round"), _LONGEST_STAGE),
        # The format's times are in UTC, and a record does not name its time zone.
        **({"started": days * _MS_IN_A_DAY, "date_precision": 0} if days > 0 else {}),
    }


def _game(game: ReplayedGame, rules: Rules) -> Fields:
    fields: Fields = {}
    if game.result:
        ending = _FORFEITED if game.is_forfeit(rules) else _ENDINGS.index(game.outcome.ending)
        fields = {"winner": game.result.seat, "points": game.result.points, "ending": ending}
    if rules.variant in (Variant.HYPERGAMMON_1, Variant.HYPERGAMMON_2):
        fields["board"] = rules.variant.start
    if game.entries and isinstance(setup := game.entries[0], SetupEntry):
        value, owner = setup.cube or CENTRED
        fields |= {"cube": value if value > 1 else None, "owner": owner}
        if setup.position != rules.variant.start:
            fields["board"] = setup.position
    return fields


def _ends_unplayed(game: ReplayedGame) -> bool:
    """The format has a roll with no play only before a resignation."""
    return any(getattr(last, "no_play", None) is NoPlay.HIDDEN for last in game.entries[-1:])


def _ply(action: int, seat: int | None, **more: object) -> Fields:
    return {"action": action, "seat": seat} | more


def _plies(game: ReplayedGame, index: int, rules: Rules) -> Iterator[Fields]:
    match entry := game.entries[index]:
        case SetupEntry(board, cube) if index:
            turn = game.turns.get(index + 1, game.waiting)
            seat = turn.state.seat if turn else LEFT
            yield _ply(Action.SET_BOARD, seat, board=board)
            if cube:
                yield _ply(Action.SET_CUBE, seat, cube=cube.value, owner=cube.owner)
        case RollEntry(seat, dice) if entry.illegal_board:
            board = entry.illegal_board.from_side(seat)
            yield _ply(Action.SET_BOARD, other(seat), dice=dice, board=board, is_illegal=True)
        case RollEntry(seat, dice) if entry is not game.entries[-1] or not _ends_unplayed(game):
            turn = game.turn_at(index)
            steps = layout.write_steps(turn.steps_to(turn.after) if turn.after else (), seat)
            yield _ply(layout.ROLLS.index((min(dice), max(dice))), seat, steps=steps)
        case CubeEntry(seat) if not isinstance(game.entries[index - 1], BeaverEntry):
            yield _ply(Action[entry.action.name], seat)
        # The rest of the cube actions answer a beaver, which needs no take.
        case BeaverEntry(seat):
            yield _ply(Action.RACCOON, seat)
        case CubeEntry(action=CubeAction.PASS):
            raise InputError("OGXM cannot hold a beaver or a raccoon that is passed")
        case ResignationEntry(seat) if game.is_forfeit(rules):
            yield _ply(Action.FORFEIT, seat)
        case ResignationEntry(seat):
            yield _ply(Action.RESIGN, seat, resigned=game.outcome.win)
        case _ if entry is game.result:
            yield _ply(Action.GAME_OVER, LEFT)


def _analysis_block(decisions: bytes, analyst: str) -> bytes:
    about = {"producer": _ANOTHER_ENGINE, "model": _cut(analyst), "units": layout.IN_EQUITY}
    return layout.ANALYSIS.write({"id": [hashlib.sha256(decisions).digest()[:16]]} | about)


def _level(depth: Depth, plies: str) -> Fields:
    if depth.plies:
        return {plies: depth.plies - 1}
    return {"name": str(depth), "rollout": b"\0" if depth == ROLLOUT else None}


def _decisions(game: ReplayedGame, index: int, number: int) -> Iterator[bytes]:
    entry, turn = game.entries[index], game.analysis_of(index)
    if not turn or getattr(entry, "illegal_board", None):
        return
    # A dance just before a resignation cannot be told from a roll that was never played.
    is_resigned = any(isinstance(each, ResignationEntry) for each in game.entries[index + 1 :][:1])
    if turn.made and not (is_resigned and turn.after == turn.state.position):
        plays = list(_plays(turn))
        yield layout.PLAYS.write({"ply": number, "kind": layout.PLAYS_KIND, "plays": plays})
    if cube := turn.cube:
        action = entry.action if isinstance(entry, CubeEntry) else None
        to_double, answer = turn.verdict.right_action.split(", ")
        right = to_double if action in (None, CubeAction.DOUBLE) else answer
        fields = cube._asdict() | {"double_pass": DOUBLE_PASS, "loss": turn.loss_of(action)}
        fields |= {"verdict": _VERDICTS.index(right), "level": _level(cube.depth, "cube_plies")}
        yield layout.CUBE.write(fields | {"ply": number, "kind": layout.CUBE_KIND})
    if turn.luck is not None and isinstance(entry, RollEntry):
        yield layout.LUCK.write({"ply": number, "kind": layout.LUCK_KIND, "luck": turn.luck})


def _plays(turn: RatedTurn) -> Iterator[Fields]:
    """The format wants a run for each depth, best first, and the play made in the first run."""
    assert turn.made
    depths = [*dict.fromkeys(play.depth for play in turn.plays)]
    own = depths.index(turn.made.depth)
    runs = {depth: max(own, place) for place, depth in enumerate(depths)}
    for play in sorted(turn.plays, key=lambda play: (runs[play.depth], play.loss)):
        yield {
            "steps": layout.write_steps(turn.steps_to(play.after), turn.state.seat),
            "equity": turn.equity_of(play),
            "chances": play.chances,
            "level": _level(depths[runs[play.depth]], "play_plies"),
            "made": play is turn.made,
        }
