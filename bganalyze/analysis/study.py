"""The engine's opinion of one position."""

from typing import NamedTuple

from bganalyze.analysis.decisions import CubeVerdict, cube_verdict
from bganalyze.analysis.evaluation import Candidate, Turn
from bganalyze.analysis.method import Method, load_engine, why_unratable
from bganalyze.diagnostics import InputError
from bganalyze.record import StoredAnalysis
from bganalyze.rules.position import Position
from bganalyze.rules.situation import Offer, Situation


class Opinion(NamedTuple):
    method: Method
    candidates: tuple[Candidate, ...]
    cube: CubeVerdict | None


def study(
    situation: Situation, method: Method, played: Position | None, stored: StoredAnalysis | None
) -> Opinion:
    """Ranks the plays or, before the roll, judges the cube."""
    if reason := why_unratable(situation.rules, situation.score):
        raise InputError(f"this position cannot be rated: {reason}")
    if situation.offer > Offer.DOUBLE:
        raise InputError("the answer to a beaver is not rated; show the double before it")
    situation = situation._replace(offer=Offer.NONE)
    is_rolled = situation.dice is not None
    turn = Turn(
        situation,
        situation.may_double and not is_rolled,
        played=played,
        ranks_plays=is_rolled,
        is_study=True,
        stored=stored,
    )
    [(cube, play, _)] = load_engine(method.engine).evaluate([turn], method.level)
    if (turn.ranks_plays and not play) or (turn.has_cube_decision and not cube):
        raise InputError("no analysis is stored for this position")
    return Opinion(method, play.candidates if play else (), cube and cube_verdict(situation, cube))
