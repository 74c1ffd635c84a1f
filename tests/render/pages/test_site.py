"""What `--site` writes, and what it leaves alone."""

import json
import re
import zlib
from base64 import b64decode
from html import escape

import pytest

from bganalyze.render.pages.html import page_name
from bganalyze.runtime.site_folder import MANIFEST, SiteFolder
from tests.helpers import SAMPLES, SHORT_MATCH, write

EVENT = SAMPLES / "event"
OTHER_MATCH = EVENT / "round1-amber-teal.mat"
AWKWARD_NAMES = ["..", "a/b", "a\\b", "CON", "50%#1?", "Ann", "\u0410nn", "محمد", "x" * 300]


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "private-folder"
    write(folder / "one.mat", SHORT_MATCH.read_text())
    write(folder / "two.mat", OTHER_MATCH.read_text())
    return folder


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def publish(run, logs, site):
    return lambda *options, command="report": run(command, logs, "--site", site, "-j1", *options)


def player_address(name):
    return f"players/{page_name(name)}"


def pages_of(site):
    return {path.relative_to(site).as_posix(): path.read_text() for path in site.rglob("*.html")}


def all_text(site):
    text = "".join([*pages_of(site).values(), (site / MANIFEST).read_text()])
    packed = re.findall('class="data">([^<]+)<', text)
    return text + "".join(zlib.decompress(b64decode(each)).decode() for each in packed)


def test_there_is_a_page_for_each_player_and_match(publish, site):
    assert publish().exit_code == 0
    folders = sorted(name.partition("/")[0] for name in pages_of(site))
    assert folders == ["index.html", *["matches"] * 2, *["players"] * 4]


def test_awkward_names_get_plain_and_distinct_addresses():
    addresses = set(map(player_address, AWKWARD_NAMES))
    assert len(addresses) == len(AWKWARD_NAMES)
    assert [a for a in addresses if not re.fullmatch(r"players/[a-z0-9]{1,40}-\w+\.html", a)] == []


def test_addresses_survive_new_matches_renamed_files_and_aliases(publish, logs, site, tmp_path):
    publish()
    before = pages_of(site).keys()
    (logs / "one.mat").rename(logs / "z.mat")
    write(logs / "a.mat", (EVENT / "round2-teal-olive.mat").read_text())
    publish("--aliases", write(tmp_path / "names.toml", '[aliases]\nRed = ["Amber"]\n'))
    assert before - pages_of(site).keys() == {player_address("Amber")}


def titles_of_matches(site):
    pages = pages_of(site).items()
    return {at: re.search("<title>(\\w+)", page)[1] for at, page in pages if "matches/" in at}


@pytest.mark.parametrize("command", ["report", "standings"])
@pytest.mark.parametrize(
    "typo", [("13/8 6/5", "13/8 6/4"), (r"\d\d:(?= 13/8 6/5)", "66:"), (r"\n +3\) .*", "")]
)
def test_a_match_keeps_its_address_when_a_typo_is_mended(publish, logs, site, typo, command):
    mistyped = re.sub(*typo, OTHER_MATCH.read_text(), count=1)
    assert mistyped != OTHER_MATCH.read_text()
    write(logs / "two.mat", mistyped)
    publish(command=command)
    before = titles_of_matches(site)
    (logs / "two.mat").unlink()
    write(logs / "mended.mat", OTHER_MATCH.read_text())
    for _ in range(2):
        publish(command=command)
        assert titles_of_matches(site) == before
    assert "mended.mat" in all_text(site)


def test_another_match_in_the_same_file_gets_another_address(publish, logs, site):
    publish()
    before = titles_of_matches(site)
    write(logs / "two.mat", (EVENT / "round2-teal-olive.mat").read_text().replace("Olive", "Amber"))
    publish()
    assert [before[at] for at in before.keys() & titles_of_matches(site).keys()] == ["Cobalt"]


def test_the_addresses_of_a_released_version_still_hold(publish, site):
    publish()
    assert {"matches/fb7a2198439f.html", "players/amber-2325315cb893.html"} <= pages_of(site).keys()


def test_a_brackets_names_and_scores_are_links(run, logs, site, tmp_path):
    sheet = write(tmp_path / "a.csv", "Round,Winner,Loser\nFinal,Cobalt,Saffron")
    run("standings", logs / "one.mat", "--results", sheet, "--site", site, "-j1")
    final = re.search('class="tie-match.*?</div>\\s*</div>', pages_of(site)["index.html"], re.S)
    [match] = titles_of_matches(site)
    links = [player_address("Cobalt"), match, player_address("Saffron"), match]
    assert re.findall('href="(.*?)"', final[0]) == links


@pytest.mark.parametrize("command", ["report", "standings"])
def test_no_folder_is_named_even_in_the_audit(publish, logs, site, command):
    write(logs / "again/one.mat", SHORT_MATCH.read_text())
    write(logs / "junk.mat", "junk")
    write(logs / "two.mat", OTHER_MATCH.read_text().replace("13/8 6/5", "13/8 6/4"))
    publish("--audit", command=command)
    assert "junk.mat" in pages_of(site)["audit.html"]
    assert logs.name not in all_text(site)


def test_a_breakdown_names_no_folder(publish, logs, site, monkeypatch):
    def fail(*_):
        raise OSError(f"cannot open {logs}/weights")

    monkeypatch.setattr("bganalyze.review.review.ratable_turns", fail)
    assert "weights" in publish("--analyze", "--audit").stderr
    assert logs.name not in all_text(site)


