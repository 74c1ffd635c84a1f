"""What `find` found, as a page of boards with their analysis."""

from collections.abc import Sequence

from bganalyze.output.document import Document
from bganalyze.output.find_cards import Card
from bganalyze.output.pages import render
from bganalyze.output.report_page import decision_board


def find_page(document: Document, cards: Sequence[Card]) -> str:
    boards = [(card, decision_board(card.decision)) for card in cards]
    return render("find.html", document=document, found=document.tables[0], cards=boards)
