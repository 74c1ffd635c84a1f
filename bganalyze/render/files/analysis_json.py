"""The JSON of `analyze` and `show`. Its keys are public, so only add to them."""

from collections.abc import Sequence
from dataclasses import asdict

from bganalyze.engine.method import COUNTING_RULE, EngineName, RatingMethod
from bganalyze.equity.cube import CubeVerdict
from bganalyze.equity.values import Candidate
from bganalyze.render.files.match_json import JsonObject, match_json
from bganalyze.replay.match import Match
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.review.study import PositionAnalysis, PositionView
from bganalyze.review.why import RollRow
from bganalyze.rules.plays import write_dice, write_play


def method_json(method: RatingMethod) -> JsonObject:
    return {
        "engine": EngineName.AUTO if method.prefers_stored else method.engine,
        "version": f"{method.engine} {method.version}" if method.prefers_stored else method.version,
        "level": method.level_name,
        "counting_rule": COUNTING_RULE,
    }


def review_json(review: Review, mistakes: Sequence[Decision]) -> JsonObject:
    doubles = [each for each in review.cube_decisions if each.made != "no double"]
    return match_json(review.match) | {
        "analysis": method_json(review.method),
        "ratings": [asdict(rating) for rating in review.ratings],
        "left_out": [
            {"game": g.game, "moves": g.moves, "reason": g.reason} for g in review.left_out
        ],
        "mistakes": [_decision_json(review.match, mistake) for mistake in mistakes],
        "doubles": [_decision_json(review.match, double) for double in doubles],
        "move_comments": [
            {"game": game.number, "move": move, "text": text}
            for game in review.match.games
            for move, comments in game.comments_by_move().items()
            for text in comments
        ],
    }


def _decision_json(match: Match, decision: Decision) -> JsonObject:
    return {
        "game": decision.game,
        "move": decision.move,
        "line": decision.line,
        "player": match.players[decision.seat],
        "kind": decision.kind,
        "dice": decision.state.dice,
        "made": decision.made,
        "best": decision.best,
        "loss": decision.loss,
        "grade": decision.grade,
        "cube_error": decision.cube_error,
        "xgid": decision.board.xgid,
        "plays": _plays_json(decision),
        "cube": _cube_json(decision.cube) if decision.cube else None,
        "depth": decision.depth and str(decision.depth),
        "engine": decision.engine,
        "comments": decision.comments_in(match),
    }


def position_json(view: PositionView, analysis: PositionAnalysis | None) -> JsonObject:
    state = view.state
    content: JsonObject = {
        "xgid": state.xgid,
        "gnu_id": state.gnu_id,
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
    return content | {"analysis": _analysis_json(analysis)} if analysis else content


def _analysis_json(analysis: PositionAnalysis) -> JsonObject:
    content = method_json(analysis.method) | _verdict_json(analysis)
    if analysis.chances:
        content |= {"equity": analysis.equity, "chances": analysis.chances._asdict()}
    if wrong := analysis.resignation:
        content["resignation"] = {"made": wrong.made, "loss": wrong.loss}
    if why := analysis.why:
        content["why"] = {
            "choices": why.choices,
            "rolls": [_roll_json(row, why.is_cube) for row in why.rolls],
            "reasons": why.reasons,
            "depth": str(why.depth),
            "notes": why.notes,
        }
    if analysis.by_score:
        content["by_score"] = list(map(_score_json, analysis.by_score))
    return content


def _verdict_json(found: PositionAnalysis) -> JsonObject:
    return {
        "plays": _plays_json(found.play_decision),
        "cube": _cube_json(found.cube) if found.cube else None,
    }


def _roll_json(row: RollRow, is_cube: bool) -> JsonObject:
    plays = [{"reply": reply.name, "equity": reply.equity} for reply in row.replies]
    market = {"market_loss": {"share": row.loses_market, "by": row.by}} if is_cube else {}
    return {"dice": write_dice(row.dice), "plays": plays, **market}


def _score_json(found: PositionAnalysis) -> JsonObject:
    state = found.state
    score = {"away": state.away[0], "opponent_away": state.away[1], "crawford": state.crawford}
    return score | {"best": found.best, "xgid": state.xgid} | _verdict_json(found)


def _plays_json(decision: Decision | None) -> list[JsonObject]:
    if not decision:
        return []
    return [
        {"play": decision.name(play.after), "equity": play.equity, "loss": play.loss}
        | _depth_json(play)
        | play.chances._asdict()
        for play in decision.candidates
    ]


def _cube_json(cube: CubeVerdict) -> JsonObject:
    return {
        "no_double": cube.no_double,
        "double_take": cube.double_take,
        "double_pass": cube.double_pass,
        "right_action": cube.right_action,
        "taker": cube.taker._asdict(),
        "take_point": cube.take_point,
        "live_take_point": cube.live_take_point,
    } | _depth_json(cube)


def _depth_json(found: Candidate | CubeVerdict) -> JsonObject:
    error = {} if found.standard_error is None else {"standard_error": found.standard_error}
    return {"plies": found.depth.plies, "depth": str(found.depth), **error}
