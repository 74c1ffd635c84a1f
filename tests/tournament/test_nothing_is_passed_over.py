"""Whatever a sheet holds is used, or is known to be harmless, or is asked about."""

# ruff: noqa: E501  # a sheet reads best on one line

import io
from random import Random

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from bganalyze.app.event_settings import read_event
from bganalyze.errors import InputError
from tests.tournament import draws
from tests.tournament.events import answered, lines, log, ranks, read, scored, sheet, stages, tabs

SEMIS = "SF,Ann,Di", "SF,Bob,Cy"
CUP, ANN = sheet(*SEMIS, "Final,Ann,Bob"), "Ann1 Bob2 Cy3 Di3"
LEAGUE = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Bob,Cy", "3,Ann,Di"
TIED = sheet(*LEAGUE[:3], "2,Di,Bob", *LEAGUE[4:])
CROSS = ",Ann,Bob,Cy,Total,\nAnn,,W,W,2,\nBob,L,,W,1,{}\nCy,L,L,,0,"
SWISS = [f"{number},{winner},{loser}" for number, winner, loser in draws.swiss(16, Random(0)).rows]
EIGHT = "1,A,H", "1,D,E", "1,B,G", "1,C,F", "2,A,D", "2,B,C", "3,A,B"
UNKNOWN = "tulos mitätöity"


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def with_a_hidden_tab():
    book = load_workbook(io.BytesIO(tabs(May=sheet(*LEAGUE[:4]), June=sheet(*LEAGUE[4:]))))
    book["May"].sheet_state = "hidden"
    return saved(book)


def with_a_stroke_in_a_cell():
    book = Workbook()
    book.active.append(["Player 1", "Player 2", "Score"])
    book.active.append(
        ["Ann", "Bob", CellRichText(TextBlock(InlineFont(strike=True), "5-3"), " 3-5")]
    )
    return saved(book)


