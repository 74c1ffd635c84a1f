"""Sheets as directors and sites keep them: each gives its true places, or asks."""

# ruff: noqa: E501  # a sheet reads best on one line

import io
from datetime import date
from zipfile import ZipFile

import pytest

from bganalyze.app.event_settings import load_ratings, read_event
from bganalyze.app.standings import outcome_of
from bganalyze.errors import InputError
from bganalyze.tournament.event import StageFormat
from bganalyze.tournament.labels import round_key
from tests.helpers import workbook
from tests.tournament.events import answered, discrepancies, log, ranks, read, scored, sheet, tabs

SEMIS = "SF,Ann,Di", "SF,Bob,Cy"
ANN, BOB, OPEN = "Ann1 Bob2 Cy3 Di3", "Bob1 Ann2 Cy3 Di3", "Ann1 Bob1 Cy3 Di3"
TWO_SCORES = "Round,Player 1,Player 2,Score 1,Score 2\nSF,Ann,Di,5,1\nSF,Bob,Cy,5,2\nFinal,"


DRAWS = {
    "German": "Runde;Spieler A;Spieler B;Punkte A;Punkte B\nHF;Ann;Di;5;1\nHF;Cy;Bob;2;5\nFinale;Ann;Bob;5;4",
    "one heading over two scores": "Round,Home,Away,Score,\nSF,Ann,Di,5,1\nSF,Cy,Bob,2,5\nF,Ann,Bob,5,4",
    "scores beside the names": "Player,Score,Player,Score\nAnn,5,Di,1\nCy,2,Bob,5\nAnn,5,Bob,4",
    "league points too": "Player 1,Player 2,Score 1,Score 2,Points 1,Points 2\nAnn,Di,5,1,2,0\nCy,Bob,2,5,0,2\nAnn,Bob,5,4,2,0",
    "won by and lost by": "Won by,Lost by\nAnn,Di\nBob,Cy\nAnn,Bob",
    "Spanish home and away": "Local,Visitante,Resultado\nAnn,Di,5-1\nCy,Bob,2-5\nAnn,Bob,5-4",
    "Portuguese, with a venue": "Local,Jogador 1,Jogador 2,Pontos 1,Pontos 2\nFaro,Ann,Di,5,1\nFaro,Cy,Bob,2,5\nFaro,Ann,Bob,5,4",
    "Greek": "Παίκτης 1,Παίκτης 2,Σκορ\nAnn,Di,5-1\nCy,Bob,2-5\nAnn,Bob,5-4",
    "V for a win": "Joueur,Adversaire,Résultat\nAnn,Di,V\nCy,Bob,D\nAnn,Bob,V",
    "V for a loss": "Spieler,Gegner,Ergebnis\nAnn,Di,G\nCy,Bob,V\nAnn,Bob,G",
    "a French series": "Joueur 1,Joueur 2,Partie 1,Partie 2,Partie 3\nAnn,Di,5-1,5-2\nCy,Bob,2-5,0-5\nAnn,Bob,1-5,5-4,5-0",
    "withdrawals in other words": "Round,Player 1,Player 2,Score\nSF,Ann,Di (zurückgezogen)\nSF,Cy (ritirato),Bob\nF,Ann,Bob,5-4",
    "whether the member won": "Member,Played against,Won?\nAnn,Di,Y\nCy,Bob,No\nBob,Ann,N",
    "points that are the length": "Winner,Loser,Points\nAnn,Di,5\nBob,Cy,5\nAnn,Bob,7",
    "each name written once": "Player,Versus,W/L\nAnn,Di,W\n,Bob,W\nBob,Cy,W\n,Ann,L",
    "versus between the names": "Player,Versus,Player,Score\nAnn,v,Di,5-1\nCy,v,Bob,2-5\nAnn,v,Bob,5-4",
    "a withdrawal with its reason": "Round,Player 1,Player 2,Score\nSF,Ann,Di (scratched - ill)\nSF,Cy,Bob,2-5\nF,Ann,Bob,5-4",
    "walkovers that name the winner": "Round,Player 1,Player 2,Result\nSF,Ann,Di,W.O. to Ann\nSF,Cy,Bob,2-5\nF,Bob,Ann,Ann by default",
    "won by and beat": "Won by,Beat\nAnn,Di\nBob,Cy\nAnn,Bob",
    "won and lost": "Won,Lost\nAnn,Di\nBob,Cy\nAnn,Bob",
    "a name as the result": "Player 1,Player 2,Result\nDi,Ann,Ann 5-1\nCy,Bob,Bob won\nAnn,Bob,Ann",
    "a row for each player": "Match,Round,Player,Score\n1,SF,Ann,5\n1,SF,Di,1\n2,SF,Cy,2\n,,Bob,5\n3,F,Ann,5\n3,F,Bob,4",
    "titled rounds side by side": "Semi-finals,,,Final,\nWinner,Loser,,Winner,Loser\nAnn,Di,,Ann,Bob\nBob,Cy",
    "rounds side by side with no gap": "Round 1,,,Round 2\nPlayer 1,Player 2,Score,Player 1,Player 2,Score\nAnn,Di,5-1,Ann,Bob,5-4\nBob,Cy,5-2",
    "a player's rounds side by side": "Player,R1 opponent,R1 result,R2 opponent,R2 result\nAnn,Di,W,Bob,W\nBob,Cy,W,Ann,L\nCy,Bob,L\nDi,Ann,L",
    "a wall chart": "No,Name,R1,R2,Total\n1,Ann,W4,W2,2\n2,Bob,+3,-1,1\n3,Cy,L2,,0\n4,Di,L1,,0",
    "Markdown with titles": "# Cup\n\n## Semi-finals\n\n| Winner | Loser |\n|---|---|\n| **Ann** | Di |\n| [Bob](x) | Cy |\n\n## Final\n\nWinner | Loser\n--- | ---\nAnn | Bob\n",
    "standings beside and below": "Winner,Loser,,Player,Wins\nAnn,Di,,Ann,2\nBob,Cy,,Bob,1\nAnn,Bob,,Cy,0\n\nPlayer,Wins\nAnn,2\nBob,1",
    "totals and a footer": TWO_SCORES + "Ann,Bob,5,4\nTotal,3,3,15,7\nWinner: Ann\nThanks to Di for the cake",
    "Challonge": "id,state,round,player1,player2,scores_csv,winner\n7,complete,1,Ann,Di,0--1,Ann\n8,complete,1,Cy,Bob,-1-0,Bob\n9,complete,2,Ann,Bob,\"5-1,2-5,5-4\",Ann",
    "a tab a day": tabs(Samstag=sheet("1,Ann,Di", "1,Bob,Cy"), Sonntag=sheet("1,Ann,Bob")),
    "a tab a month": tabs(**{"Jan 2026": sheet(*SEMIS), "März": sheet("Final,Ann,Bob")}),
    "a tab a hall": tabs(Hotel=sheet("1,Ann,Di", "1,Bob,Cy"), Club=sheet("2,Ann,Bob")),
    "a tab a round": tabs(Semis="Winner,Loser\nAnn,Di\nBob,Cy", Final="Winner,Loser\nAnn,Bob"),
    "losers crossed off": tabs(struck=["C2", "C3", "E3"], Cup=sheet(*SEMIS, "Final,Ann,Bob")),
    "idle comments": tabs(comments=[("D1", "by seat"), ("D4", "great match")], Cup=sheet(*SEMIS, "Final,Ann,Bob")),
    "Turkish": "Tur;Oyuncu 1;Oyuncu 2;Skor\nYari final;Ann;Di;5-1\nYari final;Cy;Bob;2-5\nFinal;Ann;Bob;5-4",
    "both names in one cell": "Round,Match,Score\nSF,Ann v Di,5-1\nSF,Cy vs. Bob,2-5\nFinal,Ann - Bob,5-4",
    "a series in a row": "Round,Home,Away,Match 1,Match 2,Match 3\nSF,Ann,Di,5-1,5-1,\nSF,Cy,Bob,5-2,2-5,2-5\nF,Ann,Bob,4-5,5-4,5-0",
    "against, twice": "Member,Against,W/L,For,Agst\nAnn,Di,Won,5,1\nCy,Bob,Lost,2,5\nAnn,Bob,Won,5,4",
    "a worksheet of standings": tabs(Cup=sheet(*SEMIS, "Final,Ann,Bob"), Table="Player,Won\nAnn,2\nBob,1"),
    "two marks in one cell": sheet("SF,Di,Ann,DQ-0", "SF,Bob,Cy,+/-", "Final,Bob,Ann,L-W"),
    "points won and lost": "Name,Opponent,Won,Lost\nAnn,Di,5,1\nCy,Bob,2,5\nAnn,Bob,5,4",
    "seeds after the names": "Winner,Loser\nAnn (1),Di (4)\nBob (2),Cy (3)\nAnn,Bob",
    "wins so far after the names": "Winner,Loser\nAnn (0),Di (0)\nBob (0),Cy (0)\nAnn (1),Bob (1)",
    "a final for places 1 and 2": sheet(*SEMIS, "Finale 1°/2° posto,Ann,Bob"),
    "a final under an unknown name": sheet(*SEMIS, "Showdown,Ann,Bob", columns="Stage"),
    "French scores": sheet("SF,Ann,Di,5 à 1", "SF,Cy,Bob,2 à 5", "F,Ann,Bob,5 à 4"),
    "top and bottom": "Top,Bottom,Winner\nAnn,Di,Ann\nCy,Bob,Bob\nAnn,Bob,Ann",
    "lengths under Pts": "Winner,Loser,Pts\nAnn,Di,3\nBob,Cy,3\nAnn,Bob,7",
    "winners by formulas that were never worked out": tabs(Cup="Player 1,Player 2,Score,Winner\nAnn,Di,5-1,=A2\nCy,Bob,2-5,=B3\nAnn,Bob,5-4,=A4"),
    "a series with its winner": "Home,Away,Match 1,Match 2,Match 3,Winner\nAnn,Di,5-1,5-1,,Ann\nCy,Bob,5-2,2-5,2-5,Bob\nBob,Ann,5-4,4-5,0-5,Ann",
    "a series, its winner's scores first": "Round,Home,Away,Match 1,Match 2,Winner\nSF,Di,Ann,5-1,5-1,Ann\nSF,Cy,Bob,5-2,5-0,Bob\nF,Bob,Ann,5-4,5-3,Ann",
    "a series under Winner and Loser": "Winner,Loser,Match 1,Match 2,Match 3\nAnn,Di,1-5,5-1,5-0\nBob,Cy,5-2,5-2\nAnn,Bob,4-5,5-4,5-0",
    "scores under P1 and P2": "Player 1,Player 2,P1,P2\nAnn,Di,5,1\nCy,Bob,2,5\nAnn,Bob,5,4",
    "a best of three": sheet(*SEMIS, "Final,Bob,Ann", "Final,Ann,Bob", "Final,Ann,Bob"),
    "the score of a series": sheet(*SEMIS, "Final,Ann,Bob,2-1,best of 3"),
    "a short match whose winner goes on": sheet("SF,Ann,Di,4-2", "SF,Bob,Cy", "Final,Ann,Bob"),
    "a walkover whose winner goes on": sheet("SF,Di,Ann,w.o.", "SF,Bob,Cy", "Final,Ann,Bob"),
}  # fmt: skip


