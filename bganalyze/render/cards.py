"""A decision in words and figures, the same in a terminal, on a page and in a deck."""

from collections.abc import Iterator, Mapping, Sequence
from math import hypot
from typing import NamedTuple

from bganalyze.equity.cube import CubeVerdict
from bganalyze.equity.pr import STANDARD_ERRORS_IN_95_PERCENT
from bganalyze.equity.values import Chances, Depth
from bganalyze.render.board import draw_board
from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler, indented, safe
from bganalyze.reports.columns import LOSS
from bganalyze.reports.table import Cell, Table, figure, percentage, text
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.position_types import PositionType, position_type
from bganalyze.review.reasons import reasons_for
from bganalyze.review.why import Why
from bganalyze.rules.cube import LEFT, Players, Seat, other, seat_name
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import Position

_DECIMALS = 3
_CUBE_VERBS = {
    "double": "doubled", "no double": "did not double", "take": "took", "pass": "passed",
    "beaver": "beavered",
}  # fmt: skip
_MARK = text("", "Marks the best choice, and the one that was played.")
_EQUITY = figure("equity", "What the choice is worth on average.", decimals=_DECIMALS)
_CUBE_COLUMNS = _MARK, text("action", "The cube action, with its answer."), _EQUITY, LOSS
_PLAY_COLUMNS = (
    _MARK,
    text("play", "The steps of the play."),
    _EQUITY,
    LOSS,
    text("depth", "How far ahead the engine looked."),
    figure("standard_error", "How far off a rollout may be.", "std error", decimals=_DECIMALS),
    percentage("win_chance", "The chance of winning the game.", "wins"),
    percentage("gammon_chance", "The chance of winning a gammon.", "gammons won"),
    percentage("gammon_risk", "The chance of losing a gammon.", "gammons lost"),
)


class Choice(NamedTuple):
    """A play, a cube action or a resignation. All of it is seen by the player who decides."""

    name: str
    equity: float  # rounded, so that it differs from the best one by exactly the printed loss
    loss: float | None  # None for an answer that the opponent should not give
    is_best: bool
    is_made: bool
    depth: Depth | None = None
    standard_error: float | None = None
    chances: Chances | None = None
    after: Position | None = None


