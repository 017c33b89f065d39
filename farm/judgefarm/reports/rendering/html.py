"""Renders a document as one self-contained HTML file, and its figures as SVG files."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from judgefarm.reports.rendering.document import Document, Table
from judgefarm.reports.rendering.figures import Figure
from judgefarm.reports.rendering.junit import NOT_XML


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    return environment


def to_html(document: Document, digest: str) -> str:
    return templates().get_template("report.html").render(document=document, digest=digest)


def to_svg(figure: Figure) -> str:
    svg = templates().get_template("figure.svg").render(figure=figure, alone=True)
    return NOT_XML.sub("?", svg)
