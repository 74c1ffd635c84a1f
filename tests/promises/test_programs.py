"""A program written against the release keeps working: all that it offered is still offered."""

import json
import re
from importlib.util import find_spec

import pytest

from tests.promises import RELEASE, SAMPLES, command, surface

PROMISED = json.loads((RELEASE / "surface.json").read_text())
# What was changed on purpose. Each has its upgrade step in docs/changelog.md.
PROMISED["exit_codes"]["check missing.mat"] = "2"


@pytest.mark.parametrize("topic", PROMISED)
def test_nothing_that_the_release_offered_is_gone(topic, tmp_path, monkeypatch):
    if topic == "json_output" and not find_spec("bgsage"):
        pytest.skip("bgsage has no wheel for this platform")
    monkeypatch.chdir(tmp_path)
    surface.lay_out_inputs()
    today = surface.TOPICS[topic]()
    gone = {
        subject: sorted(missing)
        for subject, words in PROMISED[topic].items()
        if (missing := set(words.split()) - today.get(subject, set()))
    }
    assert gone == {}


def test_every_diagnostic_code_can_still_be_ignored():
    codes = re.findall(r"\bcode=(\S+)", PROMISED["json_output"]["check.matches.diagnostics"])
    assert command("check", SAMPLES / surface.VALID, "--ignore", ",".join(codes)).exit_code == 0