class Card(NamedTuple):
    decision: Decision
    players: Players  # by seat
    date: str = ""
    path: str = ""  # of the file, or nothing where `url` opens the move
    url: str = ""
    why: Why | None = None
    asked: Sequence[Position] = ()  # the plays that the user has named

    def name(self, seat: Seat) -> str:
        return seat_name(self.players, seat)

    @property
    def player(self) -> str:
        return self.name(self.decision.seat)

    @property
    def position_type(self) -> PositionType:
        return position_type(self.decision.state.position)

    @property
    def file(self) -> str:
        line = self.decision.line
        return f"{self.path}, line {line}" if self.path and line else self.path

    @property
    def occasion(self) -> str:
        each, day = self.decision, f" on {self.date}" if self.date else ""
        return f"Against {self.name(other(each.seat))}{day}, game {each.game}, move {each.move}"

    @property
    def done(self) -> str:
        made, dice = self.decision.made, self.decision.state.dice
        if self.decision.resignation:
            return made.replace("resign", "resigned")
        return f"played {write_dice(dice)}: {made}" if dice else _CUBE_VERBS[made]

    @property
    def answer(self) -> str:
        """A doubler is also told how the double should be answered."""
        cube, is_doubler = self.decision.cube, self.decision.kind is Kind.DOUBLE
        return cube.right_action if cube and is_doubler else self.decision.best

    @property
    def judgement(self) -> str:
        """Such as `blunder (wrong pass), loses 0.120 or 2.1% of the match`."""
        each = self.decision
        if not each.grade:
            return f"close, loses {each.loss:.3f}" if round(each.loss, _DECIMALS) else "right"
        kind = f" ({each.cube_error.replace('-', ' ')})" if each.cube_error else ""
        cost = "" if each.state.rules.is_money else f" or {each.cost:.1%} of the match"
        at_least = "at least " if each.resignation else ""
        return f"{each.grade}{kind}, loses {at_least}{each.loss:.3f}{cost}"

    @property
    def reasons(self) -> list[str]:
        """Why the choice that was made is wrong, if it is."""
        return self.why.reasons if self.why else reasons_for(self.decision)

    @property
    def choices(self) -> list[Choice]:
        each = self.decision
        if each.cube:
            return list(_cube_actions(each, each.cube))
        if on := each.playing_on:
            return [
                Choice(each.best, on.equity, 0, True, False, on.depth, None, on.chances),
                Choice(each.made, _printed(on.equity, each.loss), each.loss, False, True),
            ]
        return [
            Choice(
                name=each.name(play.after),
                equity=_printed(each.candidates[0].equity, play.loss),
                loss=play.loss,
                is_best=rank == 0,
                is_made=play.after == each.played,
                depth=play.depth,
                standard_error=play.standard_error,
                chances=play.chances,
                after=play.after,
            )
            for rank, play in enumerate(each.candidates)
        ]

    @property
    def table(self) -> Table | None:
        """A resignation has only its remarks."""
        if self.decision.resignation:
            return None
        choices, rows = self.choices, list[list[Cell]]()
        for each in choices:
            rows.append([self._mark(each), each.name, each.equity, each.loss])
            if each.after and each.chances:
                win, gammon, _, lose_gammon, _ = each.chances
                rows[-1] += str(each.depth), each.standard_error, win, gammon, lose_gammon
        table = Table("choices", _CUBE_COLUMNS if self.decision.cube else _PLAY_COLUMNS, rows)
        is_rolled_out = any(each.standard_error is not None for each in choices)
        return table if is_rolled_out else table.without(["standard_error"])

    def _mark(self, choice: Choice) -> str:
        marks = ["best"] if choice.is_best else []
        if choice.is_made:
            is_unanswered = self.decision.cube_action == "double" and not self.decision.answer
            marks.append("played" if choice.after else "doubled" if is_unanswered else "chosen")
        elif choice.after in self.asked:
            marks.append("yours")
        return ", ".join(marks)

    @property
    def remarks(self) -> list[str]:
        """What a reader should know beside the table."""
        each = self.decision
        if each.cube:
            return list(_cube_remarks(each.cube, each.kind, self.name(other(each.state.seat))))
        if each.resignation and each.playing_on:
            roll = "this roll" if each.state.dice else "the worst next roll"
            return [
                f"Resigning is worth {each.resignation.equity:.3f}, "
                f"and playing on is worth {each.playing_on.equity:.3f} ({each.depth}).",
                f"After {roll}, {chances_in_words(each.playing_on.chances, self.player)}",
                "A resignation is no part of PR.",
            ]
        return list(_play_remarks(each))


def card_of(row: Mapping[str, Cell], decision: Decision) -> Card:
    """For a row of the table of mistakes or of decisions."""
    names = str(row["player"] or ""), str(row["opponent"] or "")
    players = names if decision.seat == LEFT else names[::-1]
    return Card(decision, players, str(row["date"] or ""), str(row["path"]))


def _printed(best: float, loss: float) -> float:
    return round(round(best, _DECIMALS) - round(loss, _DECIMALS), _DECIMALS)


def printed_no_double(cube: CubeVerdict) -> float:
    """It differs from a double by exactly the loss, once all three are printed.

    Rounding has to show somewhere. It is put here because the taker's table shares the others.
    """
    return _printed(cube.doubled, cube.doubled - cube.no_double)


def _cube_actions(decision: Decision, cube: CubeVerdict) -> Iterator[Choice]:
    made, looked = decision.cube_action, (cube.depth, cube.standard_error)
    if decision.kind is Kind.ANSWER:
        for answer in ("take", "pass", *(["beaver"] if "beaver" in (cube.answer, made) else [])):
            loss, is_best = cube.after(answer) - cube.doubled, answer == cube.answer
            equity = _printed(-cube.doubled, loss)
            yield Choice(answer, equity, loss, is_best, answer == made, *looked, cube.taker)
        return
    best, facts = max(cube.no_double, cube.doubled), (*looked, cube.taker.flipped())
    equity, loss = printed_no_double(cube), best - cube.no_double
    yield Choice("no double", equity, loss, not cube.is_double, made == "no double", *facts)
    # A double is judged by its best answer, whichever one the opponent gave. A take and a beaver
    # share a row.
    is_passed = (decision.answer or cube.answer) == "pass"
    for answer in ("beaver" if cube.answer == "beaver" else "take", "pass"):
        is_right, equity = answer == cube.answer, cube.after(answer)
        is_best, is_made = (
            is_right and cube.is_double,
            made == "double" and is_passed == (answer == "pass"),
        )
        yield Choice(
            f"double/{answer}",
            equity,
            best - equity if is_right else None,
            is_best,
            is_made,
            *facts,
        )