ASKED = {
    "a note in unknown words": (sheet(*SEMIS, f"Final,Ann,Bob,5-2,{UNKNOWN}"), "as written"),
    "the same in a league": (sheet(f"{LEAGUE[0]},5-2,{UNKNOWN}", *LEAGUE[1:]), "chat"),
    "the same beside no score": (sheet(*SEMIS, f"Final,Ann,Bob,,{UNKNOWN}"), "Ann won"),
    "the same beside a bye": (sheet(*LEAGUE, f"4,Ann,bye,,{UNKNOWN}"), "void"),
    "the same with no heading": (CUP.replace(",Notes", "") + f",{UNKNOWN}", "ignore"),
    "the same past an empty column": (CUP + f",,,,{UNKNOWN}", "nothing"),
    "the same below": (f"{CUP}\n\n{UNKNOWN}", "nothing"),
    "the same beside a crosstable": (CROSS.format(UNKNOWN), "nothing"),
    "the same after small talk": (sheet(*SEMIS, f"Final,Ann,Bob,5-2,great match; {UNKNOWN}"), "void"),
    "small talk that is serious": (sheet(*SEMIS, "Final,Ann,Bob,5-2,entered by mistake"), "void"),
    "a forfeit that may be the winner's": (sheet(*SEMIS, "Final,Ann,Bob,5-0,Ann later disqualified"), "Bob won"),
    "the same beside a column of winners": ("Winner,Loser,Notes\nAnn,Bob,Ann used her phone - forfeit", "Bob won"),
    "the same with no name": (sheet(*SEMIS, "Final,Ann,Bob,5-0,disqualified afterwards"), "Bob won"),
    "the same of the winner": (sheet(*SEMIS, "Final,Ann,Bob,5-0,the winner was DQ"), "Bob won"),
    "a walkover that the loser claims": ("Winner,Loser,Notes\nAnn,Bob,Bob claimed a walkover", "Bob won"),
    "a score that is not the last": (sheet(*SEMIS, "Final,Ann,Bob,5-2,to finish next week"), "unfinished"),
    "another name in the losers' bracket": (sheet("W1,A,Harold", "W1,B,C", "W2,A,B", "L1,Hal,C", "L2,B,Hal", "Grand final,A,B"), "one player"),
    "another score in a note": (sheet(*SEMIS, "Final,Ann,Bob,5-2,2-5"), "Bob won"),
    "a word in the place of a date": (lines("Date,Winner,Loser | 2026-01-01,A,B | cancelled,B,C | 2026-01-03,C,A"), "void"),
    "a round that is cancelled": (lines("Winner,Loser | Round 1 | A,B | C,D | Round 2 (cancelled) | C,A | B,D | Round 3 | A,D | B,C"), "nothing"),
    "a few figures under an unknown heading": (lines("Winner,Loser,Kara | A,B, | B,C,-1 | C,A,"), "ignore"),
    "an unknown title": (sheet(*SEMIS, "Final,Ann,Bob").replace("\nFinal", "\nHopea\nFinal"), "stage"),
    "a table whose heading is unknown": (lines("Winner,Loser,,Home,Away,Tally | Ann,Di,,Ann,Bob,5-1 | Bob,Cy"), "no results"),
    "cells that name two winners": ("Player 1,Player 2,Winner,Result\nAnn,Bob,Ann,L", "Bob won"),
    "a hidden worksheet": (with_a_hidden_tab(), "no results"),
    "a stroke through part of a cell": (with_a_stroke_in_a_cell(), "Bob won"),
    "a sentence on another worksheet": (tabs(Cup=CUP, Info="Ann a rendu le trophée"), "nothing"),
    "a title that names a player": (f"Ann was disqualified\n\n{CUP}", "last"),
    "another champion": (f"{CUP}\nChampion: Bob", "nothing"),
    "a bye that is unlike all the names": (sheet("1,Ann Lee,Tauko,5-0", "1,Bob Ray,Cy Fox", "1,Di Poe,Ed Lim", "2,Ann Lee,Bob Ray", "2,Di Poe,Cy Fox"), "aliases.bye"),
    "a bye that is twice in a round": (sheet("1,A,Tauko,5-0", "1,B,Tauko,5-0", "1,C,E", "1,D,F", "2,A,C", "2,B,D", "3,A,B"), "aliases.bye"),
    "a bye that loses to nil each round": (sheet("1,A,B", "1,C,Tauko,5-0", "2,A,C", "2,B,Tauko,5-0", "3,B,C", "3,A,Tauko,5-0"), "aliases.bye"),
    "a final in unknown words": (sheet(*LEAGUE, "Loppuottelu,Bob,Ann"), "as one"),
    "a knockout that is numbered on from a Swiss": (sheet(*SWISS, "5,Player 1,Player 2", "5,Player 3,Player 4", "6,Player 1,Player 3"), "as one"),
    "a second phase of groups": (sheet(*(f"Group {r}" for r in ("A,A,B", "A,A,C", "A,B,C", "B,D,E", "B,D,F", "B,E,F", "C,B,A", "C,B,D", "C,D,A")), columns="Stage"), '"Group C".main'),
    "a final in a footer": (sheet(*LEAGUE) + "\nFinal played on Sunday: Bob 9 Ann 5", "nothing"),
    "a rule on ties": (TIED + "\nTies go by head to head", "nothing"),
    "two kinds of match": (sheet(*(f"{kind},{pair}" for kind in ("Ranked", "Casual") for pair in ("A,B", "A,C", "B,C")), columns="Type"), "stages"),
    "a league and a cup": (sheet(*(f"League,{r}" for r in LEAGUE), "Cup,1,Di,Ann", "Cup,1,Cy,Bob", "Cup,2,Di,Cy", columns="Comp,Round"), "League.main"),
    "league points for the loser": (lines("Home,Away,Score 1,Score 2,Points 1,Points 2 | A,B,5,2,2,0 | A,C,5,2,0,2"), "C won"),
    "a crosstable that differs from the list": (sheet(*LEAGUE) + lines(" |  | ,Ann,Bob,Cy,Di | Ann,,W,W,W | Bob,L,,W,W | Cy,L,L,,L | Di,L,L,W,"), "counts"),
    "one match that both players report": (lines("Player,Opponent,Score | A,B,5-2 | A,C,5-1 | B,C,5-0 | B,A,2-5 | D,A,5-1"), "void"),
    "a second column of scores": ("Home,Away,Score,Toinen\nA,B,5-2,2-5\nA,C,5-1,5-0\nB,C,5-3,1-5", "ignore"),
    "two scores that differ": ("Home,Away,Score 1,Score 2,Result\nA,B,5,2,5-3", "as written"),
    "a table above that is not understood": (lines(f",X,Y,Z | Ed,-,5-1,5-2 | Flo,1-5,-,5-0 | Gus,2-5,0-5,- |  | {CUP}"), "no results"),
    "league points for more than the win": ("Home,Away,Score,Points\nA,B,5-2,2\nA,C,5-1,1\nB,C,3-5,0", "pr_points"),
    "a table beside a cup": (tabs(Cup=CUP, Old="Winner,Loser\nBob,Zed\nCy,Ann"), "Cup.main"),
    "groups that are not understood": (tabs(Cup=CUP, Groups="Ann,5-1,Ed"), "no results"),
    "a substitute": (sheet(*LEAGUE[:3], "2,Ed (for Bob),Di", *LEAGUE[4:]), "one player"),
    "a side draw in unknown words": (sheet(*EIGHT, "Hopea 1,H,E", "Hopea 1,G,F", "Hopea 2,G,H"), "side draw"),
    "a side draw with no name": (sheet(*EIGHT, "2,H,E", "2,G,F", "3,G,H"), '"double-knockout"'),
    "a final that was not played": (sheet(*SEMIS, "Final,Ann,Bob,,prize split; not played"), "as written"),
    "a label in unknown words": (f"{CUP}\nTuomari,Pekka", "no match"),
    "a forfeit by the home player, who has the score": (sheet(*SEMIS, "Final,Ann,Bob,5-0,home forfeits"), "Bob won"),
    "a sentence on a match, with no name": (f"{CUP}\n\nThe last result was struck off by the committee", "nothing"),
    "praise for a loser": (f"{CUP}\n\nCongratulations to Bob on the title", "nothing"),
    "a credit that names a player": (f"{CUP}\n\nHylätty: Ann", "nothing"),
    "points for a loss": (f"2 points for a win, 1 for a loss\n{sheet(*LEAGUE)}", "as written"),
    "a play-off for all": (sheet(*LEAGUE[:4], "Playoff,Bob,Cy", "Playoff,Di,Ann"), "as the others"),
}  # fmt: skip


