"""One position in full: its board, IDs, legal plays and, if asked for, the engine's view."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from bganalyze.app.show import PositionView
from bganalyze.app.study import Answers
from bganalyze.engine.evaluation import Level
from bganalyze.render import decisions
from bganalyze.render.board import draw_board
from bganalyze.render.decisions import method_json
from bganalyze.render.files.match_json import JsonObject
from bganalyze.render.tables import text_table
from bganalyze.render.terminal import Styler, safe
from bganalyze.reports.table import Table, figure, percentage, text
from bganalyze.review.decisions import Kind
from bganalyze.review.study import PositionAnalysis
from bganalyze.review.why import RollRow, Why
from bganalyze.rules.cube import other, seat_name
from bganalyze.rules.ids import write_gnu_id, write_xgid
from bganalyze.rules.plays import name_play, write_dice, write_play
from bganalyze.words import count_of

_TEXT_WIDTH = 80
_MOST_PLAYS_UNDER_A_RANKING = 20  # more would push the ranking off the screen
_NO_CUBE = "no cube"
_NO_CRAWFORD_RULE = "This match has no Crawford rule. An ID cannot say so, and is rated with it."
_CUBE_MARKS = {
    "no double, take": "ND", "no double, beaver": "NB", "double, take": "DT", "double, pass": "DP",
    "double, beaver": "DB", "too good, pass": "TG", "too good, take": "TT", _NO_CUBE: "-",
}  # fmt: skip
_CUBE_TITLES = {
    "no double": "Why to double", "double": "Why not to double", "take": "Why not to take",
    "pass": "Why not to pass", "beaver": "Why not to beaver",
}  # fmt: skip


def position_text(view: PositionView, answers: Answers | None, style: Styler) -> str:
    state = view.state
    lists_plays = state.dice and not (answers and (answers.why or answers.by_score))
    parts = [
        style(safe(view.caption), "bold"),
        draw_board(state, view.players, style),
        f"{write_xgid(state)}\nGNU ID: {write_gnu_id(state)}\nOGID: {state.ogid}",
        "" if state.rules.crawford or state.rules.is_money else _NO_CRAWFORD_RULE,
        decisions.comment_text(view.comments),
        *(_analysis(view, answers, style) if answers else ()),
        _legal_plays(view, is_ranked=answers is not None) if lists_plays else "",
        style(safe(view.hint), "dim") if view.hint else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _analysis(view: PositionView, answers: Answers, style: Styler) -> Iterator[str]:
    state, analysis = view.state, answers.analysis
    if wrong := analysis.resignation:
        done = f"{safe(seat_name(view.players, wrong.seat))} {decisions.what_was_done(wrong)}"
        reasons = decisions.decision_text(wrong, view.players, style)
        yield f"{done}: {decisions.judgement(wrong)}.\n{reasons}"
    if analysis.candidates:
        yield decisions.plays_text(state, analysis.candidates, view.played, style, answers.asked)
    if analysis.cube:
        taker = safe(seat_name(view.players, other(state.seat)))
        kind = Kind.ANSWER if state.offer else Kind.DOUBLE
        missed = "no double" if state.dice else ""
        cube = decisions.cube_text(analysis.cube, taker, kind, view.made or missed, style)
        yield f"A double was missed before this roll.\n{cube}" if missed else cube
    elif not state.dice and not wrong:
        yield f"There is no cube decision here.{_outlook(view, analysis)}"
    if answers.why:
        yield from _why(answers.why, style)
    if answers.by_score:
        yield from _by_score(answers.by_score, style)
    yield f"Rated by {analysis.method}."
    if analysis.method.level is Level.ROLLOUT and (view.played or view.made):
        yield "A match's rating rolls this move out only if the standard level calls it a mistake."


def _outlook(view: PositionView, analysis: PositionAnalysis) -> str:
    if analysis.chances is None:
        return ""
    player = safe(seat_name(view.players, view.state.seat))
    chances = decisions.chances_in_words(analysis.chances, player[0].upper() + player[1:])
    return f"\n{chances} The equity is {analysis.equity:+z.3f}."


def _why(why: Why, style: Styler) -> Iterator[str]:
    title = f"Why {why.wrong_choice} is worse" if why.wrong_choice else "Why"
    title = _CUBE_TITLES.get(why.wrong_choice, title)
    yield "\n".join([style(title, "bold", "blue"), *(f"- {reason}" for reason in why.reasons)])
    is_cube = why.rolls[0].market_loss is not None
    columns = [text("roll", "The dice.")]
    for choice in why.choices:
        reply = f"play with {choice}" if is_cube else f"reply to {choice}"
        columns += [text(reply, "The best play."), figure("equity", "After it.", decimals=3)]
    if is_cube:
        columns += [percentage("loses_the_market", "Of the replies."), figure("by", "On average.")]
    elif len(why.choices) > 1:
        columns += [figure("gap", "The first equity less the second.", decimals=3, is_signed=True)]
    rows = [
        [
            write_dice(row.dice),
            *(cell for reply in row.replies for cell in (reply.name, reply.equity)),
            *((each or None for each in row.market_loss) if row.market_loss else [row.gap]),
        ][: len(columns)]
        for row in why.rolls
    ]
    title = (
        "The next roll, market losers first" if is_cube else "The opponent's roll, costliest first"
    )
    whose = "the doubler's" if is_cube else "those of the player who made the play"
    notes = [*why.notes, f"Equities are {whose} ({why.depth})."]
    if is_cube:
        notes += ["A roll loses the market if, after the opponent's reply, a double is a pass."]
    table = text_table(Table("rolls", columns, rows), style)
    yield "\n".join([style(title, "bold", "blue"), table, *(style(n, "dim") for n in notes)])


def _best_at(found: PositionAnalysis) -> str:
    if found.candidates:
        return name_play(
            found.state.position, found.state.dice or (0, 0), found.candidates[0].after
        )
    return found.cube.right_action if found.cube else _NO_CUBE


def _by_score(scores: Sequence[PositionAnalysis], style: Styler) -> Iterator[str]:
    """A grid of letters, and a key. The Crawford game has a row and a column of its own."""
    actions = [best for best, _ in Counter(map(_best_at, scores)).most_common()]
    marks = {
        best: _CUBE_MARKS.get(best) or ascii_uppercase[n % 26] for n, best in enumerate(actions)
    }
    money, *others = scores
    cells = {
        tuple("1C" if n == 1 and each.state.crawford else str(n) for n in each.state.away): marks[
            _best_at(each)
        ]
        for each in others
    }
    names = sorted({own for own, _ in cells}, key=lambda name: name.replace("1C", "0"))
    columns = [
        text("away", "The points that the player on roll needs."),
        *(text(n, "") for n in names),
    ]
    rows = [[own, *(cells.get((own, theirs)) for theirs in names)] for own in names]
    grid = text_table(Table("by-score", columns, rows), style)
    yield f"{style('The right action at each score', 'bold', 'blue')}\n{grid}"
    key = [f"{mark:3} {best}" for best, mark in marks.items()]
    legend = "Rows are the points that the player on roll needs, and columns the opponent's."
    crawford = ["1C is the Crawford game, and 1 a game after it."] if "1C" in names else []
    for_money = f"For money: {_best_at(money)}."
    yield "\n".join([*key, for_money, *(style(note, "dim") for note in (legend, *crawford))])


def _legal_plays(view: PositionView, is_ranked: bool) -> str:
    # No-break spaces keep each play on one line.
    plays = [play.replace(" ", "\xa0") for play in map(write_play, view.plays)]
    count = count_of(len(plays), "legal play")
    if is_ranked and len(plays) > _MOST_PLAYS_UNDER_A_RANKING:
        return f"There are {count}. Leave out --analyze to list them all."
    sentence = f"{count}: {', '.join(plays)}" if plays else "No legal play."
    return textwrap.fill(sentence, _TEXT_WIDTH, subsequent_indent="  ").replace("\xa0", " ")


def position_json(view: PositionView, answers: Answers | None) -> JsonObject:
    state = view.state
    content: JsonObject = {
        "xgid": write_xgid(state),
        "gnu_id": write_gnu_id(state),
        "ogid": state.ogid,
        "pips": state.position.pips,
        "plays": list(map(write_play, view.plays)),
        "players": view.players,
        "on_roll": state.seat,
        "dice": state.dice,
        "cube": state.cube._asdict(),
        "score": state.score,
        "length": state.rules.length,
        "crawford": state.crawford,
        "comments": list(view.comments),
    }
    return content | {"analysis": _analysis_json(answers)} if answers else content


def _analysis_json(answers: Answers) -> JsonObject:
    analysis, why = answers.analysis, answers.why
    content = method_json(analysis.method) | _verdict_json(analysis)
    if analysis.chances:
        content |= {"equity": analysis.equity, "chances": analysis.chances._asdict()}
    if wrong := analysis.resignation:
        content["resignation"] = {"made": wrong.made, "loss": wrong.loss}
    if why:
        content["why"] = {
            "choices": why.choices,
            "rolls": list(map(_roll_json, why.rolls)),
            "reasons": why.reasons,
            "depth": str(why.depth),
            "notes": why.notes,
        }
    if answers.by_score:
        content["by_score"] = list(map(_score_json, answers.by_score))
    return content


def _verdict_json(found: PositionAnalysis) -> JsonObject:
    return {
        "plays": decisions.candidates_json(found.state, found.candidates),
        "cube": decisions.cube_json(found.cube) if found.cube else None,
    }


def _roll_json(row: RollRow) -> JsonObject:
    plays = [{"reply": reply.name, "equity": reply.equity} for reply in row.replies]
    market = {"market_loss": row.market_loss._asdict()} if row.market_loss else {}
    return {"dice": write_dice(row.dice), "plays": plays, **market}


def _score_json(found: PositionAnalysis) -> JsonObject:
    state = found.state
    score = {"away": state.away[0], "opponent_away": state.away[1], "crawford": state.crawford}
    return score | {"best": _best_at(found), "xgid": write_xgid(state)} | _verdict_json(found)
