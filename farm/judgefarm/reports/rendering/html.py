"""The templates that render a document as self-contained HTML, and its figures as SVG."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from judgefarm.reports.rendering.document import Table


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
