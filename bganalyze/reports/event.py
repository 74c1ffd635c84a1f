"""The tables of a scored event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple, cast

from bganalyze.reports import columns as shared
from bganalyze.reports.table import (
    Cell,
    OnAPage,
    Rows,
    Table,
    TableSpec,
    count,
    figure,
    flag,
    prose,
    table,
    text,
)
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament import ranking
from bganalyze.tournament.event import FibsRating
from bganalyze.tournament.labels import Naming
from bganalyze.tournament.results import Result
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.tournament.shapes import ROUND_ROBIN_SHARE
from bganalyze.tournament.stage import Stage

_MOST_ROUNDS = 40
_MOST_IN_AN_EARLY_CROSSTABLE = 16
_RANK = count("rank", "The place, which level players share.")
_ROW = count("row", "The row of the results sheet.")
_STAGE = text("stage", "The stage of the event.")
_ROUND = text("round", "The round.")
_FIBS = figure("fibs", "The FIBS rating.", "FIBS")
_TOTALS = (
    _RANK,
    shared.PLAYER,
    figure("points", "The points for wins, with any for byes and PR."),
    count("played", "Matches and money sessions played."),
    count("wins", "Matches won."),
    count("losses", "Matches lost."),
    count("points_for", "Points scored within the matches."),
    count("points_against", "Points that the opponents scored."),
    count("byes", "Rounds sat out. A bye is not a match played."),
    count("net_points", "Points won less points lost in money play."),
    count("pr_points", "Matches in which the player had the lower PR.", "PR points"),
    figure(
        "average_pr", "The PR over all rated matches; lower is better.", "average PR", decimals=3
    ),
)
_TIE_BREAKS = (
    figure("head_to_head", "Wins against the players who are level."),
    figure("buchholz", "The sum of the opponents' points.", "Buchholz"),
    figure("buchholz_cut", "The same without the weakest opponent.", "Buchholz cut"),
    figure("sonneborn_berger", "The sum of the beaten opponents' points.", "Sonneborn Berger"),
    count("point_difference", "Points for, less points against."),
)
_STATUS = text("status", "Whether the player won, is still in, or went out.")
_STANDING = {column.name: column for column in (*_TOTALS, *_TIE_BREAKS, _FIBS, _STATUS)}


class EventPart(NamedTuple):
    """A whole event or, if `stage` is given, that stage alone."""

    scored: ScoredEvent
    stage: Stage | None = None

    @property
    def stages(self) -> list[Stage]:
        return [self.stage] if self.stage else self.scored.stages

    @property
    def standings(self) -> list[ranking.Standing]:
        return (self.stage or self.scored).standings

    @property
    def results(self) -> list[Result]:
        return (self.stage or self.scored).results

    @property
    def has_prs(self) -> bool:
        return self.scored.event.needs_analysis or any(each.written_prs for each in self.standings)

    def rounds(self) -> dict[str, list[Result]]:
        """The results of each round, under the heading of its column."""
        rounds: dict[str, list[Result]] = defaultdict(list)
        for stage in self.stages:
            for played in stage.rounds:
                written, key = played[0].round, played[0].key
                is_numbered = key.naming is Naming.NUMBERED and stage.format != "double-knockout"
                title = f"round {key.order if is_numbered else written}" if written else "no round"
                rounds[f"{stage.name} {title}" if len(self.stages) > 1 else title] += played
        return rounds

    def behind(self) -> dict[tuple[str, str], list[Result]]:
        """The results in each cell of the crosstable and of progress, by player and column."""
        numbers = {each.player: str(number) for number, each in enumerate(self.standings, 1)}
        cells = defaultdict(list)
        for title, played in self.rounds().items():
            for result in played:
                for player, opponent in permutations(result.players):
                    cells[player, title].append(result)
                    cells[player, numbers.get(opponent, "")].append(result)
        return dict(cells)

    def table(self, spec: TableSpec["EventPart"]) -> Table:
        """The standings, the crosstable and progress have the columns that the event calls for."""
        if spec in (standings, places, crosstable, progress):
            names, *rows = cast(Rows, spec.build(self))
            known = {column.name: column for column in spec.columns}
            columns = [known.get(str(n)) or text(str(n), spec.other_columns, str(n)) for n in names]
            return Table(spec.name, columns, rows, spec.title)
        unused = ["left_pr", "right_pr"] * (not self.has_prs) + ["stage"] * (len(self.stages) < 2)
        return spec.table(spec.build(self)).without(unused if spec is results else ())


@table("standings", "Standings", *_STANDING.values(), is_shown_empty=True)
def standings(part: EventPart) -> Rows:
    """Its first row has the names of its columns."""
    event, players = part.scored.event, part.standings
    unused = {
        "byes": not any(each.byes for each in players),
        "net_points": not any(each.sessions for each in players),
        "pr_points": not event.pr_points,
        "average_pr": not part.has_prs,
    }
    names = [column.name for column in _TOTALS if not unused.get(column.name)]
    columns: dict[str, list[Cell]] = {name: [getattr(s, name) for s in players] for name in names}
    for tie_break in (part.stages[0].terms if len(part.stages) == 1 else event).tie_breaks:
        values: list[Cell] = [each.tie_breaks.get(tie_break) for each in players]
        columns.setdefault(tie_break.replace("-", "_"), values)
    if event.fibs:
        fibs = part.scored.fibs
        columns["fibs"] = [round(fibs.get(s.player, FibsRating()).rating, 2) for s in players]
    if any(each.status for each in players):
        columns["status"] = [each.status for each in players]
    return [list(columns), *zip(*map(_whole_if_all_are, columns.values()), strict=True)]


def _whole_if_all_are(cells: list[Cell]) -> list[Cell]:
    if any(isinstance(cell, float) and not cell.is_integer() for cell in cells):
        return cells
    return [int(cell) if isinstance(cell, float) else cell for cell in cells]


@table(
    "stages",
    "Stages",
    text("name", "The stage of the event.", "stage"),
    text("format", "How the stage is played."),
    count("players", "The players in it."),
    text("winner", "Who won it, once it is finished."),
    flag("finished", "Whether nothing is left to play."),
    prose("assumed", "What was worked out from the results."),
    overview="name format players winner finished",
)
def stages(part: EventPart) -> Iterator[Sequence[Cell]]:
    for stage in part.stages:
        winners, assumed = ", ".join(stage.winners) or None, " ".join(stage.assumptions)
        players = len(stage.standings)
        yield stage.name, stage.format.value, players, winners, stage.is_finished, assumed


@table("places", "Places in each stage", _STAGE, *_STANDING.values())
def places(part: EventPart) -> Rows:
    records = [
        {"stage": stage.name, **record}
        for stage in part.stages
        for record in EventPart(part.scored, stage).table(standings).records()
    ]
    names = list(dict.fromkeys(chain(["stage", "rank", "player"], *records)))
    return [names, *(list(map(record.get, names)) for record in records)]


@table(
    "crosstable",
    "Crosstable",
    count("no", "The number that heads this player's column."),
    shared.PLAYER,
    other_columns="The result against the player with this number.",
)
def crosstable(part: EventPart) -> Rows:
    """Only a round robin fills it."""
    names = [standing.player for standing in part.standings]
    is_small = len(names) <= _MOST_IN_AN_EARLY_CROSSTABLE
    is_early = is_small and [bool(stage.format.legs) for stage in part.stages] == [True]
    least = 1 if is_early else ROUND_ROBIN_SHARE * len(names) * (len(names) - 1)
    cells = defaultdict(list)
    for result in part.results if 2 * len(part.results) >= least else ():
        for seat in SEATS if all(result.players) else ():
            cells[result.players[seat], result.players[other(seat)]].append(_outcome(result, seat))
    names = names if len(names) > 2 and len(cells) >= least else []
    rows: list[Sequence[Cell]] = [["no", "player", *range(1, len(names) + 1)]]
    for number, name in enumerate(names, 1):
        outcomes = ("x" if name == rival else ", ".join(cells[name, rival]) for rival in names)
        rows.append((number, name, *outcomes))
    return rows


@table(
    "progress",
    "Progress by round",
    _RANK,
    shared.PLAYER,
    other_columns="The result, the opponent and, in brackets, the wins so far.",
)
def progress(part: EventPart) -> Rows:
    """Only an event with rounds fills it."""
    rounds = part.rounds()
    if not 1 < sum(bool(played[0].round) for played in rounds.values()) <= _MOST_ROUNDS:
        return [["rank", "player"]]
    wins: dict[str, int] = defaultdict(int)
    columns: list[dict[str, str]] = []
    for played in rounds.values():
        columns.append(cells := dict[str, str]())
        for result in played:
            for seat, name in enumerate(result.players):
                opponent = result.players[other(seat)]
                wins[name] += result.winner == seat and bool(opponent)
                outcome = f"{_outcome(result, seat)} {opponent}" if opponent else "bye"
                earlier = f"{cells[name]}, " if name in cells else ""
                cells[name] = f"{earlier}{outcome} ({wins[name]})"
    rows: Rows = [
        [s.rank, s.player, *(c.get(s.player, "") for c in columns)] for s in part.standings
    ]
    return [["rank", "player", *rounds], *rows]


@table("fixtures", "Still to play", _STAGE, _ROUND, shared.DATE, shared.LEFT, shared.RIGHT, _ROW)
def fixtures(part: EventPart) -> Iterator[Sequence[Cell]]:
    for stage in part.stages:
        for match in stage.fixtures:
            day, (left, right) = str(match.date or "") or None, match.players
            yield stage.name, match.round, day, left, right or None, match.row


@table(
    "leaderboard",
    "PR leaderboard, with 95% intervals",
    count("rank", "The place. It is empty below the event's minimum."),
    *(shared.PLAYER, shared.PR, shared.PR_LOW, shared.PR_HIGH),
    count("matches", "The matches that have a PR."),
    shared.DECISIONS,
)
def leaderboard(part: EventPart) -> Rows:
    return ranking.leaderboard(part.standings, part.scored.event)


@table(
    "ratings",
    "Rating list",
    shared.PLAYER,
    _FIBS,
    figure("change", "The rating, less that at the start.", is_signed=True),
    count("experience", "The sum of the lengths of all the matches finished."),
)
def ratings(part: EventPart) -> Iterator[Sequence[Cell]]:
    """With those who have a rating but did not play, so that the next season can start from it."""
    best_first = sorted(part.scored.fibs.items(), key=lambda each: -each[1].rating)
    for name, (rating, experience) in best_first:
        start = part.scored.event.ratings.get(name, FibsRating()).rating
        yield name, round(rating, 2), round(rating - start, 2), experience


@table(
    "results",
    "Results that count",
    *(_ROUND, shared.DATE, shared.LEFT, shared.RIGHT, shared.LEFT_SCORE, shared.RIGHT_SCORE),
    shared.WINNER,
    flag("walkover", "Whether it was won without play."),
    figure("left_pr", "The left player's PR.", "left PR", decimals=3),
    figure("right_pr", "The right player's PR.", "right PR", decimals=3),
    text("source", "Whether the log or the sheet gave the result."),
    *(_ROW, shared.PATH, _STAGE),
    on_a_page=OnAPage.LAST,
)
def results(part: EventPart) -> Iterator[Sequence[Cell]]:
    for each in part.results:
        yield (
            *(each.round, str(each.date or "") or None, *each.players),
            *(*(each.score or (None, None)), each.winner_name or None, each.is_walkover),
            *ranking.prs_of(each, part.scored.ratings),
            *(each.origin.value, each.row, each.path, each.stage),
        )


@table(
    "discrepancies",
    "Discrepancies",
    text("code", "The kind of discrepancy."),
    prose("message", "What disagrees."),
    _ROW,
    shared.PATH,
    overview="code message",
    is_shown_empty=True,
)
def discrepancies(part: EventPart) -> Rows:
    return [(code.value, *rest) for code, *rest in part.scored.discrepancies]


def _outcome(result: Result, seat: Seat) -> str:
    """One player's side of a result, such as `W 7-3`."""
    score = result.score
    if score and result.is_money:
        return f"net {score[seat] - score[other(seat)]:+}"
    letter = "W" if result.winner == seat else "L"
    if score:
        return f"{letter} {score[seat]}-{score[other(seat)]}"
    return f"{letter} w/o" if result.is_walkover else letter


# In the order shown.
EVENT_TABLES: tuple[TableSpec[EventPart], ...] = (
    *(standings, stages, places, crosstable, progress, fixtures),
    *(leaderboard, ratings, results, discrepancies),
)
EVENT_SPECS = {spec.name: spec for spec in EVENT_TABLES}
