"""Serves a report as a file."""

from typing import TYPE_CHECKING, Literal

from fastapi import Response

from judgefarm.web.site import download

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer

FileFormat = Literal["html", "md", "short", "json"]


def report_file(renderer: "ReportRenderer", form: FileFormat, id: str) -> Response:
    if form == "short":
        return download(renderer.short_markdown(), f"summary-{id}.md")
    write = {"html": renderer.html, "md": renderer.markdown, "json": renderer.json}[form]
    return download(write(), f"report-{id}.{form}")
