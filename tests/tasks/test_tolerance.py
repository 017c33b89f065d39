"""A judge accepts what its ticket leaves open."""

import pytest

from judgefarm.catalog.catalog import Catalog
from support import solution

FORMAT = "src/lib/format.ts"


@pytest.mark.thorough
def test_another_date_format_meets_the_ticket_but_changes_the_rest_of_the_app(client):
    source = Catalog().task("sticky-save").base.files[FORMAT].decode()
    assert '"en-US"' in source
    patch = solution(files={FORMAT: source.replace('"en-US"', '"sv-SE"')}, task="sticky-save")
    assert client.judge("sticky-save", patch).first_failed == "regression.page_texts"
