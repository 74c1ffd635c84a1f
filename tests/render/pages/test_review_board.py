"""The review's analysis board, in real browsers."""

from functools import cache

import pytest

import bganalyze
from bganalyze.app.analyze import ListedReview, whys_of
from bganalyze.app.rating import Rater
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import choose_method
from bganalyze.render.pages.picture import inline_board
from bganalyze.render.pages.review import review_page
from tests.helpers import SAMPLES, game, match_of, transcript, wait_until, write
from tests.render.pages.browsers import LAPTOP, LETTER, PHONE, on_paper

RATED = (SAMPLES / "matches/amber-indigo.sgf").read_text()  # with GNU Backgammon's analysis
BLUNDER, MISSED_DOUBLE, PASS = "g1-m4", "g1-m18-cube", "g1-m21"
TITLE, ARROWS, CHOICES = ".analysis h2", ".table .arrows path", ".choices tbody tr"


@cache
def review_of(text):
    [review] = bganalyze.analyze([match_of(text)], engine="stored")
    return review


def saved(path, *texts):
    reviews = [ListedReview(review, review.mistakes, 0) for review in map(review_of, texts)]
    return write(path, review_page(reviews))


@cache
def explained(text=RATED):
    """With the maps of rolls that a rating by the engine would bring."""
    review = review_of(text)
    whys = whys_of(review.mistakes, Rater(choose_method(None, Level.QUICK), use_cache=False))
    return ListedReview(review, review.mistakes, 0, whys)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return write(tmp_path_factory.mktemp("review") / "review.html", review_page([explained()]))


def opened(tab, page, address="", size=LAPTOP):
    return tab.open(page, address, size).wait_for("section[data-view]")


def select(tab, name, value):
    tab.each(
        f"[name={name}]",
        f"(node.value = {value!r}, node.dispatchEvent(new Event('change', {{bubbles: true}})))",
    )


def arrows(tab):
    return tab.each(ARROWS, "node.getAttribute('d')")


def checkers(tab, seat):
    return tab.each(f".table g[data-seat='{seat}'] [href='#bg-checker']", "node.outerHTML")


def test_a_link_opens_its_position_and_a_reload_keeps_the_next_one(tab, page):
    assert opened(tab, page, BLUNDER).text(TITLE) == "Indigo 54: 13/8 6/2"
    tab.press("ArrowLeft", "f")
    title, board = tab.text(TITLE), checkers(tab, 0)
    tab.reload()
    assert tab.wait_for("section[data-view]").address == "g1-m3"
    assert tab.text(TITLE) == title
    assert checkers(tab, 0) == board


def test_a_chosen_candidate_is_drawn_alone_or_as_the_position_after_it(tab, page):
    played = arrows(opened(tab, page, BLUNDER))
    tab.click(f"{CHOICES}:first-child button")
    assert tab.text(".choices [aria-pressed=true]") == "18/14 18/13"
    assert len(arrows(tab)) == 2
    assert set(arrows(tab)).isdisjoint(played)
    before = checkers(tab, 1)
    tab.click("[data-do=after]")
    assert arrows(tab) == []
    assert len(set(checkers(tab, 1)) - set(before)) == 2
    assert tab.text(".player[data-seat='1'] .pips") == f"{167 - 24 - 9} pips"


