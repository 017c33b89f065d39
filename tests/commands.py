"""What the tests of command apps share."""

import shutil
import subprocess

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import ROOT, prediction

CATALOG = ROOT / "tests/command-catalog"
TASK = "count-members"
APP_TOML = "apps/roster/app.toml"


def add_command_app(cli):
    shutil.copytree(CATALOG, cli.catalog, dirs_exist_ok=True)
    return cli


def servers_that(cli, *scripts):
    """The arguments that judge right solutions, whose servers first run these lines."""
    task = Catalog([CATALOG]).task(TASK)
    solved = task.solution().applied_to(task.base)
    rows = []
    for script in scripts:
        server = f"{script}\n".encode() + solved.files["src/server.js"]
        patch = make_patch(task.base, solved.changed(Tree({"src/server.js": server})))
        rows.append(prediction(patch, f"model-{len(rows)}", TASK))
    return cli.predictions(rows)


def commit_all(folder):
    """Gives the commit's hash."""
    identity = ["-c", "user.name=Developer", "-c", "user.email=developer@example.com"]
    for command in ("init --quiet", "add --all", "commit --quiet --message=Change", "rev-parse @"):
        done = subprocess.run(
            ["git", *identity, *command.split()], cwd=folder, check=True, capture_output=True
        )
    return done.stdout.decode().strip()
