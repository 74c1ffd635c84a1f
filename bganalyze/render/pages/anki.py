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
from bganalyze.render.board import terms
from bganalyze.render.cards import Card
from bganalyze.render.pages.html import render
from bganalyze.render.pages.picture import board_file
from bganalyze.render.terminal import safe
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.cube import LEFT
from bganalyze.rules.dice import high_first
from bganalyze.rules.ids import write_board
from bganalyze.rules.plays import write_dice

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


def anki_deck(name: str, cards: Iterable[Card], method: RatingMethod) -> bytes:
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
        notes.setdefault(note_id(card.decision), card)
    pictures: dict[str, str] = {}
    for guid, card in notes.items():
        names = ("You", "Opponent") if card.decision.seat == LEFT else ("Opponent", "You")
        picture = board_file(card.decision.board, names)
        pictures[file := f"bganalyze-{_digest(picture)}.svg"] = picture
        fields = _fields(card, file, method)
        deck.add_note(genanki.Note(model, fields, tags=_tags(card), guid=guid))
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
        card.decision.board.xgid,
        f'<img src="{picture}" alt="The board">',
        _setting(card.decision),
        _question(card.decision),
        _inert(render("card.html", card=card)),
        _inert(escape(safe(f"{card.occasion} ({card.file}). Rated by {method}."))),
    ]


def _setting(decision: Decision) -> str:
    """The score, seen by the player who decides."""
    state = decision.state
    own, theirs = state.turned_to(decision.seat).away
    needs = f" You need {own}, and your opponent needs {theirs}."
    return f"{terms(state)}.{'' if state.rules.is_money else needs}"


def _question(decision: Decision) -> str:
    state = decision.state
    double = "double" if state.cube.owner is None else "redouble"
    if decision.kind is Kind.RESIGNATION:
        return "Do you resign, or play on?"
    if decision.kind is Kind.ANSWER:
        answers = "take, pass or beaver" if state.rules.allows_beavers else "take or pass"
        return f"Your opponent {double}s to {state.cube_if_taken.value}. Do you {answers}?"
    return f"How do you play {write_dice(state.dice)}?" if state.dice else f"Do you {double}?"


def _inert(html: str) -> str:
    """Anki takes [sound:...] and [latex] in a field for commands, even in a player's name."""
    return str(html).replace("[", "&#91;")


def _tags(card: Card) -> list[str]:
    tags = card.decision.kind, card.position_type, card.decision.cube_error, card.decision.grade
    return [f"backgammon::{tag}" for tag in tags if tag]
