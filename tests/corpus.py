"""Real match files from outside the project, in the folder that BGANALYZE_CORPUS names."""

import csv
import os
from pathlib import Path

import pytest

FOLDER = (
    Path(os.environ["BGANALYZE_CORPUS"]).resolve() if os.environ.get("BGANALYZE_CORPUS") else None
)

needs_corpus = pytest.mark.skipif(FOLDER is None, reason="BGANALYZE_CORPUS is not set")


def table(name):
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def rows(verdict):
    return [row for row in table("expected.tsv") if row["verdict"] == verdict]


def valid_files():
    return [FOLDER / row["file"] for row in rows("valid")]
