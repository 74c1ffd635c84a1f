"""A scored event as JSON."""

from collections.abc import Sequence
from typing import Any

from bganalyze.app.standings import EventReport, reading_of
from bganalyze.render.files.analysis_json import method_json
from bganalyze.reports.event import EVENT_SPECS
from bganalyze.reports.table import AnySpec, Cell
from bganalyze.tournament.draw import Tie
from bganalyze.tournament.stage import Stage


def event_json(report: EventReport, chosen: Sequence[AnySpec]) -> dict[str, Any]:
    """The chosen tables, or else all but `places`, whose rows are within `stages`."""
    scored, method = report.scored, report.method
    names = [spec.name for spec in chosen] or [name for name in EVENT_SPECS if name != "places"]
    tables: dict[str, Any] = {name: report.table(name).records() for name in names}
    if "stages" in tables:
        tables["stages"] = [
            _stage_json(report, *each) for each in zip(tables["stages"], scored.stages, strict=True)
        ]
    return {"reading": reading_of(scored), **tables} | {
        "alias_suggestions": scored.alias_suggestions,
        "notes": [*filter(None, [scored.placing]), *scored.notes],
        "analysis": method_json(method) if method else None,
    }


def _stage_json(report: EventReport, summary: dict[str, Cell], stage: Stage) -> dict[str, Any]:
    return summary | {
        "losses": stage.lives,
        "lengths": stage.lengths,
        "rounds": [played[0].round for played in stage.rounds if played[0].round],
        "still_in": stage.still_in,
        "standings": report.table("standings", stage).records(),
        "crosstable": report.table("crosstable", stage).records(),
        "brackets": [
            {"title": title, "rounds": rounds, "ties": [_tie_json(tie, rounds) for tie in ties]}
            for title, rounds, ties in stage.brackets
        ],
    }


def _tie_json(tie: Tie, rounds: Sequence[str]) -> dict[str, Any]:
    return {
        "round": rounds[tie.column],
        "players": [name or None for name in tie.match.players],
        "score": tie.match.score,
        "winner": tie.match.winner_name or None,
        "feeders": [feeder and _tie_json(feeder, rounds) for feeder in tie.feeders],
    }