@pytest.mark.parametrize("way", DRAWS)
def test_one_knockout_in_many_layouts(way):
    event = scored([], DRAWS[way])
    assert (ranks(event), event.stages[0].winners, event.discrepancies) == (ANN, ["Ann"], [])
    assert len(event.stages) == 1


@pytest.mark.parametrize(
    "grid",
    [
        ",Ann,Bob,Cy,Total\nAnn,X,5-3,5-0,2\nBob,3-5,X,5-1,1\nCy,0-5,1-5,X,0",
        "Group\n,Cy,Bob,Ann\nAnn,W,W,\nBob,W,,L\nCy,,L,L",
        "No;Name;1;2;3;Wins\n1;Ann;-;1;1;2\n2;Bob;0;-;1;1\n3;Cy;0;0;-;0",
        ",Ann,Bob,Cy\nAnn,,5:3,5:0\nBob,,,5:1\nCy,,,",
        ",Ann,Bob,Sy\nAnn,x,W,W\n\nBob,L,x,W\nCy,L,L,x",
        "Name,An,Bo,C.\nAnn,x,W,W\nBob,L,x,W\nCy,L,L,x",
        "Player,Ann,Bob,Cy\nAnn,,5,5\nBob,3,,5\nCy,0,1,",
        "Winner,Loser\nAnn,Bob\nAnn,Cy\nBob,Cy\n\n,Ann,Bob,Cy\nAnn,,W,W\nBob,L,,W\nCy,L,L,",
    ],
)
def test_a_crosstable_counts_each_match_once(grid):
    standings = scored([], grid).standings
    assert [(s.player, s.wins, s.losses) for s in standings] == [
        ("Ann", 2, 0),
        ("Bob", 1, 1),
        ("Cy", 0, 2),
    ]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        *((note, BOB) for note in ("Bob wins on time", "Ann lost on time", "ANN DISQUALIFIED")),
        *(
            (note, BOB)
            for note in ("awarded to Bob", "DQ: Ann", "Ann was a no-show", "Ann hat aufgegeben")
        ),
        *((note, ANN) for note in ("Ann won", "table 3", "great comeback by Ann", "Bob withdrew")),
        *((note, ANN) for note in ("streamed", "Bob lost on time", "Ann withdrew afterwards")),
        ("both forfeited", "Ann2 Bob2 Cy3 Di3"),
        ("adjourned", OPEN),
    ],
)
def test_a_note_is_used(note, expected):
    assert ranks(scored([], sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}"))) == expected


@pytest.mark.parametrize(
    "note",
    ["Bob won", "title goes to Bob", "Ann used an engine", "under appeal", "lost on time", "Ann withdrew", "Ann forfeited game 2", "result reversed", "the other one won"],
)  # fmt: skip
def test_a_note_is_asked_about(note):
    rows = sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}")
    assert [ranks(answered(rows, f"{name} won")) for name in ("Ann", "Bob")] == [ANN, BOB]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        *((cells, BOB) for cells in ("Ann,Bob,-1,0", "Ann,Bob,DQ,", "Ann (withdrawn),Bob,,")),
        *(
            (cells, BOB)
            for cells in ("Ann [DQ],Bob,,", "Ann,Bob,3 ret.,1", "Ann,Bob,-,+", "Bob,bye,,")
        ),
        *((cells, OPEN) for cells in ("Ann,Bob,4,2", "Ann,Bob,3,2", "Ann,Bob,0,0")),
        ("Ann,Bob,-1,-1", "Ann2 Bob2 Cy3 Di3"),
    ],
)
def test_marks_and_scores_in_a_final(cells, expected):
    assert ranks(scored([], TWO_SCORES + cells)) == expected