@pytest.mark.parametrize(
    ("who", "what", "stops"),
    [
        ("0", "mistakes", ["g1-m11", "g2-m3", "g2-m29", "g2-m37"]),
        ("", "blunders", [BLUNDER, "g1-m16"]),
        ("", "cubeMistakes", [MISSED_DOUBLE, "g2-m3"]),
    ],
)
def test_the_filters(tab, page, who, what, stops):
    opened(tab, page)
    select(tab, "who", who)
    select(tab, "what", what)
    visited = [tab.press("n") or tab.address for _ in range(len(stops) + 1)]
    assert visited == [*stops, stops[-1]]


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_everything_is_in_view_and_holds_still(tab, page, size):
    parts = ".table .board, .player, .course, .moves, .analysis, .tools, .controls"
    boxes = opened(tab, page, size=size).boxes(parts)
    width, height = tab.evaluate("[innerWidth, innerHeight]")
    assert len(boxes) == 8
    assert all(0 <= a < c <= width and 0 <= b < d <= height for a, b, c, d in boxes)
    for key in ["n", "n", "ArrowDown", "End", "p"]:
        tab.press(key)
        assert tab.boxes(parts) == boxes


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_link_brings_its_row_into_view(chromium, page, size):
    opened(chromium, page, "g2-m20", size)
    if size == PHONE:
        chromium.click("[data-do=list]")
    [(left, top, right, bottom)] = chromium.boxes("#g2-m20")
    middle = f"document.elementFromPoint({(left + right) / 2}, {(top + bottom) / 2})"
    assert chromium.evaluate(f"{middle}.closest('a')?.id") == "g2-m20"


def test_the_script_draws_the_arrows_that_the_picture_has(chromium, page):
    move = review_of(RATED).match.games[0].moves[15]
    picture = inline_board(move.state, move.steps, bottom=0)
    paths = [path.replace(",", " ") for path in arrows(opened(chromium, page, "g1-m16"))]
    assert [f'd="{path}"' in picture for path in paths] == [True, True]


def test_the_board_flips_only_when_asked(chromium, page):
    assert opened(chromium, page).text(".player.near b") == "Amber"
    chromium.press("ArrowRight")
    assert chromium.text(".player.near b") == "Amber"
    chromium.press("f")
    assert chromium.text(".player.near b") == "Indigo"


def test_a_good_move_shows_its_plays_with_their_chances_and_its_cube_decision(chromium, page):
    rows = opened(chromium, page, "g2-m2").each(CHOICES, "[...node.cells].map((c) => c.innerText)")
    [decision] = [d for d in review_of(RATED).decisions if (d.place, d.kind) == ((1, 2), "checker")]
    assert [row[3] for row in rows] == [f"{100 * c.chances.win:.1f}" for c in decision.candidates]
    differences = [f"{float(rows[0][1]) - float(row[1]):.3f}" for row in rows[1:]]
    assert [row[2] for row in rows[1:]] == differences
    chromium.click(".cube-line")
    assert chromium.texts(".choices button") == ["no double", "double/take", "double/pass"]


def test_a_missed_double_is_marked_on_its_own_row(chromium, page):
    assert opened(chromium, page, MISSED_DOUBLE).text(".moves [aria-current]") == "no double ?"
    assert "missed double" in chromium.text(".verdict")
    chromium.press("ArrowRight")
    assert "?" not in chromium.text(".moves [aria-current]")


def test_a_pass_is_seen_by_the_player_who_passed(chromium, page):
    assert opened(chromium, page, PASS).text(".choices .made").startswith("passchosen -1.000 best")
    chromium.press("ArrowRight")
    assert chromium.text(TITLE) == "Indigo wins 1 point (the double was passed)"


def copied(tab, button):
    tab.click(f"[data-do={button}]")
    wait_until(lambda: "copied" in tab.text(".tools .id"))
    return tab.evaluate("navigator.clipboard.readText()")


def test_the_xgid_that_is_copied_has_its_double(chromium, page):
    assert copied(opened(chromium, page, PASS), "copyXgid").split(":")[4] == "D"


def test_a_page_on_disk_shares_the_position_and_a_page_on_the_web_its_link(chromium, page):
    xgid = opened(chromium, page, PASS).text(".tools .id")
    assert copied(chromium, "copyLink") == f"{xgid}\nAmber v Indigo. Game 1, move 21. Match to 3."
    link = f"https://club.test/review.html#{PASS}"
    with chromium.page.route("https://club.test/*", lambda route: route.fulfill(path=page)):
        chromium.go(link)
        assert copied(chromium.wait_for("[aria-current=step]"), "copyLink") == link


