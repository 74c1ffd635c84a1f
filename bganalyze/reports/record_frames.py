"""Builds the tables that need no engine: faults, matches, games, players, the cube and the dice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from bganalyze.diagnostics import Severity
from bganalyze.replay.summary import Summary
from bganalyze.reports.dice_counts import DiceCounts, Hindrance
from bganalyze.reports.frames import ordered
from bganalyze.reports.head_to_head import head_to_head
from bganalyze.reports.headline import Scope
from bganalyze.reports.rows import DoubleRow, GameRow, MatchRows
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.rules.score import Win

if TYPE_CHECKING:
    from bganalyze.reports.placeholders import DiceHabit

_NOT_DECIDED = ("invalid_matches", "unfinished_matches", "money_sessions")
_ROLLS_LEFT_OUT = {
    Hindrance.PARTLY_CLOSED: "from the bar against any closed point",
    Hindrance.CLOSED: "against a closed board",
}


class RecordFrames:
    """A match that was saved twice has its faults listed twice, and counts once in all else."""

    def __init__(self, matches: Sequence[MatchRows], scope: Scope) -> None:
        self._matches, self._scope = matches, scope
        self.chosen = [matches[index] for index in sorted(scope.chosen)]
        self._spellings = {
            each.summary.players: names for each, names in zip(matches, scope.names, strict=True)
        }
        self.counted = {
            index: each
            for index, each in enumerate(matches)
            if each.summary.is_readable and index not in scope.copies
        }

    def player(self, summary: Summary, seat: Seat | None) -> str | None:
        return None if seat is None else self._names(summary)[seat]

    def _names(self, summary: Summary) -> tuple[str, str]:
        return self._spellings[summary.players]

    def diagnostics(self) -> pd.DataFrame:
        return self._diagnostics

    @cached_property
    def _diagnostics(self) -> pd.DataFrame:
        rows = [(each.summary.path, *found) for each in self.chosen for found in each.diagnostics]
        columns = ["path", "line", "severity", "code", "message"]
        return pd.DataFrame(rows, columns=columns).astype({"line": "Int64"})

    def faults(self) -> pd.DataFrame:
        groups = self._diagnostics.groupby(["code", "severity"], as_index=False)
        table = groups.agg(count=("path", "size"), files=("path", "nunique"))
        order = ["severity", "count", "code"]
        return table.sort_values(order, ascending=[True, False, True], ignore_index=True)

    def faults_by_file(self) -> pd.DataFrame:
        found = self._diagnostics
        is_error = found["severity"] == Severity.ERROR.value
        table = (
            found.assign(errors=is_error, warnings=~is_error)
            .sort_values("warnings", kind="stable")
            .groupby("path", as_index=False)
            .agg(
                errors=("errors", "sum"),
                warnings=("warnings", "sum"),
                line=("line", lambda lines: lines.iloc[0]),
                first=("message", "first"),
            )
        )
        return ordered(table, ["errors", "warnings"], "path")

    def duplicates(self) -> pd.DataFrame:
        paths = [each.summary.path for each in self._matches]
        copies, chosen, _ = self._scope
        rows = [(paths[copy], paths[kept]) for copy, kept in copies.items() if copy in chosen]
        return pd.DataFrame(rows, columns=["path", "same_as"])

    def matches(self) -> pd.DataFrame:
        rows = [
            (
                match.path, match.date and match.date.isoformat(), *self._names(match),
                match.length, *match.score, self.player(match, match.winner), match.games,
                sum(not game.verified for game in each.games), match.valid,
            )
            for each in self.counted.values()
            for match in [each.summary]
        ]  # fmt: skip
        columns = "path date left right length left_score right_score winner games unverified_games"
        return pd.DataFrame(rows, columns=[*columns.split(), "valid"])

    @cached_property
    def _games(self) -> pd.DataFrame:
        rows = [
            (each.summary.path, *self._names(each.summary), *game)
            for each in self.counted.values()
            for game in each.games
        ]
        games = pd.DataFrame(rows, columns=["path", "left", "right", *GameRow._fields])
        return games.astype({"verified": bool, "winner_seat": float, "late_doubler": float})

    def games(self) -> pd.DataFrame:
        games = self._games
        winner = games["left"].where(games["winner_seat"] == 0, games["right"])
        games = games.assign(winner_seat=winner.where(games["winner_seat"].notna()))
        return games.rename(columns={"winner_seat": "winner"}).drop(columns="late_doubler")

    @cached_property
    def _seats(self) -> pd.DataFrame:
        """Each game twice, once for each of its players."""
        games = self._games
        return pd.concat(
            games.assign(
                player=games[column],
                won=games["verified"] & (games["winner_seat"] == seat),
                lost=games["verified"] & (games["winner_seat"] == other(seat)),
                late=games["verified"] & (games["late_doubler"] == seat),
            )
            for seat, column in zip(SEATS, ("left", "right"), strict=True)
        )

    def players(self) -> pd.DataFrame:
        seats = self._seats
        gammon, backgammon = (seats["multiplier"] == win for win in (Win.GAMMON, Win.BACKGAMMON))
        tallies = {
            "games": seats["verified"],
            "games_won": seats["won"],
            "points_won": seats["points"] * seats["won"],
            "points_lost": seats["points"] * seats["lost"],
            "gammons_won": seats["won"] & gammon,
            "gammons_lost": seats["lost"] & gammon,
            "backgammons_won": seats["won"] & backgammon,
            "backgammons_lost": seats["lost"] & backgammon,
            "unverified_games": ~seats["verified"],
        }
        table = pd.DataFrame(tallies).groupby(seats["player"]).sum()
        tally = Counter(
            (self.player(each.summary, seat), column)
            for each in self.counted.values()
            for seat in SEATS
            for column in _columns_for(each.summary, seat)
        )
        table = pd.DataFrame(
            {
                column: table.get(column, [tally[name, column] for name in table.index])
                for column in ("matches", "matches_won", *table.columns, *_NOT_DECIDED)
            },
            index=table.index,
        )
        return ordered(table.reset_index(), ["matches", "matches_won", "games"], "player")

    def head_to_head(self) -> pd.DataFrame:
        return head_to_head((each, self._names(each.summary)) for each in self.counted.values())

    @cached_property
    def _doubles(self) -> pd.DataFrame:
        rows = [
            (index, match.path, match.length, names[row.seat], names[other(row.seat)], *row)
            for index, each in self.counted.items()
            for match, names in [(each.summary, self._names(each.summary))]
            for row in each.doubles
        ]
        columns = ["match", "path", "length", "doubler", "taker", *DoubleRow._fields]
        doubles = pd.DataFrame(rows, columns=columns)
        counts = dict.fromkeys(("line", "doubler_pips", "taker_pips"), "Int64")
        return doubles.astype(counts | {"verified": bool, "redouble": bool})

    def cube_actions(self) -> pd.DataFrame:
        doubles = self._doubles
        first = ["path", "game", "move", "line", "doubler", "taker"]
        rest = [column for column in doubles.columns if column not in (*first, "match", "seat")]
        points = doubles["doubler_points"]
        outcome = (
            pd.Series("lost", index=doubles.index).mask(points > 0, "won").where(points.notna())
        )
        table = doubles[first + rest].assign(doubler_points=points.convert_dtypes())
        table.insert(len(table.columns) - 2, "outcome", outcome)
        return table

    def cube(self) -> pd.DataFrame:
        everything = self._doubles.astype({"doubler_points": float})
        doubles = everything[everything["verified"]]
        taken = doubles[doubles["answer"].isin(["take", "beaver"])]
        table = pd.DataFrame(index=pd.Index(sorted(set(self._seats["player"])), name="player"))

        def tally(rows: pd.DataFrame, player: str) -> "pd.Series[int]":
            return rows[player].value_counts().reindex(table.index, fill_value=0)

        def per_game(rows: pd.DataFrame, player: str) -> "pd.Series[float]":
            once_a_game = rows.drop_duplicates(["match", "game", player])
            return once_a_game.groupby(player)["doubler_points"].mean()

        table["doubles"] = tally(doubles, "doubler")
        table["redoubles"] = tally(doubles[doubles["redouble"]], "doubler")
        table["takes"] = tally(taken, "taker")
        table["passes"] = tally(doubles[doubles["answer"] == "pass"], "taker")
        table["beavers"] = tally(doubles[doubles["answer"] == "beaver"], "taker")
        table["take_rate"] = table["takes"] / (table["takes"] + table["passes"])
        table["points_after_doubling"] = per_game(doubles, "doubler")
        table["points_after_taking"] = 0 - per_game(taken, "taker")
        table["slow_post_crawford"] = tally(self._seats[self._seats["late"]], "player")
        table["unverified_doubles"] = tally(everything[~everything["verified"]], "doubler")
        return ordered(table.reset_index(), ["doubles", "takes"], "player")

    def dice(self) -> pd.DataFrame:
        from bganalyze.reports.dice import dice_table  # SciPy is slow to load

        by_player: dict[str, DiceCounts] = defaultdict(DiceCounts)
        for index, each in self.counted.items():
            names, habit = self._names(each.summary), self._habits.get(index)
            for seat, hindrance, counts in each.dice.counts:
                if not habit or hindrance < habit.left_out_from:
                    by_player[names[seat]] += counts
        return dice_table({name: by_player[name] for name in sorted(self._player_names)})

    @cached_property
    def _player_names(self) -> set[str]:
        return {name for each in self.counted.values() for name in self._names(each.summary)}

    @cached_property
    def _habits(self) -> dict[int, "DiceHabit"]:
        from bganalyze.reports.placeholders import find_habits  # SciPy is slow to load

        counted = self.counted.items()
        return find_habits({i: (self._names(each.summary), each.dice) for i, each in counted})

    def placeholder_dice(self) -> pd.DataFrame:
        rows = []
        for index, (least, evidence) in sorted(self._habits.items()):
            each = self.counted[index]
            rolls = sum(n.rolls for _, hindrance, n in each.dice.counts if hindrance >= least)
            if rolls and index in self._scope.chosen:
                rows.append((each.summary.path, rolls, _ROLLS_LEFT_OUT[least], evidence))
        return pd.DataFrame(rows, columns=["path", "rolls", "left_out", "reason"])


def _columns_for(match: Summary, seat: Seat) -> list[str]:
    """The columns of the players table that a match adds to. Only a decided one is a `match`."""
    if not match.valid:
        return ["invalid_matches"]
    if match.winner is None:
        return ["unfinished_matches" if match.is_unfinished else "money_sessions"]
    return ["matches", "matches_won"] if match.winner == seat else ["matches"]