@pytest.mark.parametrize("doubt", ASKED)
def test_it_is_asked_and_a_printed_line_settles_it(doubt):
    rows, choice = ASKED[doubt]
    assert answered(rows, choice).standings


@pytest.mark.parametrize(
    "note",
    [
        *("DMP", "great match! streamed on YouTube", "Tuesday 7pm", "played at Ann's house"),
        *("Bob was 0-4 down", "log: final.mat", "https://example.org/v?id=3", "Ann won with a gammon"),
        *("spannendes Finale", "Tisch 3", "très beau match", "gespeeld op 3 mei", "flot kamp"),
        *("gran remontada", "rearranged from 12 March", "Bob resigned the last game", "2h 15 min"),
    ],
)  # fmt: skip
def test_small_talk_is_not_asked_about(note):
    assert ranks(scored([], sheet(*SEMIS, f"Final,Ann,Bob,5-3,{note}"))) == ANN
    assert ranks(scored([], f"{CUP}\n\n{note.replace('Ann won with', 'just')}")) == ANN


UNASKED = {
    "Danish": "Runde;Vinder;Taber;Resultat;Bemærkninger | Semifinale;Ann;Di;5-1 | Semifinale;Bob;Cy;;Cy udeblev | Finale;Ann;Bob;5-4;tæt kamp",
    "Dutch": "Ronde;Wit;Zwart;Uitslag;Locatie | Halve finale;Ann;Di;5-1;Utrecht | Halve finale;Cy;Bob;2-5;Utrecht | Finale;Ann;Bob;5-4;Gouda",
    "a runner-up": "Winner,Runner-up | Ann,Di | Bob,Cy | Ann,Bob",
    "league points for a win": "Player,Opponent,Points | Ann,Di,2 | Cy,Bob,0 | Ann,Bob,2",
    "rounds with no heading": ",Winner,Loser | SF,Ann,Di | SF,Bob,Cy | Final,Ann,Bob",
    "a note on every row": "Winner,Loser,Status | Ann,Di,valmis | Bob,Cy,valmis | Ann,Bob,valmis",
    "a column that describes": "Winner,Loser,Paikka | Ann,Di,Turku | Bob,Cy,Oulu | Ann,Bob,Espoo",
    "a note whose winner plays on": sheet(f"SF,Ann,Di,5-2,{UNKNOWN}", "SF,Bob,Cy", "Final,Ann,Bob"),
    "the reason for a withdrawal": sheet("SF,Ann,Di", "SF,Bob,Cy", "Final,Ann,Bob (WD),,Bob went home ill"),
    "whose flag fell": sheet(*SEMIS, "Final,Bob,Ann,4-2,Bob's flag fell"),
    "a key and a footer": f"{CUP} | | w/o = walkover | Champion: Ann | Runner-up: Bob | Last updated 3 May 2026",
    "prizes at the side": CUP.replace("Di,5-2", "Di,5-2,,,Prizes").replace("Cy,5-2", "Cy,5-2,,,Ann,60"),
    "worksheets of players and rules": tabs(Cup=CUP, Players="Ann,Di\nBob,Cy", Rules="A late player forfeits"),
    "a preliminary round on its own tab": tabs(Preliminary="Winner,Loser\nAnn,Ed", Cup=CUP),
    "a form": "Timestamp,Your name,Opponent's name,Your score,Opponent's score,Any comments? | 3/14/2026 20:11,Ann,Di,5,1 | 3/14/2026 21:00,Cy,Bob,2,5,good fun | 3/15/2026 20:00,Ann,Bob,5,4",
    "standings above": "Name,Won,Lost,For,Against | Ann,2,0,10,4 | Bob,1,1,7,7 |  | " + CUP,
    "placings below": f"{CUP} |  | Final placings | 1st,Ann,£100 | 2nd,Bob,£50 | Winner:,Ann | TD:,Peter Smith",
    "the rounds in the notes": "Winner,Loser,Notes | Ann,Bob,Final | Ann,Di,semi-final | Bob,Cy,semi-final",
    "a match that was put off": sheet(*SEMIS, "Final,Ann,Bob,5-2,postponed from 12 Jan"),
    "scores with no heading": "Player,,,Player | Ann,5,1,Di | Cy,2,5,Bob | Ann,5,4,Bob",
    "H and A": "Home,H,A,Away | Ann,5,1,Di | Cy,2,5,Bob | Ann,5,4,Bob",
    "sentences": "Round,Result | SF,Ann beat Di 5-1 | SF,Bob def. Cy 5-2 | Final,Ann beat Bob 5-4",
    "a decider": "Home,Away,1st match,2nd match,Decider | Ann,Di,5-1,5-1 | Bob,Cy,5-2,5-2 | Ann,Bob,1-5,5-4,5-0",
    "league points beside a score": "Home,Away,Score,Points 1,Points 2 | Ann,Di,5-1,2,0 | Cy,Bob,2-5,0,2 | Ann,Bob,5-4,2,0",
    "one title over rounds side by side": "Knockout cup |  | Round 1,,,Round 2 | Winner,Loser,,Winner,Loser | Ann,Di,,Ann,Bob | Bob,Cy",
    "points so far": "White,Pts,Result,Pts,Black | Ann,0,1-0,0,Di | Cy,0,0-1,0,Bob | Ann,1,1-0,1,Bob",
    "a title with a name": f"Ann Lee Memorial Trophy | Directed by Bob | {CUP} | Turnierleitung: H. Meier",
    "a club for each player": "Sieger,Verein,Verlierer,Verein | Ann,Köln,Di,Bonn | Bob,Köln,Cy,Bonn | Ann,Köln,Bob,Köln",
    "a second page": f"{sheet(*SEMIS)} |  | League cup continued | {sheet('Final,Ann,Bob')}",
    "a total for each player": "Player,Opponent,Result | Ann,Di,W | Ann,Bob,W | Ann total,2 wins | Bob,Cy,W",
    "past winners and contacts": tabs(Cup=CUP, Honours="Year,Winner,Runner-up\n2024,Bob,Ann", Contacts="Cy,shares a car with Di"),
    "one heading over both players": "Players,,Score, | Ann,Di,5,1 | Cy,Bob,2,5 | Bob,Ann,4,5",
    "a form that asks who won": "Your name,Your opponent,Did you win? | Ann,Di,Yes | Cy,Bob,No | Ann,Bob,Yes",
    "own and opponent's score": "Player,Opponent,Own score,Opp score | Ann,Di,5,1 | Cy,Bob,2,5 | Ann,Bob,5,4",
    "a verb between the names": "Player,Result,Opponent | Ann,beat,Di | Cy,lost to,Bob | Ann,defeated,Bob",
    "a player who has left": sheet(*SEMIS, "Final,Ann,Bob,,Bob has left the tournament - walkover"),
    "the reason for a walkover": sheet(*SEMIS, "Final,Ann,Bob,5-0,Bob ill - walkover"),
    "a tab for finals day": tabs(**{"Day 1": sheet(*SEMIS), "Finals Day": sheet("Final,Ann,Bob")}),
    "a qualifier on its own tab": tabs(Qualifying=sheet("1,Ann,Ed"), Cup=CUP),
}  # fmt: skip