def test_back_undoes_a_jump_but_not_each_step(tab, page):
    opened(tab, page, BLUNDER).click("#g1-m7")
    tab.press("ArrowRight", "ArrowRight", "]")
    for address in "g1-m9", BLUNDER:
        tab.evaluate("history.back()")
        assert tab.wait_for(f"#{address}[aria-current]").address == address


@pytest.mark.parametrize("aside", [-3, 3])
def test_a_click_on_the_edge_of_a_blunders_dot_opens_the_blunder(chromium, page, aside):
    left, top, right, bottom = opened(chromium, page, size=PHONE).boxes(".plot .blunder")[0]
    chromium.page.mouse.click((left + right) / 2 + aside, (top + bottom) / 2)
    assert chromium.address == BLUNDER


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=str)
def test_a_small_phone_has_the_tools_the_plays_and_the_list_in_reach(chromium, page, size):
    def is_seen(selector):
        at = "((box) => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))"
        return chromium.each(selector, f"node.contains({at}(node.getBoundingClientRect()))")

    opened(chromium, page, BLUNDER, size)
    assert all(is_seen(".tools button, .controls button"))
    assert is_seen(".choices button")[:3] == [True] * 3
    chromium.click("[data-do=list]")
    [(_, top, _, bottom)] = chromium.boxes(".moves")
    assert bottom - top > 200
    assert is_seen(f"#{BLUNDER}") == [True]


def test_the_player_menu_follows_the_player_to_the_other_seat(chromium, tmp_path):
    swapped = RATED.replace("PW[Amber]PB[Indigo]", "PW[Zoe]PB[Amber]")
    page = saved(tmp_path / "a.html", RATED, swapped, RATED.replace("Amber", "Zoe"))
    opened(chromium, page, "match1-g1-m1").page.select_option(".match[data-view] [name=who]", "0")
    for match, name in (2, "Amber"), (3, "Both"):
        chromium.evaluate(f"location.hash = 'match{match}-g1-m1'")
        chromium.wait_for(f"#match{match}-g1-m1[aria-current]")
        menu = f"#match{match}-board [name=who]"
        assert chromium.each(menu, "node.selectedOptions[0].text") == [name]


def test_games_after_the_match_are_marked_and_leave_the_score_alone(chromium, tmp_path):
    rows = "31: 8/5 6/5 | 42: 8/4 6/4\n"
    games = [game(rows + "      Wins 1 point", n + 1, (n, 0)) for n in range(3)]
    opened(chromium, saved(tmp_path / "a.html", transcript(*games, length=1)), "g3-m1")
    assert chromium.texts(".moves th span") == [
        "at 0\N{EN DASH}0",
        *["after the match was won"] * 2,
    ]
    for _ in range(3):
        assert chromium.texts(".player .score") == ["1 point", "0 points"]
        assert "after the match was won" in chromium.text(".analysis")
        chromium.press("ArrowRight")


def test_a_board_after_a_missing_turn_is_marked_and_not_rated(chromium, tmp_path):
    nodes = RATED.split("\n")
    page = saved(tmp_path / "a.html", "\n".join(nodes[:6] + nodes[7:]))
    assert opened(chromium, page, BLUNDER).each(".banner", "node.textContent") == []
    for _ in range(3):
        chromium.press("ArrowRight")
    while not chromium.address.endswith("end"):
        assert chromium.each(".banner", "node.textContent")[0].startswith("Position ")
        assert chromium.texts(".verdict, .tools .id, .pips") == ["", "", "Not rated.", ""]
        chromium.press("ArrowRight")
    chromium.press("ArrowRight")
    assert chromium.each(".banner", "node.textContent") == []


def test_a_double_is_marked_with_the_answer_that_it_got(chromium, tmp_path):
    page = saved(tmp_path / "a.html", RATED.replace("W[drop]", "W[take]"))
    assert opened(chromium, page, "g1-m20").text(".choices .made button") == "double/take"


