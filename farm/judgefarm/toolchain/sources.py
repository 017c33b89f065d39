"""Where judgefarm's own code lies, and the apps, tasks and images that come with it."""

from importlib.util import find_spec
from pathlib import Path

from judgefarm.model.tree import Tree

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]


def own_code() -> Tree:
    """Returns the files of the harness and the kit, alike for a checkout and an installed wheel."""
    kit = find_spec("judgefarm_kit")
    assert kit and kit.origin
    harness = Tree.read(PACKAGE)
    harness = harness.only(path for path in harness.files if not path.startswith("bundled/"))
    kit_files = Tree.read(Path(kit.origin).parent)
    return harness.under("judgefarm").changed(kit_files.under("judgefarm_kit"))
