"""Replays a whole match, keeping the score."""

from bganalyze.diagnostics import Code, Diagnostic, Span, found
from bganalyze.record import DoubleEntry, GameRecord, Record
from bganalyze.replay.board import Trust
from bganalyze.replay.double_repeat import first_repeat
from bganalyze.replay.findings import SCORE_LINE, Findings, boxed_rulings, standing_entries
from bganalyze.replay.game import Referee
from bganalyze.replay.match import Game, Match, seat_name
from bganalyze.replay.result import settle
from bganalyze.replay.scorelines import as_written_after, gain_by_next_line, is_carried
from bganalyze.rules.cube import Seat
from bganalyze.rules.score import Ending, Outcome, Rules, Score, added
from bganalyze.words import count_of, write_score


def replay(record: Record) -> Match:
    """Rebuild every position, rule on every move, and recompute the score."""
    match = _Scorer(record).run()
    if not match.valid and (repeat := first_repeat(match)):
        message = (
            f"game {repeat.number} starts from a double in the game before it; this is "
            'the "double repeat" variant of DailyGammon, which is scored by other rules'
        )
        refusal = found(Code.UNSUPPORTED_VARIANT, message, repeat.written.span)
        return _Scorer(Record(record.path, diagnostics=[refusal], lines=record.lines)).run()
    if not _has_a_disputed_last_line(match):
        return match
    return min(match, _Scorer(record, trusts_last_line=True).run(), key=_implausibility)


def _has_a_disputed_last_line(match: Match) -> bool:
    """The last score line contradicts a resigned game, and no later line says which is wrong.

    The last game itself often does: it fits only one of the two scores.
    """
    if match.valid or len(match.games) < 2:
        return False
    resigned, last = match.games[-2:]
    is_open = resigned.ending is Ending.RESIGNED and not resigned.written.claims_the_match
    return is_open and last.written.score not in (None, last.start_score)


def _implausibility(match: Match) -> tuple[int, bool, int]:
    plays_on = any(found.code is Code.GAME_AFTER_MATCH for found in match.diagnostics)
    return len(match.errors), plays_on, len(match.diagnostics)


