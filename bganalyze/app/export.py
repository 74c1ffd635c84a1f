"""Gathers what other programs store with a match or a position: its boards and its analysis."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from bganalyze.app.matches import file_identity
from bganalyze.engine.evaluation import SAME_EQUITY
from bganalyze.engine.method import EngineName, RatingMethod
from bganalyze.equity.values import Candidate, CubeEvaluation, StoredAnalysis
from bganalyze.errors import InputError
from bganalyze.formats.registry import FORMATS, write_file
from bganalyze.formats.replayed import RatedTurn, ReplayedGame, turns_in
from bganalyze.formats.sources import Source, archive_holding
from bganalyze.record import (
    DoubleEntry,
    Entry,
    Record,
    RollEntry,
    SavedPosition,
    SetupEntry,
)
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.following import follow
from bganalyze.replay.match import Game, Match, Move
from bganalyze.replay.progress import Cursor
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.review.study import turn_to_study
from bganalyze.review.turns import Place
from bganalyze.rules.cube import LEFT, Offer, Players
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import Position
from bganalyze.rules.score import Ending, Outcome
from bganalyze.runtime.saving import refuse_to_overwrite, save

UNNAMED = "an unnamed program"


def replayed_record(match: Match, review: Review | None = None) -> Record:
    """The canonical record, with the review's analysis or else with the file's own."""
    decisions: dict[Place, list[Decision]] = defaultdict(list)
    for decision in review.decisions if review else ():
        decisions[decision.place].append(decision)

    def rated(game: Game, number: int, move: Move, state: GameState) -> RatedTurn:
        turn, place = RatedTurn(state, move.after), Place(game.index, number)
        if not review:
            stored = getattr(move.written, "analysis", None)
            return with_stored(turn, stored) if move.is_sure else turn
        if isinstance(game.written, SavedPosition):
            return _studied(turn, isinstance(move.written, DoubleEntry), review.method)
        luck = review.luck.get(place)
        return _with_decisions(turn._replace(luck=luck and luck.equity), decisions[place])

    record = canonical_record(match)
    for game, canonical in zip(match.games, record.games, strict=True):
        places = (at for at, entry in enumerate(canonical.entries) if _starts_a_turn(entry))
        moves = (each for each in enumerate(game.moves, 1) if _starts_a_turn(each[1].written))
        turns = {
            at: rated(game, number, move, state)
            for at, (number, move) in zip(places, moves, strict=True)
            if (state := move.written_state)
        }
        if waiting := _waiting(match, game, review.method if review else None):
            turns[len(canonical.entries)] = waiting
        is_position = isinstance(game.written, SavedPosition)
        record.games[game.index] = ReplayedGame.of(
            canonical, turns=turns, outcome=game.outcome, is_position=is_position
        )
    if any(turn.is_analysed for turn in turns_in(record)):
        source = match.record
        record.analyst = _credit(review.method, source) if review else _analyst_of(source)
    return record


def _starts_a_turn(entry: Entry) -> bool:
    return isinstance(entry, RollEntry | DoubleEntry)


def _waiting(match: Match, game: Game, method: RatingMethod | None) -> RatedTurn | None:
    """The turn of a player who is yet to roll when the game stops."""
    saved, state = game.written, game.last_state
    if not game.moves and saved.entries:
        state = follow(game.start, Cursor(saved, game.index, match.players)).state
    if not isinstance(saved, SavedPosition):
        is_waiting = state and not (state.dice or state.offer or state.outcome)
        return RatedTurn(state) if state and is_waiting else None
    if game.moves:
        return None
    turn = RatedTurn((state or game.start).turned_to(saved.seat))
    return _studied(turn, False, method) if method else with_stored(turn, saved.analysis)


def _analyst_of(record: Record | None) -> str:
    usual = {format.name: format.analyst for format in FORMATS}
    return (record and (record.analyst or usual.get(record.format or ""))) or UNNAMED


def _credit(method: RatingMethod, source: Record | None = None) -> str:
    if method.is_stored:
        return _analyst_of(source)
    ours = str(method._replace(prefers_stored=False))
    ours += "" if method.engine is EngineName.BUILTIN else ", run by bganalyze"
    if method.prefers_stored and (not source or source.has_analysis):
        return f"{_analyst_of(source)} where it had analysed, and elsewhere by {ours}"
    return ours


def with_stored(turn: RatedTurn, stored: StoredAnalysis | None) -> RatedTurn:
    if not stored:
        return turn
    state, plays = turn.state, dict[Position, Candidate]()
    if state.dice and (listed := stored.candidates(state, turn.after)):
        legal = legal_plays(state.position, state.dice)
        for play in listed:
            if play.after in legal:
                plays.setdefault(play.after, play)  # a file may list one play twice
    return turn._replace(
        cube=stored.cube(state) if state.may_double else None,
        plays=list(plays.values()) if turn.after is None or turn.after in plays else (),
        luck=stored.luck() if state.dice else None,
    )


def _studied(turn: RatedTurn, is_doubled: bool, method: RatingMethod) -> RatedTurn:
    state = turn.state
    is_legal = state.dice and turn.after in legal_plays(state.position, state.dice)
    question = turn_to_study(state, turn.after if is_legal else None, "double" * is_doubled, None)
    [found] = method._replace(prefers_stored=False).evaluate([question])
    return turn._replace(
        cube=found.cube if state.may_double else None,
        plays=found.play.candidates if found.play and (is_legal or not turn.after) else (),
        luck=found.luck,
    )


def _with_decisions(turn: RatedTurn, decisions: Iterable[Decision]) -> RatedTurn:
    for decision in decisions:
        if cube := decision.cube:
            figures = cube.no_double, cube.after("take"), cube.depth, cube.taker.flipped()
            turn = turn._replace(cube=CubeEvaluation(*figures))
        elif decision.candidates:
            turn = turn._replace(plays=_listed_plays(decision))
    return turn


def _listed_plays(decision: Decision) -> Sequence[Candidate]:
    """Readers count a play as a decision if the list has a worse one. We go by the first look."""
    plays = decision.candidates
    if decision.counted == (max(play.loss for play in plays) >= SAME_EQUITY):
        return plays
    made = [play._replace(loss=0.0) for play in plays if play.after == decision.played]
    if not decision.counted:
        return made
    from bganalyze.engine.builtin import first_look

    worst = next(play for play in first_look(decision.state)[::-1] if play.after != decision.played)
    worst = worst._replace(equity=plays[0].equity - worst.loss)
    return [*(play for play in plays if play.after != worst.after), worst]


def position_record(turn: RatedTurn, players: Players, analyst: str) -> Record:
    """A double that waits for its answer is the position's one move."""
    if turn.state.outcome or turn.state.offer > Offer.DOUBLE:
        raise InputError("a position after a beaver, or at the end of a game, cannot be saved")
    state = turn.state._replace(offer=Offer.NONE)
    entries: list[Entry] = [SetupEntry(state.seen_by(LEFT), state.cube)]
    if turn.state.offer:
        entries.append(DoubleEntry(state.seat))
    elif state.dice:
        entries.append(RollEntry(state.seat, state.dice))
    game = ReplayedGame(
        1,
        score=state.score,
        crawford=state.crawford,
        entries=entries,
        turns={1: turn._replace(state=state)},
        outcome=Outcome(Ending.UNFINISHED, state.cube.value),
        is_position=True,
    )
    analyst = analyst if turn.is_analysed else ""
    return Record(players=players, rules=state.rules, games=[game], analyst=analyst)


