"""`bganalyze analyze`."""

from dataclasses import dataclass

from bganalyze.cli.console import finish
from bganalyze.cli.engine_options import StudyOptions
from bganalyze.cli.options import TableFormat, format_option, option
from bganalyze.render.files.match_json import json_stream, to_json

_MISTAKES_IN_TEXT = 5


@dataclass
class AnalyzeCommand(StudyOptions):
    """Rate every play and cube decision, and show the worst mistakes."""

    top: int | None = option(
        "--top N",
        "How many mistakes to show for each match (usually 5 in text, and all otherwise).",
        min=0,
    )
    format: TableFormat = format_option(TableFormat.TEXT)

    def run(self) -> None:
        from bganalyze.app.analyze import faults_in, review_archive
        from bganalyze.app.report import REVIEW_TABLES, report_archive
        from bganalyze.render.files.analysis_json import review_json
        from bganalyze.render.text.review import review_document, review_text

        extension, method = self.table_extension(self.format), self.method()
        top = _MISTAKES_IN_TEXT if self.top is None and extension == "txt" else self.top
        archive = self.read_archive(method, extension)
        reviews = review_archive(archive, self.players, self.min_loss, top)
        if extension == "json":
            self.send(json_stream(to_json(review_json(r.review, r.mistakes)) for r in reviews))
        elif extension == "txt":
            self.send(review_text(each, self.style) for each in reviews)
        elif extension == "html":
            from bganalyze.render.pages.review import review_page

            self.send(review_page([each.explained(archive.rater) for each in reviews]))
        else:
            report = report_archive(archive, REVIEW_TABLES, self.players, self.min_loss, top=top)
            self.send_tables(review_document(report, method, extension), extension)
        # Printed text and JSON have already said it, beside the match.
        if self.output or extension in ("csv", "md"):
            for message in faults_in(archive, self.players):
                archive.warn(message)
        finish(bool(archive.failures))