def test_the_keyboard_reaches_every_control_in_one_round(chromium, page):
    opened(chromium, page)
    reached = set()
    for _ in range(24):
        chromium.press("Tab")
        reached.update(chromium.each(":focus-visible", "node.dataset.do ?? node.name"))
    assert reached >= set(
        chromium.each("[data-do]:not([data-do=list]), select", "node.dataset.do ?? node.name")
    )


def test_a_mistake_in_the_summary_opens_on_the_board(chromium, page):
    opened(chromium, page, "summary").click(".card a")
    assert chromium.wait_for(".match[data-view=board]").text(TITLE) == "Indigo 41: 13/9* 9/8"


def test_several_matches_have_an_index_and_the_keys_drive_the_one_in_view(chromium, tmp_path):
    page = saved(tmp_path / "two.html", RATED, RATED.replace("Amber", "Zoe"))
    opened(chromium, page).click("#matches tr:last-child a")
    chromium.wait_for(".match[data-view=board]").press("ArrowRight", "ArrowRight")
    assert chromium.address == "match2-g1-m3"
    assert chromium.text(TITLE).startswith("Zoe")
    ids = chromium.each("[id]", "node.id")
    assert len(ids) == len(set(ids))
    assert set(chromium.each("a[href^='#']", "node.hash.slice(1)")) <= set(ids)


def test_names_and_comments_stay_text_and_move_nothing(chromium, page, tmp_path):
    markup, long = "</script><img src=x>", "محمد بن خالد " * 20
    text = RATED.replace("Amber", markup).replace("Indigo", long)
    odd = saved(tmp_path / "odd.html", text.replace(";W[", f";C[{markup}]W[", 1))
    boxes = opened(chromium, page, size=PHONE).boxes(".table .board, .analysis")
    assert opened(chromium, odd, size=PHONE).text(TITLE) == f"{markup} 42: 8/4 6/4"
    assert chromium.text(".analysis .note") == markup
    assert chromium.boxes(".table .board, .analysis") == boxes
    chromium.press("s")
    chromium.wait_for(".match[data-view=summary]")
    assert chromium.evaluate("document.documentElement.scrollWidth") == PHONE[0]


@pytest.mark.parametrize(
    "options", [{"java_script_enabled": False}, {}], ids=["no-script", "paper"]
)
def test_the_ratings_moves_and_mistakes_need_no_board(chromium_browser, page, options):
    with chromium_browser.new_page(**options) as plain:
        plain.goto(page.as_uri())
        plain.emulate_media(media="screen" if options else "print")
        parts = [".ratings table", "#g2-m37", ".card >> nth=0", ".controls"]
        assert [plain.is_visible(part) for part in parts] == [True, True, True, False]


def test_a_link_to_a_move_that_the_match_lacks_says_so(chromium, page):
    assert "not on this page" in opened(chromium, page, "g1-m999").text(".analysis .note")
    chromium.press("ArrowRight")
    assert chromium.texts(".analysis .note") == []


def test_a_card_in_the_summary_draws_one_play_at_a_time(chromium, page):
    def drawn():
        groups = ".card:first-child [class$=-arrows]"
        return chromium.each(groups, "getComputedStyle(node).display != 'none'")

    opened(chromium, page, "summary")
    assert drawn() == [True, False]
    chromium.click(".card:first-child [value=best]")
    assert drawn() == [False, True]


def test_the_figures_stay_inside_their_cards_on_a_small_phone_and_on_paper(chromium, page):
    overflow = ".card", "node.scrollWidth - node.clientWidth"
    assert set(opened(chromium, page, "summary", (360, 640)).each(*overflow)) == {0}
    chromium.resize(*LETTER)
    with on_paper(chromium.page):
        assert set(chromium.each(*overflow)) == {0}


def test_a_name_is_not_cut_while_its_heading_has_room(chromium, tmp_path):
    page = saved(tmp_path / "long.html", RATED.replace("Amber", "Amber Featherstonehaugh"))
    opened(chromium, page, PASS)
    assert chromium.each(f"{TITLE} bdi", "node.scrollWidth - node.clientWidth") == [0]