def problem_set(
    rows: Iterable[Mapping[str, Any]], decisions: list[Decision], method: RatingMethod
) -> Iterator[tuple[str, bytes]]:
    """A name and an .xgp file for each decision that `find` lists, in its order."""
    digits = len(str(len(decisions)))
    for number, (row, decision) in enumerate(zip(rows, decisions, strict=True), 1):
        state = decision.state._replace(offer=Offer(decision.kind is Kind.ANSWER))
        turn = _with_decisions(RatedTurn(state, decision.played), [decision])
        names = row["player"] or "", row["opponent"] or ""
        made_by = method._replace(prefers_stored=False)
        if decision.engine == EngineName.STORED:
            made_by = method._replace(engine=EngineName.STORED)
        players = names if decision.seat == LEFT else names[::-1]
        record = position_record(turn, players, _credit(made_by))
        record.tags = {"EventDate": str(row["date"]).replace("-", ".")} if row["date"] else {}
        record.comments = [f"{row['path']}, game {decision.game}, move {decision.move}"]
        yield f"{number:0{digits}}-{decision.kind}.xgp", write_file([record], "xgp")


def save_problems(
    problems: Mapping[str, bytes], output: Path, sources: Sequence[Source], force: bool
) -> None:
    """As a .zip, or else into a folder. Nothing is written if any of it would be refused."""
    if not problems:
        raise InputError("no decision passes these filters, so there is no position to write")
    files = {output / name: data for name, data in problems.items()}
    if output.suffix.lower() == ".zip" and not output.is_dir():
        with ZipFile(content := BytesIO(), "w") as archive:
            for name, data in problems.items():
                archive.writestr(ZipInfo(name), data)
        files = {output: content.getvalue()}
    inputs = {file_identity(archive_holding(each.path) or each.path) for each in sources} - {None}
    for path in files:
        if file_identity(path) in inputs:
            raise InputError(f"--output would replace {path}, which this command reads")
        if not force:
            refuse_to_overwrite(path)
    for path, data in files.items():
        save(path, data, force)
