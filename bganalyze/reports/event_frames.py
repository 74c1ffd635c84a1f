"""Builds the tables of a scored event."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations

import pandas as pd

from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament.discrepancy import Discrepancy
from bganalyze.tournament.fibs import START
from bganalyze.tournament.leaderboard import LeaderboardRow, leaderboard
from bganalyze.tournament.result import Result
from bganalyze.tournament.rounds import Naming, round_key
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.tournament.stages.inference import ROUND_ROBIN_SHARE
from bganalyze.tournament.stages.stage import Stage

_MOST_ROUNDS = 40
_MOST_IN_AN_EARLY_CROSSTABLE = 16


class EventFrames:
    """The tables of a whole event or, if `stage` is given, of that stage alone.

    Only a round robin fills the crosstable, and only an event with rounds fills progress.
    """

    def __init__(self, scored: ScoredEvent, stage: Stage | None = None) -> None:
        self._scored = scored
        self._stages = [stage] if stage else scored.stages
        self._standings = (stage or scored).standings
        self._results = (stage or scored).results

    @cached_property
    def by_stage(self) -> list["EventFrames"]:
        if len(self._stages) == 1:
            return [self]
        return [EventFrames(self._scored, stage) for stage in self._stages]

    def standings(self) -> pd.DataFrame:
        return self._table_of_standings

    @cached_property
    def _table_of_standings(self) -> pd.DataFrame:
        event, standings = self._scored.event, self._standings
        optional = {
            "byes": any(standing.byes for standing in standings),
            "net_points": any(standing.sessions for standing in standings),
            "pr_points": event.pr_points,
            "average_pr": event.needs_analysis,
        }
        columns = ["rank", "player", "points", "played", "wins", "losses", "points_for"]
        columns += ["points_against", *(name for name, applies in optional.items() if applies)]
        table = pd.DataFrame(
            [[getattr(s, name) for name in columns] for s in standings], columns=columns
        )
        terms = self._stages[0].terms if len(self._stages) == 1 else event
        for tie_break in terms.tie_breaks:
            if (column := tie_break.replace("-", "_")) not in table:
                table[column] = [s.tie_breaks.get(tie_break) for s in standings]
        if event.fibs:
            table["fibs"] = [round(self._scored.fibs.get(s.player, START), 2) for s in standings]
        if any(standing.status for standing in standings):
            table["status"] = [standing.status for standing in standings]
        return table.convert_dtypes()

    def stages(self) -> pd.DataFrame:
        rows = [
            (
                *(stage.name, stage.format.value, len(stage.standings)),
                *(", ".join(stage.winners) or None, stage.is_finished, " ".join(stage.assumptions)),
            )
            for stage in self._stages
        ]
        columns = ["name", "format", "players", "winner", "finished", "assumed"]
        return pd.DataFrame(rows, columns=columns)

    def places(self) -> pd.DataFrame:
        if not self._stages:
            return pd.DataFrame(columns=["stage", "rank", "player"])
        tables = [frames.standings().astype(object) for frames in self.by_stage]
        names = [stage.name for stage in self._stages]
        return pd.concat(tables, keys=names, names=["stage"]).reset_index("stage")

    def behind(self) -> dict[tuple[str, str], list[Result]]:
        """The results in each cell of the crosstable and of progress, by player and column."""
        numbers = {each.player: str(number) for number, each in enumerate(self._standings, 1)}
        cells = defaultdict(list)
        for result in self._results:
            for player, opponent in permutations(result.players) if all(result.players) else ():
                cells[player, numbers[opponent]].append(result)
        for title, played in self._rounds():
            for result in played:
                for player in result.players:
                    cells[player, title].append(result)
        return dict(cells)

    def crosstable(self) -> pd.DataFrame:
        """A row a player, and a column for each opponent under that opponent's row number."""
        names = [standing.player for standing in self._standings]
        is_small_round_robin = len(names) <= _MOST_IN_AN_EARLY_CROSSTABLE and [
            stage.is_round_robin for stage in self._stages
        ] == [True]
        least = 1 if is_small_round_robin else ROUND_ROBIN_SHARE * len(names) * (len(names) - 1)
        results = self._results if 2 * len(self._results) >= least else []
        cells = defaultdict(list)
        for result in (result for result in results if all(result.players)):
            for seat in SEATS:
                cells[result.players[seat], result.players[other(seat)]].append(
                    _outcome(result, seat)
                )
        if len(names) < 3 or len(cells) < least:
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

    def _rounds(self) -> Iterator[tuple[str, list[Result]]]:
        for stage in self._stages:
            for played in stage.rounds:
                written, key = played[0].round, round_key(played[0].round)
                is_numbered = key.naming is Naming.NUMBERED and not stage.has_two_brackets
                title = f"round {key.order if is_numbered else written}"
                title = title if written else "no round"
                yield (f"{stage.name} {title}" if len(self._stages) > 1 else title), played

    def progress(self) -> pd.DataFrame:
        """A row a player, and for each round the result, the opponent and the wins so far."""
        standings = self._standings
        rounds: dict[str, list[Result]] = defaultdict(list)
        for title, played in self._rounds():
            rounds[title] += played
        table = pd.DataFrame([(s.rank, s.player) for s in standings], columns=["rank", "player"])
        if not 1 < sum(bool(played[0].round) for played in rounds.values()) <= _MOST_ROUNDS:
            return table.head(0)
        wins: dict[str, int] = defaultdict(int)
        for title, played in rounds.items():
            cells: dict[str, str] = {}
            for result in played:
                for seat, name in enumerate(result.players):
                    opponent = result.players[other(seat)]
                    wins[name] += result.winner == seat and bool(opponent)
                    outcome = f"{_outcome(result, seat)} {opponent}" if opponent else "bye"
                    earlier = f"{cells[name]}, " if name in cells else ""
                    cells[name] = f"{earlier}{outcome} ({wins[name]})"
            table[title] = [cells.get(standing.player, "") for standing in standings]
        return table

    def fixtures(self) -> pd.DataFrame:
        rows = [
            (
                *(stage.name, match.round, match.date and match.date.isoformat()),
                *(match.players[0], match.players[1] or None, match.row and match.row.number),
            )
            for stage in self._stages
            for match in stage.fixtures
        ]
        columns = ["stage", "round", "date", "left", "right", "row"]
        return pd.DataFrame(rows, columns=columns).astype({"row": "Int64"})

    def leaderboard(self) -> pd.DataFrame:
        entries = leaderboard(self._results, self._scored.ratings, self._scored.event)
        return pd.DataFrame(entries, columns=LeaderboardRow._fields).astype({"rank": "Int64"})

    def results(self) -> pd.DataFrame:
        rows = []
        for result in self._results:
            rated = self._scored.ratings.get(result.log, ())
            rows.append((
                result.round, result.date and result.date.isoformat(), *result.players,
                *(result.score or (None, None)), result.winner_name or None, result.is_walkover,
                *([rating.pr for rating in rated] or [None, None]),
                result.origin.value, result.row and result.row.number, result.path, result.stage,
            ))  # fmt: skip
        columns = "round date left right left_score right_score winner walkover left_pr right_pr"
        table = pd.DataFrame(rows, columns=[*columns.split(), "source", "row", "path", "stage"])
        table = table.astype(dict.fromkeys(("left_score", "right_score", "row"), "Int64"))
        unused = ["left_pr", "right_pr"] * (not self._scored.event.needs_analysis)
        return table.drop(columns=unused + ["stage"] * (len(self._scored.stages) < 2))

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
