"""An Anki deck: a board and a question in front, and the analysis and its source behind."""

import hashlib
import io
import json
import sqlite3
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

import genanki
from markupsafe import escape

from bganalyze.engine.method import RatingMethod
from bganalyze.render.board import board_file
from bganalyze.render.cards import Card
from bganalyze.render.pages.html import render
from bganalyze.render.terminal import safe
from bganalyze.review.decisions import Decision
from bganalyze.review.why import Why
from bganalyze.rules.cube import LEFT
from bganalyze.rules.dice import high_first
from bganalyze.rules.ids import write_board

# Anki updates a note only if its type is the same, so this number and the fields must stay.
_NOTE_TYPE = 1_873_402_615
_FIELDS = "XGID", "Board", "Setting", "Question", "Analysis", "Source"
_FRONT = '<p>{{Setting}}</p>{{Board}}<p class="question">{{Question}}</p>'
_BACK = (
    '{{FrontSide}}<hr id="answer">{{Analysis}}'
    '<p class="small">{{Source}}</p><p class="small">{{XGID}}</p>'
)


def note_id(decision: Decision) -> str:
    """Stands for the question alone: no file, seat, name or analysis is part of it.

    Users' decks hold these, so a change here would cost them their history.
    """
    state = decision.state
    rules, (value, owner) = state.rules, state.cube
    question = (
        decision.kind.value,
        write_board(state.position),
        *(high_first(state.dice) if state.dice else (0, 0)),
        value,
        "centred" if owner is None else owner == state.seat,
        *state.away,
        state.crawford,
        rules.is_money and rules.jacoby,
        rules.allows_beavers,
    )
    return str(genanki.guid_for(*question))


def anki_deck(
    name: str, cards: Iterable[Card], whys: Mapping[Decision, Why], method: RatingMethod
) -> bytes:
    """A question that arose twice gets one note."""
    model = genanki.Model(
        _NOTE_TYPE,
        "Backgammon decision",
        fields=[{"name": field} for field in _FIELDS],
        templates=[
            {"name": "Decision", "qfmt": _FRONT, "afmt": _BACK + render("card_script.html")}
        ],
        css=render("card.css"),
    )
    deck = genanki.Deck(int(_digest(name)[:12], 16), f"Backgammon::{safe(name)}")
    notes: dict[str, Card] = {}
    for card in cards:
        notes.setdefault(note_id(card.decision), card._replace(why=whys.get(card.decision)))
    pictures: dict[str, str] = {}
    for guid, card in notes.items():
        names = ("You", "Opponent") if card.decision.seat == LEFT else ("Opponent", "You")
        picture = board_file(card.board, names)
        pictures[file := f"bganalyze-{_digest(picture)}.svg"] = picture
        deck.add_note(genanki.Note(model, _fields(card, file, method), tags=_tags(card), guid=guid))
    return _package(deck, pictures)


def _package(deck: genanki.Deck, pictures: Mapping[str, str]) -> bytes:
    """Made in memory, because genanki's `write_to_file` leaves a copy in the temporary folder."""
    now, data = time.time(), io.BytesIO()
    with (
        closing(sqlite3.connect(":memory:")) as collection,
        ZipFile(data, "w", ZIP_DEFLATED) as package,
    ):
        genanki.Package(deck).write_to_db(collection.cursor(), now, count(int(now * 1000)))
        collection.commit()
        package.writestr("collection.anki2", collection.serialize())
        package.writestr("media", json.dumps(dict(enumerate(pictures))))
        for number, picture in enumerate(pictures.values()):
            package.writestr(str(number), picture)
    return data.getvalue()


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def _fields(card: Card, picture: str, method: RatingMethod) -> list[str]:
    return [
        card.board.xgid,
        f'<img src="{picture}" alt="The board">',
        card.setting,
        card.question,
        _inert(render("card.html", card=card)),
        _inert(escape(safe(f"{card.source}. Rated by {method}."))),
    ]


def _inert(html: str) -> str:
    """Anki takes [sound:...] and [latex] in a field for commands, even in a player's name."""
    return str(html).replace("[", "&#91;")


def _tags(card: Card) -> list[str]:
    tags = card.decision.kind, card.position_type, card.decision.cube_error, card.decision.grade
    return [f"backgammon::{tag}" for tag in tags if tag]
