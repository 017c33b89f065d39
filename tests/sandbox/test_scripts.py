"""The scripts that go into an agent's container, where the agent can read them."""

from support import ROOT

PACKAGE = ROOT / "farm/judgefarm"


def test_none_names_the_harness():
    scripts = [*PACKAGE.glob("agents/**/*.mjs"), *PACKAGE.glob("sandbox/*.mjs")]
    assert PACKAGE / "agents/serve.mjs" in scripts
    assert [each.name for each in scripts if "judgefarm" in each.read_text("utf-8").lower()] == []
