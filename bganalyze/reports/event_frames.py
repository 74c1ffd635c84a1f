"""Builds the tables of a scored event."""

from collections import defaultdict

import pandas as pd

from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament.audit import Discrepancy
from bganalyze.tournament.fibs import START
from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import round_key
from bganalyze.tournament.scoring import ScoredEvent

# An event is a round robin, though perhaps not yet a finished one, if this share of pairs has met.
_ROUND_ROBIN_SHARE = 0.75
_MOST_ROUNDS = 40


class EventFrames:
    """Only a round robin fills the crosstable, and only an event with rounds fills progress."""

    def __init__(self, scored: ScoredEvent) -> None:
        self._scored = scored

    def standings(self) -> pd.DataFrame:
        event, standings = self._scored.event, self._scored.standings
        optional = {
            "net_points": any(standing.sessions for standing in standings),
            "pr_points": event.pr_points,
            "average_pr": event.needs_analysis,
        }
        columns = ["rank", "player", "points", "played", "wins", "losses", "points_for"]
        columns += ["points_against", *(name for name, applies in optional.items() if applies)]
        table = pd.DataFrame(
            [[getattr(s, name) for name in columns] for s in standings], columns=columns
        )
        for tie_break in event.tie_breaks:
            table[tie_break.replace("-", "_")] = [s.tie_breaks[tie_break] for s in standings]
        if event.fibs:
            table["fibs"] = [round(self._scored.fibs.get(s.player, START), 2) for s in standings]
        return table.convert_dtypes()

    def crosstable(self) -> pd.DataFrame:
        """A row a player, and a column for each opponent under that opponent's row number."""
        standings, results = self._scored.standings, self._scored.results
        cells = defaultdict(list)
        for result in (result for result in results if all(result.players)):
            for seat in SEATS:
                cells[result.players[seat], result.players[other(seat)]].append(
                    _outcome(result, seat)
                )
        names = [standing.player for standing in standings]
        if len(names) < 3 or len(cells) < _ROUND_ROBIN_SHARE * len(names) * (len(names) - 1):
            return pd.DataFrame(columns=["no", "player"])
        rows = [
            (
                number,
                name,
                *("x" if name == rival else ", ".join(cells[name, rival]) for rival in names),
            )
            for number, name in enumerate(names, 1)
        ]
        return pd.DataFrame(rows, columns=["no", "player", *(str(row[0]) for row in rows)])

    def progress(self) -> pd.DataFrame:
        """A row a player, and for each round the result, the opponent and the wins so far."""
        standings, results = self._scored.standings, self._scored.results
        rounds = defaultdict(list)
        for result in results:
            rounds[round_key(result.round)].append(result)
        table = pd.DataFrame([(s.rank, s.player) for s in standings], columns=["rank", "player"])
        if not 1 < len(rounds.keys() - {round_key("")}) <= _MOST_ROUNDS:
            return table.head(0)
        wins: dict[str, int] = defaultdict(int)
        for (is_named, number, _), played in sorted(rounds.items()):
            cells = defaultdict(list)
            for result in played:
                for seat, name in zip(SEATS, result.players, strict=True):
                    wins[name] += result.winner == seat
                    opponent = result.players[other(seat)]
                    outcome = f"{_outcome(result, seat)} {opponent}" if opponent else "bye"
                    cells[name].append(f"{outcome} ({wins[name]})")
            written = played[0].round
            title = f"round {written if is_named else number}" if written else "no round"
            table[title] = [", ".join(cells[standing.player]) for standing in standings]
        return table

    def results(self) -> pd.DataFrame:
        rows = []
        for result in sorted(self._scored.results, key=lambda result: round_key(result.round)):
            rated = self._scored.ratings.get(result.log, ())
            rows.append((
                result.round, result.date and result.date.isoformat(), *result.players,
                *(result.score or (None, None)),
                None if result.winner is None else result.players[result.winner],
                result.is_walkover,
                *([rating.pr for rating in rated] or [None, None]),
                result.origin.value, result.row, result.path,
            ))  # fmt: skip
        columns = "round date left right left_score right_score winner walkover left_pr right_pr"
        table = pd.DataFrame(rows, columns=[*columns.split(), "source", "row", "path"])
        table = table.astype(dict.fromkeys(("left_score", "right_score", "row"), "Int64"))
        return (
            table
            if self._scored.event.needs_analysis
            else table.drop(columns=["left_pr", "right_pr"])
        )

    def discrepancies(self) -> pd.DataFrame:
        rows = [(code.value, *rest) for code, *rest in self._scored.discrepancies]
        return pd.DataFrame(rows, columns=Discrepancy._fields).astype({"row": "Int64"})


def _outcome(result: Result, seat: Seat) -> str:
    """One player's side of a result, such as `W 7-3`."""
    score = result.score
    if score and result.is_money:
        return f"net {score[seat] - score[other(seat)]:+}"
    letter = "W" if result.winner == seat else "L"
    if score:
        return f"{letter} {score[seat]}-{score[other(seat)]}"
    return f"{letter} w/o" if result.is_walkover else letter
