"""Reads OGXM matches, and the analysis in them."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from itertools import count
from typing import Any, NamedTuple

from bganalyze.diagnostics import UnreadableError
from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.values import ROLLOUT, Basis, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats import binary, limits
from bganalyze.formats.binary import DamageError
from bganalyze.formats.limits import Tally
from bganalyze.formats.ogxm import layout
from bganalyze.formats.ogxm.layout import Action, Fields, Kind, Rule
from bganalyze.formats.tags import read_heading
from bganalyze.formats.text import lines_of
from bganalyze.record import (
    CUBE_ENTRIES,
    STAND_IN,
    STANDS,
    DoubleEntry,
    Entry,
    GameRecord,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
)
from bganalyze.rules.cube import SEATS, Cube, other
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import as_written
from bganalyze.rules.position import Position, Variant
from bganalyze.rules.score import Rules

_ENDS = (Action.GAME_OVER, Action.MATCH_OVER, Action.FINAL, Action.SETTLE)
_UNREAD = {b"CLCK": "clock times", b"VIDO": "video marks", b"MSIG": "signatures"}
_DATES = ("%Y.%m.%d", "%Y.%m", "%Y")  # by precision


def read_ogxm(data: bytes) -> list[Record]:
    # The limits are on the whole file, so that a stream of matches cannot multiply them.
    plies = Tally(limits.OGXM_PLIES, "the number of moves")
    decisions = Tally(limits.OGXM_DECISIONS, "the number of decisions")
    notes = Tally(limits.OGXM_NOTES, "the number of comments")
    return [_match(sections, plies, decisions, notes) for sections in layout.read_files(data)]


def _match(
    sections: list[tuple[bytes, bytes]], all_plies: Tally, all_decisions: Tally, all_notes: Tally
) -> Record:
    contents: dict[bytes, list[bytes]] = defaultdict(list)
    for name, content in sections:
        contents[name].append(content)
    if not (contents[b"MTCH"] and contents[b"GAME"]):
        return Record()
    limits.refuse_above(limits.OGXM_GAMES, len(contents[b"GAME"]), "the number of games")
    match = layout.MATCH.of(contents[b"MTCH"][0])
    record = read_header(match)
    notes = _notes(b"".join(contents[b"ANNO"]), all_notes)
    read_heading(notes[layout.OF_MATCH, 0], record)
    analyst, analyses = _analyses(contents[b"ANAL"], contents[b"DECS"], all_decisions)
    record.analyst = analyst or record.analyst
    unread = [words for name, words in _UNREAD.items() if contents[name]]
    if len(contents[b"DECS"]) > bool(analyses):
        unread.append("cubeless or further analyses")
    record.unread = [f"its {words} are not carried over" for words in unread]
    # Notes and decisions name a ply by its number in the whole match.
    extras = ((notes.get((layout.OF_PLY, n), []), analyses.get(n)) for n in count())
    for index, stream in enumerate(map(BytesIO, contents[b"GAME"])):
        game, facts = GameRecord(index + 1), layout.GAME.read(stream)
        game.add_comments(notes[layout.OF_GAME, index])
        plies = zip(layout.PLY.each_in(stream.read(), all_plies), extras, strict=False)
        _read_game(game, facts, plies, record.rules.variant)
        record.games.append(game)
    record.games[0].score = score = match.get("score", (0, 0))
    limits.refuse_above(limits.NUMBER, max(score), "the score")
    if record.rules.crawford and record.rules.is_match_point(score):
        record.games[0].crawford = "is_after_crawford" not in match
    return record


def read_header(match: Fields) -> Record:
    length, in_force = match["length"], match.get("rules", 0)
    rules = Rules(
        length,
        binary.variant_numbered(match["variant"]),
        crawford=bool(in_force & Rule.CRAWFORD or not length),
        jacoby=bool(in_force & Rule.JACOBY),
        beavers=bool(in_force & Rule.BEAVERS),
        cube_limit=_cube(match["cube_limit"]).value if "cube_limit" in match else None,
    )
    tags = {
        "Event": " ".join(str(match[key]) for key in ("event", "year") if key in match),
        "Site": match.get("site") or match.get("city", ""),
        "Round": match.get("stage") or str(match.get("round", "")),
        "Match ID": match.get("match_id", ""),
    }
    with suppress(KeyError, OverflowError):
        start = layout.EPOCH + timedelta(seconds=match["started"] // 1000)
        tags["EventDate"] = start.strftime(_DATES[min(match.get("date_precision", 0), 2)])
        tags["EventTime"] = "" if "date_precision" in match else f"{start:%H.%M}"
    return binary.new_record("ogxm", (match.get("white", ""), match.get("black", "")), rules, tags)


def _cube(value: int, owner: int | None = None) -> Cube:
    return binary.checked_cube(value, owner if owner in SEATS else None)


def _notes(content: bytes, tally: Tally) -> dict[tuple[int, int], list[str]]:
    """The lines of comment, by their scope and the number of their game or ply."""
    notes: dict[tuple[int, int], list[str]] = defaultdict(list)
    for note in layout.NOTE.each_in(content, tally):
        if "key" not in note:  # one with a key is some program's own data
            notes[min(note["scope"], layout.OF_PLY), note["at"]] += lines_of(note["text"])
    return notes


def _analyses(
    blocks: list[bytes], contents: list[bytes], tally: Tally
) -> tuple[str, dict[int, "OgxmAnalysis"]]:
    """Who made the first analysis that is cubeful, and what it says of each ply."""
    for block, content in zip(map(layout.ANALYSIS.of, blocks), contents, strict=False):
        if content and block.get("units") in (layout.IN_EQUITY, layout.IN_MATCH_CHANCES):
            decisions: dict[int, dict[int, bytes]] = defaultdict(dict)
            for whole in map(layout.BYTES.write, layout.BYTES.each_in(content, tally)):
                place = layout.DECISION.of(whole)
                decisions[place["ply"]][place["kind"]] = whole
            analyst = block.get("model") or block.get("model_id", "")
            return analyst, {ply: OgxmAnalysis(block, found) for ply, found in decisions.items()}
    return "", {}


def _read_game(game: GameRecord, facts: Fields, plies: Iterable[Any], variant: Variant) -> None:
    if facts.keys() & {"board", "cube", "owner", "auto_doubles"}:
        value = facts.get("cube", 1) << min(facts.get("auto_doubles", 0), 64)
        board = facts.get("board", variant.start).with_checkers(variant.checkers)
        game.entries.append(SetupEntry(board, _cube(value, facts.get("owner"))))
    last_words, points = [], facts.get("points", 0)
    for fields, (remarks, analysis) in plies:
        action = fields["action"]
        if action == Action.SETTLE:
            worth = abs(fields.get("settled", 0))
            points = points or (round(worth) if worth == round(worth) else 0)
            last_words.append(f"{STANDS}: settled for {worth:g} points")
        if action in _ENDS:
            last_words += remarks
            continue
        if action != Action.NOTHING:
            game.entries.append(_entry(fields, analysis, variant))
        game.add_comments([STAND_IN.format(21), *remarks] if action == Action.NO_ROLL else remarks)
    if facts.get("winner") in SEATS and points:
        limits.refuse_above(limits.NUMBER, points, "the number of points")
        game.entries.append(ResultEntry(facts["winner"], points))
    game.add_comments(last_words)


def _entry(fields: Fields, analysis: "OgxmAnalysis | None", variant: Variant) -> Entry:
    action, seat = fields["action"], fields["seat"]
    board = fields["board"].with_checkers(variant.checkers) if "board" in fields else None
    match action:
        case _ if action < len(layout.ROLLS):
            low, high = layout.ROLLS[action]
            play = layout.read_steps(fields["steps"], seat)
            return RollEntry(seat, (high, low), play, analysis=analysis)
        case Action.DOUBLE:
            return DoubleEntry(seat, analysis=analysis)
        case Action.TAKE | Action.PASS:
            return CUBE_ENTRIES[CubeAction[Action(action).name]](seat)
        case Action.BEAVER | Action.RACCOON:
            return CUBE_ENTRIES[CubeAction.BEAVER](seat)
        case Action.RESIGN | Action.RESIGN_MATCH | Action.FORFEIT:
            return ResignationEntry(seat, ends_match=action != Action.RESIGN)
        case Action.SET_BOARD if board and "dice" in fields:
            mover = other(seat)  # the seat of a set board is that of the player now on roll
            dice = binary.checked_dice(fields["dice"])
            return RollEntry(mover, dice, illegal_board=board.from_side(mover))
        case Action.SET_BOARD if board:
            return SetupEntry(board)
        case Action.SET_CUBE:
            return SetupEntry(cube=_cube(fields.get("cube", 1), fields.get("owner")))
        case Action.NO_ROLL:
            return RollEntry(seat, (2, 1))
    raise DamageError(f"a move is of the unknown kind {action}")


class OgxmAnalysis(NamedTuple):
    block: Fields
    decisions: dict[int, bytes]  # by kind

    def _decision(self, kind: int, form: Kind) -> Fields:
        with suppress(KeyError, DamageError, UnreadableError):
            return dict(form.of(self.decisions[kind]))
        return {}

    def _scale(self, state: GameState, decision: Fields) -> EquityScale:
        units = decision.get("units", self.block["units"])
        is_in_chances = units == layout.IN_MATCH_CHANCES and not state.rules.is_money
        return equity_scale(state) if is_in_chances else EquityScale(1, -1)

    def _depth(self, plies: str, *levels: Fields) -> Depth:
        depth = ply(1)
        for level in (each["level"] for each in (self.block, *levels) if "level" in each):
            if level.get("name") in [*Basis] and level["name"] != Basis.SEARCH:
                depth = Depth(Basis(level["name"]))
            elif "rollout" in level:
                depth = ROLLOUT
            elif plies in level and (depth != ROLLOUT or "no_rollout" in level):
                depth = ply(min(level[plies], 9) + 1)
        return depth

    def cube(self, state: GameState) -> CubeEvaluation | None:
        found = self._decision(layout.CUBE_KIND, layout.CUBE)
        if not found.keys() >= {"no_double", "double_take", "double_pass", "chances"}:
            return None
        # The file's match equity table may not be ours, and it is the one that values a pass.
        scale = self._scale(state, found)._replace(win=found["double_pass"])
        no_double, double_take = map(scale.equity, (found["no_double"], found["double_take"]))
        depth = self._depth("cube_plies", found)
        return CubeEvaluation(no_double, double_take, depth, Chances(*found["chances"]))

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        found, plays = self._decision(layout.PLAYS_KIND, layout.PLAYS), []
        scale = self._scale(state, found)
        with suppress(KeyError, DamageError):
            for play in found["plays"]:
                equity, best = map(scale.equity, (play["equity"], found["plays"][0]["equity"]))
                depth, loss = self._depth("play_plies", found, play), max(0.0, best - equity)
                steps = layout.read_steps(play["steps"], state.seat)
                if after := as_written(state.position, steps):
                    plays.append(Candidate(after, equity, loss, depth, Chances(*play["chances"])))
        return plays

    def luck(self) -> float | None:
        """Beside winning chances, programs do not agree on its unit, so it is not read there."""
        found = self._decision(layout.LUCK_KIND, layout.LUCK)
        return found.get("luck") if self.block["units"] == layout.IN_EQUITY else None
