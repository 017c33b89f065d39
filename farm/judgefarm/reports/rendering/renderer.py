"""Renders a report in each format that it can be published in."""

from collections.abc import Mapping
from functools import cached_property

from judgefarm.model.report import AnyReport
from judgefarm.reports.rendering.audit import audit_document
from judgefarm.reports.rendering.document import Document
from judgefarm.reports.rendering.html import to_html, to_svg
from judgefarm.reports.rendering.markdown import to_markdown
from judgefarm.reports.rendering.pairs import pair_document
from judgefarm.reports.rendering.predictions import prediction_document
from judgefarm.reports.rendering.text import to_text
from judgefarm.reports.rendering.trials import comparison_document, trial_document


class ReportRenderer:
    def __init__(self, report: AnyReport) -> None:
        self.report = report

    @cached_property
    def document(self) -> Document:
        if self.report.kind == "pairs":
            return pair_document(self.report)
        if self.report.kind == "predictions":
            return prediction_document(self.report)
        if self.report.kind == "trials":
            return trial_document(self.report)
        if self.report.kind == "trial-comparison":
            return comparison_document(self.report)
        return audit_document(self.report)

    def text(self, width: int) -> str:
        return to_text(self.document, width)

    def markdown(self, figure_files: Mapping[str, str] | None = None) -> str:
        return to_markdown(self.document, figure_files or {})

    def json(self) -> str:
        return self.report.model_dump_json(indent=2, ensure_ascii=True) + "\n"

    def html(self) -> str:
        return to_html(self.document, self.report.digest)

    def figures(self) -> dict[str, str]:
        """Returns each figure as SVG, by its name."""
        return {figure.name: to_svg(figure) for figure in self.document.figures}
