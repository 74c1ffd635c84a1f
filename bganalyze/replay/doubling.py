"""Follows the cube through one game."""

from bganalyze.diagnostics import Code
from bganalyze.record import BeaverEntry, DoubleEntry
from bganalyze.replay.findings import Findings
from bganalyze.rules.cube import Cube, Seat, is_cube_value, other
from bganalyze.rules.score import Rules, Score


class Doubling:
    """The cube, and the double that is waiting for an answer.

    After a faulty cube action it is unknown whether the rest of the record follows it. `rival` is
    the cube under the other reading, and replaces `cube` when a later number agrees with it.
    """

    def __init__(
        self, cube: Cube, rules: Rules, score: Score, crawford: bool, findings: Findings
    ) -> None:
        self.cube = cube
        self.rival: Cube | None = None
        self.to_answer: Seat | None = None
        self._offered: DoubleEntry | BeaverEntry | None = None
        self._rival_if_taken: Cube | None = None
        self._rules = rules
        self._score = score
        self._is_barred = crawford
        self._is_limited = True
        self._findings = findings

    def double(self, double: DoubleEntry, has_opened: bool, on_roll: Seat | None) -> None:
        seat = double.seat
        self._follow_the_record(double)
        self._offer(double, self.rival.taken_by(other(seat)) if self.rival else None)
        if objection := self._objection(seat, has_opened, on_roll):
            self._object(*objection)
        elif self._check_value(double) and self._rules.is_dead(self.cube, self._score, seat):
            message = (
                f"the cube is dead: {self._findings.name(seat)} already wins the match "
                f"with it on {self.cube.value}"
            )
            self._findings.report(Code.DEAD_CUBE_DOUBLE, message)

    def beaver(self, beaver: BeaverEntry) -> None:
        """The taker redoubles at once and keeps the cube, even through a raccoon."""
        is_first = isinstance(self._offered, DoubleEntry)
        self.take()
        self._follow_the_record(beaver)
        self._offer(beaver, None)
        if not self._rules.is_money or self._rules.beavers is False:
            terms = "in this session" if self._rules.is_money else "in a match"
            if is_first:
                self._object(Code.ILLEGAL_BEAVER, f"there are no beavers {terms}")
        elif self._is_at_limit:
            self._object(*self._past_the_limit(beaver.seat, "beaver"))
        else:
            self._check_value(beaver)

    def take(self) -> None:
        if self.to_answer is not None:
            owner = self.cube.owner if isinstance(self._offered, BeaverEntry) else self.to_answer
            self.cube, self.rival = Cube(self.cube.value * 2, owner), self._rival_if_taken
            self.withdraw()

    def withdraw(self) -> None:
        self.to_answer = self._offered = None

    def go_on_without_answer(self) -> None:
        """Play goes on while an offer is open. A beaver needs no written answer; a double does."""
        if self.to_answer is not None and isinstance(self._offered, DoubleEntry):
            self.report_unanswered(self.to_answer)
            self._rival_if_taken = self.cube
        self.take()

    def report_unanswered(self, seat: Seat) -> None:
        message = f"{self._findings.name(seat)} neither takes nor passes this double"
        span = self._offered.span if self._offered else None
        self._findings.report(Code.UNANSWERED_DOUBLE, message, span)

    @property
    def is_beavered(self) -> bool:
        return isinstance(self._offered, BeaverEntry)

    def _offer(self, offer: DoubleEntry | BeaverEntry, rival_if_taken: Cube | None) -> None:
        self._offered, self.to_answer = offer, other(offer.seat)
        self._rival_if_taken = rival_if_taken

    def _follow_the_record(self, offer: DoubleEntry | BeaverEntry) -> None:
        if self.rival and _fits(self.rival, offer) and not _fits(self.cube, offer):
            self.cube, self.rival = self.rival, None

    def _object(self, code: Code, message: str) -> None:
        self._findings.report(code, message)
        self._rival_if_taken = self.cube
        # A redouble in the Crawford game, or further past the limit, is the same fault.
        self._is_barred = False
        self._is_limited &= code is not Code.CUBE_LIMIT

    @property
    def _is_at_limit(self) -> bool:
        return self._is_limited and self._rules.is_at_limit(self.cube)

    def _past_the_limit(self, seat: Seat, verb: str) -> tuple[Code, str]:
        name, limit = self._findings.name(seat), self._rules.cube_limit
        return Code.CUBE_LIMIT, f"{name} cannot {verb}: the cube is limited to {limit}"

    def _objection(
        self, seat: Seat, has_opened: bool, on_roll: Seat | None
    ) -> tuple[Code, str] | None:
        name, opponent = self._findings.name(seat), self._findings.name(other(seat))
        if self._is_barred:
            return Code.CRAWFORD_DOUBLE, f"{name} cannot double: this is the Crawford game"
        if not has_opened:
            return Code.DOUBLE_BEFORE_OPENING, f"{name} cannot double before the opening roll"
        if not self.cube.is_available_to(seat):
            return Code.DOUBLE_WITHOUT_CUBE, f"{name} cannot double: {opponent} owns the cube"
        if self._is_at_limit:
            return self._past_the_limit(seat, "double")
        if on_roll == other(seat):
            return Code.OUT_OF_TURN, f"{name} cannot double: it is {opponent}'s turn"
        return None

    def _check_value(self, offer: DoubleEntry | BeaverEntry) -> bool:
        value = self.cube.value
        if offer.value is None or offer.value == value * 2:
            return True
        message = f"the cube is on {value}, so it turns to {value * 2}, not {offer.value}"
        self._findings.report(Code.WRONG_CUBE_VALUE, message)
        if is_cube_value(offer.value):
            self._rival_if_taken = Cube(offer.value, self.to_answer)
            self.rival = Cube(max(1, offer.value // 2), self.cube.owner)
        return False


def _fits(cube: Cube, offer: DoubleEntry | BeaverEntry) -> bool:
    may_turn = isinstance(offer, BeaverEntry) or cube.is_available_to(offer.seat)
    return may_turn and offer.value in (None, cube.value * 2)