@pytest.mark.parametrize("way", UNASKED)
def test_an_ordinary_sheet_is_not_asked_about(way):
    rows = UNASKED[way]
    event = scored([], lines(rows) if isinstance(rows, str) else rows)
    assert ranks(event).removesuffix(" Ed5") == ANN
    assert [stage[1:] for stage in stages(event)] == [("knockout", ["Ann"])]


def test_the_winner_may_go_by_one_word_of_their_name():
    assert ranks(scored([], "Home,Away,Winner\nAnn Lee,Bob Ray,Ray")) == "Bob Ray1 Ann Lee2"
    with pytest.raises(InputError, match="neither"):
        read([], "Home,Away,Winner\nAnn Lee,Bob Lee,Lee")


@pytest.mark.parametrize(
    "more", ["Final,TBD,TBD,", "4,,,", "Round 4", "Final,1st Group A,2nd Group B,", "Final,A1,B1,"]
)
def test_a_table_is_not_over_while_a_round_waits_for_its_players(more):
    event = scored([], f"{sheet(*LEAGUE)}\n{more}")
    assert (ranks(event), event.main.winners) == (ANN.replace("Di3", "Di4"), [])


def test_the_totals_of_a_crosstable_are_no_matches():
    rows = "Group A,Ann,Bob,Cy,Won,Lost | Ann,X,5-3,5-2,2,0 | Bob,3-5,X,5-1,1,1 | Cy,2-5,1-5,X,0,2 | Read across"
    assert stages(scored([], lines(rows))) == [("Group A", "round-robin", ["Ann"])]


