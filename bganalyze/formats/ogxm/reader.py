"""Reads OGXM matches, and the analysis in them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from io import BytesIO
from itertools import count
from typing import NamedTuple

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.values import ROLLOUT, Basis, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats import limits
from bganalyze.formats.ogxm import layout
from bganalyze.formats.ogxm.layout import Action, Fields, Kind, Rule, damaged
from bganalyze.formats.tags import read_heading
from bganalyze.record import (
    STAND_IN,
    STANDS,
    BeaverEntry,
    Comment,
    DoubleEntry,
    Entry,
    GameRecord,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.rules.cube import SEATS, Cube, is_cube_value, other
from bganalyze.rules.dice import high_first
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import as_written
from bganalyze.rules.position import Position
from bganalyze.rules.score import Rules

EPOCH = datetime(1970, 1, 1)
_ANSWERS: dict[int, type[TakeEntry | PassEntry | BeaverEntry]] = {
    Action.TAKE: TakeEntry, Action.PASS: PassEntry,
    Action.BEAVER: BeaverEntry, Action.RACCOON: BeaverEntry,
}  # fmt: skip
_MARKS = (Action.GAME_OVER, Action.MATCH_OVER, Action.FINAL)
_UNREAD = {b"CLCK": "clock times", b"VIDO": "video marks", b"MSIG": "signatures"}


def read_ogxm(data: bytes) -> list[Record]:
    # The limits are on the whole file, so that a stream of matches cannot multiply them.
    plies, decisions, notes = count(1), count(1), count(1)
    return [_Reader(each, plies, decisions, notes).record for each in layout.read_files(data)]


def read_match(content: bytes) -> Record:
    match = layout.MATCH.of(content)
    limits.refuse_above(limits.MATCH_LENGTH, length := match["length"], "the match length")
    if match["variant"] >= len(layout.VARIANTS):
        message = "this variant is not backgammon, Nackgammon or Hypergammon"
        raise UnreadableError(message, Code.UNSUPPORTED_VARIANT)
    tags = {
        "Event": " ".join(str(match[key]) for key in ("event", "year") if key in match),
        "Site": match.get("site") or match.get("city"),
        "Round": match.get("stage") or str(match.get("round", "")),
        "Match ID": match.get("match_id"),
    }
    with suppress(KeyError, OverflowError):
        start, precision = EPOCH + timedelta(0, match["started"] // 1000), "date_precision" in match
        form = ("%Y.%m.%d", "%Y.%m", "%Y")[min(match.get("date_precision", 0), 2)]
        tags |= {"EventDate": f"{start:{form}}", "EventTime": not precision and f"{start:%H.%M}"}
    rules = match.get("rules", 0)
    return Record(
        format="ogxm",
        players=(match.get("white", ""), match.get("black", "")),
        rules=Rules(
            length,
            layout.VARIANTS[match["variant"]],
            crawford=bool(rules & Rule.CRAWFORD or not length),
            jacoby=bool(rules & Rule.JACOBY),
            beavers=bool(rules & Rule.BEAVERS),
            cube_limit=_cube(match["cube_limit"]).value if "cube_limit" in match else None,
        ),
        tags={tag: value for tag, value in tags.items() if value},
    )


def _cube(value: int, owner: int | None = None) -> Cube:
    if value > limits.NUMBER or not is_cube_value(value):
        raise damaged("a cube value is impossible")
    return Cube(value, owner if owner in SEATS else None)


class _Reader:
    def __init__(
        self,
        sections: list[tuple[bytes, bytes]],
        plies: Iterator[int],
        decisions: Iterator[int],
        notes: Iterator[int],
    ) -> None:
        contents: dict[bytes, list[bytes]] = defaultdict(list)
        for name, content in sections:
            contents[name].append(content)
        if not (contents[b"MTCH"] and contents[b"GAME"]):
            raise UnreadableError("this OGXM file holds no game", Code.NOT_A_MATCH)
        limits.refuse_above(limits.OGXM_GAMES, len(contents[b"GAME"]), "the number of games")
        self.record = record = read_match(contents[b"MTCH"][0])
        unread = [words for name, words in _UNREAD.items() if contents[name]]
        self._notes: dict[tuple[int, int], list[str]] = defaultdict(list)
        for note in layout.NOTE.each_in(b"".join(contents[b"ANNO"])):
            limits.refuse_above(limits.OGXM_NOTES, next(notes), "the number of comments")
            lines = filter(None, map(str.strip, note["text"].splitlines()))
            if "key" not in note:  # one with a key is some program's own data
                self._notes[min(note["scope"], layout.OF_PLY), note["at"]] += lines
        read_heading(self._notes[layout.OF_MATCH, 0], record)
        self._block: Fields = {}
        self._decisions: dict[int, dict[int, bytes]] = defaultdict(dict)
        for block, found in zip(contents[b"ANAL"], contents[b"DECS"], strict=False):
            if not self._decisions and self._is_usable(block):
                self._index(found, decisions)
            else:
                unread.append("cubeless or further analyses")
        record.unread = [f"its {words} are not carried over" for words in dict.fromkeys(unread)]
        self._plies, self._number = plies, count()
        record.games = [self._game(*each) for each in enumerate(contents[b"GAME"])]
        match, first = layout.MATCH.of(contents[b"MTCH"][0]), record.games[0]
        first.score = match.get("score", (0, 0))
        limits.refuse_above(limits.NUMBER, max(first.score or ()), "the score")
        if record.rules.crawford and record.rules.is_match_point(first.score or (0, 0)):
            first.crawford = "is_after_crawford" not in match

    def _is_usable(self, content: bytes) -> bool:
        self._block = layout.ANALYSIS.of(content)
        return self._block.get("units") in (layout.IN_EQUITY, layout.IN_MATCH_CHANCES)

    def _index(self, content: bytes, decisions: Iterator[int]) -> None:
        self.record.analyst = self._block.get("model") or self._block.get("model_id", "")
        for body in layout.BYTES.each_in(content):
            limits.refuse_above(limits.OGXM_DECISIONS, next(decisions), "the number of decisions")
            place = layout.DECISION.of(whole := layout.BYTES.write(body))
            self._decisions[place["ply"]][place["kind"]] = whole

    def _game(self, index: int, content: bytes) -> GameRecord:
        stream, game = BytesIO(content), GameRecord(index + 1)
        facts = layout.GAME.read(stream)
        if facts.keys() & {"board", "cube", "owner", "auto_doubles"}:
            value = facts.get("cube", 1) << min(facts.get("auto_doubles", 0), 64)
            board = self._board(facts) or self.record.rules.variant.start
            game.entries.append(SetupEntry(board, _cube(value, facts.get("owner"))))
        game.comments = [Comment(0, line) for line in self._notes[layout.OF_GAME, index]]
        last_words, points = [], facts.get("points", 0)
        for each in layout.PLY.each_in(stream.read()):
            limits.refuse_above(limits.OGXM_PLIES, next(self._plies), "the number of moves")
            number, action = next(self._number), each["action"]
            remarks = self._notes.get((layout.OF_PLY, number), [])
            game.entries += self._entries(each, number)
            if action == Action.SETTLE:
                worth = abs(each.get("settled", 0))
                points = points or (round(worth) if worth == round(worth) else 0)
                remarks = [f"{STANDS}: settled for {worth:g} points", *remarks]
            elif action == Action.NO_ROLL:
                remarks = [STAND_IN.format(21), *remarks]
            if action in (*_MARKS, Action.SETTLE):
                last_words += remarks
            else:
                game.comments += [Comment(len(game.entries), line) for line in remarks]
        if facts.get("winner") in SEATS and points:
            limits.refuse_above(limits.NUMBER, points, "the number of points")
            game.entries.append(ResultEntry(facts["winner"], points))
        game.comments += [Comment(len(game.entries), line) for line in last_words]
        return game

    def _board(self, fields: Fields) -> Position | None:
        board: Position | None = fields.get("board")
        return board and board.with_checkers(self.record.rules.variant.checkers)

    def _entries(self, fields: Fields, number: int) -> list[Entry]:
        action, seat, board = fields["action"], fields["seat"], self._board(fields)
        found = self._decisions.get(number)
        analysis = OgxmAnalysis(self._block, found) if found else None
        if action < len(layout.ROLLS):
            first, second = layout.ROLLS[action]
            play = layout.read_steps(fields["steps"], seat)
            return [RollEntry(seat, high_first((first, second)), play, analysis=analysis)]
        if action in _ANSWERS:
            return [_ANSWERS[action](seat)]
        match action:
            case Action.DOUBLE:
                return [DoubleEntry(seat, analysis=analysis)]
            case Action.RESIGN | Action.RESIGN_MATCH | Action.FORFEIT:
                return [ResignationEntry(seat, ends_match=action != Action.RESIGN)]
            case Action.SET_BOARD if board and "dice" in fields:
                if not all(1 <= die <= 6 for die in fields["dice"]):
                    raise damaged("a roll is impossible")
                mover = other(seat)  # the seat of a set board is that of the player now on roll
                return [
                    RollEntry(mover, fields["dice"], illegal_board=layout.seen_by(board, mover))
                ]
            case Action.SET_BOARD if board:
                return [SetupEntry(board)]
            case Action.SET_CUBE:
                return [SetupEntry(cube=_cube(fields.get("cube", 1), fields.get("owner")))]
            case Action.NO_ROLL:
                return [RollEntry(seat, (2, 1))]
            case Action.NOTHING | Action.SETTLE:
                return []
        if action not in _MARKS:
            raise damaged(f"a move is of the unknown kind {action}")
        return []


class OgxmAnalysis(NamedTuple):
    block: Fields
    decisions: dict[int, bytes]  # by kind

    def _decision(self, kind: int, form: Kind) -> Fields:
        with suppress(KeyError, UnreadableError):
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
        with suppress(KeyError, UnreadableError):
            for play in found["plays"]:
                equity, best = map(scale.equity, (play["equity"], found["plays"][0]["equity"]))
                depth, loss = self._depth("play_plies", found, play), max(0.0, best - equity)
                steps = layout.read_steps(play["steps"], state.seat)
                if after := as_written(state.position, steps):
                    plays.append(Candidate(after, equity, loss, depth, Chances(*play["chances"])))
        return plays

    def luck(self) -> float | None:
        """Beside winning chances, programs do not agree on its unit, so it is not read there."""
        if self.block["units"] != layout.IN_EQUITY:
            return None
        luck: float | None = self._decision(layout.LUCK_KIND, layout.LUCK).get("luck")
        return luck
