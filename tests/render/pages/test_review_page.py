"""What goes into the review's page, whatever the browser."""

import re

import pytest

import bganalyze
from bganalyze.app.analyze import ListedReview
from bganalyze.app.rating import Rater
from bganalyze.render.pages.review import review_page
from bganalyze.render.pages.stops import placed_diagnostics, stops_of
from tests.helpers import SAMPLES, game, match_of, transcript

RATED = SAMPLES / "matches/amber-indigo.sgf"
OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"


def review_of(content, engine="stored"):
    [review] = bganalyze.analyze([match_of(content)], engine=engine, level="quick")
    return review


def page_of(review):
    return review_page([ListedReview(review, review.mistakes, 0).explained(Rater(review.method))])


@pytest.mark.parametrize("path", sorted((SAMPLES / "broken").iterdir()), ids=lambda path: path.stem)
def test_every_link_on_the_page_of_a_broken_record_leads_somewhere(path):
    page = page_of(review_of(path))
    ids = re.findall(r' id="([^"$]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r' href="#([^"]*)"', page)) <= set(ids)


@pytest.mark.parametrize(
    ("sample", "address"), [("illegal-play", "g1-m2"), ("wrong-points", "g1-end")]
)
def test_a_diagnostic_leads_to_its_move(sample, address):
    [(_, placed)] = placed_diagnostics(match_of(SAMPLES / f"broken/{sample}.mat"))
    assert placed == address


def test_a_raccoon_and_a_forfeit_are_called_by_their_names():
    rows = OPENING + "Doubles => 2 | Beavers => 4\nRaccoons => 8 | Takes"
    assert ">raccoons<" in page_of(review_of(transcript(game(rows))))
    forfeit = transcript(game(OPENING + "      Wins 5 points and the match"), length=5)
    assert "wins the match, which was given up" in page_of(review_of(forfeit))


def test_the_chart_has_a_gap_where_a_game_is_not_rated():
    review = review_of(RATED)
    assert page_of(review).count("<polyline") == 1
    for place in [place for place in review.running_equity if place.game_index == 1]:
        del review.running_equity[place]
    [points] = re.findall(r'<polyline points="(.*?)"', page_of(review))
    assert float(points.split()[-1].split(",")[0]) < 50


def test_a_money_chart_ends_at_the_final_score():
    review = review_of(RATED.read_text().replace("length:3", "length:0"))
    page, (left, right) = page_of(review), review.match.score
    high = int(re.search(r'class="axis"><span>\+(\d+)', page)[1])
    x, y = map(float, re.findall(r'<polyline points="(.*?)"', page)[-1].split()[-1].split(","))
    assert (x, high * (1 - y / 50)) == pytest.approx((100, left - right), abs=0.02)


def test_a_mistakes_card_has_gammons_lost_beside_gammons_won():
    review = review_of(RATED)
    win, gammon, _, lose_gammon, _ = review.mistakes[0].candidates[0].chances
    assert f"<td>{100 * win:.1f}<td>{100 * gammon:.1f}<td>{100 * lose_gammon:.1f}" in page_of(
        review
    )


def test_every_decision_has_an_address_of_its_own_on_the_page():
    review = review_of(RATED)
    addresses = [decision.address for decision in review.decisions]
    assert len(set(addresses)) == len(addresses)
    assert set(addresses) <= set(re.findall(r' id="(.*?)"', page_of(review)))


def test_a_wrong_resignation_has_a_row():
    review = review_of(transcript(game(OPENING + "      Wins 2 points")), "builtin")
    assert re.search(r'id="g1-resignation" class="blunder">resigns a gammon', page_of(review))


def test_a_seven_point_review_is_small_enough_to_send():
    review = review_of(SAMPLES / "matches/amber-cobalt.mat", "builtin")
    assert len(page_of(review).encode()) < 400_000


def test_the_right_action_for_a_pass_is_an_answer():
    assert re.findall(r"<td>pass<td>(.*?)<td", page_of(review_of(RATED))) == ["pass"]


def test_a_roll_with_which_the_record_stops_is_not_called_a_dance():
    stops = stops_of(ListedReview(review_of(transcript(game(OPENING + "52:"))), [], 0))
    assert stops["g1-m3"].text == "52: unrecorded play"
