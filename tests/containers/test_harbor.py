"""Exported tasks under the real Harbor."""

import subprocess
from contextlib import closing

import pytest
from harbors import install_harbor, rewards, run_harbor, suit_the_engine

from judgefarm.catalog.catalog import Catalog
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.reports.harbor.export import export_harbor
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import Recipe, default_base_image

pytestmark = pytest.mark.thorough

# One of each part, one with rounds and a report.
TASKS = ("assignee", "qa-header-shadow", "copy-link", "lexical-8879")


@pytest.fixture(scope="module")
def exported(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbor") / "tasks"
    tasks = Catalog().select(TASKS)
    assert {task.file.part for task in tasks} == {"classic", "extended", "interaction", "real"}
    export_harbor(tasks, folder, default_base_image())
    return folder


@pytest.mark.parametrize(("agent", "reward"), [("oracle", 1), ("nop", 0)])
def test_harbors_own_agents_score_as_they_should(exported, tmp_path, agent, reward):
    try:
        install_harbor()
    except SetupError as error:
        pytest.skip(str(error))
    suit_the_engine(exported)
    assert rewards(run_harbor(exported, agent, tmp_path)) == dict.fromkeys(TASKS, reward)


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
