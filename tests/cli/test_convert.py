import pytest

import bganalyze
from tests.helpers import SAMPLES, SHORT_MATCH, match_of, moves_and_score, write


def test_two_inputs_never_share_an_output(run, tmp_path):
    inputs = {
        "a/x.mat": SHORT_MATCH,
        "b/X.txt": SAMPLES / "matches/money.mat",
        "x-2.mat": SHORT_MATCH,
    }
    for name, sample in inputs.items():
        write(tmp_path / "in" / name, sample.read_bytes())
    result = run("convert", tmp_path / "in", "--to", "sgf", "--out", tmp_path / "out")
    assert (result.exit_code, "written as X-3.sgf" in result.stderr) == (0, True)
    for name, sample in zip(("x.sgf", "X-3.sgf", "x-2.sgf"), inputs.values(), strict=True):
        assert moves_and_score(match_of(tmp_path / "out" / name)) == moves_and_score(
            match_of(sample)
        )


def test_a_file_is_formatted_in_place_only_when_asked(run, tmp_path):
    path = write(tmp_path / "x.mat", SHORT_MATCH.read_bytes())
    command = "convert", path, "--to", "mat", "--out", tmp_path
    assert (run(*command).exit_code, path.read_bytes()) == (1, SHORT_MATCH.read_bytes())
    assert (run(*command, "--force").exit_code, "24/22(2)" in path.read_text()) == (0, True)


def test_a_record_with_errors_is_not_converted_and_the_rest_are(run, tmp_path):
    broken = SAMPLES / "broken/wrong-points.mat"
    result = run("convert", broken, SHORT_MATCH, "--to", "json", "--out", tmp_path / "out")
    assert (result.exit_code, "not converted" in result.stderr) == (1, True)
    assert [path.stem for path in (tmp_path / "out").iterdir()] == [SHORT_MATCH.stem]


def test_what_is_lost_is_said(run):
    result = run("convert", SAMPLES / "matches/amber-indigo.sgf", "--to", "mat")
    assert (match_of(result.stdout).score, "analysis" in result.stderr) == ((3, 1), True)


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ((SAMPLES / "broken/wrong-points.mat").read_text(), "it would not be valid ("),
        ((SAMPLES / "matches/cobalt-indigo.mat").read_text(), "its score would be 3-2, not 3-0"),
        (SHORT_MATCH.read_text() * 2, "it would hold 2 matches, not 1"),
    ],
    ids=["invalid", "score", "count"],
)
@pytest.mark.parametrize("is_in_place", [True, False])
def test_text_that_does_not_read_back_is_refused(
    run, tmp_path, monkeypatch, written, reason, is_in_place
):
    monkeypatch.setattr("bganalyze.formats.mat.writer.write_mat", lambda *_: written)
    path = write(tmp_path / "x.mat", SHORT_MATCH.read_bytes())
    result = run("convert", path, "--to", "mat", *(("--out", tmp_path, "--force") * is_in_place))
    assert f"{path}: not converted: written as mat, {reason}" in result.stderr
    assert result.exit_code == 1
    assert result.stdout == ""
    assert path.read_bytes() == SHORT_MATCH.read_bytes()


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    "content",
    [
        (SAMPLES / "matches/amber-indigo.sgf").read_text(),
        bganalyze.write([match_of(SHORT_MATCH)], "sgf") + "(;FF[4]GM[1]SZ[19];B[dd])\n",
    ],
    ids=["analysis", "another game"],
)
def test_formatting_in_place_keeps_an_original_that_holds_more(run, tmp_path, content):
    path = write(tmp_path / "x.sgf", content.encode())
    for _ in range(2):
        run("convert", path, "--to", "sgf", "--out", tmp_path, "--force")
    assert names_in(tmp_path) == ["x.sgf", "x.sgf.bak"]
    assert (tmp_path / "x.sgf.bak").read_bytes() == content.encode()


def test_formatting_in_place_that_loses_nothing_leaves_no_backup(run, tmp_path):
    path = write(tmp_path / "x.mat", SHORT_MATCH.read_bytes())
    run("convert", path, "--to", "mat", "--out", tmp_path, "--force")
    assert names_in(tmp_path) == ["x.mat"]


@pytest.mark.parametrize("target", ["mat", "json"])
def test_converting_a_folder_into_itself_again_adds_no_file(run, tmp_path, target):
    write(tmp_path / "x.sgf", (SAMPLES / "matches/amber-indigo.sgf").read_bytes())
    write(tmp_path / "x.txt", SHORT_MATCH.read_bytes())
    for _ in range(3):
        result = run("convert", tmp_path, "--to", target, "--out", tmp_path, "--force")
    assert names_in(tmp_path) == sorted(["x.sgf", "x.txt", f"x.{target}", f"x-2.{target}"])
    assert result.exit_code == 0


@pytest.mark.parametrize(
    ("sample", "is_told"), [("false-hit.mat", True), ("dead-cube-double.mat", False)]
)
def test_a_warning_that_converting_hides_is_told(run, sample, is_told):
    result = run("convert", SAMPLES / "broken" / sample, "--to=mat")
    assert (result.exit_code, "does not show this" in result.stderr) == (0, is_told)
