"""Records a release's surface, and has it write the files that later releases must open.

With that release installed, in a copy of its source that has this folder:

    python -m tests.promises.record COMMIT
"""

import json
import os
import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import bganalyze
from tests.promises import SAMPLES, command, json_of, surface

RELEASE = Path(__file__).with_name(sys.argv[1])
# Between them: tags, comments, cube actions, Crawford, money rules, and each odd kind of turn.
STORED_MATCHES = (
    surface.SHORT, "matches/cobalt-indigo.mat", "matches/money.mat",
    "broken/declared-illegal-play.mat", "broken/starts-mid-match.mat",
    "broken/excess-resignation.mat", "broken/unfinished.mat",
)  # fmt: skip


def documented(library):
    """Attributes that the manual does not list are private."""
    manual = (SAMPLES.parent / "docs/library.md").read_text()
    for name, cell in re.findall(r"^\| `([A-Z]\w+)` \|(.*)", manual, re.MULTILINE):
        listed = set(re.findall(r"`(\w+)`", cell))
        library[name] = {word for word in library[name] if re.split("[:=]", word)[0] in listed}
    library["Review"].discard("method:list")  # only its str() is public
    return library


def briefly(words):
    """`games:list` implies `games`."""
    return " ".join(sorted(words - {word.split(":")[0] for word in words if ":" in word}))


def record_surface():
    found = {}
    for name, observe in surface.TOPICS.items():
        with TemporaryDirectory() as folder, chdir(folder):
            os.environ["BGANALYZE_CACHE_DIR"] = folder
            surface.lay_out_inputs()
            subjects = documented(observe()) if name == "library" else observe()
        found[name] = {subject: briefly(words) for subject, words in subjects.items()}
    (RELEASE / "surface.json").write_text(json.dumps(found, indent=1) + "\n")


def record_files():
    for target in ("json", "mat"):
        text = command("convert", *(SAMPLES / each for each in STORED_MATCHES), "--to", target)
        (RELEASE / f"matches.{target}").write_text(text.stdout, encoding="utf-8")
    entries = json_of("score", RELEASE / "matches.json")["matches"]
    scores = ",\n".join(json.dumps([each["players"], each["score"]]) for each in entries)
    (RELEASE / "scores.json").write_text(f"[{scores}]\n")
    with TemporaryDirectory() as folder:
        os.environ["BGANALYZE_CACHE_DIR"] = folder
        bganalyze.analyze(bganalyze.read(RELEASE / "matches.json")[:1], level="quick")
        command("report", SAMPLES / surface.SHORT, "--analyze", "--level", "quick")
        for cache in Path(folder).glob("*.sqlite3"):
            shutil.copy(cache, RELEASE)
        command("report", SAMPLES / surface.SHORT, "--site", Path(folder) / "site")
        shutil.make_archive(RELEASE / "site", "zip", Path(folder) / "site")


if __name__ == "__main__":
    RELEASE.mkdir(exist_ok=True)
    record_surface()
    record_files()
