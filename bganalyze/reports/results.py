"""Who won: matches, games, each player's record, and the cube."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from bganalyze.replay.summary import Summary
from bganalyze.reports import columns as shared
from bganalyze.reports.rows import GameRow
from bganalyze.reports.scope import Scope, day_of
from bganalyze.reports.table import (
    Cell,
    Column,
    ColumnType,
    OnAPage,
    Rows,
    count,
    figure,
    flag,
    percentage,
    table,
    text,
)
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.rules.score import Win

_VERIFIED = flag("verified", "Whether every position of the game could be followed.")
_UNVERIFIED_GAMES = count(
    "unverified_games", "Games with a position that could not be followed.", only_if_any=True
)
_TAKES = "take", "beaver"


def _name(match: Summary, seat: Seat | None) -> str | None:
    return None if seat is None else match.players[seat]


@table(
    "matches",
    "Matches",
    shared.PATH,
    shared.DATE,
    shared.LEFT,
    shared.RIGHT,
    shared.LENGTH,
    shared.LEFT_SCORE,
    shared.RIGHT_SCORE,
    shared.WINNER,
    count("games", "The games in the match."),
    _UNVERIFIED_GAMES,
    flag("valid", "Whether the record has no error."),
    overview="path left right length left_score right_score valid",
    on_a_page=OnAPage.LAST,
)
def matches(scope: Scope) -> Iterator[Sequence[Cell]]:
    for rows in scope.counted.values():
        match, unverified = rows.summary, sum(not game.verified for game in rows.games)
        result = *match.score, _name(match, match.winner), match.games, unverified, match.valid
        yield match.path, day_of(match), *match.players, match.length, *result


@table(
    "games",
    "Games",
    shared.PATH,
    shared.LEFT,
    shared.RIGHT,
    shared.GAME,
    count("left_before", "The left player's score before the game."),
    count("right_before", "The right player's score before the game."),
    flag("crawford", "Whether it is the Crawford game.", "Crawford"),
    shared.WINNER,
    text("ending", "How the game ended."),
    count("cube", "The cube's value at the end."),
    count("multiplier", "1 for a single win, 2 for a gammon, 3 for a backgammon."),
    count("points", "The points won."),
    _VERIFIED,
    is_long=True,
    on_a_page=OnAPage.IF_CHOSEN,
)
def games(scope: Scope) -> Iterator[Sequence[Cell]]:
    for rows in scope.counted.values():
        match = rows.summary
        for game in rows.games:
            start = game.game, game.left_before, game.right_before, game.crawford
            end = game.ending, game.cube, game.multiplier, game.points, game.verified
            yield match.path, *match.players, *start, _name(match, game.winner_seat), *end


@table(
    "players",
    "Players",
    shared.PLAYER,
    count("matches", "Valid matches that were played to the end."),
    count("matches_won", "How many of those the player won."),
    count("games", "Verified games played."),
    count("games_won", "Verified games won."),
    count("points_won", "Points won in verified games."),
    count("points_lost", "Points lost in verified games."),
    count("gammons_won", "Games won by a gammon."),
    count("gammons_lost", "Games lost by a gammon."),
    count("backgammons_won", "Games won by a backgammon."),
    count("backgammons_lost", "Games lost by a backgammon."),
    _UNVERIFIED_GAMES,
    count("invalid_matches", "Matches whose record has an error.", only_if_any=True),
    count("unfinished_matches", "Valid matches that stop before the end.", only_if_any=True),
    count("money_sessions", "Valid sessions of money play.", only_if_any=True),
    overview="player matches matches_won games games_won gammons_won gammons_lost",
)
def players(scope: Scope) -> Rows:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for rows in scope.counted.values():
        match = rows.summary
        for seat, name in enumerate(match.players):
            tally = tallies[name]
            tally[_kind_of(match)] += 1
            tally["matches_won"] += match.valid and match.winner == seat
            for game in rows.games:
                _add_game(tally, game, seat)
    order = sorted(tallies, key=lambda name: (*_busiest_first(tallies[name]), name))
    return [(name, *(tallies[name][c.name] for c in players.columns[1:])) for name in order]


def _kind_of(match: Summary) -> str:
    if not match.valid:
        return "invalid_matches"
    if match.winner is None:
        return "unfinished_matches" if match.is_unfinished else "money_sessions"
    return "matches"


def _add_game(tally: Counter[str], game: GameRow, seat: int) -> None:
    tally["games" if game.verified else "unverified_games"] += 1
    if game.verified and game.winner_seat is not None:
        outcome = "won" if game.winner_seat == seat else "lost"
        tally[f"games_{outcome}"] += 1
        tally[f"points_{outcome}"] += game.points
        if game.multiplier > Win.SINGLE:
            tally[f"{Win(game.multiplier).name.lower()}s_{outcome}"] += 1


def _busiest_first(tally: Counter[str]) -> tuple[int, ...]:
    return -tally["matches"], -tally["matches_won"], -tally["games"]


@table(
    "head-to-head",
    "Head to head",
    shared.PLAYER,
    shared.OPPONENT,
    count("matches", "Valid matches that the two played to the end."),
    count("won", "How many of those the player won."),
    count("lost", "How many of those the opponent won."),
    count("points_won", "Points won in verified games, for money too."),
    count("points_lost", "Points lost in verified games, for money too."),
    Column("last_played", ColumnType.DATE, "The day of their latest match."),
    on_a_page=OnAPage.LAST,
)
def head_to_head(scope: Scope) -> Rows:
    """The busiest player comes first, and so does each player's most frequent opponent."""
    won, points, played = Counter[tuple[str, str]](), Counter[tuple[str, str]](), Counter[str]()
    latest: dict[tuple[str, str], str] = {}
    for rows in scope.counted.values():
        match = rows.summary
        for seat in SEATS:
            pair = match.players[seat], match.players[other(seat)]
            won[pair] += match.valid and match.winner == seat
            played[pair[0]] += match.valid and match.winner is not None
            points[pair] += sum(
                g.points for g in rows.games if g.verified and g.winner_seat == seat
            )
            latest[pair] = max(latest.get(pair, ""), day_of(match) or "")
    records = []
    for (player, opponent), day in latest.items():
        ours, theirs = (player, opponent), (opponent, player)
        results = won[ours] + won[theirs], won[ours], won[theirs], points[ours], points[theirs]
        records.append((player, opponent, *results, day or None))
    return sorted(records, key=lambda row: (-played[row[0]], row[0], -row[2], row[1]))


