"""A report in each form that it can be published in."""

from collections.abc import Mapping
from functools import cached_property

from judgefarm.model.report import (
    AnyReport,
    PairReport,
    PredictionReport,
    TrialComparison,
    TrialReport,
)
from judgefarm.reports.rendering.audit import audit_document
from judgefarm.reports.rendering.document import Document
from judgefarm.reports.rendering.html import to_html, to_svg
from judgefarm.reports.rendering.pairs import pair_document
from judgefarm.reports.rendering.predictions import prediction_document
from judgefarm.reports.rendering.text import to_markdown, to_text
from judgefarm.reports.rendering.trials import comparison_document, trial_document


class ReportRenderer:
    def __init__(self, report: AnyReport) -> None:
        self.report = report

    @cached_property
    def document(self) -> Document:
        if isinstance(self.report, PairReport):
            return pair_document(self.report)
        if isinstance(self.report, PredictionReport):
            return prediction_document(self.report)
        if isinstance(self.report, TrialReport):
            return trial_document(self.report)
        if isinstance(self.report, TrialComparison):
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
        """SVG by name."""
        return {figure.name: to_svg(figure) for figure in self.document.figures}
