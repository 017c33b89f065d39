"""Renders a report in each format that it can be published in."""

from functools import cached_property
from pathlib import Path

from judgefarm.model.reports import AnyReport
from judgefarm.reports.rendering.audit import audit_document
from judgefarm.reports.rendering.document import Document
from judgefarm.reports.rendering.html import templates
from judgefarm.reports.rendering.junit import NOT_XML
from judgefarm.reports.rendering.markdown import to_markdown, to_short_markdown
from judgefarm.reports.rendering.pairs import pair_document
from judgefarm.reports.rendering.predictions import prediction_document
from judgefarm.reports.rendering.rates import rate_document
from judgefarm.reports.rendering.text import to_text
from judgefarm.reports.rendering.trials import comparison_document, trial_document


class ReportRenderer:
    def __init__(self, report: AnyReport) -> None:
        self.report = report

    @cached_property
    def document(self) -> Document:
        if self.report.kind == "pairs":
            return pair_document(self.report)
        if self.report.kind == "runs":
            return rate_document(self.report)
        if self.report.kind == "predictions":
            return prediction_document(self.report)
        if self.report.kind == "trials":
            return trial_document(self.report)
        if self.report.kind == "trial-comparison":
            return comparison_document(self.report)
        return audit_document(self.report)

    def text(self, width: int) -> str:
        return to_text(self.document, width)

    def markdown(self) -> str:
        return to_markdown(self.document, {})

    def short_markdown(self) -> str:
        return to_short_markdown(self.document)

    def json(self) -> str:
        return self.report.model_dump_json(indent=2, ensure_ascii=True) + "\n"

    def html(self) -> str:
        page = templates().get_template("report.html")
        return page.render(document=self.document, digest=self.report.digest)

    def files(self, path: Path) -> dict[Path, str]:
        """Returns the report in the format of the path's suffix. Markdown brings SVG figures."""
        if (suffix := path.suffix.lower()) != ".md":
            return {path: self.html() if suffix == ".html" else self.json()}
        figures, svg = self.document.figures, templates().get_template("figure.svg")
        names = {figure.name: f"{path.stem}-{figure.name}.svg" for figure in figures}
        return {path: to_markdown(self.document, names)} | {
            path.with_name(names[each.name]): NOT_XML.sub("?", svg.render(figure=each, alone=True))
            for each in figures
        }
