import pickle
import struct
import zipfile

import pytest

from bganalyze.formats import limits
from bganalyze.formats.sources import find_sources
from tests.formats.zip_files import ZIP_METHODS, patched, zipped
from tests.helpers import SAMPLES, SHORT_MATCH, finished, start, workbook, write

LOG = SHORT_MATCH.read_bytes()
FLAGS, METHOD, CHECKSUM, SIZE = 8, 10, 16, 24  # fields of an entry in the directory


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def logs(tmp_path):
    """Writes logs.zip."""
    return lambda data: write(tmp_path / "logs.zip", data if type(data) is bytes else zipped(data))


def names(*paths, encoding=None):
    return [source.path for source in find_sources(paths, encoding)]


def messages(run_json, *arguments):
    matches = run_json("check", *arguments)["matches"]
    return {each["path"]: " ".join(d["message"] for d in each["diagnostics"]) for each in matches}


@pytest.mark.parametrize("method", ZIP_METHODS)
def test_a_zip_gives_what_its_folder_gives(run, logs, method, monkeypatch):
    files = sorted((SAMPLES / "broken").iterdir())
    logs(zipped({f"broken/{path.name}": path.read_bytes() for path in files[::-1]}, method))
    from_the_zip = run("check", "logs.zip").stdout
    monkeypatch.chdir(SAMPLES)
    assert from_the_zip.replace("logs.zip/", "") == run("check", "broken").stdout


def test_members_are_chosen_as_in_a_folder(logs):
    junk = ["__MACOSX/day1/._final.mat", "__MACOSX/a.mat", ".DS_Store", "day1/", "notes.md"]
    logs(dict.fromkeys([*junk, "day1/final.mat", "day1\\semi.log"], LOG) | {"photo.jpg": b"\xff"})
    assert names("logs.zip") == ["logs.zip/day1/final.mat", "logs.zip/day1/semi.log"]


def test_a_folder_is_searched_into_its_zips_but_not_into_documents(tmp_path):
    for name in ("a.ZIP", "deck.apkg", "letter.docx"):
        write(tmp_path / "club" / name, zipped({"final.mat": LOG}, zipfile.ZIP_STORED))
    write(tmp_path / "club/results.xlsx", workbook([["Game 1"]]))
    assert names("club") == ["club/a.ZIP/final.mat"]


def test_a_member_or_a_folder_of_members_can_be_named(logs, run):
    logs(dict.fromkeys(["day1/a.mat", "day10/b.mat", "c.md"], LOG))
    assert names("logs.zip/day1/", "logs.zip/c.md") == ["logs.zip/day1/a.mat", "logs.zip/c.md"]
    assert "there is no file" in run("check", "logs.zip/day2/a.mat").stderr


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_with_one_name_are_both_read(logs):
    logs([("a.mat", LOG)] * 2)
    assert names("logs.zip") == ["logs.zip/a.mat", "logs.zip/a (2).mat"]


@pytest.mark.parametrize(
    ("name", "charset", "option"),
    [("Søren", "utf-8", None), ("Søren", "cp850", None), ("決勝表", "shift_jis", "shift_jis")],
)
def test_a_name_in_an_unstated_encoding(logs, name, charset, option):
    raw = name.encode(charset)
    logs(zipped({"Q" * len(raw) + ".mat": LOG}).replace(b"Q" * len(raw), raw))
    assert names("logs.zip", encoding=option) == [f"logs.zip/{name}.mat"]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        (FLAGS, b"\x01", "encrypted"),
        (METHOD, b"\x09", "method"),
        (CHECKSUM, bytes(4), "checksum"),
        (SIZE, struct.pack("<I", 10), "checksum"),
        (SIZE, struct.pack("<I", limits.FILE_BYTES + 1), "over the limit"),
    ],
)
def test_a_bad_member_is_its_own_error(run_json, logs, field, value, message):
    logs(patched(zipped({"a.mat": LOG, "b.mat": LOG}), field, value))
    found = messages(run_json, "logs.zip")
    assert message in found["logs.zip/a.mat"]
    assert found["logs.zip/b.mat"] == ""


def test_a_zip_in_a_zip_is_refused(run_json, logs):
    logs({"old.zip": zipped({"a.mat": LOG})})
    assert "unpack the outer" in messages(run_json, "logs.zip")["logs.zip/old.zip"]


def test_a_zip_that_is_cut_short_is_one_error(run_json, logs):
    logs(zipped({"a.mat": LOG})[:-40])
    assert messages(run_json, "logs.zip") == {"logs.zip": "this .zip file is cut short or damaged"}


def test_a_wrong_extension_either_way(run_json, logs, tmp_path):
    logs(LOG)
    write(tmp_path / "logs.mat", zipped({"a.mat": LOG}))
    found = messages(run_json, "logs.zip", "logs.mat")
    assert found["logs.zip"] == ""
    assert "ends in .zip" in found["logs.mat"]


@pytest.mark.parametrize("limit", ["ZIP_MEMBERS", "ZIP_BYTES", "ZIP_DIRECTORY_BYTES"])
def test_a_zip_past_a_limit_is_refused_whole(run_json, logs, limit, monkeypatch):
    logs({f"{number}.mat": LOG for number in range(31)})
    monkeypatch.setattr(limits, limit, 30)
    [message] = messages(run_json, "logs.zip").values()
    assert "over the limit of 30" in message


def test_the_directory_is_read_once_and_a_member_can_be_sent_to_a_worker(logs, monkeypatch):
    logs({f"{number}.mat": LOG for number in range(5)})
    opened, real = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: opened.append(file) or real(file))
    sources = pickle.loads(pickle.dumps(find_sources(["logs.zip/3.mat", "logs.zip"])))
    assert [source.read() for source in sources] == [LOG] * 5
    assert len(opened) == 1


def test_workers_give_the_same_results(run, logs):
    logs({f"{number}.mat": LOG[: len(LOG) - 9 * number] for number in range(60)})
    assert run("check", "logs.zip", "-j", 2).stdout == run("check", "logs.zip", "-j", 1).stdout


def test_converted_members_stay_inside_the_folder(run, logs, tmp_path):
    logs(dict.fromkeys(["../../up.mat", f"{tmp_path}/top.mat", "C:c.mat", "x/up.mat"], LOG))
    run("convert", "logs.zip", "--to", "sgf", "--out", "a/out")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.sgf")}
    assert written == {f"a/out/{stem}.sgf" for stem in ("up", "up-2", "top", "C_c")}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fix logs.zip --apply 1 --no-engine", "never changed"),
        ("convert logs.zip --to mat --out logs.zip --force", "never changed"),
        ("report logs.zip -o link.txt --force", "would replace"),
        ("show logs.zip/a.mat -o link.txt --force", "would replace"),
    ],
)
def test_the_zip_is_never_written(logs, tmp_path, command, message):
    data = zipped({"a.mat": LOG.replace(b"Wins 3", b"Wins 9").replace(b"6/5", b"6/2", 1)})
    path = logs(data)
    (tmp_path / "link.txt").symlink_to(path)
    assert message in finished(start(*command.split()))[2]
    assert path.read_bytes() == data
