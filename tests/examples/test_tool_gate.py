"""The commands of the example workflow, on Playwright MCP's package as both builds."""

import re
import shlex
import shutil

import pytest

from judgefarm.agents.presets import PRESETS
from judgefarm.toolchain.node import npm
from support import ROOT

EXAMPLE = ROOT / "examples/tool-gate"


def arguments_of(command):
    workflow = re.sub(r"\$\{\{.*?\}\}", "1", " ".join((EXAMPLE / "gate.yml").read_text().split()))
    return shlex.split(re.search(rf"judgefarm ({command} .*?) \|", workflow)[1])


@pytest.mark.thorough
def test_the_workflow_s_commands_run(cli):
    gate = shutil.copytree(EXAMPLE, cli.folder / "gate")
    packed = gate / npm(gate, "pack", "--silent", PRESETS["playwright"].package).strip()
    for name in ("base", "head"):
        shutil.copy(packed, gate / f"{name}.tgz")
    # The limit is wider than the workflow's, since the other tests keep the machine busy.
    replay = [word.replace("+10%", "+100%") for word in arguments_of("trial compare")]
    assert "Time in calls changed by" in cli.run(*replay, "--repeat", 3).stdout
    plan = cli.json(*arguments_of("pair"), "--dry-run")
    assert len(plan["schedule"]) == 10
