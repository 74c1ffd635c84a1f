"""A sheet or an event file, as people save or type it, reads as the clean one or is refused."""

import re
from datetime import date, datetime

import pytest

from bganalyze.app.event_settings import read_event
from bganalyze.errors import InputError
from bganalyze.tournament.event import Event
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.sheet import read_sheet
from tests.helpers import SAMPLES, workbook
from tests.tournament import events

HEADER = "Round,Date,Player 1,Player 2,Score 1,Score 2\n"
CLEAN = HEADER + "1,2026-04-13,Zoë,Bob,7,3\n2,2026-04-02,Bob,Ann Lee,0,7\n"
CELLS = [line.split(",") for line in CLEAN.splitlines()]


def read(sheet, **event):
    data = sheet.encode() if isinstance(sheet, str) else sheet
    return read_sheet(data, Event(**event), Roster(), (), None)


def results(sheet):
    return [
        (row.round[-1], row.date, row.players[row.winner], sorted(row.players), sorted(row.score))
        for row in read(sheet).rows
    ]


def one_score(separator):
    return re.sub(r",(\d),(\d)\n", rf",\1{separator}\2\n", CLEAN).replace(" 1,Score 2", "")


SHEETS = {
    "semicolons in Windows-1252": CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "a BOM and a separator line": ("sep=,\n" + CLEAN).encode("utf-8-sig"),
    "a title": "Spring Cup, 2026,,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "an empty first column": re.sub(r"(?m)^(?=.)", ",", CLEAN),
    "other headings": CLEAN.replace(HEADER, "RD,match date,player1,PLAYER_2,P1 Score,Score B\n"),
    "headings without numbers": CLEAN.replace(HEADER, "Round,Date,Player,Player,Score,Score\n"),
    "stray spaces": CLEAN.replace(",", " ,\xa0"),
    "quotes": re.sub(r"([^,\n]+)", r'"\1"', CLEAN),
    "decimals": re.sub(r",(\d),(\d)\n", r",\1.0,\2.0\n", CLEAN),
    "7-3": one_score("-"),
    "7 : 3": one_score(" : "),
    "an en dash": one_score("\u2013"),
    "day first": re.sub(r"2026-04-(\d\d)", r"\1/04/2026", CLEAN),
    "month first": re.sub(r"2026-04-(\d\d)", r"4/\1/26", CLEAN),
    "German months": re.sub(r"2026-04-(\d\d)", r"Mo. \1. April 2026", CLEAN),
    "Polish months": re.sub(r"2026-04-(\d\d)", r"\1 kwietnia 2026", CLEAN),
    "Roman months": re.sub(r"2026-04-(\d\d)", r"\1.IV.2026", CLEAN),
    "month names": re.sub(r"2026-04-(\d\d)", r"\1 April 2026", CLEAN),
    "winner and loser": (
        "Round,Date,Winner,Loser,Score\n1,2026-04-13,Zoë,Bob,7-3\n2,2026-04-02,Ann Lee,Bob,7-0\n"
    ),
    "rounds as titles": re.sub(r"\n(\d),", r"\nRound \1\n", CLEAN).replace("Round,", "", 1),
    "a total": CLEAN + "Total,,,,7,10\n",
    "xlsx as text": workbook(CELLS),
    "xlsx with numbers, dates, a title and another sheet": workbook(
        [["Prizes"], [100]],
        [
            ["Spring Cup"],
            [],
            CELLS[0],
            [1, datetime(2026, 4, 13, 19), "Zoë", "Bob ", 7, 3.0],
            [2, date(2026, 4, 2), "Bob", "Ann Lee", 0, 7],
        ],
    ),
}


