"""Replays a whole match, keeping the score."""

from dataclasses import replace
from itertools import pairwise

from bganalyze.diagnostics import Code, Diagnostic, found
from bganalyze.record import DoubleEntry, GameRecord, Record
from bganalyze.replay.following import follow
from bganalyze.replay.match import Game, Match
from bganalyze.replay.progress import Cursor, Progress, follow_checkers
from bganalyze.replay.results import Gain, as_written_after, gain_by_next_line, is_carried, settle
from bganalyze.rules.cube import LEFT, Seat
from bganalyze.rules.game import GameState, MatchState
from bganalyze.rules.score import Ending, Outcome, Score
from bganalyze.words import count_of, write_score

# Each of these would only repeat itself in every later game.
_ONCE_A_MATCH = (Code.PLAYER_CHANGED, Code.GAME_AFTER_MATCH, Code.WRONG_CRAWFORD, Code.UNFINISHED)
_MISSTATED = (Code.WRONG_POINTS, Code.WRONG_WINNER)


def replay(record: Record) -> Match:
    """Rebuild every position, rule on every move, and recompute the score."""
    match = _Replay(record).match()
    if match.valid or len(match.games) < 2:
        return match
    if repeat := _first_repeat(match):
        message = (
            f"game {repeat.number} starts from a double in the game before it; this is "
            'the "double repeat" variant of DailyGammon, which is scored by other rules'
        )
        refusal = found(Code.UNSUPPORTED_VARIANT, message, repeat.written.span)
        return replay(Record(record.path, diagnostics=[refusal], lines=record.lines))
    if _disputes_the_last_line(*match.games[-2:]):
        return min(match, _Replay(record, trusts_last_line=True).match(), key=_implausibility)
    return match


def _disputes_the_last_line(resigned: Game, last: Game) -> bool:
    """The last score line contradicts a resigned game, and no later line says which is wrong.

    The last game itself often does: it fits only one of the two scores.
    """
    is_open = resigned.ending is Ending.RESIGNED and not resigned.written.claims_the_match
    return is_open and last.written.score not in (None, last.start_score)


def _implausibility(match: Match) -> tuple[int, bool, int]:
    plays_on = any(each.code is Code.GAME_AFTER_MATCH for each in match.diagnostics)
    return len(match.errors), plays_on, len(match.diagnostics)