def test_a_crosstable_whose_halves_are_the_same_is_refused():
    with pytest.raises(InputError, match="row 1: both halves"):
        read([], lines(",Ann,Bob,Cy | Ann,X,5-3,5-2 | Bob,5-3,X,5-1 | Cy,5-2,5-1,X"))


def test_a_note_may_name_the_consolation():
    event = scored([], f"{CUP}\nFinal,Di,Cy,5-2,consolation")
    assert [stage.winners for stage in event.stages] == [["Ann"], ["Di"]]


def test_a_footer_may_give_the_length_of_the_final():
    assert scored([], f"{CUP}\nThe final is played to 9").main.winners == []


def test_so_many_matches_a_night_are_no_unfinished_ones():
    rows = (f"{row},{score}" for row, score in zip(LEAGUE, ["3-0", "2-1"] * 3, strict=True))
    assert scored([], sheet(*rows)).discrepancies == []


def test_a_name_that_is_a_word_for_a_bye_is_refused_if_it_scores():
    rows = sheet("Final,Ann,Free")
    with pytest.raises(InputError, match=r"aliases.Free = \[]"):
        read([], rows)
    assert ranks(scored([], rows, aliases={"Free": []})) == "Ann1 Free2"


def test_a_crosstable_may_be_headed_by_initials():
    rows = ",AL,BR,CF | Ann Lee,-,5-1,5-2 | Bob Ray,1-5,-,5-0 | Cy Fox,2-5,0-5,-"
    assert ranks(scored([], lines(rows))) == "Ann Lee1 Bob Ray2 Cy Fox3"