@pytest.mark.parametrize(
    "name", ["Second Chance", "Trostrunde", "Repêchage", "Consolante", "B Flight", "Plate"]
)
@pytest.mark.parametrize("column", ["Event", "Kind"])
def test_a_consolation_under_any_name(name, column):
    rows = [f"Open,{row}" for row in (*SEMIS, "Final,Ann,Bob")] + [f"{name},Final,Di,Cy"]
    event = scored([], sheet(*rows, columns=f"{column},Round"))
    assert (ranks(event), event.stages[1].winners) == (ANN, ["Di"])


def test_a_stage_called_losers_belongs_to_the_draw():
    rows = [f"Open,{row}" for row in (*SEMIS, "Final,Ann,Bob")] + ["Losers,Final,Di,Cy"]
    assert ranks(scored([], sheet(*rows, columns="Stage,Round"))) == "Ann1 Bob2 Di3 Cy4"


def test_divisions_side_by_side_keep_their_own_places():
    rows = (
        "North,,,South\nWinner,Loser,,Winner,Loser\nAnn,Bob,,Di,Ed\nAnn,Cy,,Di,Flo\nBob,Cy,,Ed,Flo"
    )
    assert ranks(scored([], rows)) == "Ann1 Bob2 Cy3 Di1 Ed2 Flo3"


@pytest.mark.parametrize("name", ["{}. Liga", "{} Division", "{}. Bundesliga", "{}. Staffel"])
def test_divisions_that_differ_only_in_a_leading_number_are_apart(name):
    pairs = {1: ("A,B", "A,C", "B,C"), 2: ("D,E", "D,F", "E,F")}
    rows = (f"{name.format(number)},{pair}" for number in pairs for pair in pairs[number])
    assert len(scored([], sheet(*rows, columns="Division")).stages) == 2


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("Round;Us;Them;Score", r'"Round", "Us", "Them", "Score", .* each player.*Us = "player1"'),
        ("Home;Away;Tally", r'"Home", "Away", "Tally", .* the result.*Tally = "score"'),
    ],
)
def test_a_header_that_is_not_understood_is_quoted_with_what_it_lacks(header, message):
    with pytest.raises(InputError, match=message):
        read([], f"Spring Cup\n{header}\nAnn;Bob;5")


@pytest.mark.parametrize(
    ("name", "english"),
    [("8èmes de finale", "Last 16"), ("16e de finale", "Last 32"), ("Verliererrunde 2", "L2"),
     ("Gagnants 1", "W1"), ("Tour préliminaire", "Prelim"), ("3ª giornata", "R3")],
)  # fmt: skip
def test_rounds_in_other_languages(name, english):
    assert round_key(name) == round_key(english)


def test_an_unknown_column_that_parts_two_draws_is_asked_about():
    gold = "1,A,E", "1,B,F", "1,C,G", "1,D,H", "2,A,D", "2,B,C", "3,A,B"
    rows = [f"Gold,{row}" for row in gold] + ["Silver,1,E,F", "Silver,1,G,H", "Silver,2,E,G"]
    event = answered(sheet(*rows, columns="Cup,Round"), "it does")
    assert ranks(event) == "A1 B2 C3 D3 E5 F5 G5 H5"


def test_a_division_under_a_rarer_heading_keeps_its_places():
    rows = "Nord,A,B", "Nord,A,C", "Nord,B,C", "Süd,D,E", "Süd,D,F", "Süd,E,F"
    assert ranks(scored([], sheet(*rows, columns="Staffel"))) == "A1 B2 C3 D1 E2 F3"


@pytest.mark.parametrize("note", ["zählt nicht", "à rejouer", "anulado", "perdu au temps"])
def test_a_note_in_another_language_is_asked_about(note):
    assert read([], sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}")).questions


@pytest.mark.parametrize("bye", ["libre", "Folga", "wolny los", "Dummy"])
def test_a_bye_with_a_score_is_no_player(bye):
    rows = sheet(f"SF,Ann,{bye},5-0", "SF,Bob,Cy", "Final,Ann,Bob")
    assert ranks(scored([], rows)) == "Ann1 Bob2 Cy3"


def test_a_merged_cell_holds_for_all_its_rows():
    rows = "Length,Player 1,Player 2,Score\n5,Ann,Bob,5-3\n,Cy,Di,3-2"
    assert discrepancies(scored([], tabs(["A2:A3"], Results=rows))) == [("unfinished-score", 3)]


def test_no_bye_is_invented():
    rows = sheet("1,A,B", "1,C,D", "2,A,E", "2,B,C")
    assert ranks(scored([], rows)) == "A1 B2 C2 D4 E4"
    assert ranks(scored([], rows, bye_points=1)) == "A1 B2 C2 D2 E2"


def test_two_matches_of_a_week_both_count():
    event = scored([], sheet("1,A,B", "1,B,A", "2,A,C", columns="Week"))
    assert [(s.player, s.played) for s in event.standings] == [("A", 3), ("B", 2), ("C", 1)]


def test_a_series_is_not_won_with_its_first_match():
    assert ranks(scored([], sheet(*SEMIS, *SEMIS, "Final,Ann,Bob"))) == OPEN
    assert ranks(scored([], sheet(*SEMIS, "Final,Ann,Bob,5-2,best of 3"))) == OPEN


def test_a_winner_who_leaves_has_the_place_of_the_round_reached():
    rows = "1,A,H", "1,D,E", "1,B,G", "1,C,F", "2,B,C", "3,A,B"
    assert ranks(scored([], sheet(*rows))) == "A1 B2 C3 D3 E5 F5 G5 H5"


def test_prs_on_the_sheet_count_where_there_is_no_log():
    rows = "Winner;Loser;Winner PR;Loser PR\nAnn;Bob;6,2;3,1\nBob;Ann;2,9;4"
    standings = scored([], rows, pr_points=True).standings
    assert [(s.player, s.points, s.average_pr) for s in standings] == [
        ("Bob", 3, 3),
        ("Ann", 1, 5.1),
    ]


def test_a_log_with_a_slip_in_a_name_is_that_players():
    event = scored([log("Safron", "5-2", "Amber", length=5)], sheet("Final,Saffron,Amber"))
    assert (ranks(event), discrepancies(event)) == ("Saffron1 Amber2", [("unknown-name", None)])


