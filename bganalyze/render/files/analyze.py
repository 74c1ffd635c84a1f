"""The reviews of `analyze`, in the formats that are made of tables."""

import sys
from collections.abc import Sequence

from bganalyze.app.analyze import REVIEW_TABLES
from bganalyze.engines.method import RatingMethod
from bganalyze.render.files.document import Document, overview
from bganalyze.reports.table import Table


def review_document(tables: Sequence[Table], method: RatingMethod, extension: str) -> Document:
    document = Document("Match review", [f"Rated by {method}."], tables)
    if extension == "md":
        return overview(document, REVIEW_TABLES, rows=sys.maxsize)._replace(notes=())
    return document