def test_a_lower_division_keeps_its_places():
    rows = "Open,Final,A,B", "Intermediate,Final,C,D"
    assert ranks(scored([], sheet(*rows, columns="Division,Round"))) == "A1 B2 C1 D2"


def test_a_championship_below_the_losers_side_is_the_grand_final():
    rows = "Winners | Winner,Loser,Round | A,D,1 | B,C,1 | A,B,2 | Losers | C,D,1 | B,C,2 | Championship | A,B"
    assert stages(scored([], lines(rows))) == [("Main", "double-knockout", ["A"])]


def test_a_walkover_with_no_opponent_is_a_bye():
    assert ranks(scored([], sheet("SF,Ann,-,w/o", "SF,Bob,Cy", "F,Ann,Bob"))) == "Ann1 Bob2 Cy3"


def test_a_drawn_bracket_is_refused_as_one():
    with pytest.raises(InputError, match="a drawn bracket"):
        read([], "Semi-final,,Final,\nAnn,5,,\nDi,1,Ann,5")


def test_a_real_player_may_lose_to_nil():
    assert ranks(scored([], sheet("SF,Ann,Di,5-0", "SF,Bob,Cy", "Final,Ann,Bob"))) == ANN


def test_groups_with_no_play_off_keep_their_own_places():
    rows = "A,A,B", "A,A,C", "A,B,C", "B,D,E", "B,D,F", "B,E,F"
    assert ranks(scored([], sheet(*rows, columns="Group"))) == "A1 B2 C3 D1 E2 F3"


def test_a_casual_league_has_no_fixtures():
    rows = "1,A,B", "1,B,A", "1,C,D", "2,A,C", "2,C,A", "3,B,D", "3,A,D", "4,B,C"
    [stage] = scored([], sheet(*rows, columns="Night")).stages
    assert (stage.format, stage.fixtures, len(stage.rounds)) == ("league", [], 4)


def test_a_second_leg_has_its_fixtures():
    [stage] = scored([], sheet(*LEAGUE, "4,Bob,Ann", "4,Di,Cy")).stages
    assert (stage.format, len(stage.fixtures)) == ("double-round-robin", 4)


def test_a_stage_may_be_called_championship():
    rows = [f"Championship,{row}" for row in (*SEMIS, "Final,Ann,Bob")] + ["Plate,Final,Di,Cy"]
    assert scored([], sheet(*rows, columns="Stage,Round")).main.name == "Championship"


@pytest.mark.parametrize("count", [4, 6, 8, 11, 16])
def test_a_shuffled_double_knockout_asks_only_for_the_places_that_it_does_not_prove(count):
    asked = 0
    for seed in range(4):
        played = draws.double_knockout(count, rng := Random(seed))
        [stage] = read([], draws.sheet_of(played.rows, rng, has_rounds=False)).stages
        wrong = {each.player for each in stage.standings if each.rank != played.places[each.player]}
        assert wrong <= set(stage.doubts)
        asked += len(stage.doubts)
    assert asked < count or count.bit_count() > 1  # byes leave more open


def test_a_ruling_finds_its_row_whichever_way_round_the_log_has_the_players():
    rows, logs = sheet("1,A,B", "1,B,A"), [log("A", "2-5", "B", length=5)]
    terms = read_event(b'rulings."row 3: A v B" = "void"')
    assert len(scored(logs, rows, **vars(terms)).results) == 1