LEAGUE = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Bob,Cy"
DOUBLE = "1,Ann,Di", "1,Bob,Cy", "2,Ann,Bob", "-1,Cy,Di", "-2,Bob,Cy", "3,Bob,Ann"
ONE_LEG = "Winner,Loser,Score\nA,B,5-1\nA,C,5-2\nB,C,5-3"
SATURDAY = "Stage,Winner,Loser Open,Vic,Ned Open,Gus,Max Open,Zoë,Oli Novice,Pam,Tom Novice,Xia,Jan Novice,Lou,Dan Open,Zoë,Bob Novice,Ann,Yan Open,Ida,Vic Novice,Mario,Pam Open,Tim,Gus Novice,Lou,Jo Open,Hal,Di".replace(" ", "\n")  # fmt: skip
SUNDAY = "Stage,Winner,Loser Novice,Lou,Ann Open,Zoë,Hal Open,Ida,Tim Open,Zoë,Ida Novice,Xia,Mario Novice,Xia,Lou".replace(" ", "\n")  # fmt: skip
HALF_PLAYED = "Winner,Loser Xia,Di Max,Tom Zoë,Tom Lou,Max Di,Flo Xia,Åke Tom,Ed Max,Flo Xia,Ed Åke,Sam Di,Sam".replace(" ", "\n")  # fmt: skip
QUESTIONS = {
    "a slip in a draw": (sheet("1,Saffron,A", "1,B,C", "2,Safron,B"), "one player", "Saffron1 B2"),
    "a slip in a league": (sheet(*LEAGUE, "3,Anne,Di"), "one player", "Ann1 Bob2 Cy3 Di4"),
    "a disqualified leader": (sheet(*LEAGUE, "3,Ann,Di,5-0,Ann disqualified"), "last", "Bob1 Cy2"),
    "a note below": (sheet(*LEAGUE, "3,Ann,Di") + "\nAnn is disqualified", "last", "Bob1 Cy2"),
    "a note under a crosstable": (",A,B,C\nA,,W,W\nB,L,,W\nC,L,L,\n\nA was disqualified", "last", "B1 C2 A3"),
    "a winner who is only ahead": ("Round,Winner,Loser,Score\nSF,Ann,Di,7-1\nSF,Bob,Cy,7-2\nF,Ann,Bob,4-2", "unfinished", OPEN),
    "a note beside no score": (sheet(*SEMIS, "Final,Ann,Bob,,Ann is ill"), "Bob won", BOB),
    "a column of void matches": ("Winner,Loser,Void\nA,B,\nB,C,yes\nC,A,", "ignore", "A1 B1 C1"),
    "a short score": (sheet(*LEAGUE, "3,Di,Ann,3-1"), "unfinished", "Ann1 Bob1 Cy3 Di4"),
    "a second final": (sheet(*DOUBLE), "has won", "Bob1 Ann2 Cy3 Di4"),
    "a second final to come": (sheet(*DOUBLE), "still to be", "Ann1 Bob1 Cy3 Di4"),
    "the order of the rows": ("Winner,Loser\nA,B\nA,C", "in_order", "A1 C2 B3"),
    "a winner with less": ("Player 1,Player 2,Score 1,Score 2,Winner\nA,B,7,3,B", "B won", "B1 A2"),
    "two sides that differ": (",A,B,C\nA,,W,W\nB,W,,W\nC,L,L,", "row 2: A v B", "B1 A2 C3"),
    "a copied worksheet": (workbook(*[[r.split(",") for r in sheet(*LEAGUE).split("\n")]] * 2), "Sheet2", "Ann1"),
    "an early copy": (tabs(Old=sheet(*LEAGUE[:2]), New=sheet(*LEAGUE)), "New", "Ann1 Bob1"),
    "a copy with no scores": (tabs(Old="Winner,Loser\nA,B\nB,C", New="Winner,Loser\nA,B\nB,C"), "New", "A1"),
    "a second leg like the first": (tabs(May=ONE_LEG, June=ONE_LEG), "all count", "A1 B2 C3"),
    "a struck-out row": (tabs(struck=["B7", "C7", "D7"], Cup=sheet(*LEAGUE, "3,Ann,Di")), "void", "Ann1 Bob1"),
    "a struck-out cell of a crosstable": (tabs(struck=["C2"], Cup=",A,B,C\nA,,W,W\nB,L,,W\nC,L,L,"), "nothing", "A1 B2"),
    "a comment": (tabs(comments=[("D4", "should be 2-5")], Cup=sheet(*SEMIS, "F,Ann,Bob")), "Bob won", BOB),
    "a comment that changes nothing": (tabs(comments=[("B4", "ill")], Cup=sheet(*SEMIS, "F,Ann,Bob")), "nothing", ANN),
    "a day's rows that are in order by chance": (tabs(Saturday=SATURDAY, Sunday=SUNDAY), "in_order", "Zoë1 Ida2"),
    "a worksheet that is not understood": (tabs(May=ONE_LEG, June="Up,Down\nC,A"), "no results", "A1 B2"),
    "a worksheet of rulings": (tabs(May=ONE_LEG, Rulings="A,disqualified"), "last", "B1 C2 A3"),
    "an unknown column of notes": ("Winner,Loser,Uwagi\nA,B,\nA,Cyd,Cyd wygrywa\nB,Cyd,", "ignore", "A1 B2"),
    "a replay": ("Winner,Loser,Replay\nA,B,\nA,C,2-7\nB,C,", "ignore", "A1 B2"),
    "an unknown word for a bye": (sheet("SF,Ann,volný los,", "SF,Bob,Cy", "F,Ann,Bob"), "bye", "Ann1 Bob2 Cy3"),
    "the same in a table": (sheet("1,A,B", "1,C,tauko,", "2,A,C", "2,B,tauko,"), "bye", "A1"),
    "a winner who goes on under another name": (sheet("SF,Robert,Cy", "SF,Ann,Di", "F,Ann,Bob"), "one player", "Ann1"),
    "the start of a round robin": ("Home,Away,Score\nHal,Vic,\nAnn,Vic,2-5\nZoë,Hal,3-5\nJo,Ann,4-5", "round-robin", "Ann1 Hal1 Vic1 Jo4"),
    "a bonus": ("Winner,Loser,Bonus\nA,B,\nB,C,1\nC,A,", "ignore", "A1 B1 C1"),
    "two draws": (sheet(*(f"X,{r}" for r in (*SEMIS, "F,Ann,Bob")), "Y,SF,Di,Ann", "Y,SF,Cy,Ed", "Y,F,Di,Cy", columns="Stage,Round"), "Stage Y", "Di1 Cy2"),
}  # fmt: skip


@pytest.mark.parametrize("doubt", QUESTIONS)
def test_a_printed_line_settles_each_question(doubt):
    rows, choice, expected = QUESTIONS[doubt]
    assert ranks(answered(rows, choice)).startswith(expected)


def test_a_second_leg_with_some_of_the_same_scores_is_no_copy():
    first = "Winner,Loser,Score K,M,5-3 I,K,5-1 M,I,5-1 M,N,5-3 N,I,5-0 K,N,5-1"
    second = "Winner,Loser,Score M,N,5-3 K,M,5-3 N,I,5-2 M,I,5-0 K,N,5-1 I,K,w/o"
    book = tabs(Saturday=first.replace(" ", "\n"), Sunday=second.replace(" ", "\n"))
    assert ranks(scored([], book)) == "K1 M1 I3 N3"


def test_byes_hide_the_losers_rounds_of_an_unfinished_double_knockout():
    rows = "Winner,Loser A,E B,F A,C B,D C,F E,D".replace(" ", "\n")
    [question] = read([], rows, format=StageFormat.DOUBLE_KNOCKOUT, in_order=True).questions
    assert "when D, F went out" in question.text