def _is_noise(gap: float, error: float | None, other_error: float | None) -> bool:
    """Whether a rollout, with these standard errors, cannot tell two choices apart."""
    if error is None or other_error is None:
        return False
    return abs(gap) < STANDARD_ERRORS_IN_95_PERCENT * hypot(error, other_error)


def _play_remarks(decision: Decision) -> Iterator[str]:
    plays = decision.candidates
    if len({each.depth for each in plays}) > 1:
        yield "A play of lesser depth is measured against the best play at that depth."
    close = [
        decision.name(each.after)
        for each in plays[1:]
        if _is_noise(each.loss, each.standard_error, plays[0].standard_error)
    ]
    if len(plays) > 1 and not any(round(each.loss, _DECIMALS) for each in plays):
        yield "These plays are all worth the same."
    elif close:
        yield f"The rollout cannot tell {decision.best} from {' or '.join(close)}."


def _cube_remarks(cube: CubeVerdict, kind: Kind, taker: str) -> Iterator[str]:
    right = f"answer: {cube.answer}" if kind is Kind.ANSWER else f"action: {cube.right_action}"
    error = cube.standard_error
    yield f"Right {right} ({cube.depth}{'' if error is None else f', standard error {error:.3f}'})."
    yield chances_in_words(cube.taker, taker)
    yield _take_point(cube)
    # What a pass is worth is known exactly.
    error_if_doubled = 0 if cube.answer == "pass" else error
    if kind is Kind.DOUBLE and _is_noise(cube.lead_of("double"), error, error_if_doubled):
        yield "The rollout cannot tell a double from no double."
    if _is_noise(cube.double_take - cube.double_pass, error, 0):
        yield "The rollout cannot tell a take from a pass."
    elif not round(cube.double_take - cube.double_pass, _DECIMALS):
        yield "A take and a pass are worth the same."


def chances_in_words(chances: Chances, player: str) -> str:
    win, gammon, _, lose_gammon, _ = chances
    if not gammon and not lose_gammon:
        return f"{player} wins {win:.1%}, and no gammons are in play."
    return f"{player} wins {win:.1%}, with {gammon:.1%} gammons, and is gammoned {lose_gammon:.1%}."


def _take_point(cube: CubeVerdict) -> str:
    plain = f"{cube.take_point:.1%}"
    if cube.live_take_point is None:
        return f"The take point is {plain}, before gammons and recubes."
    if (live := f"{cube.live_take_point:.1%}") == plain:
        return f"The take point is {plain}."
    return f"The take point is about {live} with gammons and recubes, and {plain} without."


def analysis_text(card: Card, style: Styler) -> str:
    table, tone = card.table, ["dim"] if card.decision.candidates else []
    remarks = [style(safe(remark), *tone) for remark in card.remarks]
    return "\n".join([text_table(table, style), *remarks] if table else remarks)


def card_text(card: Card, style: Styler, comments: Sequence[str] = ()) -> str:
    """The board and the analysis, to go under a heading."""
    state = card.decision.board
    board = f"{draw_board(state, card.players, style)}\n{style(state.xgid, 'dim')}"
    parts = board, analysis_text(card, style), comment_text(comments)
    return indented("\n\n".join(filter(None, parts)), 4)


def judgement_text(card: Card, style: Styler) -> str:
    return style(card.judgement, "red" if card.decision.grade == "blunder" else "yellow")


def comment_text(comments: Sequence[str]) -> str:
    return "Comment: " + "\n         ".join(map(safe, comments)) if comments else ""
