"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from bganalyze.engine.evaluation import Level
from bganalyze.render.board import draw_board
from bganalyze.render.cards import Card, analysis_text, chances_in_words, comment_text
from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler, safe
from bganalyze.reports.table import Table, figure, percentage, text
from bganalyze.review.study import NO_CUBE, PositionAnalysis, PositionView
from bganalyze.review.why import Why
from bganalyze.rules.cube import seat_name
from bganalyze.rules.plays import write_dice, write_play
from bganalyze.words import count_of

_TEXT_WIDTH = 80
_MOST_PLAYS_UNDER_A_RANKING = 20  # more would push the ranking off the screen
_NO_CRAWFORD_RULE = "This match has no Crawford rule. An ID cannot say so, and is rated with it."
_CUBE_MARKS = {
    "no double, take": "ND", "no double, beaver": "NB", "double, take": "DT", "double, pass": "DP",
    "double, beaver": "DB", "too good, pass": "TG", "too good, take": "TT", NO_CUBE: "-",
}  # fmt: skip
_CUBE_TITLES = {
    "no double": "Why to double", "double": "Why not to double", "take": "Why not to take",
    "pass": "Why not to pass", "beaver": "Why not to beaver",
}  # fmt: skip


def position_text(view: PositionView, analysis: PositionAnalysis | None, style: Styler) -> str:
    state = view.state
    lists_plays = state.dice and not (analysis and (analysis.why or analysis.by_score))
    parts = [
        style(safe(view.caption), "bold"),
        draw_board(state, view.players, style),
        f"{state.xgid}\nGNU ID: {state.gnu_id}\nOGID: {state.ogid}",
        "" if state.rules.crawford or state.rules.is_money else _NO_CRAWFORD_RULE,
        comment_text(view.comments),
        *(_analysis(view, analysis, style) if analysis else ()),
        _legal_plays(view, is_ranked=analysis is not None) if lists_plays else "",
        style(safe(view.hint), "dim") if view.hint else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _analysis(view: PositionView, analysis: PositionAnalysis, style: Styler) -> Iterator[str]:
    if analysis.resignation:
        card = Card(analysis.resignation, view.players)
        yield f"{safe(card.player)} {card.done}: {card.judgement}.\n{analysis_text(card, style)}"
    if analysis.play_decision:
        yield analysis_text(Card(analysis.play_decision, view.players, asked=analysis.asked), style)
    if analysis.cube_decision:
        missed = "A double was missed before this roll.\n" if view.state.dice else ""
        yield missed + analysis_text(Card(analysis.cube_decision, view.players), style)
    elif not view.state.dice and not analysis.resignation:
        yield f"There is no cube decision here.{_outlook(view, analysis)}"
    if analysis.why:
        yield from _why(analysis.why, style)
    if analysis.by_score:
        yield from _by_score(analysis.by_score, style)
    yield f"Rated by {analysis.method}."
    if analysis.method.level is Level.ROLLOUT and (view.played or view.made):
        yield "A match's rating rolls this move out only if the standard level calls it a mistake."


def _outlook(view: PositionView, analysis: PositionAnalysis) -> str:
    if analysis.chances is None:
        return ""
    player = safe(seat_name(view.players, view.state.seat))
    chances = chances_in_words(analysis.chances, player[0].upper() + player[1:])
    return f"\n{chances} The equity is {analysis.equity:+z.3f}."


def _why(why: Why, style: Styler) -> Iterator[str]:
    title = f"Why {why.wrong_choice} is worse" if why.wrong_choice else "Why"
    title = _CUBE_TITLES.get(why.wrong_choice, title)
    yield "\n".join([style(title, "bold", "blue"), *(f"- {reason}" for reason in why.reasons)])
    columns, notes = [text("roll", "The dice.")], list(why.notes)
    for choice in why.choices:
        reply = f"play with {choice}" if why.is_cube else f"reply to {choice}"
        columns += [text(reply, "The best play."), figure("equity", "After it.", decimals=3)]
    if why.is_cube:
        title = "The next roll, market losers first"
        columns += [percentage("loses_the_market", "Of the replies."), figure("by", "On average.")]
        notes.append(f"Equities are the doubler's ({why.depth}).")
        notes.append("A roll loses the market if, after the opponent's reply, a double is a pass.")
        notes.append('"By" is how much more than that pass a take would then cost, on average.')
    else:
        title = "The opponent's roll, costliest first"
        gap = figure("gap", "The first equity less the second.", decimals=3, is_signed=True)
        columns += [gap] if len(why.choices) > 1 else []
        notes.append(f"Equities are those of the player who made the play ({why.depth}).")
    rows = []
    for row in why.rolls:
        replies = (cell for reply in row.replies for cell in (reply.name, reply.equity))
        last = [row.loses_market or None, row.by or None] if why.is_cube else [row.gap]
        rows.append([write_dice(row.dice), *replies, *last][: len(columns)])
    table = text_table(Table("rolls", columns, rows), style)
    yield "\n".join([style(title, "bold", "blue"), table, *(style(n, "dim") for n in notes)])


def _by_score(scores: Sequence[PositionAnalysis], style: Styler) -> Iterator[str]:
    """A grid of letters, and a key. The Crawford game has a row and a column of its own."""
    actions = Counter(each.best for each in scores).most_common()
    marks = {
        best: _CUBE_MARKS.get(best) or ascii_uppercase[n % 26]
        for n, (best, _) in enumerate(actions)
    }
    money, *others = scores
    cells = {}
    for each in others:
        own, theirs = ("1C" if n == 1 and each.state.crawford else str(n) for n in each.state.away)
        cells[own, theirs] = marks[each.best]
    names = sorted({own for own, _ in cells}, key=lambda name: name.replace("1C", "0"))
    columns = [text(name, "The points needed.") for name in ("away", *names)]
    rows = [[own, *(cells.get((own, theirs)) for theirs in names)] for own in names]
    grid = text_table(Table("by-score", columns, rows), style)
    yield f"{style('The right action at each score', 'bold', 'blue')}\n{grid}"
    key = [f"{mark:3} {best}" for best, mark in marks.items()]
    legend = "Rows are the points that the player on roll needs, and columns the opponent's."
    crawford = ["1C is the Crawford game, and 1 a game after it."] if "1C" in names else []
    for_money = f"For money: {money.best}."
    yield "\n".join([*key, for_money, *(style(note, "dim") for note in (legend, *crawford))])


def _legal_plays(view: PositionView, is_ranked: bool) -> str:
    # No-break spaces keep each play on one line.
    plays = [play.replace(" ", "\xa0") for play in map(write_play, view.plays)]
    count = count_of(len(plays), "legal play")
    if is_ranked and len(plays) > _MOST_PLAYS_UNDER_A_RANKING:
        return f"There are {count}. Leave out --analyze to list them all."
    sentence = f"{count}: {', '.join(plays)}" if plays else "No legal play."
    return textwrap.fill(sentence, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")