def test_the_audit_is_published_only_while_it_is_asked_for(run, site):
    command = "standings", EVENT, f"--results={EVENT}/results.csv", "--site", site, "-j1"
    run(*command, "--audit")
    assert "wrong-winner" in pages_of(site)["audit.html"]
    assert "discrepancies" in run(*command).stderr
    assert re.findall("wrong-winner|[Dd]iscrepanc|audit", all_text(site)) == []


def test_the_sheets_folder_is_not_named(run, site):
    run("standings", f"--results={EVENT}/results.csv", "--site", site, "--audit")
    assert str(EVENT) not in all_text(site)


def test_the_key_has_only_the_terms_in_use(publish, site):
    publish()
    terms = pages_of(site)["index.html"].partition('id="terms"')[2]
    assert re.findall("<dt>([^<]+)", terms) == ["Beaver", "Valid", "Verified"]


def test_a_sheet_alone_makes_a_site(run, site):
    run("standings", f"--results={SAMPLES}/open/results.csv", "--site", site)
    assert (
        player_address("Coral").removeprefix("players/") in pages_of(site)[player_address("Amber")]
    )


def test_a_chosen_player_has_the_only_player_page(publish, site):
    publish("--player=amber")
    assert [name for name in pages_of(site) if "players/" in name] == [player_address("Amber")]
    assert "Cobalt" not in all_text(site)


def test_a_name_stays_text(publish, logs, site):
    write(logs / "one.mat", SHORT_MATCH.read_text().replace("Cobalt", "<i>x</i>"))
    publish()
    assert escape("<i>x</i>") in pages_of(site)[player_address("<i>x</i>")]
    assert "<i>x" not in "".join(pages_of(site).values())


def test_a_match_that_cannot_be_drawn_costs_only_its_page(publish, site, monkeypatch):
    def draw(reviews, links):
        return str(1 / ("Amber" not in reviews[0].review.match.players))

    monkeypatch.setattr("bganalyze.render.pages.site.review_page", draw)
    assert "two.mat has no page" in publish().stderr
    linked = re.findall(r'href="(matches/[^"]+)"', pages_of(site)["index.html"])
    assert linked == [name for name in pages_of(site) if "matches/" in name] != []


def test_an_update_removes_only_what_it_wrote(publish, logs, site):
    publish()
    write(site / "players/guest.html", "added")
    write(site / player_address("Teal"), "edited")
    (logs / "two.mat").unlink()
    publish("--force")
    kept = {"players/guest.html", *map(player_address, ("Teal", "Cobalt", "Saffron"))}
    assert {name for name in pages_of(site) if "players/" in name} == kept


def test_an_edited_page_is_replaced_only_by_force(publish, site):
    publish()
    index = write(site / "index.html", "edited")
    assert "index.html was edited" in publish().stderr
    assert index.read_text() == "edited"
    publish("--force")
    assert "Amber" in index.read_text()


def test_a_page_is_updated_again_once_its_edit_is_undone(publish, logs, site):
    publish()
    original = (site / "index.html").read_text()
    write(site / "index.html", "edited")
    (logs / "two.mat").unlink()
    publish()
    write(site / "index.html", original)
    publish()
    assert "Amber" not in pages_of(site)["index.html"]


def test_the_index_names_the_format_and_leaves_the_reasons_to_the_audit(run, site):
    run("standings", EVENT, "--site", site, "-j1")
    assert re.findall("A round robin|because each", all_text(site)) == ["A round robin"]


def test_a_page_that_has_not_changed_is_not_written_again(publish, site):
    publish()
    before = {path: path.stat().st_ino for path in site.rglob("*.html")}
    publish()
    assert {path: path.stat().st_ino for path in before} == before


def test_a_folder_of_other_files_is_refused(publish, site):
    write(site / "notes.txt", "mine")
    assert "use --force" in publish().stderr
    assert [path.name for path in site.iterdir()] == ["notes.txt"]


def test_a_site_among_the_logs_is_not_read(run, logs):
    run("report", logs, "--site", site := logs / "site", "-j1")
    write(site / "robots.txt", "User-agent: *")
    assert run("report", logs, "--site", site, "-j1").stderr == ""


def test_a_run_that_is_cut_short_still_owns_its_pages(site):
    SiteFolder(site, False, pytest.fail).write("a.html", "first")
    folder = SiteFolder(site, False, pytest.fail)
    folder.finish()
    assert pages_of(site) == {}


def test_a_manifest_cannot_remove_a_file_outside_the_site(site, tmp_path):
    SiteFolder(site, False, pytest.fail).write("a.html", "same")
    outside, manifest = write(tmp_path / "a.html", "same"), site / MANIFEST
    manifest.write_text(manifest.read_text().replace("a.html", "../a.html"))
    SiteFolder(site, False, pytest.fail).finish()
    assert outside.exists()


def test_a_later_releases_site_is_refused(publish, site):
    write(site / MANIFEST, json.dumps({"version": 2}))
    assert "later bganalyze" in publish("--force").stderr


@pytest.mark.parametrize("option", ["--table=players", "--format=json", "--output=a.html"])
def test_options_for_one_file_are_refused(publish, option):
    assert "--site cannot be used" in publish(option).stderr


def test_a_players_mistakes_can_be_listed_by_habit(run, tmp_path):
    run(
        "report",
        SAMPLES / "matches/amber-indigo.sgf",
        "--analyze",
        "--engine=stored",
        "--site",
        tmp_path / "site",
    )
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "site/mistakes").iterdir()]
    assert any('id="missed-hit"' in page for page in pages)