@table(
    "cube",
    "Cube decisions by player",
    shared.PLAYER,
    count("doubles", "Doubles offered, redoubles included."),
    count("redoubles", "Doubles of a cube that the player owned."),
    count("takes", "Doubles taken, beavers included."),
    count("passes", "Doubles passed."),
    count("beavers", "Doubles answered with a beaver.", only_if_any=True),
    percentage("take_rate", "The share of doubles that the player took."),
    figure("points_after_doubling", "Average net points of a game in which the player doubled."),
    figure("points_after_taking", "Average net points of a game in which the player took."),
    count(
        "slow_post_crawford",
        "Games after the Crawford game in which the trailer did not double at once.",
        "slow post Crawford",
        only_if_any=True,
    ),
    count(
        "unverified_doubles",
        "Doubles in unverified games, which count nowhere else.",
        only_if_any=True,
    ),
)
def cube(scope: Scope) -> Rows:
    tallies: dict[str, Counter[str | None]] = defaultdict(Counter)
    # The net points of each game, which counts once however often the cube went back and forth.
    after: dict[tuple[str, str], dict[tuple[int, int], int]] = defaultdict(dict)
    for place, rows in scope.counted.items():
        names = rows.summary.players
        for seat in SEATS:
            tallies[names[seat]]["slow"] += sum(
                g.verified and g.late_doubler == seat for g in rows.games
            )
        for double in rows.doubles:
            doubler, taker = names[double.seat], names[other(double.seat)]
            tallies[doubler]["double" if double.verified else "unverified"] += 1
            if double.verified:
                tallies[doubler]["redouble"] += double.redouble
                tallies[taker][double.answer] += 1
            if double.verified and double.doubler_points is not None:
                after[doubler, "double"].setdefault((place, double.game), double.doubler_points)
                if double.answer in _TAKES:
                    after[taker, "take"].setdefault((place, double.game), -double.doubler_points)
    records: list[tuple[Any, ...]] = []
    for name, tally in tallies.items():
        takes, passes = tally["take"] + tally["beaver"], tally["pass"]
        counts = tally["double"], tally["redouble"], takes, passes, tally["beaver"]
        rate = takes / (takes + passes) if takes + passes else None
        points = (after[name, action].values() for action in ("double", "take"))
        averages = [fmean(own) if own else None for own in points]
        records.append((name, *counts, rate, *averages, tally["slow"], tally["unverified"]))
    return sorted(records, key=lambda row: (-row[1], -row[3], row[0]))


@table(
    "cube-actions",
    "Cube actions",
    shared.PATH,
    shared.GAME,
    shared.MOVE,
    shared.LINE,
    text("doubler", "The player who doubled."),
    text("taker", "The player who had to answer."),
    shared.LENGTH,
    count("value", "The value that the cube was turned to."),
    flag("redouble", "Whether the doubler owned the cube."),
    count("doubler_score", "The doubler's score before the game."),
    count("taker_score", "The taker's score before the game."),
    count("doubler_pips", "The doubler's pip count."),
    count("taker_pips", "The taker's pip count."),
    text("answer", "Take, pass or beaver."),
    text("outcome", "Whether the doubler won or lost the game."),
    count("doubler_points", "The doubler's net points from the game."),
    _VERIFIED,
    is_long=True,
    on_a_page=OnAPage.IF_CHOSEN,
)
def cube_actions(scope: Scope) -> Iterator[Sequence[Cell]]:
    for rows in scope.counted.values():
        match = rows.summary
        for game, move, line, seat, *double, points, verified in rows.doubles:
            names = match.players[seat], match.players[other(seat)]
            outcome = None if points is None else "won" if points > 0 else "lost"
            yield (
                match.path,
                game,
                move,
                line,
                *names,
                match.length,
                *double,
                outcome,
                points,
                verified,
            )


TABLES = matches, games, players, head_to_head, cube, cube_actions
