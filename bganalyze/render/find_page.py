"""What `find` found, as a page of boards with their analysis."""

from collections.abc import Sequence

from bganalyze.render.files.document import Document
from bganalyze.render.find_cards import Card
from bganalyze.render.mistake_boards import board_of_row
from bganalyze.render.pages import render


def find_page(document: Document, cards: Sequence[Card]) -> str:
    boards = [(card, board_of_row(card.row, card.decision)) for card in cards]
    return render("find.html", document=document, found=document.tables[0], cards=boards)