class _Scorer:
    """Keeps two scores, which differ only after a wrong number that the players carried on with.

    `total` is the true one, and is reported. `table` is the one they played at, so it decides
    the Crawford game and when play should have stopped.
    """

    def __init__(self, record: Record, trusts_last_line: bool = False) -> None:
        self.record = record
        self._trusts_last_line = trusts_last_line
        self.rules: Rules = record.rules
        self.total: Score = (0, 0)
        self.table: Score = (0, 0)
        self.games: list[Game] = []
        self.diagnostics = list(record.diagnostics)
        self._excused: list[Score] = []  # lines that would only repeat an error already reported
        self._has_had_crawford = False
        self._reported: set[Code] = set()
        self._boxed = boxed_rulings(record)

    def run(self) -> Match:
        for index in range(len(self.record.games)):
            self._play(index)
        winner = self.rules.winner(self.total)
        if winner is None and self.games:
            winner = self._rule_on_early_end(self.games[-1])
        self.diagnostics.sort(key=_file_order)
        score = self.rules.capped(self.total)
        return Match(self.record, self.rules, self.games, self.diagnostics, score, winner)

    def _findings(self, game: GameRecord) -> Findings:
        standing = standing_entries(game, self._boxed.get(game.number, set()))
        return Findings(game, self.record.players, standing)

    def _once(self, findings: Findings, code: Code, message: str, span: Span | None = None) -> None:
        if code not in self._reported:
            self._reported.add(code)
            findings.report(code, message, span)

    def _play(self, index: int) -> None:
        written = self.record.games[index]
        findings = self._findings(written)
        self._check_players(written, findings)
        self._check_score_line(index, findings)
        crawford = self._is_crawford(index, findings)
        referee, outcome = self._watch(index, crawford)
        start = self.table
        self._add(outcome, written, referee)
        self._check_claim_to_the_match(index, referee)
        self.diagnostics += findings.diagnostics + referee.findings.diagnostics
        is_verified = referee.board.trust is not Trust.LOST and not referee.findings.errors
        is_suspect = referee.board.is_broken_by_play
        trusted = 0 if is_suspect else sum(move.before is not None for move in referee.moves)
        self.games.append(
            Game(
                index=index,
                written=written,
                rules=self.rules,
                start_score=start,
                end_score=self.rules.capped(self.total),
                crawford=crawford,
                moves=referee.moves,
                outcome=outcome,
                verified=is_verified,
                trusted_moves=trusted,
                faulty_moves=referee.findings.faulty_moves,
            )
        )

    def _watch(self, index: int, crawford: bool) -> tuple[Referee, Outcome]:
        """Automatic doubles are not written, so take the opening cube that fits the record best."""
        games, rules = self.record.games, self.rules
        gain = gain_by_next_line(games, index, self.table)
        if gain and self._trusts_last_line and index + 2 == len(games):
            gain = gain._replace(is_confirmed=True)
        attempts = []
        for cube in rules.opening_cubes:
            findings = self._findings(games[index])
            referee = Referee(games[index], rules, self.table, crawford, cube, findings)
            attempts.append((referee, settle(referee.watch(), gain, index + 1 == len(games))))
            if not findings.diagnostics:
                break
        return min(attempts, key=lambda a: (a[0].findings.errors, len(a[0].findings.diagnostics)))

    def _add(self, outcome: Outcome, written: GameRecord, referee: Referee) -> None:
        wrong = {Code.WRONG_POINTS, Code.WRONG_WINNER}
        is_misstated = any(found.code in wrong for found in referee.findings.diagnostics)
        self._excused = as_written_after(written, self.table) if is_misstated else []
        if outcome.winner is not None:
            self.table = added(self.table, outcome.winner, outcome.points)
            if self.rules.winner(self.total) is None:
                self.total = added(self.total, outcome.winner, outcome.points)

    def _check_claim_to_the_match(self, index: int, referee: Referee) -> None:
        """In the last game it may be a forfeit, and OpenGammon writes it in money games."""
        result, findings, rules = referee.result, referee.findings, self.rules
        goes_on = index + 1 < len(self.record.games) and rules.winner(self.table) is None
        if result and result.ends_match and goes_on and not rules.is_money and not findings.errors:
            message = f"the match is not over: the score is {write_score(self.table)}"
            findings.report(Code.FALSE_MATCH_END, message)

    def _check_players(self, game: GameRecord, findings: Findings) -> None:
        players = self.record.players
        if game.players and [n.casefold() for n in game.players] != [n.casefold() for n in players]:
            message = (
                f"the match began between {players[0]} and {players[1]}; the columns stay theirs"
            )
            self._once(findings, Code.PLAYER_CHANGED, message)

    def _check_score_line(self, index: int, findings: Findings) -> None:
        games = self.record.games
        game, line = games[index], games[index].score
        expected_number = games[index - 1].number + 1 if index else game.number
        if line is None or line == self.table:
            if game.number != expected_number:
                message = f"game {game.number} follows game {expected_number - 1}"
                findings.report(Code.GAME_NUMBER, message, game.span)
        elif line in self._excused:
            self.table = line
        elif self.rules.winner(self.table) is None:
            self._rule_on_score_line(index, line, game.number - expected_number, findings)
        if (winner := self.rules.winner(self.table)) is not None:
            score = write_score(self.rules.capped(self.table))
            message = f"the match is over: {findings.name(winner)} has won it, {score}"
            self._once(findings, Code.GAME_AFTER_MATCH, message, game.span)

    def _rule_on_score_line(
        self, index: int, line: Score, skipped: int, findings: Findings
    ) -> None:
        games = self.record.games
        is_slip = is_carried(games, index, self.table) or self.rules.winner(line) is not None
        message = f"the score is {write_score(self.table)}, not {write_score(line)}"
        if index == 0 and not is_slip:
            message = f"the record starts at {write_score(line)}; earlier points cannot be checked"
            findings.report(Code.STARTS_MID_MATCH, message)
            self.total = self.table = line
            return
        if skipped > 0 and not is_slip:
            message += f"; the record lacks {count_of(skipped, 'game')} before this one"
        findings.report(Code.WRONG_SCORE, message)
        if not is_slip and (skipped > 0 or findings.stands(Code.WRONG_SCORE)):
            self.total = self.table = line
        elif not is_slip and is_carried(games, index, line):
            self.table = line

    def _is_crawford(self, index: int, findings: Findings) -> bool:
        game, rules, score = self.record.games[index], self.rules, self.table
        is_crawford = rules.crawford and rules.is_match_point(score) and not self._has_had_crawford
        is_first_seen = index == 0 or game.number > self.record.games[index - 1].number + 1
        if is_crawford and is_first_seen:
            # The Crawford game may be among those that the record lacks.
            has_double = any(isinstance(entry, DoubleEntry) for entry in game.entries)
            seems_so = min(score) == 0 or not has_double
            is_crawford = min(score) < max(score) and (
                seems_so if game.crawford is None else game.crawford
            )
        self._has_had_crawford |= rules.is_match_point(score)
        if game.crawford not in (None, is_crawford) and rules.length != 1:
            claim = "is" if is_crawford else "is not"
            message = f"at {write_score(score)} this {claim} the Crawford game, unlike its marker"
            self._once(findings, Code.WRONG_CRAWFORD, message, game.span)
        return is_crawford

    def _rule_on_early_end(self, last: Game) -> Seat | None:
        """Warn of a record that stops before its end. Gives the winner of a forfeit."""
        is_over = self.rules.winner(self.table) is not None
        if is_over or (self.rules.is_money and last.ending is not Ending.UNFINISHED):
            return None
        findings = self._findings(last.written)
        findings.entry = max(SCORE_LINE, len(last.written.entries) - 1)
        place = f"at {write_score(self.total)} in a match to {self.rules.length}"
        is_forfeit = last.written.claims_the_match and last.ending is Ending.RESIGNED
        if self.rules.is_money:
            message = "the last game has no result"
        elif is_forfeit and last.winner is not None:
            name = seat_name(self.record.players, last.winner)
            message = f"{name} is given the match {place}: a forfeit, or a loss on time"
        else:
            message = f"the record stops {place}"
        findings.report(Code.UNFINISHED, message)
        self.diagnostics += findings.diagnostics
        return last.winner if is_forfeit else None


def _file_order(diagnostic: Diagnostic) -> tuple[int, int]:
    return diagnostic.span[:2] if diagnostic.span else (0, 0)