@pytest.mark.parametrize(
    "rows",
    [
        *(sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}") for note in ("match to 9", "to 9; on Sunday", "9-point match", "to be continued", "leg 1 of 3")),
        sheet(*SEMIS, "Final (9 points),Ann,Bob"),
        "Matches to 5; final to 9\n" + sheet(*SEMIS, "Final,Ann,Bob"),
        sheet(*SEMIS, "Final,Ann,Bob,5-3,9").replace("Notes", "Pts"),
        "Round,Home,Away,Leg 1,Leg 2\nSF,Ann,Di,5-1,5-1\nSF,Cy,Bob,2-5,2-5\nF,Ann,Bob,5-4,",
    ],
)  # fmt: skip
def test_a_final_is_not_won_short_of_what_the_sheet_says(rows):
    assert ranks(scored([], rows)) == OPEN


@pytest.mark.parametrize("note", ["moved to 11", "went to 4-4", "8 points in one game"])
def test_a_number_in_a_note_is_no_length(note):
    assert ranks(scored([], sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}"))) == ANN


@pytest.mark.parametrize("name", ["Winner Bob/Cy", "Winner: Bob v Cy", "Sieger HF 2"])
def test_an_opponent_to_be_decided_is_no_player(name):
    rows = sheet("SF,Ann,Di", "SF,Bob,Cy,", f"Final,Ann,{name},")
    assert ranks(scored([], rows)) == "Ann1 Bob1 Cy1 Di3"


def test_a_disqualified_champion_is_not_called_the_winner():
    standings = scored([], sheet(*SEMIS, "Final,Ann,Bob"), disqualified={"Ann": True}).standings
    assert [s.status for s in (standings[0], standings[-1])] == ["winner", "disqualified"]


def test_a_rating_list_may_have_the_headings_of_a_server(tmp_path):
    (path := tmp_path / "last.csv").write_text("Name;Elo;Exp\nAnn;1712,5;900")
    assert load_ratings(str(path), None) == {"Ann": (1712.5, 900)}


def test_a_small_side_draw_is_taken_as_listed_only_if_the_sheet_is_orderly():
    def rows(text):
        return f"Event,Winner,Loser {text} Plate,B,D Plate,B,C".replace(" ", "\n")

    assert read([], rows("Main,A,B Main,C,D Main,A,C")).questions
    assert scored([], rows("Main,A,B Main,C,D Main,A,C Blitz,B,A Blitz,D,C Blitz,B,D"))


def test_a_player_whose_matches_are_all_unfinished_is_no_bye():
    assert scored([], sheet("1,A,B", "1,C,D,2-1", "2,A,C", "2,B,D,2-0"))


def test_a_half_played_double_knockout_is_settled_by_its_format_and_places():
    [question] = read([], HALF_PLAYED).questions
    assert 'stages.Main.format = "double-knockout"' in question.answers
    [question] = read([], HALF_PLAYED, format=StageFormat.DOUBLE_KNOCKOUT).questions
    assert "stages.Main.places.Tom = ?" in question.answers


def test_part_of_a_cell_may_be_struck_out():
    """As spreadsheets save it, among the shared strings."""
    strings = '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><r><rPr><strike/></rPr><t>5-3</t></r><r><t>, 3-5</t></r></si></sst>'
    listed = b'<Override PartName="/xl/strings.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/>'
    book, data = ZipFile(io.BytesIO(tabs(Cup=sheet(*SEMIS, "F,Ann,Bob,?")))), io.BytesIO()
    with ZipFile(data, "w") as edited:
        edited.writestr("xl/strings.xml", strings)
        for name in book.namelist():
            xml = book.read(name).replace(b'"inlineStr"><is><t>?</t></is>', b'"s"><v>0</v>')
            edited.writestr(name, xml.replace(b"<Override", listed + b"<Override", 1))
    [question] = read([], data.getvalue()).questions
    assert question.text.startswith('row 4: the struck-out text "5-3, 3-5"')


def test_names_that_are_alike_are_two_players_where_the_draw_shows_it():
    assert read([], sheet("SF,Ann,Maria", "SF,Dan,Jan", "Final,Dan,Ann")).questions == []
    assert read([], sheet("1,Ann,Maria", "2,Mario,Ann", "2,Jan,Dan", "3,Jan,Mario")).questions == []


def test_a_ruling_does_not_slip_to_another_row():
    terms = read_event(b'rulings."row 2: Ann v Bob" = "Bob"')
    with pytest.raises(InputError, match="no such row"):
        read([], sheet("1,Ann,Cy", "2,Ann,Bob"), **vars(terms))


def test_the_event_file_explains_a_heading():
    columns = {"Host": "player1", "Visitor": "player2"}
    assert ranks(scored([], "Host,Visitor,Score\nA,B,2-5", columns=columns)) == "B1 A2"


def test_a_name_that_is_spelt_as_it_sounds_is_asked_about():
    [question] = read([], sheet("1,Imogen,Owen", "2,Stephen,Imogen", "3,Steven,Owen")).questions
    assert question.text == "row 4: Steven may be Stephen"


def test_an_unknown_heading_beside_the_winners_is_offered_as_the_losers():
    with pytest.raises(InputError, match='Second = "loser"'):
        read([], "Winner,Second,Score\nAnn,Bob,5-2")


def test_a_misspelt_winner_is_refused_with_the_line_that_settles_it():
    rows = "Player 1,Player 2,Winner\nHannah,Bob,Hanna"
    with pytest.raises(InputError, match=r'aliases.Hannah = \["Hanna"]'):
        read([], rows)
    assert ranks(scored([], rows, aliases={"Hannah": ["Hanna"]})) == "Hannah1 Bob2"


def test_one_forgotten_name_is_not_taken_from_the_row_above():
    with pytest.raises(InputError, match="row 4: a player is missing"):
        read([], "Player,Opponent,Score\nAnn,Di,5-1\nBob,Cy,5-2\n,Ann,5-4")


def test_a_name_that_changes_in_a_match_with_no_result_is_asked_about():
    rows = "Round,Player 1,Player 2,Score\nQF,Hugh,Ed,5-0\nQF,Ann,Flo,5-0\nSF,Ann,Hugh (poorly)\nSF,Bob,Cy,5-2\nF,Ann,Bob,5-4"
    assert any("Hugh (poorly) may be Hugh" in each.text for each in read([], rows).questions)


def test_prs_that_earn_points_are_read_or_asked_about():
    rows = "Player A,Player B,Score,{}\nAnn,Bob,5-1,9.1,3.2\nAnn,Bob,5-2,8.0,4.5"
    assert read([], rows.format("PR A (XG),PR B (XG)"), pr_points=True).questions == []
    first, _ = read([], rows.format("Rate A,Rate B"), pr_points=True).questions
    assert 'columns."Rate A" = "pr1"' in first.answers
    assert read([], rows.format("Rate A,Rate B")).questions == []


@pytest.mark.parametrize("heading", ["Match", "Omschrijving"])
def test_rounds_under_another_heading_give_the_places(heading):
    rows = "Final,Ann,Bob", "3rd place,Cy,Di", "1,Ann,Di", "2,Bob,Cy"
    assert ranks(scored([], sheet(*rows, columns=heading))) == "Ann1 Bob2 Cy3 Di4"


def test_numbers_that_tell_namesakes_apart_stay():
    rows = "SF,Ann (1),Tom (4)", "SF,Bob (2),Tom (3)", "Final,Ann (1),Bob (2)", "QF,Tom (4),Cy (5)"
    assert ranks(scored([], sheet(*rows))) == "Ann1 Bob2 Tom (3)3 Tom (4)3 Cy5"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Ann,5,2,Bob\nAnn,5,0,Cy", "add one on top"),
        ("Ann,beat,Bob,5-2", "add one on top"),
        ("# Cup\n- Ann won\n- Bob lost", "no table"),
    ],
)
def test_a_row_of_results_is_never_offered_as_the_header(text, advice):
    with pytest.raises(InputError, match=advice):
        read([], text)


