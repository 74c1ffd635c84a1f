"""How far one analysis of some matches agrees with another, decision by decision."""

from collections import defaultdict
from statistics import mean
from typing import NamedTuple

from bganalyze.equity.pr import ERROR, performance_rating


class Agreement(NamedTuple):
    errors: int  # in the reference
    found: float  # the share of those that are listed
    confirmed: float  # the share of the listed errors that the reference has too
    best: float  # the share of the listed errors whose best action is the reference's
    gap: float  # the mean distance between the PRs of one player in one match
    bias: float  # the mean of the PR less the reference's

    def __str__(self):
        shares = " | ".join(f"{share:.0%}" for share in (self.found, self.confirmed, self.best))
        return f"{shares} | {self.gap:.2f} | {self.bias:+.2f}"


def agreement(matches):
    """Each match is a pair of lists of decisions: those to be judged, and the reference's.

    Decisions that the reference lacks are left out. One that only it has counts as no loss.
    """
    errors, listed, gaps = [], [], []
    for ours, reference in matches:
        theirs = {_key(decision): decision for decision in reference}
        ours = {_key(decision): decision for decision in ours if _key(decision) in theirs}
        errors += [key in ours and ours[key].loss >= ERROR for key in _errors(theirs)]
        listed += [(ours[key], theirs[key]) for key in _errors(ours)]
        our_prs, their_prs = _prs(ours.values()), _prs(theirs.values())
        gaps += [our_prs[seat] - their_prs[seat] for seat in their_prs]
    return Agreement(
        errors=len(errors),
        found=mean(errors),
        confirmed=mean(theirs.loss >= ERROR for _, theirs in listed),
        best=mean(ours.best == theirs.best for ours, theirs in listed),
        gap=mean(map(abs, gaps)),
        bias=mean(gaps),
    )


def _key(decision):
    """By the board and not the move's number, which two files of one match need not share."""
    state = decision.state
    dice = state.dice and tuple(sorted(state.dice))
    return decision.place.game_index, decision.kind, state.position, dice, decision.played


def _errors(decisions):
    return [key for key, decision in decisions.items() if decision.loss >= ERROR]


def _prs(decisions):
    losses = defaultdict(list)
    for decision in decisions:
        if decision.counted:
            losses[decision.seat].append(decision.loss)
    return {seat: performance_rating(sum(each), len(each)) for seat, each in losses.items()}