@pytest.mark.parametrize(
    "footer",
    [
        *("Trophy presented by the Lord Mayor", "Arbitre : M. Perrin", "Raised for the hospice:,£240"),
        *("Congratulations to Ann on her second title", "Ann keeps the mug until summer"),
        *("A bye counts as a win", "Eindstand\nPlaats,Naam\n1,Ann", ",Matches played,3"),
    ],
)  # fmt: skip
def test_a_footer_that_cannot_change_a_result_is_not_asked_about(footer):
    assert ranks(scored([], f"{CUP}\n\n{footer}")) == ANN


@pytest.mark.parametrize("place", ["{text}\n\n{rows}", "{rows}\n\n{text}"])
@pytest.mark.parametrize(
    "text",
    [
        *("Places go by total points scored", "Ties are split by the result between the players"),
        *("Scoring: 3 for a win and 1 for turning up", "Two more rounds tomorrow from 10am"),
        *("Sieg = 2 Punkte", "Zwischenstand", "Novices' wins count x1.5", "Winner - Bob"),
        *("The last match will be played again", "Bob and Di adjourned at 4-4"),
        *("Plus one point to Di for hosting", "Pub closed so we'll finish next week"),
        "3 points for a win and 1 for turning up",
        "Please email Ann. Bob has been thrown off the ladder",
    ],
)  # fmt: skip
def test_a_rule_is_asked_about_above_the_table_as_below_it(text, place):
    [question] = read([], place.format(text=text, rows=TIED)).questions
    assert f'"{text}"' in question.text


@pytest.mark.parametrize(
    "title",
    [
        *("Weekly tournament in the back bar", "Champion of Champions", "Double or Quits Society"),
        *("Jeder gegen jeden - Matches auf 7 Punkte", "Coupe de la ville de Lyon"),
        *("Match results, winner listed first", "Resultados de las partidas", "Bonus Cup 2026"),
        *("Knockout with a consolation for first round losers", "Scores of all the matches"),
        *("Everyone plays everyone once", "Subs are now due. Please pay Di"),
        "Ties are split by the result between the players",  # and nobody is level
    ],
)  # fmt: skip
def test_a_title_that_cannot_change_a_result_is_not_asked_about(title):
    assert ranks(scored([], f"{title}\n\n{sheet(*LEAGUE)}")) == "Ann1 Bob2 Cy3 Di4"


def test_the_advice_on_a_note_offers_either_winner_of_the_match_that_it_names():
    rows = f"{CUP}\n\nThe final is the wrong way round"
    assert ranks(answered(rows, "dealt with", "Bob won")) == "Bob1 Ann2 Cy3 Di3"


def test_the_event_file_may_say_that_a_note_promises_more_play():
    note = "\n\nTwo more rounds tomorrow from 10am"
    assert answered(TIED + note, "play goes on").main.winners == []
    [question] = read([], CUP + note, rulings={"row 6": "unfinished"}).questions
    assert question.text.startswith("row 4: Ann v Bob: this ends the draw")
    with pytest.raises(InputError, match="row 6 is no match"):
        read([], CUP + note, rulings={"row 6": "Bob"})


@pytest.mark.parametrize(
    ("given", "places"),
    [("Cy = 2", "Ann1 Cy2 Bob3 Di3"), ("Di = 1", "Di1 Ann2 Bob3 Cy3"), ("Ann = 4", "Bob1 Cy1 Di1 Ann4")],
)  # fmt: skip
def test_the_director_may_give_a_place_in_a_table(given, places):
    terms = read_event(f"stages.Main.places.{given}".encode())
    assert ranks(scored([], TIED, **vars(terms))) == places


@pytest.mark.parametrize("line", ["disqualified.An = true", "extra_points.An = 1", "stages.Main.places.An = 2"])  # fmt: skip
def test_a_ruling_on_nobody_is_refused(line):
    with pytest.raises(InputError, match='"An", but there is no such player'):
        read([], TIED, **vars(read_event(line.encode())))


def test_a_title_on_who_goes_through_matters_only_while_there_is_no_draw():
    title = "The top two go through to the final\n"
    assert ranks(scored([], title + CUP)) == ANN
    assert read([], title + TIED).questions
