"""A program written against a release keeps working: all that it offered is still offered."""

import json
import re
from importlib.util import find_spec

import pytest

from tests.promises import RELEASES, SAMPLES, command, surface

PROMISED = {each.name: json.loads((each / "surface.json").read_text()) for each in RELEASES}
# What was changed on purpose. Each has its upgrade step in docs/changelog.md.
for promised in PROMISED.values():
    promised["exit_codes"]["check missing.mat"] = "2"
    # Here only a log with no row had no round, and such a log does not count.
    progress = promised["json_output"]["standings.progress"]
    promised["json_output"]["standings.progress"] = progress.replace("no+round:text", "")


@pytest.mark.parametrize("topic", surface.TOPICS)
def test_nothing_that_a_release_offered_is_gone(topic, tmp_path, monkeypatch):
    if topic == "json_output" and not find_spec("bgsage"):
        pytest.skip("bgsage has no wheel for this platform")
    monkeypatch.chdir(tmp_path)
    surface.lay_out_inputs()
    today = surface.TOPICS[topic]()
    gone = {
        (release, subject): sorted(missing)
        for release, promised in PROMISED.items()
        for subject, words in promised[topic].items()
        if (missing := set(words.split()) - today.get(subject, set()))
    }
    assert gone == {}


def test_every_diagnostic_code_can_still_be_ignored():
    found = (each["json_output"]["check.matches.diagnostics"] for each in PROMISED.values())
    codes = re.findall(r"\bcode=(\S+)", " ".join(found))
    assert command("check", SAMPLES / surface.VALID, "--ignore", ",".join(codes)).exit_code == 0
