"""Logs and sheets made up for a test."""

import io
from datetime import date
from itertools import count

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Font

from bganalyze.app.event_settings import read_event
from bganalyze.formats.sources import Source
from bganalyze.replay.summary import Summary
from bganalyze.tournament.event import Event
from bganalyze.tournament.scoring import score_event

_SERIALS = count()


def log(left, score, right, round="", length=7, day=None, errors=0):
    points = tuple(map(int, score.split("-")))
    serial = next(_SERIALS)
    return Summary(
        path=f"{serial}.mat",
        is_readable=True,
        players=(left, right),
        length=length,
        score=points,
        winner=points.index(length) if length and length in points else None,
        games=5,
        errors=errors,
        first_error="a fault" * bool(errors),
        round=str(round),
        date=day and date(2026, 1, day),
        stamp="",
        has_analysis=False,
        turns="",
        fingerprints=(b"left %d" % serial, b"right %d" % serial),
    )


def logs(*results, **options):
    return [log(*result.split(), **options) for result in results]


def read(summaries, sheet=None, rate=lambda logs: {}, **event):
    data = sheet.encode() if isinstance(sheet, str) else sheet
    return score_event(summaries, Event(**event), data and Source("sheet", data), None, rate)


def scored(summaries, sheet=None, rate=lambda logs: {}, **event):
    """For an event about which nothing is to be asked."""
    found = read(summaries, sheet, rate, **event)
    assert found.questions == []
    return found


def answered(sheet, *parts):
    """The sheet asks, and is scored with each line of its advice that has one of these parts."""
    answers = [line for question in read([], sheet).questions for line in question.answers]
    chosen = [next(line for line in answers if part in line) for part in parts]
    return scored([], sheet, **vars(read_event("\n".join(chosen).encode())))


def places(event):
    return [(standing.rank, standing.player) for standing in event.standings]


def discrepancies(event):
    return [(found.code.value, found.row) for found in event.discrepancies]


def sheet(*rows, columns="Round"):
    """Rows such as "QF,Ann,Bob,5-2". With no score, the first player wins 5-2."""
    cells = columns.count(",") + 3
    full = (row + ",5-2" * (row.count(",") + 1 == cells) for row in rows)
    return "\n".join([f"{columns},Player 1,Player 2,Score,Notes", *full])


def lines(text):
    """A sheet that is written on one line."""
    return text.replace(" | ", "\n")


def tabs(merged=(), struck=(), comments=(), **sheets):
    book, data = Workbook(), io.BytesIO()
    for title, text in sheets.items():
        tab = book.create_sheet(title)
        for line in text.splitlines():
            tab.append([cell or None for cell in line.split(",")])
        for cells in merged:
            tab.merge_cells(cells)
        for cell in struck:
            tab[cell].font = Font(strike=True)
        for cell, text in comments:
            tab[cell].comment = Comment(text, "Director")
    book.save(data)
    return data.getvalue()


def stages(event):
    return [(stage.name, stage.format.value, stage.winners) for stage in event.stages]


def ranks(event):
    """Such as "A1 B2 C3 D3"."""
    return " ".join(f"{player}{rank}" for rank, player in places(event))