def test_two_beaten_semi_finalists_play_for_third_place_under_any_name():
    rows = sheet(*SEMIS, "Final,Ann,Bob", "Podium,Di,Cy", columns="Stage")
    assert ranks(scored([], rows)) == "Ann1 Bob2 Di3 Cy4"


def test_a_disqualification_from_the_event_is_asked_about_wherever_the_player_stands():
    rows = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Ann,Di"
    text = sheet(*rows, "3,Bob,Cy,,Bob disqualified from the tournament")
    assert ranks(answered(text, "placed last")) == "Ann1 Cy2 Di3 Bob4"
    assert ranks(answered(text, "only from")) == "Ann1 Cy2 Bob3 Di4"


@pytest.mark.parametrize("short", ["Ian B", "Ian B.", "Ian", "Booth"])
def test_a_name_cut_short_is_asked_about(short):
    rows = "1,Ann,Ian Booth", "1,Cy,Di", "2,Ann,Cy", "2,Ian Booth,Di", "3,Ann,Di", f"3,{short},Cy"
    assert ranks(answered(sheet(*rows), "one player")) == "Ann1 Ian Booth2 Cy3 Di4"


def test_a_lower_division_with_its_own_consolation_keeps_its_places():
    draw = (
        "Main,SF,Ann{0},Di{0}",
        "Main,SF,Bob{0},Cy{0}",
        "Main,F,Ann{0},Bob{0}",
        "Plate,F,Di{0},Cy{0}",
    )
    divisions = {"Open": "", "Intermediate": "ssimo"}
    rows = [f"{name},{row.format(ending)}" for name, ending in divisions.items() for row in draw]
    event = scored([], sheet(*rows, columns="Division,Bracket,Round"))
    assert ranks(event) == f"{ANN} Annssimo1 Bobssimo2 Cyssimo3 Dissimo3"


@pytest.mark.parametrize("text", [TWO_SCORES + "Ann,Bob,P,P", sheet(*SEMIS, "Final,Ann,Bob,P-P")])
def test_a_postponed_match_is_still_to_play(text):
    assert ranks(scored([], text)) == OPEN


def test_cells_that_name_both_winners_cannot_stand_as_written():
    [question] = read([], TWO_SCORES + "Ann,Bob,W,W").questions
    assert [line.split('"')[3] for line in question.answers] == ["Ann", "Bob", "unfinished", "void"]


def test_a_lone_name_that_withdrew_has_no_match_to_play():
    rows = "1,Ann,Bob", "1,Cy,Di", "1,Ed,Flo", "2,Flo,,,withdrew (ill)", "2,Ann,Cy", "2,Ed,Di"
    [stage] = scored([], sheet(*rows), format=StageFormat.SWISS).stages
    assert (stage.fixtures, stage.is_finished) == ([], True)


def test_a_stated_knockout_with_an_unnamed_consolation_is_asked_about():
    rows = sheet("1,Ann,Di", "1,Bob,Cy", "2,Ann,Bob", "2,Di,Cy", "3,Di,Bob")
    [question] = read([], rows, format=StageFormat.KNOCKOUT).questions
    assert "name them in a Stage column" in question.text


def test_play_offs_have_their_own_length_before_they_are_parted_from_their_table():
    table = (
        "1,Ann,Bob",
        "1,Cy,Di",
        "2,Ann,Cy",
        "2,Bob,Di",
        "3,Ann,Di",
        "3,Bob,Cy",
        "Final,Bob,Ann,11-7",
    )
    text = sheet(*(f"City,{row}" for row in table), columns="Event,Round")
    terms = read_event(b'stages.City.length = 5\nstages."City play-offs".length = 11')
    event = scored([], text, **vars(terms))
    assert (event.discrepancies, event.results[-1].score) == ([], (11, 7))


def test_a_league_of_two_lengths_is_not_given_the_shorter():
    rows = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Ann,Di", "3,Bob,Cy,7-6"
    assert scored([], sheet(*rows)).stages[0].lengths == [5, 7]


def test_a_winner_after_a_repeated_heading_is_still_heard():
    text = "No,Player 1,Player 2,Score,Table,Winner\n1,Ann,Di,5-1,1,Ann\n2,Cy,Bob,2-5,2,Bob\n3,Ann,Bob,5-4,1,Bob"
    assert ranks(answered(text, "Bob won")) == BOB


def test_a_score_beyond_the_table_is_asked_about():
    [question] = read([], sheet(*SEMIS, "Final,Ann,Bob,5-2,,,,2-5")).questions
    assert '"2-5" may change a result' in question.text


def test_a_tally_of_two_matches_counts_both():
    event = scored([], sheet("1,Ann,Bob,1-1", "2,Ann,Cy,2-0", "3,Bob,Cy,1-1"))
    assert [(s.player, s.wins) for s in event.standings] == [("Ann", 3), ("Bob", 2), ("Cy", 1)]
    assert (event.stages[0].winners, event.discrepancies) == (["Ann"], [])


def test_scores_under_w_and_l_are_kept():
    event = scored([], "Winner,W pts,Loser,L pts\nAnn,5,Di,1\nBob,5,Cy,2\nAnn,5,Bob,4")
    assert [result.score for result in event.results] == [(5, 1), (5, 2), (5, 4)]


def test_voiding_a_leavers_matches_settles_the_footnote_about_them():
    rows = sheet(
        "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "3,Bob,Cy", "Di has left and her results are void"
    )
    assert ranks(answered(rows, "dealt with", 'Cy v Di" = "void')) == "Ann1 Bob2 Cy3"
    assert read([], rows, disqualified={"Di": True}).questions  # her results would still count


def test_a_small_weekly_league_puts_nobody_out():
    rows = "1,Ann,Bob", "1,Bob,Ann", "1,Cy,Di", "2,Ann,Cy", "2,Ann,Cy", "2,Bob,Di", "2,Di,Bob"
    assert ranks(scored([], sheet(*rows, columns="Week"))) == ANN


def test_an_event_is_no_consolation_of_its_warm_up():
    first = (
        "QF,Ed,Ann",
        "QF,Flo,Bob",
        "QF,Gus,Cy",
        "QF,Hal,Di",
        "SF,Ed,Flo",
        "SF,Gus,Hal",
        "F,Ed,Gus",
    )
    rows = [*(f"Warm-up,{r}" for r in first), *(f"City Cup,{r}" for r in (*SEMIS, "F,Ann,Bob"))]
    assert ranks(scored([], sheet(*rows, columns="Event,Round"))).startswith(ANN)


def test_a_final_for_which_neither_turned_up_has_no_winner():
    [stage] = scored([], sheet(*SEMIS, "Final,Ann,Bob,0-0,neither turned up")).stages
    assert (stage.is_finished, stage.winners) == (True, [])


def test_an_unknown_note_may_mean_that_the_match_goes_on():
    assert ranks(answered(sheet(*SEMIS, "Final,Ann,Bob,5-3,devam ediyor"), "unfinished")) == OPEN