@pytest.mark.parametrize("way", SHEETS)
def test_a_sheet_reads_as_the_clean_one(way):
    assert results(SHEETS[way]) == [
        ("1", date(2026, 4, 13), "Zoë", ["Bob", "Zoë"], [3, 7]),
        ("2", date(2026, 4, 2), "Ann Lee", ["Ann Lee", "Bob"], [0, 7]),
    ]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("Name,Phone\nAnn,1\n", "no header row"),
        (CLEAN.replace("Date", "Rd"), 'row 1: the columns "Round" and "Rd"'),
        (CLEAN.replace(",7,3", ",7,x"), 'row 2: the score "x"'),
        (CLEAN.replace(",7,3", ",7,"), "row 2: one of the two scores"),
        (CLEAN.replace("Ann Lee", ""), "row 3: a player is missing"),
        (one_score("-").replace("7-3", "07-Mar"), "row 2: .* has made it a date"),
        ("Player 1,Player 2,Winner\nA,B,C\n", 'row 2: the winner "C" is neither'),
        (CLEAN.replace(",7,3", ",#REF!,3"), "row 2: the cell E2 holds the error #REF!"),
        (CLEAN.replace(",7,3", ",#VALEUR!,3"), "row 2: the cell E2 holds the error #VALEUR!"),
        (workbook([CELLS[0], [1, "", "A", "B", 7, "=1+2"]]), "the cell F2 is a formula with no"),
        (workbook(CELLS)[:300], "not a readable .xlsx"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value[:20],
)
def test_a_doubtful_sheet_is_refused_with_its_cause(sheet, message):
    with pytest.raises(InputError, match=message):
        read(sheet)


def test_a_date_that_could_be_either_way_round_is_not_guessed():
    sheet = HEADER + "1,01/02/2026,A,B,7,3\n"
    assert (read(sheet).rows[0].date, "day or month first" in read(sheet).notes[0]) == (None, True)
    assert read(sheet, day_first=True).rows[0].date == date(2026, 2, 1)
    assert events.read([], sheet, fibs=True).questions[0].answers[0] == "day_first = true"


EVENT = (SAMPLES / "event/event.toml").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        EVENT.replace("\n", "\r\n").encode("utf-16"),
        EVENT.encode("utf-8-sig"),
        EVENT.replace("version = 1\n", "").encode(),
        EVENT.replace("tie_breaks", "Tie-Breaks").replace("head-to-head", "Head to Head").encode(),
        EVENT.replace('["Saff"]', '"Saff"').replace("= 3", '= "3"').encode(),
    ],
    ids=["UTF-16", "BOM", "no version", "other spellings", "other types"],
)
def test_an_event_file_reads_as_the_clean_one(saved):
    assert read_event(saved) == read_event(EVENT.encode())


def test_an_event_file_of_version_1_still_opens():
    text = """
        version = 1
        name = "Cup"
        length = 7
        win_points = 2
        tie_breaks = ["head-to-head", "buchholz", "buchholz-cut", "sonneborn-berger",
                      "point-difference", "average-pr"]
        pr_points = true
        engine = "gnubg"
        level = "deep"
        fibs = true
        day_first = false
        worksheet = "Main"
        aliases = { Ann = ["Annie"] }"""
    event = read_event(text.encode())
    assert (event.win_points, len(event.tie_breaks), event.aliases) == (2, 6, {"Ann": ["Annie"]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tiebrakes = []", "did you mean tie_breaks"),
        ('tie_breaks = ["luck"]', 'tie_breaks: "luck" is not one of'),
        ('length = "seven"', "length: "),
        ("version = 2", "version: "),
        ("name = Cup", "line 1"),
        ('[aliases]\nA = "X"\nB = "x"', "given to both A and B"),
        ("[aliases]\nfibs = true", "must come above"),
    ],
)
def test_a_bad_event_file_is_refused_with_its_key(text, message):
    with pytest.raises(InputError, match=message):
        read_event(text.encode())


@pytest.mark.parametrize(
    ("note", "is_walkover"),
    [("default clock settings", False), ("no forfeit", False), ("won by default", True)],
)
def test_a_name_or_a_passing_word_is_no_mark_of_a_walkover(note, is_walkover):
    [row] = read(f"Player 1,Player 2,Winner,Notes\nBob,Li Wo,Li Wo,{note}\n").rows
    assert (row.winner, row.is_walkover) == (1, is_walkover)


@pytest.mark.parametrize(
    ("note", "winner", "is_walkover"),
    [
        ("Bob forfeited", 1, True),
        ("walkover to Ann", 1, True),
        ("Bob wins by forfeit", 0, True),
        ("(ff)", 0, True),
        ("played w/o clock", 0, False),
        ("not forfeited", 0, False),
    ],
)
def test_a_note_beside_a_score(note, winner, is_walkover):
    [row] = read(f"Player 1,Player 2,Score,Notes\nBob,Ann,2-0,{note}\n").rows
    assert (row.winner, row.is_walkover) == (winner, is_walkover)


def test_a_round_title_may_say_more():
    sheet = "Player 1,Player 2,Score\nRound 1\nA,B,7-0\nRound 2 (replayed)\nA,C,7-0\n"
    assert [row.round for row in read(sheet).rows] == ["Round 1", "Round 2"]
