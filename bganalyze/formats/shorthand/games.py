"""Follows every reading of a game's notes, and picks the one that assumes the least.

Whose turn a note is can be unclear where a dance may have been left out. Later turns nearly always
settle it. If two readings last to the end, and nothing else in the notes tells against one of
them, the note is ambiguous.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile, zip_longest

from bganalyze.diagnostics import Code
from bganalyze.formats import limits
from bganalyze.formats.shorthand.moves import Branch, Habit, Made, advance, players_of
from bganalyze.formats.shorthand.notes import (
    CubeNote,
    EndNote,
    Garbled,
    Heading,
    Note,
    Phrase,
    Remark,
    SetupNote,
    is_move,
)
from bganalyze.formats.shorthand.plays import fits
from bganalyze.record import (
    STAND_IN,
    Comment,
    CubeEntry,
    GameRecord,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, NO_NAMES, Players, seat_name
from bganalyze.rules.dice import is_opening_roll
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.missing_dice import inevitable, plays_of
from bganalyze.rules.plays import write_dice
from bganalyze.rules.score import Ending, added

_MOST_BRANCHES = 32
_CONVINCING_RUN = 6  # so many notes in a row do not fit a wrong board by chance


def follow_game(
    start: Branch, notes: Sequence[Note], first: int, players: Players, is_score_sure: bool
) -> tuple[list[Branch], int]:
    """The readings of the game at the note `first`, the likeliest first, and the index of its end.

    Its score is sure if no earlier one is in doubt.
    """
    branches, fresh = [start], Branch(GameState.start(start.state.rules))
    finished: list[tuple[Branch, int]] = []  # each with the index of its end
    lost: tuple[Branch, int] | None = None  # at a fault, unless a reading has explained it away
    for index in range(first, len(notes) + 1):
        if index == len(notes) or _starts_a_game(note := notes[index]):
            finished += [(_played_out(each, notes[index - 1]), index) for each in branches]
            break
        top = notes[first].span
        limits.refuse_above(limits.ENTRIES, index - first, "the length of a game", top)
        if isinstance(note, Heading):
            continue
        if is_move(note) or isinstance(note, SetupNote):
            over = list(_over_before(note, branches, fresh))
            if over and len(branches) + len(finished) > 1 and not _opening(fresh, notes, index):
                over = [each.assuming(Habit.PLAYS_ON_AFTER_THE_END) for each in over]
            finished += [(each, index) for each in over]
            branches = [each for each in branches if not each.state.outcome]
        if finished:
            least = min(each.cost for each, _ in finished)
            branches = [each for each in branches if each.cost <= least]
        if not branches:
            break
        best, (branches, fault) = branches[0], advance_all(branches, note, players)
        # Mending a fault goes on beside any reading that explains it away, until one of them fails.
        if fault and (not best.faults or (isinstance(note, Garbled) and not branches)):
            lost = lost or (best.adding(fault), index)
            branches = _merged([*branches, *_mended(best, note, fault)], players)
        elif lost and index - lost[1] >= _CONVINCING_RUN and branches and not branches[0].faults:
            branches, lost = [each for each in branches if not each.faults], None
    if lost and not finished:
        return _given_up(*lost, notes, fresh)
    if is_score_sure:
        finished = [(_by_the_score(each, notes, end), end) for each, end in finished]
    finished.sort(key=lambda pair: likelier(pair[0]))
    return [each for each, _ in finished], finished[0][1]


def _starts_a_game(note: Note) -> bool:
    """A game's number or a score does. A Crawford marker may stand anywhere."""
    return isinstance(note, Heading) and (note.number is not None or note.score is not None)


def advance_all(
    branches: Sequence[Branch], note: Note, players: Players = NO_NAMES
) -> tuple[list[Branch], UnreadableEntry | None]:
    """The branches after a note, and why the first of them cannot go on, if it cannot."""
    results = [advance(branch, note, players) for branch in branches]
    alive = [each for result in results if isinstance(result, list) for each in result]
    return _merged(alive, players), results[0] if isinstance(results[0], UnreadableEntry) else None