def test_a_match_lettered_f_is_not_the_final():
    assert scored([], sheet("E,Ann,Bob", "F,Cy,Di", columns="Match")).results[1].round == ""


EIGHT = "1,A,B", "1,C,D", "1,E,F", "1,G,H", "2,A,C", "2,E,G", "3,A,E"
OF_EIGHT = "A1 E2 C3 G3 B5 D5 F5 H5"


@pytest.mark.parametrize("rows", [
    (*EIGHT, "2,B,D", "2,F,H", "3,B,F"),
    ("3,B,F", "2,F,H", *reversed(EIGHT), "2,B,D"),
    ("QF,A,B", "QF,C,D", "QF,E,F", "QF,G,H", "SF,A,C", "SF,E,G", "F,A,E", "SF,B,D", "SF,F,H", "F,B,F"),
])  # fmt: skip
def test_one_line_parts_a_consolation_that_the_sheet_does_not_name(rows):
    event = answered(sheet(*rows), "after_a_loss")
    assert (ranks(event), event.stages[1].winners) == (OF_EIGHT, ["B"])


@pytest.mark.parametrize(("main", "first"), [("Heats", "A1 E2"), ("Gala", "C1 E2")])
def test_two_draws_under_unknown_names_are_asked_about_if_a_winner_is_in_both(main, first):
    rows = *(f"Heats,{row}" for row in EIGHT), "Gala,1,C,A", "Gala,1,E,G", "Gala,2,C,E"
    assert ranks(answered(sheet(*rows, columns="Stage,Round"), main)).startswith(first)


@pytest.mark.parametrize("table", [(), ("1,A,B", "1,C,D", "2,A,C", "2,B,D", "3,A,D", "3,B,C")])
def test_a_page_play_off_gives_four_places(table):
    rows = "Qualifier 1,A,B", "Eliminator,D,C", "Qualifier 2,B,D", "Final,B,A"
    event = scored([], sheet(*table, *rows))
    assert (ranks(event), discrepancies(event)) == ("B1 A2 D3 C4", [])


def test_markdown_may_cross_off_a_loser_but_a_struck_score_is_asked_about():
    top = "|Round|Player 1|Player 2|Score|\n|-|-|-|-|\n|SF|Ann|~~Di~~|5-1|\n|SF|Bob|Cy|5-1|\n"
    assert ranks(scored([], top + "|F|Ann|~~Bob~~|5-1|")) == ANN
    assert ranks(answered(top + "|F|Ann|Bob|~~5-1~~|", "void")) == OPEN


def test_the_two_sides_of_a_match_may_be_dated_a_day_apart():
    rows = (
        "Ann,Bob,W,2026-01-05",
        "Bob,Ann,L,2026-01-05",
        "Ann,Cy,W,2026-01-12",
        "Cy,Ann,L,2026-01-13",
    )
    more = "Bob,Cy,W,2026-01-19", "Cy,Bob,L,2026-01-19"
    assert len(scored([], "\n".join(["Player,Opponent,Result,Date", *rows, *more])).results) == 3


def test_a_final_that_is_only_numbered_may_still_be_going_on():
    assert ranks(scored([], sheet(*EIGHT[:-1], "3,A,E,3-1"))) == OF_EIGHT.replace("E2", "E1")


@pytest.mark.parametrize("heading", ["Platform", "Venue"])
def test_live_may_only_mean_over_the_board(heading):
    rows = f"Winner,Loser,{heading}", "Ann,Di,Live", "Bob,Cy,Galaxy", "Ann,Bob,Live"
    assert ranks(scored([], "\n".join(rows))) == ANN


def test_live_means_unfinished_beside_matches_that_are_marked_as_over():
    rows = "Home,Away,Score,Progress", "Ann,Di,5-1,done", "Bob,Cy,5-2,done", "Ann,Bob,5-3,live"
    assert ranks(scored([], "\n".join(rows))) == OPEN


def test_league_points_that_only_repeat_who_won_raise_no_question():
    rows = "Ann,Di,5-1,2,0", "Cy,Bob,2-5,0,2", "Ann,Bob,5-4,2,0"
    assert ranks(scored([], "\n".join(["Home,Away,Score,League pts 1,League pts 2", *rows]))) == ANN


def test_names_with_commas_are_set_apart_in_a_sentence():
    rows = '"Lee, Ann","Roy, Bob"', '"Roy, Bob",Cy', 'Cy,"Lee, Ann"'
    [stage] = scored([], "\n".join(["Winner,Loser", *rows])).stages
    assert list(outcome_of(stage)) == ["Level in first place: Cy; Lee, Ann; Roy, Bob."]


@pytest.mark.parametrize("heading", ["Distance", "Pts to win", "Hossz"])
@pytest.mark.parametrize(("length", "true"), [("9", OPEN), ("5 pts", ANN)])
def test_lengths_are_known_by_their_cells_under_any_heading(heading, length, true):
    rows = sheet("SF,Ann,Di,5-1,5", "SF,Bob,Cy,5-2,5", f"Final,Ann,Bob,5-4,{length}")
    assert ranks(scored([], rows.replace("Notes", heading))) == true


@pytest.mark.parametrize(("year", "true"), [(2026, ANN), (2025, OPEN)])
def test_last_years_log_does_not_fill_in_this_years_final(year, true):
    final = log("Ann", "5-2", "Bob", "Final", length=5)._replace(date=date(year, 5, 11))
    rows = *(f"2026-05-09,{row}" for row in SEMIS), "2026-05-10,Final,Ann,Bob,"
    assert ranks(scored([final], sheet(*rows, columns="Date,Round"))) == true


def test_of_two_divisions_the_one_with_a_knockout_is_not_the_main_one():
    table = "Advanced,1,X,Y", "Advanced,2,X,Z", "Advanced,3,Y,Z"
    draw = (f"Novice,{row}" for row in (*SEMIS, "F,Ann,Bob"))
    event = scored([], sheet(*table, *draw, columns="Division,Round"))
    assert (event.main, ranks(event)) == (None, f"X1 Y2 Z3 {ANN}")


@pytest.mark.parametrize(
    "note", ["abandon de Ann", "Ann verliert durch Aufgabe", "Ann verliert auf Zeit"]
)
def test_a_note_in_another_language_says_who_gave_up(note):
    assert ranks(scored([], sheet(*SEMIS, f"Final,Ann,Bob,4-2,{note}"))) == BOB


DATED = (
    "14,Di,Ed",
    "15,Ann,Di",
    "15,Bob,Cy",
    "15,Flo,Gus",
    "15,Hal,Ida",
    "16,Ann,Bob,",
    "16,Flo,Hal,",
)
AFTER_BYES = "Ann1 Bob1 Flo1 Hal1 Cy5 Di5 Gus5 Ida5 Ed9"


def test_the_first_match_of_two_players_with_byes_is_in_the_second_round():
    assert (
        ranks(scored([], sheet(*(f"2026-03-{row}" for row in DATED), columns="Date"))) == AFTER_BYES
    )
    rows = sheet(*(f"x,{row[3:]}" for row in DATED), columns="Venue")
    assert ranks(scored([], rows, in_order=True)) == AFTER_BYES


