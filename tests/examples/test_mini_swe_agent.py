"""An agent that judgefarm knows nothing of, from its experiment file alone."""

import pytest

from support import ROOT, TASK

pytestmark = [pytest.mark.thorough, pytest.mark.timeout(900)]


@pytest.mark.parametrize("model", ["openai/gpt-4.1-mini", "anthropic/claude-opus-4-7"])
def test_it_solves_a_task_against_the_scripted_model(cli, model):
    text = (ROOT / "examples/mini-swe-agent.toml").read_text().replace("openai/gpt-4.1-mini", model)
    if model.startswith("anthropic/"):
        text = text.replace("OPENAI_API_KEY", "ANTHROPIC_API_KEY")
    (cli.folder / "mini.toml").write_text(f'place = "bare"\n{text}')
    result = cli.json("run", "mini.toml", TASK, "--scripted", "--repeat", 1)
    assert [(run["status"], run["ending"]) for run in result["runs"]] == [("pass", "finished")]
    assert result["synthetic"]
