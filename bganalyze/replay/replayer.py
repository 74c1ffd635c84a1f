"""Replays a whole match, keeping the score."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, found
from bganalyze.record import DoubleEntry, Record
from bganalyze.replay.following import follow
from bganalyze.replay.match import Game, Match
from bganalyze.replay.progress import Cursor, Progress, follow_checkers
from bganalyze.replay.results import Gain, as_written_after, gain_by_next_line, is_carried, settle
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState, MatchState
from bganalyze.rules.score import Ending, Outcome, Score
from bganalyze.words import count_of, write_score

# Each of these would only repeat itself in every later game.
_ONCE_A_MATCH = (Code.PLAYER_CHANGED, Code.GAME_AFTER_MATCH, Code.WRONG_CRAWFORD, Code.UNFINISHED)


class _Scores(NamedTuple):
    """Two scores, which differ only after a wrong number that the players carried on with."""

    true: MatchState  # the one that is reported
    at_the_table: MatchState  # it decides the Crawford game, and when play should have stopped

    def after(self, outcome: Outcome) -> "_Scores":
        true, table = self.true, self.at_the_table.scored(outcome.winner, outcome.points)
        if true.winner is None:
            true = (
                table if true is self.at_the_table else true.scored(outcome.winner, outcome.points)
            )
        return _Scores(true, table)

    def played_at(self, score: Score, is_true: bool = False) -> "_Scores":
        table = replace(self.at_the_table, score=score)
        return _Scores(table if is_true else self.true, table)


def replay(record: Record) -> Match:
    """Rebuild every position, rule on every move, and recompute the score."""
    match = _replayed(record)
    if match.valid or len(match.games) < 2:
        return match
    if repeat := _first_repeat(match):
        message = (
            f"game {repeat.number} starts from a double in the game before it; this is "
            'the "double repeat" variant of DailyGammon, which is scored by other rules'
        )
        refusal = found(Code.UNSUPPORTED_VARIANT, message, repeat.written.span)
        return _replayed(Record(record.path, diagnostics=[refusal], lines=record.lines))
    if _disputes_the_last_line(*match.games[-2:]):
        return min(match, _replayed(record, trusts_last_line=True), key=_implausibility)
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


def _replayed(record: Record, trusts_last_line: bool = False) -> Match:
    rules, start = record.rules, GameState.start(record.rules)
    scores = _Scores(*[MatchState(rules)] * 2)
    games, diagnostics, excused = list[Game](), list(record.diagnostics), list[Score]()
    for index, written in enumerate(record.games):
        at, games_left = Cursor(written, index, record.players), len(record.games) - index - 1
        scores, about_the_line = _score_line(record, at, scores, excused)
        table = scores.at_the_table
        crawford = _is_crawford(record, index, table)
        diagnostics += [*_about_the_heading(record, at, table, crawford), *about_the_line]
        gain = gain_by_next_line(record.games, index, table.score)
        if gain and trusts_last_line and games_left == 1:
            gain = gain._replace(is_confirmed=True)
        state = start._replace(score=table.score, crawford=crawford)
        progress, outcome = _played(state, at, gain, is_last=not games_left)
        scores = scores.after(outcome)
        diagnostics += progress.diagnostics
        if games_left and scores.at_the_table.winner is None:
            diagnostics += _false_match_end(progress, at, scores.at_the_table)
        excused = as_written_after(written, table.score) if _is_misstated(progress) else []
        games.append(_game(at, state, progress, outcome, rules.capped(scores.true.score)))
    winner = scores.true.winner
    is_unclear = any(each.code is Code.UNCLEAR_WINNER for each in diagnostics)
    if winner is None and games and scores.at_the_table.winner is None and not is_unclear:
        winner, warnings = _early_end(record, games[-1], scores.true.score)
        diagnostics += warnings
    score = rules.capped(scores.true.score)
    return Match(record, rules, games, _in_file_order(diagnostics), score, winner)


def _played(
    start: GameState, at: Cursor, gain: Gain | None, is_last: bool
) -> tuple[Progress, Outcome]:
    """Automatic doubles are not written, so take the opening cube that fits the record best."""
    attempts = []
    for cube in start.rules.opening_cubes:
        progress, outcome = settle(follow(start._replace(cube=cube), at), at, gain, is_last)
        if not progress.diagnostics:
            return progress, outcome
        attempts.append((progress, outcome))
    return min(attempts, key=lambda attempt: (attempt[0].errors, len(attempt[0].diagnostics)))


def _game(at: Cursor, start: GameState, progress: Progress, outcome: Outcome, score: Score) -> Game:
    if is_after_match := start.rules.winner(start.score) is not None:
        # No score is true of this game, so none of its states is.
        start, progress = start._replace(score=score), progress.doubting(0)
    return Game(
        index=at.game_index,
        written=at.game,
        start=start,
        end_score=score,
        moves=progress.marked_moves,
        outcome=outcome,
        verified=not progress.errors and progress.doubtful_from is None,
        is_end_sure=progress.doubtful_from is None,
        is_after_match=is_after_match,
    )


def _is_misstated(progress: Progress) -> bool:
    return any(each.code in (Code.WRONG_POINTS, Code.WRONG_WINNER) for each in progress.diagnostics)


def _score_line(
    record: Record, at: Cursor, scores: _Scores, excused: list[Score]
) -> tuple[_Scores, list[Diagnostic]]:
    """The scores at the start of a game. An `excused` line only repeats an error in a result."""
    games, index, table = record.games, at.game_index, scores.at_the_table
    line = at.game.score
    skipped = at.game.number - games[index - 1].number - 1 if index else 0
    if line is None or line == table.score:
        message = f"game {at.game.number} follows game {games[index - 1].number}"
        return scores, [at.diagnostic(Code.GAME_NUMBER, message, at.game.span)] if skipped else []
    if line in excused:
        return scores.played_at(line), []
    if table.winner is not None:
        return scores, []
    message = f"the score is {write_score(table.score)}, not {write_score(line)}"
    if is_carried(games, index, table.score) or record.rules.winner(line) is not None:
        return scores, [at.diagnostic(Code.WRONG_SCORE, message)]  # a typo in this line alone
    if index == 0:
        message = f"the record starts at {write_score(line)}; earlier points cannot be checked"
        return scores.played_at(line, is_true=True), [at.diagnostic(Code.STARTS_MID_MATCH, message)]
    if skipped > 0:
        message += f"; the record lacks {count_of(skipped, 'game')} before this one"
    is_true = skipped > 0 or at.stands(Code.WRONG_SCORE)
    if is_true or is_carried(games, index, line):
        scores = scores.played_at(line, is_true)
    return scores, [at.diagnostic(Code.WRONG_SCORE, message)]


def _is_crawford(record: Record, index: int, table: MatchState) -> bool:
    game = record.games[index]
    is_first_seen = index == 0 or game.number > record.games[index - 1].number + 1
    if not (table.crawford and is_first_seen):
        return table.crawford
    # The Crawford game may be among those that the record lacks.
    has_double = any(isinstance(entry, DoubleEntry) for entry in game.entries)
    return min(table.score) == 0 or not has_double if game.crawford is None else game.crawford


def _about_the_heading(
    record: Record, at: Cursor, table: MatchState, crawford: bool
) -> Iterator[Diagnostic]:
    game, players = at.game, record.players
    names = game.players or players
    if names != players and [*map(str.casefold, names)] != [*map(str.casefold, players)]:
        message = f"the match began between {players[0]} and {players[1]}; the columns stay theirs"
        yield at.diagnostic(Code.PLAYER_CHANGED, message)
    if (winner := table.winner) is not None:
        score = write_score(record.rules.capped(table.score))
        message = f"the match is over: {at.name(winner)} has won it, {score}"
        yield at.diagnostic(Code.GAME_AFTER_MATCH, message, game.span)
    if game.crawford not in (None, crawford) and record.rules.length != 1:
        claim = "is" if crawford else "is not"
        message = f"at {write_score(table.score)} this {claim} the Crawford game, unlike its marker"
        yield at.diagnostic(Code.WRONG_CRAWFORD, message, game.span)


def _false_match_end(progress: Progress, at: Cursor, table: MatchState) -> Iterator[Diagnostic]:
    """In the last game it may be a forfeit, and OpenGammon writes it in money games."""
    result = progress.result
    if result and result.ends_match and not table.rules.is_money and not progress.errors:
        message = f"the match is not over: the score is {write_score(table.score)}"
        yield at.at(result).diagnostic(Code.FALSE_MATCH_END, message)


def _early_end(record: Record, last: Game, score: Score) -> tuple[Seat | None, list[Diagnostic]]:
    """The winner by forfeit, if any, of a record that stops before its end, and the warning."""
    rules, entries = record.rules, last.written.entries
    if rules.is_money and last.ending is not Ending.UNFINISHED:
        return None, []
    at = Cursor(last.written, last.index, record.players, len(entries) - 1 if entries else None)
    place = f"at {write_score(score)} in a match to {rules.length}"
    is_forfeit = last.written.claims_the_match and last.ending is Ending.RESIGNED
    winner = last.winner if is_forfeit else None
    if rules.is_money:
        message = "the last game has no result"
    elif winner is not None:
        message = f"{at.name(winner)} is given the match {place}: a forfeit, or a loss on time"
    else:
        message = f"the record stops {place}"
    return winner, [at.diagnostic(Code.UNFINISHED, message)]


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