def test_a_first_round_that_was_played_first_stays_the_first():
    rows = "14,Bob,Cy", "14,Flo,Gus", "14,Hal,Ida", "14,Di,Ed", "15,Ann,Di", "16,Bob,Flo,"
    event = scored([], sheet(*(f"2026-03-{row}" for row in rows), columns="Date"))
    assert [each.player for each in event.standings if each.status == "out in Round 2"] == ["Di"]


def test_scores_of_2_0_and_2_1_beside_a_length_are_those_of_series():
    rows = sheet("SF,Ann,Di,2-0,5", "SF,Bob,Cy,2-1,5", "Final,Ann,Bob,2-1,5").replace(
        "Notes", "Length"
    )
    event = scored([], rows)
    assert (ranks(event), discrepancies(event)) == (ANN, [])


@pytest.mark.parametrize(
    ("best_of", "true"), [(None, "Ann1 Bob1 Cy1"), (3, "Ann1 Bob1 Cy1"), (1, "Ann1 Bob1 Cy3")]
)
def test_a_round_robin_of_series_counts_the_series(best_of, true):
    rows = (
        "1,Ann,Bob",
        "1,Bob,Ann",
        "1,Ann,Bob",
        "2,Bob,Cy",
        "2,Bob,Cy",
        "3,Ann,Cy",
        "3,Cy,Ann",
        "3,Cy,Ann",
    )
    format = StageFormat.LEAGUE if best_of == 1 else None
    assert ranks(scored([], sheet(*rows), best_of=best_of, format=format)) == true


def test_a_consolation_is_not_won_while_others_may_still_join_it():
    rows = *(f"Main,QF,{row[2:]}" for row in EIGHT[:4]), "Consolation,1,B,D"
    assert scored([], sheet(*rows, columns="Stage,Round")).stages[1].winners == []


def test_a_wall_chart_may_have_walkovers_or_only_one_round():
    rows = (
        "Player,Round 1,Round 2",
        "Ann,W 5-1 Di,W w/o Bob",
        "Di,L 1-5 Ann",
        "Bob,W 5-2 Cy,L w/o Ann",
        "Cy,L 2-5 Bob",
    )
    assert ranks(scored([], "\n".join(rows))) == ANN
    assert ranks(scored([], "\n".join(",".join(row.split(",")[:2]) for row in rows))) == OPEN


def test_a_round_whose_winners_all_overshot_does_not_set_the_length():
    rows = "1,A,B,11-1", "1,C,D,11-2", "2,A,C,9-3", "2,B,D,11-2", "3,A,D,9-1", "3,B,C,10-3"
    event = scored([], sheet(*rows))
    assert (ranks(event), discrepancies(event)) == ("A1 B2 C3 D4", [])


def test_byes_in_an_even_field_that_fits_no_format_are_asked_about():
    rows = "A,bye", "B,bye", "C,D", "E,F", "A,C", "B,E", "D,B", "F,A"
    questions = read([], "\n".join(["Winner,Loser", *rows])).questions
    assert "a bye earns points" in questions[0].text


def by_day(*days, columns="Date"):
    rows = (f"2026-03-{10 + n},{row}" for n, day in enumerate(days) for row in day.split())
    return sheet(*rows, columns=columns)


def test_groups_and_their_play_off_need_no_names():
    event = scored([], by_day("A,B W,X", "A,C W,Y", "B,C X,Y", "A,X B,W", "B,A"))
    assert (ranks(event), len(event.stages)) == ("B1 A2 W3 X3 C5 Y5", 3)


def test_a_draw_with_two_unnamed_side_draws_is_not_taken_for_a_league():
    rows = by_day("A,B C,D E,F G,H", "A,C E,G B,D F,H", "A,E B,F H,D", "H,F")
    assert ranks(answered(rows, "after_a_loss")) == OF_EIGHT


def test_days_are_rounds_if_each_follows_from_the_last():
    rows = by_day("A,B C,D E,F", "G,A C,H", "G,C", "E,G")
    assert ranks(scored([], rows, format=StageFormat.KNOCKOUT)) == "E1 G2 C3 A4 H4 B6 D6 F6"


def test_a_late_bye_takes_up_a_round():
    rows = "\n".join(["Winner,Loser", "A,B", "C,D", "E,F", "A,C", "E,bye", "E,A"])
    assert ranks(scored([], rows, in_order=True)) == "E1 A2 C3 B4 D4 F4"


def test_a_bye_that_goes_to_a_leader_is_no_sign_of_a_swiss():
    rows = "1,A,B", "1,C,D", "1,E,bye,", "2,A,bye,", "2,C,E", "2,B,D", "3,A,C", "3,B,E", "3,D,bye,"
    assert ranks(answered(sheet(*rows), '"round-robin')) == "A1 B1 C1 D4 E4"


def test_two_winners_who_overshoot_alike_do_not_set_the_length():
    assert ranks(scored([], sheet("SF,Ann,Di,10-5", "SF,Bob,Cy,10-1", "F,Ann,Bob,7-3"))) == ANN


def test_a_swiss_is_over_though_some_forfeited_with_a_life_left():
    rounds = "A,B C,D E,F G,H,W-ff", "A,C E,G,W-ff B,D", "A,E,W-ff B,F C,bye,", "B,C A,bye,", "A,B"
    rows = (f"{n},{row}" for n, played in enumerate(rounds, 1) for row in played.split())
    assert scored([], sheet(*rows), losses=2).stages[0].winners == ["A"]


def test_a_later_round_of_overshoots_does_not_unfinish_a_tables_results():
    rows = (
        "1,A,B",
        "1,C,D",
        "1,E,F",
        "2,A,C",
        "2,B,E",
        "2,D,F",
        "3,A,E,7-1",
        "3,B,D,7-2",
        "3,C,F,6-0",
    )
    assert discrepancies(scored([], sheet(*rows))) == []


def test_a_worksheet_is_no_round_if_anyone_plays_twice_on_it():
    top = "Winner,Loser\n"
    days = tabs(**{"Day 1": top + "C,E\nD,F\nA,C\nB,D", "Day 2": top + "C,D\nA,B"})
    assert ranks(scored([], days, in_order=True)) == "A1 B2 C3 D4 E5 F5"


def test_a_wall_chart_may_name_the_opponents_of_rounds_to_come():
    rows = (
        "Player,Round 1,Round 2,Round 3",
        "Ann,W 5-1 Di,Bob,Cy",
        "Di,L 1-5 Ann,Cy,Bob",
        "Bob,W 5-2 Cy,Ann,Di",
        "Cy,L 2-5 Bob,Di,Ann",
    )
    event = scored([], "\n".join(rows))
    assert (ranks(event), event.stages[0].is_finished) == (OPEN, False)


def test_a_crosstable_may_have_a_walkover_in_one_cell_and_the_forfeit_in_the_other():
    rows = ",Ann,Bob,Cy", "Ann,X,5-1,w/o", "Bob,1-5,X,5-2", "Cy,ff,2-5,X"
    assert ranks(scored([], "\n".join(rows))) == "Ann1 Bob2 Cy3"


def test_series_in_a_table_may_show_only_by_rows_that_follow_each_other():
    rows = "Ann,Bob", "Bob,Ann", "Ann,Bob", "Bob,Cy", "Bob,Cy", "Ann,Cy", "Cy,Ann", "Cy,Ann"
    assert ranks(scored([], "\n".join(["Winner,Loser", *rows]))) == "Ann1 Bob1 Cy1"
