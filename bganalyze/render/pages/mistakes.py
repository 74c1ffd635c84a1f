"""The mistakes on a site: the worst as boards, and all of each player's as a list."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from bganalyze.render.pages.documents import Section, cards_at, facts_at
from bganalyze.render.pages.html import Links, link, page_name, render, without_blanks
from bganalyze.render.tables import Document
from bganalyze.reports import columns as shared
from bganalyze.reports.habits import habits_in
from bganalyze.reports.listing import worst_first
from bganalyze.reports.rated_play import Picks, RatedPlay
from bganalyze.reports.table import Table, text

Mistake: TypeAlias = dict[str, Any]  # its `_FACTS`

_FACTS = (
    "opponent date path address game move dice made best loss "
    "kind position_type score right_action cube_error habits"
)
_WORST_DRAWN = 9
# The column that names a row's class of mistakes, and how an address spells it.
# "Too good" is both a right action and an error, so errors have a prefix.
_CLASSES = {
    "leaks": ("name", "{}"),
    "position-types": ("position_type", "{}"),
    "cube-errors": ("cube_error", "error-{}"),
}
_MOST_OF_A_CLASS = 500
_MISTAKE_COLUMNS = (
    shared.LOSS,
    text("made", "The choice that was made. It opens the position.", "mistake"),
    text("best", "The engine's choice."),
    *(shared.OPPONENT, shared.DATE, shared.GAME, shared.MOVE),
)


def _picks(play: RatedPlay, player: str | None) -> Picks:
    picks = worst_first(play) if play.matches else np.empty(0, np.intp)
    if player is None or not len(picks):
        return picks
    return np.compress(play.decisions["player"].iloc[picks] == player, picks)


def mistakes_of(play: RatedPlay, player: str) -> list[Mistake]:
    """The worst first."""
    return facts_at(play, _picks(play, player), _FACTS)


def _classes(mistake: Mistake) -> list[str]:
    """Those of the tables of leaks and cube errors, none of which counts a resignation."""
    if mistake["kind"] == "resignation":
        return ["resignation"]
    error = mistake["cube_error"] and f"error-{mistake['cube_error']}"
    classes = mistake["position_type"], mistake["score"], mistake["right_action"], error
    return [*filter(None, classes), *habits_in(mistake["habits"])]


def worst_mistakes(
    play: RatedPlay, links: Links, player: str | None = None, more: str = ""
) -> list[Section]:
    """One section, unless there are none."""
    cards = [
        card._replace(path="", url=links.move_url(card.path, card.decision.address))
        for card in cards_at(play, _picks(play, player)[:_WORST_DRAWN])
    ]
    table = Table("mistakes", [], [], "Worst mistakes", lead=["Each links to its move."])
    return [Section(table, cards=cards, more=more)] if cards else []


def leading_to_mistakes(table: Table, links: Links, mistakes: Sequence[Mistake] = ()) -> Table:
    """Each row of leaks or of cube errors opens the player's mistakes of its class.

    A cube error always has some. Any other class is looked for among these `mistakes`.
    """
    if table.name not in _CLASSES:
        return table
    (column, spelling), records = _CLASSES[table.name], table.records()
    made = {name for each in mistakes for name in _classes(each)}
    for row in records:
        name, page = spelling.format(row[column]), page_name(str(row["player"]))
        if name in made or table.name == "cube-errors":
            row[column] = link(str(row[column]), f"{links.up}mistakes/{page}#{name}")
    return table._replace(rows=[list(row.values()) for row in records])


def mistakes_page(player: str, mistakes: Sequence[Mistake], links: Links) -> str:
    """The address chooses the class that is shown. A long career has the worst of each class."""
    rows, classes, counts = [], [], Counter[str]()
    for each in mistakes:
        counts.update(own := _classes(each))
        if min(counts[name] for name in own) <= _MOST_OF_A_CLASS:
            made = f"{each['dice']}: {each['made']}" if each["dice"] else each["made"]
            cells = each | {"made": link(made, links.move_url(each["path"], each["address"]))}
            rows.append([cells[column.name] for column in _MISTAKE_COLUMNS])
            classes.append(own)
    is_cut = len(rows) < len(mistakes)
    lead = [f"Only the {_MOST_OF_A_CLASS} worst of each kind are listed."] if is_cut else []
    table = links.linked(without_blanks(Table("mistakes", _MISTAKE_COLUMNS, rows, "Mistakes")))
    document = Document(f"The mistakes of {player}", lead, [table])
    facts = {"player": player, "classes": classes, "counts": counts}
    return render("mistakes.html", site=links, document=document, **facts)