def _merged(branches: list[Branch], players: Players) -> list[Branch]:
    """The likeliest first, with one branch for each state and set of habits."""
    if len(branches) < 2:
        return branches
    kept: dict[object, Branch] = {}
    for branch in sorted(branches, key=lambda branch: branch.cost):
        key = branch.state, branch.cost, branch.habits
        kept[key] = _against(kept[key], branch, players) if key in kept else branch
    return list(kept.values())[:_MOST_BRANCHES]


def likelier(branch: Branch) -> tuple[tuple[int, int], bool]:
    return branch.cost, not branch.state.outcome


def with_doubts(readings: Sequence[Branch], players: Players) -> Branch:
    """The first reading, with an error wherever one of its rivals first differs."""
    return reduce(lambda best, rival: _against(best, rival, players), readings)


def _against(one: Branch, rival: Branch, players: Players) -> Branch:
    """`one`, with an error at the first move where a rival reading differs."""
    # A reading that brings the game to its end does not fit by chance.
    if not rival.is_a_rival_of(one) or (one.state.outcome and not rival.state.outcome):
        return one
    if _moves(one) == _moves(rival):
        return one
    pairs = zip_longest(_noted(one), _noted(rival))
    ours, theirs = next(pair for pair in pairs if _substance(pair[0]) != _substance(pair[1]))
    doubted = ours or _noted(one)[-1]
    entry = doubted.entry
    assert not isinstance(entry, str)
    reason = f"this could be {_described(doubted, players)} or {_described(theirs, players)}; "
    reason += f"write the player's name{' and the whole play' * isinstance(entry, RollEntry)}"
    doubt = UnreadableEntry(doubted.before.seat, "", reason, entry.span, code=Code.AMBIGUOUS_PLAY)
    marked = doubted._replace(doubt=doubted.doubt or doubt)
    return one._replace(trail=tuple(marked if made is doubted else made for made in one.trail))


def _described(made: Made | None, players: Players) -> str:
    if made is None:
        return "a dance"
    match made.entry:
        case RollEntry(seat, dice):
            what = f"{write_dice(dice)}: {made.play}" if made.after else "dance"
        case ResignationEntry(seat):
            what = "resignation"
        case ResultEntry(seat):
            what = "win"
        case CubeEntry(seat, action=action):
            what = action
    return f"{seat_name(players, seat or LEFT)}'s {what}"


def _noted(branch: Branch) -> list[Made]:
    made = (each for each in branch.trail if not isinstance(each.entry, str | SetupEntry))
    return [each for each in made if each.after or not each.is_supplied]


def _moves(branch: Branch) -> list[object]:
    """Two readings are the same game if they differ only in their dances."""
    return [_substance(m) for m in _noted(branch) if m.after or not isinstance(m.entry, RollEntry)]


def _substance(made: Made | None) -> object:
    if made is None or isinstance(entry := made.entry, str | SetupEntry):
        return None
    dice = sorted(entry.dice) if isinstance(entry, RollEntry) and not made.is_supplied else None
    return entry.seat, made.after, dice


def _by_the_score(branch: Branch, notes: Sequence[Note], end: int) -> Branch:
    """A score under the game tells against a reading that gives the game to the other player."""
    before, outcome = branch.state.score, branch.state.outcome
    below = takewhile(lambda note: not is_move(note), (notes[at] for at in range(end, len(notes))))
    stated = next((note for note in below if isinstance(note, Heading) and note.score), None)
    if not (stated and stated.score and outcome and outcome.winner is not None):
        return branch
    is_a_gain = stated.score[outcome.winner] > before[outcome.winner]
    after = added(before, outcome.winner, outcome.points)
    is_leader_first = stated.is_unordered and stated.score == (max(after), min(after))
    return branch if is_a_gain or is_leader_first else branch.assuming(Habit.MISSTATES_THE_WINNER)


def _over_before(note: Note, branches: Sequence[Branch], fresh: Branch) -> Iterator[Branch]:
    """The readings in which the game has ended, and this note opens the next."""
    for branch in branches:
        if branch.state.outcome:
            yield branch
        elif (ended := _played_out(branch, note)) is not branch:
            is_stuck = not advance_all([branch], note)[0]
            if is_stuck and advance_all([fresh], note)[0]:
                yield ended


