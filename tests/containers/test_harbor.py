"""Exported tasks under the real Harbor."""

import json
import os
import subprocess
from contextlib import closing

import pytest
from harbors import install_harbor, rewards, run_harbor, suit_the_engine
from venvs import venv_with

from judgefarm.catalog.catalog import Catalog
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.reports.harbor.export import ExportOptions, export_harbor
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import Recipe, default_base_image
from support import ROOT

pytestmark = pytest.mark.thorough

# One of each part, one with rounds and a report.
TASKS = ("assignee", "qa-header-shadow", "copy-link", "lexical-8879")
LOAD = """
import json, sys
from verifiers.v1.utils import loaders

config = loaders.resolve_env_config({"taskset": {"id": "judgefarm-tasks", "dataset": sys.argv[1]}})
env = loaders.load_environment(config)
print(json.dumps([type(env).__name__, [task.data.model_dump(mode="json") for task in env.taskset]]))
"""


@pytest.fixture(scope="module")
def exported(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbor") / "tasks"
    tasks = Catalog().select(TASKS)
    assert {task.file.part for task in tasks} == {"classic", "extended", "interaction", "real"}
    export_harbor(tasks, folder, ExportOptions(default_base_image()))
    return folder


@pytest.mark.parametrize(("agent", "reward"), [("oracle", 1), ("nop", 0)])
def test_harbors_own_agents_score_as_they_should(exported, tmp_path, agent, reward):
    try:
        install_harbor()
    except SetupError as error:
        pytest.skip(str(error))
    suit_the_engine(exported)
    assert rewards(run_harbor(exported, agent, tmp_path)) == dict.fromkeys(TASKS, reward)


@pytest.fixture(scope="module")
def prebuilt(engine, tmp_path_factory):
    """A task with three rounds, as one step."""
    folder = tmp_path_factory.mktemp("harbor") / "tasks"
    options = ExportOptions(default_base_image(), "judgefarm-run-export", single_step=True)
    export_harbor(Catalog().select(["assignee"]), folder, options)
    return folder


def test_verifiers_loads_prebuilt_images_and_judges_apart_from_the_agent(
    prebuilt, engine, tmp_path
):
    example = ROOT / "examples/verifiers"
    try:
        venv = venv_with(*(example / "requirements.txt").read_text().split(), python=(3, 12))
    except SetupError as error:
        pytest.skip(str(error))
    env = {"HOME": str(tmp_path), "PYTHONPATH": str(example), "PATH": os.environ["PATH"]}
    env |= {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    printed = subprocess.check_output([venv / "bin/python", "-c", LOAD, prebuilt], env=env)
    kind, (task,) = json.loads(printed)
    assert (kind, task["name"]) == ("HarborEnv", "judgefarm/assignee")
    assert task["verifier"] and "# Part 3" in task["prompt"]
    agent, verifier = (engine.images.get(task[each]) for each in ("image", "verifier_image"))
    assert agent.id != verifier.id


def test_harbor_prints_pass_at_k_with_prebuilt_images(prebuilt, tmp_path, capfd):
    try:
        install_harbor()
    except SetupError as error:
        pytest.skip(str(error))
    suit_the_engine(prebuilt)
    results = run_harbor(prebuilt, "oracle", tmp_path, 2, "--n-attempts=2")
    assert rewards(results) == {"assignee": 1}
    (stats,) = json.loads((tmp_path / "oracle/result.json").read_text())["stats"]["evals"].values()
    assert stats["pass_at_k"] == {"2": 1} and "Pass@2" in capfd.readouterr().err


def test_an_agent_can_open_the_app_and_finds_no_answer(exported):
    context = Tree.read(exported / "assignee/environment")
    with closing(DockerEngine()) as engine:
        recipe = Recipe("judgefarm-run-harbor", context, default_base_image(), engine.architecture)
        engine.ensure(recipe)
    script = """
    git status --short; git log --oneline | wc -l
    rg --files-with-matches -uu -e AssigneePicker -e judgefarm_kit /app /opt /tmp /root /usr/local
    start-app >&2 &
    curl --silent --retry 60 --retry-delay 1 --retry-all-errors --fail localhost:5173/api/tasks >&2
    chromium --headless --virtual-time-budget=20000 --dump-dom http://localhost:5173/ | grep -c 'Write release notes'
    """
    command = ["docker", "run", "--rm", "--network=none", recipe.tag, "sh", "-c", script]
    assert subprocess.check_output(command, text=True).split() == ["1", "1"]
