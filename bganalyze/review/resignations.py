"""Picks the resignations that can be rated: those whose size and position the record shows."""

from bganalyze.engines.evaluation import Resignation, Turn
from bganalyze.equity.match_table import equity_scale
from bganalyze.record import ResignationEntry, SetupEntry, WrittenMove
from bganalyze.replay.match import Game
from bganalyze.rules.cube import other
from bganalyze.rules.score import Ending


def resignation_turn(game: Game, is_last: bool) -> Turn | None:
    if game.ending is not Ending.RESIGNED or game.winner is None:
        return None
    if not _shows_its_size(game) or _may_be_a_walkout(game, is_last):
        return None
    state, seat = game.last_state, other(game.winner)
    if (
        state is None
        or state.offer
        or state.cube.value != game.cube
        or _ends_on_a_set_position(game)
    ):
        return None
    own = state.turned_to(seat)
    equity = equity_scale(own).equity(equity_scale(own, game.points).lose)
    return Turn(state, False, resignation=Resignation(seat, game.outcome.win, equity))


def _shows_its_size(game: Game) -> bool:
    result = game.written.result
    return game.verified and result is not None and result.points == game.cube * game.outcome.win


def _may_be_a_walkout(game: Game, is_last: bool) -> bool:
    """Giving up the whole match, or losing it on time, is no decision about this game.

    Records write both as a resignation that ends the match, so such a one is rated only if it
    names its size. Backgammon Galaxy's `Losses 3 point` may be either, even for money.
    """
    resignations = [each for each in game.written.entries if isinstance(each, ResignationEntry)]
    if game.is_forfeit or any(each.win for each in resignations[-1:]):
        return game.is_forfeit
    ends_match = game.rules.winner(game.end_score) is not None
    return ends_match or (is_last and any(each.points for each in resignations))


def _ends_on_a_set_position(game: Game) -> bool:
    entries = reversed(game.written.entries)
    last = next((each for each in entries if isinstance(each, WrittenMove | SetupEntry)), None)
    return isinstance(last, SetupEntry)