class _Replay:
    def __init__(self, record: Record, trusts_last_line: bool = False) -> None:
        self.record, self.rules, self.trusts_last_line = record, record.rules, trusts_last_line
        self.diagnostics = list(record.diagnostics)
        # The two scores differ only after a wrong number that the players carried on with. The true
        # one is reported. The other decides the Crawford game, and when play should have stopped.
        self.true = self.table = MatchState(record.rules)
        self.excused: list[Score] = []  # score lines that would only repeat an error in a result

    def match(self) -> Match:
        games = [self._game(index) for index in range(len(self.record.games))]
        winner = self.true.winner
        is_unclear = any(found.code is Code.UNCLEAR_WINNER for found in self.diagnostics)
        if winner is None and games and self.table.winner is None and not is_unclear:
            winner = self._early_end(games[-1])
        score = self.rules.capped(self.true.score)
        return Match(
            self.record, self.rules, games, _in_file_order(self.diagnostics), score, winner
        )

    def _at(self, game_index: int, entry_index: int | None = None) -> Cursor:
        written = self.record.games[game_index]
        return Cursor(written, game_index, self.record.players, entry_index, self.diagnostics)

    def _game(self, index: int) -> Game:
        at, games_left = self._at(index), len(self.record.games) - index - 1
        crawford = self._open_game(at)
        score, is_after_match = self.table.score, self.table.winner is not None
        gain = gain_by_next_line(self.record.games, index, score)
        if gain and self.trusts_last_line and games_left == 1:
            gain = gain._replace(is_confirmed=True)
        start = self.table.start_of_game(crawford)
        game, outcome = _played(start, at, gain, is_last=not games_left)
        self.diagnostics += game.diagnostics
        self._score(outcome)
        is_misstated = any(found.code in _MISSTATED for found in game.diagnostics)
        self.excused = as_written_after(at.written, score) if is_misstated else []
        # In the last game it may be a forfeit, and OpenGammon writes it in money games.
        claims_the_match = game.result and game.result.ends_match and not game.errors
        if claims_the_match and games_left and self.rules.length and self.table.winner is None:
            message = f"the match is not over: the score is {write_score(self.table.score)}"
            self._at(index, game.entry_index).report(Code.FALSE_MATCH_END, message)
        end_score = self.rules.capped(self.true.score)
        if is_after_match:  # no score is true of this game, so none of its states is
            start = start._replace(score=end_score)
            game.doubt(0)
        game.mark_doubtful_moves()
        is_sure = game.doubtful_from is None
        return Game(
            index=index,
            written=at.written,
            start=start,
            end_score=end_score,
            moves=game.moves,
            outcome=outcome,
            verified=is_sure and not game.errors,
            is_end_sure=is_sure,
            is_after_match=is_after_match,
        )

    def _score(self, outcome: Outcome) -> None:
        won = outcome.winner, outcome.points
        table = self.table.scored(*won)
        if self.true.winner is None:
            self.true = table if self.true is self.table else self.true.scored(*won)
        self.table = table

    def _play_on_at(self, score: Score, is_true: bool = False) -> None:
        self.table = replace(self.table, score=score)
        if is_true:
            self.true = self.table

    def _open_game(self, at: Cursor) -> bool:
        """Check the lines above a game's moves, and say whether it is the Crawford game."""
        game, players = at.written, at.players
        previous = self.record.games[at.game_index - 1].number if at.game_index else game.number - 1
        skipped, is_expected = game.number - previous - 1, game.score in (None, self.table.score)
        if [*map(str.casefold, game.players or players)] != [*map(str.casefold, players)]:
            message = f"the match began between {players[0]} and {players[1]}"
            at.report(Code.PLAYER_CHANGED, f"{message}; the columns stay theirs")
        if game.score and not is_expected:
            self._rule_on_score(at, game.score, skipped)
        score, crawford = self.table.score, self.table.crawford
        if (winner := self.table.winner) is not None:
            final = write_score(self.rules.capped(score))
            message = f"the match is over: {at.name(winner)} has won it, {final}"
            at.report(Code.GAME_AFTER_MATCH, message, game.span)
        if crawford and (at.game_index == 0 or skipped > 0):
            crawford = _seems_crawford(game, score)
        elif game.crawford not in (None, crawford) and self.rules.length != 1:
            claim = "is" if crawford else "is not"
            message = f"at {write_score(score)} this {claim} the Crawford game, unlike its marker"
            at.report(Code.WRONG_CRAWFORD, message, game.span)
        if skipped and is_expected:
            at.report(Code.GAME_NUMBER, f"game {game.number} follows game {previous}", game.span)
        return crawford

    def _rule_on_score(self, at: Cursor, line: Score, skipped: int) -> None:
        """The score line differs from the score so far."""
        games, index, score = self.record.games, at.game_index, self.table.score
        message = f"the score is {write_score(score)}, not {write_score(line)}"
        if line in self.excused:
            self._play_on_at(line)
        elif self.table.winner is not None:
            return
        elif is_carried(games, index, score) or self.rules.winner(line) is not None:
            at.report(Code.WRONG_SCORE, message)  # a typo in this line alone
        elif index == 0:
            message = f"the record starts at {write_score(line)}; earlier points cannot be checked"
            at.report(Code.STARTS_MID_MATCH, message)
            self._play_on_at(line, is_true=True)
        else:
            if skipped > 0:
                message += f"; the record lacks {count_of(skipped, 'game')} before this one"
            at.report(Code.WRONG_SCORE, message)
            is_true = skipped > 0 or at.stands(Code.WRONG_SCORE)
            if is_true or is_carried(games, index, line):
                self._play_on_at(line, is_true)

    def _early_end(self, last: Game) -> Seat | None:
        """Report a record that stops before its end, and give its winner by forfeit, if any."""
        entries = last.written.entries
        at = self._at(last.index, len(entries) - 1 if entries else None)
        place = f"at {write_score(self.true.score)} in a match to {self.rules.length}"
        if self.rules.is_money:
            if last.ending is Ending.UNFINISHED:
                at.report(Code.UNFINISHED, "the last game has no result")
        elif last.ending is Ending.RESIGNED and last.written.claims_the_match:
            message = f"{at.name(last.winner or LEFT)} is given the match {place}"
            at.report(Code.UNFINISHED, f"{message}: a forfeit, or a loss on time")
            return last.winner
        else:
            at.report(Code.UNFINISHED, f"the record stops {place}")
        return None


def _seems_crawford(game: GameRecord, score: Score) -> bool:
    """For a game at match point, where the Crawford game may be one that the record lacks."""
    has_double = any(isinstance(entry, DoubleEntry) for entry in game.entries)
    return min(score) == 0 or not has_double if game.crawford is None else game.crawford


def _played(
    start: GameState, at: Cursor, gain: Gain | None, is_last: bool
) -> tuple[Progress, Outcome]:
    """Automatic doubles are not written, so take the opening cube that fits the record best."""
    attempts = []
    for cube in start.rules.opening_cubes:
        game = follow(start if cube == start.cube else start._replace(cube=cube), at)
        attempts.append((game, settle(game, gain, is_last)))
        if not game.diagnostics:
            return attempts[-1]
    return min(attempts, key=lambda attempt: (attempt[0].errors, len(attempt[0].diagnostics)))


def _in_file_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    first = {each.code: each for each in reversed(diagnostics)}
    kept = (d for d in diagnostics if d.code not in _ONCE_A_MATCH or d is first[d.code])
    return sorted(kept, key=lambda each: each.span[:2] if each.span else (0, 0))


# Recognises DailyGammon's "double repeat" variant, which its files do not name.
# There a taken double does not raise the stakes. The game is played out, and then played again from
# the position of the double, as the next "game" of the file.


def _first_repeat(match: Match) -> Game | None:
    """The first game that breaks from the start, but follows from a double in the game before."""
    for before, game in pairwise(match.games):
        if all(move.is_legal for move, _ in game.rolls()):
            continue
        rolls = [roll for _, roll in game.rolls()]
        doubles = (
            move.written_state for move in before.moves if isinstance(move.written, DoubleEntry)
        )
        is_evidence = sum(bool(roll.play) for roll in rolls) > 1 and not any(
            r.stands for r in rolls
        )
        if is_evidence and any(
            len(follow_checkers(rolls, [state])) > len(rolls) for state in doubles if state
        ):
            return game
    return None
