"""Who won: matches, games, each player's record, and the cube."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any, TypeAlias

from bganalyze.replay.summary import Summary
from bganalyze.reports import columns as shared
from bganalyze.reports.rows import MatchRows
from bganalyze.reports.scope import Scope, day_of, kind_of
from bganalyze.reports.table import OnAPage, Row, count, day, figure, flag, percentage, table, text
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.score import Win

_VERIFIED = flag("verified", "Whether every position of the game could be followed.")
_UNVERIFIED_GAMES = count(
    "unverified_games", "Games with a position that could not be followed.", only_if_any=True
)
# The column of the players table that counts each kind of match.
_KINDS = {"decided": "matches", "invalid": "invalid_matches", "unfinished": "unfinished_matches"}
_ANSWERS = {"takes": ("take", "beaver"), "passes": ("pass",), "beavers": ("beaver",)}

Tally: TypeAlias = defaultdict[str, Any]  # a row whose counts start at 0
_tally: Callable[[], Tally] = partial(defaultdict, int)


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
def matches(scope: Scope) -> Iterator[Row]:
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
def games(scope: Scope) -> Iterator[Row]:
    for rows in scope.counted.values():
        match = rows.summary
        known = {"path": match.path, "left": match.players[LEFT], "right": match.players[RIGHT]}
        for game in rows.games:
            yield game._asdict() | known | {"winner": _name(match, game.winner_seat)}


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
def players(scope: Scope) -> list[Tally]:
    tallies: dict[str, Tally] = defaultdict(_tally)
    for rows in scope.counted.values():
        for seat, name in enumerate(rows.summary.players):
            _add_match(tallies[name], rows, seat)
    found = (tally | {"player": name} for name, tally in tallies.items())
    return sorted(found, key=lambda r: (-r["matches"], -r["matches_won"], -r["games"], r["player"]))


def _add_match(tally: Tally, rows: MatchRows, seat: Seat) -> None:
    kind = kind_of(rows.summary)
    tally[_KINDS.get(kind, kind)] += 1
    tally["matches_won"] += kind == "decided" and rows.summary.winner == seat
    for game in rows.games:
        tally["games" if game.verified else "unverified_games"] += 1
        if game.verified and game.winner_seat is not None:
            outcome = "won" if game.winner_seat == seat else "lost"
            tally[f"games_{outcome}"] += 1
            tally[f"points_{outcome}"] += game.points
            tally[f"gammons_{outcome}"] += game.multiplier == Win.GAMMON
            tally[f"backgammons_{outcome}"] += game.multiplier == Win.BACKGAMMON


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
    day("last_played", "The day of their latest match."),
    on_a_page=OnAPage.LAST,
)
def head_to_head(scope: Scope) -> Iterator[Row]:
    """The busiest player comes first, and so does each player's most frequent opponent."""
    meetings, played = defaultdict(list), Counter[str]()
    for rows in scope.counted.values():
        for seat, name in enumerate(rows.summary.players):
            meetings[name, rows.summary.players[other(seat)]].append((rows, seat))
            played[name] += kind_of(rows.summary) == "decided"
    found = []
    for pair, own in meetings.items():
        tally = _tally()
        for rows, seat in own:
            _add_match(tally, rows, seat)
        results = tally["matches"], tally["matches_won"], tally["matches"] - tally["matches_won"]
        latest = max(day_of(rows.summary) or "" for rows, _ in own) or None
        found.append((*pair, *results, tally["points_won"], tally["points_lost"], latest))
    yield from sorted(found, key=lambda row: (-played[row[0]], row[0], -row[2], row[1]))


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
def cube(scope: Scope) -> list[Tally]:
    tallies: dict[str, Tally] = defaultdict(_tally)
    # The net points of each game, which counts once however often the cube went back and forth.
    after: dict[tuple[str, str], dict[tuple[int, int], int]] = defaultdict(dict)
    for place, rows in scope.counted.items():
        names = rows.summary.players
        for seat, name in enumerate(names):
            late = (game.verified and game.late_doubler == seat for game in rows.games)
            tallies[name]["slow_post_crawford"] += sum(late)
        for double in rows.doubles:
            doubler, taker = names[double.seat], names[other(double.seat)]
            tallies[doubler]["doubles" if double.verified else "unverified_doubles"] += 1
            if not double.verified:
                continue
            tallies[doubler]["redoubles"] += double.redouble
            for column, counted in _ANSWERS.items():
                tallies[taker][column] += double.answer in counted
            if double.doubler_points is not None:
                after[doubler, "doubling"][place, double.game] = double.doubler_points
                if double.answer in _ANSWERS["takes"]:
                    after[taker, "taking"][place, double.game] = -double.doubler_points
    for name, tally in tallies.items():
        answers = tally["takes"] + tally["passes"]
        tally |= {"player": name, "take_rate": tally["takes"] / answers if answers else None}
        for action in "doubling", "taking":
            points = after[name, action].values()
            tally[f"points_after_{action}"] = fmean(points) if points else None
    return sorted(tallies.values(), key=lambda r: (-r["doubles"], -r["takes"], r["player"]))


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
def cube_actions(scope: Scope) -> Iterator[Row]:
    for rows in scope.counted.values():
        match = rows.summary
        for double in rows.doubles:
            names = {
                "doubler": match.players[double.seat],
                "taker": _name(match, other(double.seat)),
            }
            points = double.doubler_points
            outcome = None if points is None else "won" if points > 0 else "lost"
            known = {"path": match.path, "length": match.length, "outcome": outcome}
            yield double._asdict() | names | known


TABLES = matches, games, players, head_to_head, cube, cube_actions
