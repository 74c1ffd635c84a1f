"""The deck, as Anki itself imports it."""

import time
from contextlib import closing

import pytest

from tests.helpers import write
from tests.reports.archives import STORED, fill, played

anki = pytest.importorskip("anki.collection", reason="the anki package is not installed")


@pytest.fixture
def collection(tmp_path):
    with closing(anki.Collection(str(tmp_path / "collection.anki2"))) as collection:
        yield collection


@pytest.fixture
def study(run, collection, tmp_path):
    def study(*options):
        deck = tmp_path / "deck.apkg"
        assert run("find", tmp_path / "m", *STORED, *options, "-o", deck, "--force").exit_code == 0
        collection.import_anki_package(anki.ImportAnkiPackageRequest(package_path=str(deck)))
        return sorted(collection.find_cards(""))

    fill(tmp_path / "m")
    return study


def test_a_second_export_updates_the_deck_and_keeps_its_history(
    study, collection, tmp_path, monkeypatch
):
    cards = study("--top=6", "--since=2026")
    assert len(cards) == 6
    collection.sched.set_due_date(cards, "30")
    for path in list((tmp_path / "m").iterdir()):
        write(path.with_stem(f"renamed-{path.stem}"), path.read_text().replace("Amber", "Ann"))
        path.unlink()
    later = time.time() + 60  # Anki takes a note's new text only if it is newer, to the second
    monkeypatch.setattr(time, "time", lambda: later)
    again = study("--top=8", "--since=2026")
    assert len(again) == 8
    assert sorted(collection.find_cards("is:review")) == cards
    assert "renamed-" in collection.get_card(cards[0]).answer()


def test_a_question_that_arose_twice_gets_one_card(study):
    assert study("--until=2026-01") == study("--score=level")  # c.sgf starts as a.sgf does


def test_a_card_asks_in_front_and_answers_behind(study, collection, run_json, tmp_path):
    options = "--top=1", "--kind=checker"
    [row] = run_json("find", tmp_path / "m", *STORED, *options)["decisions"]
    [card] = map(collection.get_card, study(*options))
    assert f"How do you play {row['dice']}?" in card.question()
    assert row["best"] not in card.question()
    assert row["best"] in card.answer()
    assert collection.media.files_in_str(card.note().mid, card.question())
    assert not collection.media.check().missing


def test_a_name_stays_text_on_a_card(study, collection, tmp_path):
    write(tmp_path / "m/a.sgf", played(0, Amber=r"<i>[sound:a.mp3\]"))
    [card] = map(collection.get_card, study("--top=1", "--player=<i>[sound:a.mp3]"))
    assert "&lt;i&gt;" in card.answer()
    assert card.answer_av_tags() == []
