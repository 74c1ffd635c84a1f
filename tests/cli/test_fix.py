import os
import pty
from contextlib import suppress

import pytest

from tests.helpers import SHORT_MATCH, finished, game, start, transcript, write

TEXT = SHORT_MATCH.read_text().replace("Cobalt", "Zoë")
ROW = TEXT.split("\n")[10]
MISTYPED = TEXT.replace(ROW, ROW.replace("/", "/x", 1))


def test_nothing_changes_unless_a_repair_is_chosen(run, tmp_path):
    path = write(tmp_path / "a.mat", MISTYPED)
    result = run("fix", path)
    assert (result.exit_code, f"11 + {ROW}" in result.stdout) == (1, True)
    assert (path.read_text(), list(tmp_path.iterdir())) == (MISTYPED, [path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_repair_gives_back_the_very_bytes_and_keeps_a_backup(run, tmp_path, encoding, line_end):
    mistyped, true = (text.replace("\n", line_end).encode(encoding) for text in (MISTYPED, TEXT))
    path, older = write(tmp_path / "a.mat", mistyped), write(tmp_path / "a.mat.bak", "older")
    assert run("fix", path, "--apply", 1).exit_code == 0
    assert (path.read_bytes(), (tmp_path / "a.mat.1.bak").read_bytes()) == (true, mistyped)
    assert older.read_text() == "older"


def test_the_json_edits_apply_to_the_original_lines(run_json, tmp_path):
    [entry] = run_json("fix", write(tmp_path / "a.mat", MISTYPED))["matches"]
    assert entry["repairs"][0]["edits"] == [{"line": 11, "lines": [ROW]}]


def test_only_the_broken_matches_of_a_file_are_touched(run, tmp_path):
    path = write(tmp_path / "a.mat", "\n".join([MISTYPED, TEXT, MISTYPED, TEXT, MISTYPED]))
    assert run("fix", path, "--apply", 1).exit_code == 0
    assert path.read_text() == "\n".join([TEXT] * 5)


def test_a_repair_that_is_not_on_offer_changes_nothing(run, tmp_path):
    path = write(tmp_path / "a.mat", MISTYPED)
    result = run("fix", path, "--apply", 9)
    assert (result.exit_code, "no repair 9" in result.stderr) == (1, True)
    assert path.read_text() == MISTYPED


@pytest.mark.parametrize(("typed", "code", "text"), [("x\n1\n", 0, TEXT), ("\n", 1, MISTYPED)])
def test_a_terminal_gets_a_prompt(tmp_path, typed, code, text):
    path = write(tmp_path / "a.mat", MISTYPED)
    keyboard, terminal = pty.openpty()
    process = start("fix", path, stdin=terminal, stdout=terminal)
    os.close(terminal)
    os.write(keyboard, typed.encode())
    with os.fdopen(keyboard, "rb", 0) as screen, suppress(OSError):  # raised once it is closed
        list(screen)
    assert (finished(process)[0], path.read_text()) == (code, text)


def test_check_points_to_fix(run, tmp_path):
    assert "bganalyze fix" in run("check", write(tmp_path / "a.mat", MISTYPED)).stdout
    assert "bganalyze fix" not in run("check", SHORT_MATCH).stdout


def test_a_backup_is_as_private_as_its_file(run, tmp_path):
    path = write(tmp_path / "a.mat", MISTYPED)
    path.chmod(0o600)
    run("fix", path, "--apply", 1)
    assert (tmp_path / "a.mat.bak").stat().st_mode & 0o777 == 0o600


def test_a_read_only_file_is_left_alone(run, tmp_path):
    path = write(tmp_path / "a.mat", MISTYPED)
    path.chmod(0o444)
    result = run("fix", path, "--apply", 1, "--no-engine")
    assert ("read-only" in result.stderr, path.read_text()) == (True, MISTYPED)


def test_a_file_that_would_not_be_saved_byte_for_byte_is_left_alone(run, tmp_path):
    # Code page 932 has two spellings of this character, and Python writes the other.
    data = MISTYPED.encode().replace("Zoë".encode(), b"\xfb\xfc")
    path = write(tmp_path / "a.mat", data)
    result = run("fix", path, "--apply", 1, "--encoding", "cp932")
    assert ("would change other text" in result.stderr, path.read_bytes()) == (True, data)


@pytest.mark.parametrize(
    ("rows", "caution"),
    [
        (
            "31: 8/5 6/5 | 42: 8/4 6/4\n" + "66: 24/18(2) 13/7(2) | 33: 24/21(2) 6/3(2)\n" * 2,
            "deletes a play",
        ),
        (
            "31: 8/5 6/5 | Doubles => 2\nDrops |\n      Wins 1 point",
            "changes the winner of game 1",
        ),
        ("8/5 6/5 | 42: 8/4 6/4\n; Set Pos=-P----------------------P-/0", "leaves 1 error"),
    ],
)
def test_a_repair_with_a_caution_is_never_likely(run, run_json, tmp_path, rows, caution):
    path = write(tmp_path / "a.mat", transcript(game(rows)))
    best = run_json("fix", path, "--no-engine")["matches"][0]["repairs"][0]
    assert any(each.startswith(caution) for each in best["cautions"])
    assert (best["certainty"], best["confidence"] <= 0.5) == ("possible", True)
    assert f"%), {caution}" in run("fix", path, "--no-engine").stdout


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_supplied_dice_change_nothing_else_in_the_file(run, tmp_path, line_end):
    true = transcript(game("31: 8/5 6/5 | 42: 8/4 6/4  ; Zoë\n65: 24/13 | 61: 13/7 8/7"))
    true = true.replace("\n", line_end)
    path = write(tmp_path / "a.mat", true.replace("42:", "??:").replace("65:", "??:").encode())
    assert run("fix", path, "--apply", 1).exit_code == 0
    assert path.read_bytes() == true.encode()


@pytest.mark.parametrize("more", ["", "\n65: 24/13 | 61: 13/7 8/7\n21: 13/10 | 65: 24/13"])
def test_shorthand_is_pointed_to_its_flag_and_offered_no_deletion(run_json, tmp_path, more):
    path = write(tmp_path / "a.mat", transcript(game("31: 5 5 | 42: 4 4" + more)))
    [match] = run_json("fix", path, "--no-engine")["matches"]
    assert [repair for repair in match["repairs"] if "remove" in repair["summary"]] == []
    assert "--shorthand" in str(match)


@pytest.mark.parametrize(
    ("tag", "flags"), [("", ["--shorthand"]), ('; [Notation "shorthand"]', [])]
)
def test_notes_in_shorthand_are_never_edited(run, tmp_path, tag, flags):
    text = f"{tag}\n3 point match\nAnn v Bob\nGame 1\n31 5\n42 4\n65 12\n"
    path = write(tmp_path / "a.txt", text)
    result = run("fix", path, "--apply", 1, *flags)
    assert (result.exit_code, "fix does not edit shorthand" in result.stdout) == (1, True)
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])


def test_a_stray_row_above_a_match_does_not_make_the_search_fail(run, tmp_path):
    path = write(tmp_path / "a.mat", f"  3) 55: 23/3      26: 20/12\n{TEXT}")
    result = run("fix", path, "--no-engine")
    assert (result.exit_code, "the search failed" in result.stdout) == (1, False)
