"""Makes an exported task's two images. The context of each needs only a public base image."""

import re
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from judgefarm.agents import workspace
from judgefarm.catalog.cases import candidate_case
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.tree import Tree
from judgefarm.reports.harbor import start_app
from judgefarm.reports.harbor.verifier import pack_case
from judgefarm.sandbox.containers import open_engine
from judgefarm.sandbox.images import Recipe, app_recipe, architecture_of, base_recipe
from judgefarm.sandbox.layers import app_layer, sandbox_base_recipe
from judgefarm.toolchain.sources import BUNDLED

HEADER = "ARG BASE\nFROM ${BASE}\n"
PART = r"[a-z0-9]+((\.|__?|-+)[a-z0-9]+)*"
IMAGE_NAME = re.compile(rf"([a-zA-Z0-9.-]+:\d+/)?{PART}(/{PART})*")
MOCK_API_LIBRARIES = (
    "fastapi",
    "pydantic",
    "python-multipart",
    "starlette",
    "uvicorn",
    "websockets",
)
TEST = f"""#!/bin/sh
exec python -P -m judgefarm.reports.harbor.verifier /tests/case {start_app.WORKSPACE} /logs/verifier
"""


def agent_context(task: TaskFolder, base_image: str) -> Tree:
    """Returns the task's base and what runs it, without the judge, reference or unseeded app."""
    parent = app_layer(sandbox_base_recipe(base_image, architecture_of(None)), task.configuration)
    pinned = "".join(f"{name}=={version(name)}\n" for name in MOCK_API_LIBRARIES)
    files = {
        "requirements.txt": pinned.encode(),
        "base.tar": task.base.to_tar(),
        "serve/start_app.py": Path(start_app.__file__).read_bytes(),
        "serve/serve.mjs": Path(workspace.__file__).with_name("serve.mjs").read_bytes(),
        "serve/options": workspace.vite_options(task).encode(),
        "serve/scenario": task.file.agent_scenario.encode(),
        **(task.app.mock_api or Tree()).under("serve/mock_api").files,
    }
    return _flattened(_layer(parent, "agent", Tree(files)))


def verifier_context(task: TaskFolder, base_image: str) -> Tree:
    base = base_recipe(base_image, architecture_of(None))
    parent = app_recipe(base, task.app.name, task.configuration, None)
    case = pack_case(candidate_case(task, b"", "harbor", lambda _: None), task.editable)
    files = Tree({"test.sh": TEST.encode(), **case.under("case").files})
    return _flattened(_layer(parent, "verifier", files))


def check_name(name: str) -> None:
    if not IMAGE_NAME.fullmatch(name):
        raise InputError(
            "--images takes an image's name in lower case and without a tag, such as "
            f"registry.example/team/tasks; not {name!r}."
        )


def build_image(name: str, context: Tree, base_image: str) -> str:
    """Builds the image unless it exists. Returns its name, with the context's hash as its tag."""
    with closing(open_engine()) as engine:
        engine.ensure(recipe := Recipe(name, context, base_image, engine.architecture))
    return recipe.tag


def _layer(parent: Recipe, name: str, files: Tree) -> Recipe:
    dockerfile = Tree({"Dockerfile": (BUNDLED / f"images/harbor-{name}.Dockerfile").read_bytes()})
    return Recipe(name, files.changed(dockerfile), parent, parent.architecture)


def _flattened(recipe: Recipe | str) -> Tree:
    """Joins a chain of images into one Dockerfile. Shared steps come first, to be built once."""
    if isinstance(recipe, str):
        return Tree({"Dockerfile": f"FROM {recipe}\n".encode()})
    below = _flattened(recipe.parent)
    steps = recipe.context.files["Dockerfile"].partition(HEADER.encode())[2]
    dockerfile = Tree({"Dockerfile": below.files["Dockerfile"] + steps})
    return below.changed(recipe.context).changed(dockerfile)
