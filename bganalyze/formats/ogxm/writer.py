"""Writes a replayed match or money session as OGXM."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from bganalyze.equity.cube import cube_verdict, judge_answer, judge_double
from bganalyze.equity.values import DOUBLE_PASS, ROLLOUT, Depth
from bganalyze.errors import InputError
from bganalyze.formats.dates import date_played
from bganalyze.formats.ogxm import layout
from bganalyze.formats.ogxm.layout import Action, Fields, Rule
from bganalyze.formats.ogxm.reader import EPOCH, read_match
from bganalyze.formats.replayed import RatedTurn, ReplayedGame, replayed_games, turns_in
from bganalyze.formats.tags import heading_lines
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    DoubleEntry,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import CENTRED, LEFT, other
from bganalyze.rules.position import CHECKERS, Variant
from bganalyze.rules.score import Ending

_ENDINGS = (Ending.PLAYED_OUT, Ending.PASSED, Ending.RESIGNED)
_FORFEITED = 4
_VERDICTS = ("no double", "double", "take", "pass", "too good", "beaver")
_ANOTHER_ENGINE = 3
_LONGEST_TEXT, _LONGEST_EVENT, _LONGEST_STAGE = 4096, 120, 60  # in bytes
_MS_IN_A_DAY = 86_400_000


def write_ogxm(record: Record) -> bytes:
    games = replayed_games(record)
    if games[0].is_position:
        raise InputError("OGXM holds matches, not single positions; try --to xgp")
    match = layout.MATCH.write(_match(record))
    kept = read_match(match)
    kept.analyst = record.analyst
    notes: dict[tuple[int, int], list[str]] = defaultdict(list)
    notes[layout.OF_MATCH, 0] = heading_lines(record, kept)
    sections, decisions, number = [(b"MTCH", match)], list[bytes](), -1
    for at, game in enumerate(games):
        parts, homes = [layout.GAME.write(_game(record, game))], [(layout.OF_GAME, at)]
        for index in range(len(game.entries)):
            home = homes[-1]
            for ply in _plies(record, game, index):
                home = layout.OF_PLY, (number := number + 1)
                parts.append(layout.PLY.write(ply))
                decisions += _decisions(game, index, number)
            homes.append(home)
        for after, text in game.comments:
            notes[homes[after]].append(text)
        sections.append((b"GAME", b"".join(parts)))
    if decisions:
        content = b"".join(decisions)
        block = {
            "id": [hashlib.sha256(content).digest()[:16]],
            "producer": _ANOTHER_ENGINE,
            "model": _cut(record.analyst, _LONGEST_TEXT),
            "units": layout.IN_EQUITY,
        }
        sections += [(b"ANAL", layout.ANALYSIS.write(block)), (b"DECS", content)]
    remarks = [
        layout.NOTE.write({"scope": scope, "at": at, "text": piece})
        for (scope, at), lines in sorted(notes.items())
        for line in lines
        for piece in _pieces(line)
    ]
    return layout.write_file(sections + [(b"ANNO", b"".join(remarks))] * bool(remarks))


def lost_in_ogxm(record: Record) -> Iterator[str]:
    games = replayed_games(record)
    rolls = [entry for game in games for entry in game.entries if isinstance(entry, RollEntry)]
    if any(roll.illegal_board for roll in rolls):
        yield "OGXM keeps only the dice and the board of an illegal play"
    if any(_is_left_unplayed(game, len(game.entries) - 1) for game in games):
        yield "the last roll, which was not played, is left out"
    if [game.number for game in games] != list(range(1, len(games) + 1)):
        yield "the games are numbered from 1"
    if any(turn.made and turn.made.depth != turn.plays[0].depth for turn in turns_in(record)):
        yield "plays that were searched deeper than the play made get its label"


def _cut(text: str, size: int) -> str | None:
    return text.encode(errors="replace")[:size].decode(errors="ignore") or None


def _pieces(line: str) -> Iterator[str]:
    while piece := _cut(line, _LONGEST_TEXT):
        yield piece
        line = line[len(piece) :]


def _match(record: Record) -> Fields:
    rules, games = record.rules, replayed_games(record)
    first, last, day = games[0], games[-1], date_played(record)
    has_beavers = any(isinstance(entry, BeaverEntry) for game in games for entry in game.entries)
    money_rules = {
        Rule.JACOBY: rules.jacoby,
        Rule.BEAVERS: rules.beavers or has_beavers,
        Rule.AUTO_DOUBLES: rules.auto_doubles,
    }
    in_force = money_rules if rules.is_money else {Rule.CRAWFORD: rules.crawford}
    variant = rules.variant if rules.variant.checkers == CHECKERS else Variant.HYPERGAMMON
    is_cut_short = rules.winner(last.end_score) is None and last.is_forfeit(record)
    is_match_point = rules.crawford and rules.is_match_point(first.score or (0, 0))
    number = re.fullmatch("[1-9][0-9]?", record.tag("Round"))
    days = (day - EPOCH.date()).days if day else -1
    return {
        "length": rules.length,
        "variant": layout.VARIANTS.index(variant),
        "white": _cut(record.players[0], _LONGEST_TEXT),
        "black": _cut(record.players[1], _LONGEST_TEXT),
        "rules": sum(rule for rule, is_on in in_force.items() if is_on) or None,
        "cube_limit": rules.cube_limit and 1 << rules.cube_limit.bit_length() - 1,
        "score": first.score if any(first.score or ()) else None,
        "result": rules.length > 0 and is_cut_short and (last.outcome.winner or 0) + 1,
        "is_after_crawford": is_match_point and not first.crawford,
        "event": _cut(record.tag("Event"), _LONGEST_EVENT),
        "round": int(number[0]) if number else None,
        "stage": None if number else _cut(record.tag("Round"), _LONGEST_STAGE),
        # The format's times are in UTC, and a record does not name its time zone.
        **({"started": days * _MS_IN_A_DAY, "date_precision": 0} if days > 0 else {}),
    }


def _game(record: Record, game: ReplayedGame) -> Fields:
    fields: Fields = {}
    if game.result:
        ending = _FORFEITED if game.is_forfeit(record) else _ENDINGS.index(game.outcome.ending)
        fields = {"winner": game.result.seat, "points": game.result.points, "ending": ending}
    setup = game.entries[0] if game.entries else None
    start = record.rules.variant.start
    if start != Variant.HYPERGAMMON.start and record.rules.variant.checkers < CHECKERS:
        fields["board"] = start
    if isinstance(setup, SetupEntry):
        value, owner = setup.cube or CENTRED
        fields |= {"cube": value > 1 and value, "owner": owner}
        fields |= {"board": setup.position} if setup.position != start else {}
    return fields


def _is_left_unplayed(game: ReplayedGame, index: int) -> bool:
    """The format has a roll with no play only before a resignation."""
    is_last = 0 <= index == len(game.entries) - 1
    return is_last and getattr(game.entries[index], "no_play", None) is NoPlay.HIDDEN


def _plies(record: Record, game: ReplayedGame, index: int) -> Iterator[Fields]:
    entry, before = game.entries[index], game.entries[index - 1]
    match entry:
        case SetupEntry(board, cube) if index:
            turn = game.turns.get(index + 1, game.waiting)
            seat = turn.state.seat if turn else LEFT
            yield {"action": Action.SET_BOARD, "seat": seat, "board": board}
            if cube:
                fields: Fields = {"cube": cube.value, "owner": cube.owner}
                yield {"action": Action.SET_CUBE, "seat": seat} | fields
        case RollEntry(seat, dice) if entry.illegal_board:
            board = layout.seen_by(entry.illegal_board, seat)
            fields = {"dice": dice, "board": board, "is_illegal": True}
            yield {"action": Action.SET_BOARD, "seat": other(seat)} | fields
        case RollEntry(seat, dice) if not _is_left_unplayed(game, index):
            turn = game.turn_at(index)
            steps = layout.write_steps(turn.steps_to(turn.after) if turn.after else (), seat)
            yield {
                "action": layout.ROLLS.index((min(dice), max(dice))),
                "seat": seat,
                "steps": steps,
            }
        case DoubleEntry(seat):
            yield {"action": Action.DOUBLE, "seat": seat}
        case BeaverEntry(seat):
            is_raccoon = isinstance(before, BeaverEntry)
            yield {"action": Action.RACCOON if is_raccoon else Action.BEAVER, "seat": seat}
        case TakeEntry(seat) if not isinstance(before, BeaverEntry):  # a beaver needs no answer
            yield {"action": Action.TAKE, "seat": seat}
        case PassEntry() if isinstance(before, BeaverEntry):
            raise InputError("OGXM cannot hold a beaver or a raccoon that is passed")
        case PassEntry(seat):
            yield {"action": Action.PASS, "seat": seat}
        case ResignationEntry(seat) if game.is_forfeit(record):
            yield {"action": Action.FORFEIT, "seat": seat}
        case ResignationEntry(seat):
            yield {"action": Action.RESIGN, "seat": seat, "resigned": game.outcome.win}
        case _ if entry is game.result:
            yield {"action": Action.GAME_OVER, "seat": LEFT}


def _level(depth: Depth, plies: str) -> Fields:
    if depth.plies:
        return {plies: depth.plies - 1}
    return {"name": str(depth), "rollout": b"\0" if depth == ROLLOUT else None}


def _decisions(game: ReplayedGame, index: int, number: int) -> Iterator[bytes]:
    entry = game.entries[index]
    is_answer = isinstance(entry, CubeEntry) and not isinstance(entry, DoubleEntry)
    turn = game.turns.get(index - is_answer)
    if not turn or getattr(entry, "illegal_board", None):
        return
    # A dance just before a resignation cannot be told from a roll that was never played.
    is_resigned = any(isinstance(each, ResignationEntry) for each in game.entries[index + 1 :][:1])
    if turn.made and not (is_resigned and turn.after == turn.state.position):
        plays = list(_plays(turn))
        yield layout.PLAYS.write({"ply": number, "kind": layout.PLAYS_KIND, "plays": plays})
    if cube := turn.cube:
        verdict = cube_verdict(turn.state, cube)
        right, (loss, _) = verdict.right_action.partition(",")[0], judge_double(verdict, False)
        if isinstance(entry, DoubleEntry):
            loss, _ = judge_double(verdict, True)
        elif isinstance(entry, CubeEntry):
            right, (loss, _) = verdict.answer, judge_answer(verdict, entry.action)
        fields = cube._asdict() | {"double_pass": DOUBLE_PASS, "loss": loss}
        fields |= {"verdict": _VERDICTS.index(right), "level": _level(cube.depth, "cube_plies")}
        yield layout.CUBE.write(fields | {"ply": number, "kind": layout.CUBE_KIND})
    if turn.luck is not None and isinstance(entry, RollEntry):
        yield layout.LUCK.write({"ply": number, "kind": layout.LUCK_KIND, "luck": turn.luck})


def _plays(turn: RatedTurn) -> Iterator[Fields]:
    """The format wants a run for each depth, best first, and the play made in the first run."""
    assert turn.made
    depths = [*dict.fromkeys(play.depth for play in turn.plays)]
    own = depths.index(turn.made.depth)

    def run_of(depth: Depth) -> int:
        return max(own, depths.index(depth))

    ranked = sorted(turn.plays, key=lambda play: (run_of(play.depth), play.loss))
    for run, plays in groupby(ranked, lambda play: run_of(play.depth)):
        for play in plays:
            yield {
                "steps": layout.write_steps(turn.steps_to(play.after), turn.state.seat),
                "equity": turn.equity_of(play),
                "chances": play.chances,
                "level": _level(depths[run], "play_plies"),
                "made": play is turn.made,
            }