def _opening(fresh: Branch, notes: Sequence[Note], index: int) -> list[Branch]:
    """The readings of the next few moves, if there are any, as the start of a game."""
    branches = [fresh]
    for note in takewhile(is_move, notes[index : index + _CONVINCING_RUN]):
        if branches and not branches[0].state.outcome:
            branches = advance_all(branches, note)[0]
    return branches


def _played_out(branch: Branch, note: Note) -> Branch:
    """The last turn is often left out when every roll wins."""
    fit = inevitable(branch.state.position) if branch.is_to_roll else None
    return branch.playing(fit, note, is_supplied=True) if fit and fit.after.is_won else branch


def _mended(branch: Branch, note: Note, fault: UnreadableEntry) -> Iterator[Branch]:
    """Whatever a faulty note may have been meant for, so that the game's result can be kept."""
    branch = branch._replace(faults=branch.faults + 1)
    turns = note.turns if isinstance(note, Phrase) else ()
    if isinstance(note, Phrase) and len(turns) > 1 and turns[1].span == fault.span:
        left, _ = advance_all([branch], replace(note, tiers=((turns[:1],),)))
        branch, turns = left[0] if left else branch, turns[1:]
    dice = turns[0].dice if turns else note.dice if isinstance(note, Garbled) else None
    if not turns and not dice:
        yield branch.adding(fault)
    if not branch.is_to_roll or not (mover := next(players_of(branch, note), None)):
        return
    state, rest = mover.state, Phrase(span=note.span, tiers=((turns[1:],),))
    other_dice = fits(state.position, replace(turns[0], dice=None), False)[0] if turns else []
    other_plays = plays_of(state.position, dice) if dice else {}
    for after in (*(fit.after for fit in other_dice), *other_plays):
        mended = mover.adding(fault, state.after_play(after))
        yield from advance_all([mended], rest)[0] if turns[1:] else [mended]


def _given_up(
    lost: Branch, at: int, notes: Sequence[Note], fresh: Branch
) -> tuple[list[Branch], int]:
    """The board is lost. Find where the next game starts, and keep the remarks up to there."""
    branch, has_ended = lost._replace(faults=1, state=lost.state._replace(outcome=None)), False
    for index in range(at + 1, len(notes)):
        note = notes[index]
        is_opening = isinstance(note, Phrase) and (has_ended or _surely_opens(fresh, notes, index))
        if is_opening or _starts_a_game(note):
            return [branch], index
        if isinstance(note, Remark) and len(branch.trail) < limits.ENTRIES:
            branch = branch.adding(note.text)
        is_pass = isinstance(note, CubeNote) and note.action is CubeAction.PASS
        has_ended = has_ended or is_pass or isinstance(note, EndNote)
    return [branch], len(notes)


def _surely_opens(fresh: Branch, notes: Sequence[Note], index: int) -> bool:
    """Whether the notes from here on are a plain start of a game."""
    run, branches = notes[index : index + _CONVINCING_RUN], [fresh]
    for note in run:
        if isinstance(note, Heading | EndNote) or not (branches := advance_all(branches, note)[0]):
            return False
    first = branches[0].trail[0].entry if branches[0].trail else None
    is_opening = isinstance(first, RollEntry) and is_opening_roll(first.dice)
    return is_opening and len(run) == _CONVINCING_RUN and branches[0].habits < Habit.IS_LOOSE


def written_down(game: GameRecord, branch: Branch) -> GameRecord:
    """The game with a branch's entries and remarks, and with its result if the notes give none."""
    game = replace(game, entries=[], comments=list(game.comments))
    for made, entry in zip(branch.trail, branch.entries, strict=True):
        if isinstance(entry, str):
            game.comments.append(Comment(len(game.entries), entry))
            continue
        game.entries.append(entry)
        if made.is_supplied and isinstance(entry, RollEntry):
            remark = STAND_IN.format(write_dice(entry.dice))
            game.comments.append(Comment(len(game.entries), remark))
    if (outcome := branch.state.outcome) and not branch.has_a_result:
        last = game.entries[-1]
        ends_match = outcome.ending is Ending.RESIGNED and game.claims_the_match
        game.entries.append(ResultEntry(outcome.winner, outcome.points, ends_match, last.span))
    return game
