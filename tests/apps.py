"""Small apps that a test writes on the spot, each with one task of its own name."""

import textwrap

from judgefarm import Client
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import ROOT

NAME = "own"
PAGE = '<!doctype html><h1>Wait</h1><script type="module" src="/src/main.js"></script>'
SHOW = 'document.querySelector("h1").textContent = '
SEES_LIVE = 'user.open("/")\nuser.see(user.heading("Live"))'
VITE = 'builder = "vite"\neditable = ["src", "public", "index.html", "client"]\n'
JUDGE = """from judgefarm_kit import checkpoint, expect

@checkpoint
def works(user, api):
{}
"""


def tree_of(files):
    return Tree({path: text.encode() for path, text in files.items()})


def locked(name):
    """The manifests in `locks/`, by the version of Vite that they install."""
    return Tree.read(ROOT / "tests/locks" / name)


class OwnApp:
    def __init__(self, catalog, files, judge=SEES_LIVE, *, lock="vite8", settings=VITE, task=""):
        self.catalog, self.folder = catalog, catalog / "apps" / NAME
        source = locked(lock) if lock else Tree()
        source.changed(tree_of({"index.html": PAGE} | files)).write(self.folder / "source")
        (self.folder / "app.toml").write_text(f'format = 1\nsource = "source"\n{settings}')
        fields = task or 'seed_fails_at = "works"'
        task_files = {
            "task.toml": f'format = 1\ntitle = "Own"\napp = "{NAME}"\nkind = "bug"\n{fields}',
            "ticket.md": "Make it work.",
            "reference.patch": "",
            **({"judge.py": JUDGE.format(textwrap.indent(judge, "    "))} if judge else {}),
        }
        tree_of(task_files).write(catalog / "tasks" / NAME)

    @property
    def task(self):
        return Catalog([self.catalog]).task(NAME)

    def patch(self, files):
        base = self.task.base
        return make_patch(base, base.changed(tree_of(files)))

    def set_reference(self, files):
        (self.catalog / "tasks" / NAME / "reference.patch").write_bytes(self.patch(files))

    def judge(self, *candidates, store=None):
        """Judges each mapping of changed files in turn, on one slot."""
        with Client(store=store, catalogs=[self.catalog], jobs=1, bare=True) as client:
            return [client.judge(NAME, self.patch(each), fresh=True) for each in candidates or [{}]]


def outcomes_of(verdicts):
    """For each verdict "pass", the checkpoint that failed, or an error's reason."""
    return [each.first_failed or each.reason or each.status for each in verdicts]
