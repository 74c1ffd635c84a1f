"""What `record` shows between two turns."""

from collections.abc import Sequence

from bganalyze.app.record import Draft
from bganalyze.app.record_sheet import Sheet, TypedLine
from bganalyze.formats.shorthand.moves import Made
from bganalyze.record import CubeEntry, NoPlay, ResignationEntry, RollEntry
from bganalyze.render.board import draw_board
from bganalyze.render.terminal import Styler, safe
from bganalyze.rules.cube import Players, other
from bganalyze.rules.plays import legal_plays, write_dice
from bganalyze.words import count_of, excerpt

HELP = """\
A turn      43 20 10, 432010, 31 5, 31 8/5 6/5; the dice alone if it is forced
Who opens   Bob: 31 5. With no name, the first player opens.
The cube    D, T, P, D/T, D/P, beaver
The end     Bob resigns, Bob resigns gammon
A remark    ; the clock was stopped
Tab         completes a play, once the dice are typed
stands      lets the illegal move that was just refused stand
undo, u     takes back the last line
list        numbers the moves of this game; "list 2" those of game 2
edit 12     changes move 12 and replays the rest; "edit 2.12" is in game 2
insert 12 TURN, delete 12
skip        drops the line that no longer fits; "skip all" drops all that wait
quit        or Ctrl-D. Every turn is already saved."""
_CUBE_WORDS = {"double": "doubles", "take": "takes", "pass": "passes", "beaver": "beavers"}


def score_heading(sheet: Sheet) -> str:
    (left, right), match = sheet.heading.players, sheet.match
    score = match.rules.capped(match.score)
    standing = f"{left} {score[0]}, {right} {score[1]}"
    if match.winner is not None:
        return f"{sheet.heading.players[match.winner]} wins the match: {standing}"
    terms = "for money" if match.rules.is_money else f"match to {match.rules.length}"
    return f"Game {sheet.opening.number + sheet.is_between_games}: {standing}, {terms}"


def screen(draft: Draft, style: Styler) -> str:
    sheet, players = draft.sheet, draft.sheet.heading.players
    lines = [style(safe(score_heading(sheet)), "bold")]
    if state := sheet.state:
        lines.append(draw_board(state, players, style))
        if sheet.skips_a_turn:
            lines.append(safe(f"{players[other(state.seat)]} is closed out, and does not roll."))
        elif state.is_opening:
            opener = players[other(state.seat)]
            lines.append(safe(f'If {opener} opens, write the name first: "{opener}: 31 5".'))
        elif state.dice:
            lines.append("The play is not recorded, so only a resignation or undo can follow.")
    if draft.waiting:
        lines.append(style(safe(waiting_line(draft.waiting)), "yellow"))
        lines.append('Type that turn as it was played, or "skip" it, or "undo" the change.')
    return "\n".join(lines)


def waiting_line(waiting: Sequence[str]) -> str:
    return f"{count_of(len(waiting), 'line waits', 'lines wait')}, from {excerpt(waiting[0])}."


def prompt(sheet: Sheet) -> str:
    state = sheet.state
    if state is None or state.is_opening:
        return "> "
    return f"{safe(sheet.heading.players[state.to_act])}{', take or pass' if state.offer else ''}> "


def what_happened(before: Sheet, after: Sheet) -> list[str]:
    """The moves that one line added, as they were understood."""
    before, after = before.settled, after.settled
    players, trail = after.heading.players, after.branch.trail
    is_same_game = len(before.earlier) == len(after.earlier)
    known = before.branch.trail if is_same_game else ()
    if trail[: len(known)] != known or after.lines != before.lines + 1:
        return []
    lines = [text for made in trail[len(known) :] if (text := _described(made, players))]
    outcome = after.branch.state.outcome
    if lines and outcome and outcome.winner is not None:
        lines.append(f"{players[outcome.winner]} wins {count_of(outcome.points, 'point')}")
    return lines


def _described(made: Made, players: Players) -> str:
    entry = made.entry
    if isinstance(entry, CubeEntry):
        return f"{players[entry.seat]} {_CUBE_WORDS[entry.action]}"
    if isinstance(entry, ResignationEntry):
        return f"{players[entry.seat or 0]} resigns"
    if not isinstance(entry, RollEntry):
        return ""
    play = "is not played" if entry.no_play is NoPlay.HIDDEN else made.play
    if made.after and list(legal_plays(made.before.position, entry.dice)) == [made.after]:
        play += " (forced)"
    supplied = f" ({write_dice(entry.dice)} stands in for the roll)"
    roll = "" if made.is_supplied else f"{write_dice(entry.dice)} "
    return f"{players[entry.seat]}: {roll}{play}{supplied * made.is_supplied}"


def question(choices: Sequence[str]) -> str:
    numbered = (f"{number:>4}  {safe(choice)}" for number, choice in enumerate(choices, 1))
    return "\n".join(("Which was it? Type its number, or type the line again.", *numbered))


def listing(lines: Sequence[TypedLine]) -> str:
    numbered = (f"{line.move or '':>4}  {safe(line.text)}" for line in lines)
    return "\n".join(numbered) or "No moves yet."
