"""The tests of an app's own Playwright suite, as checkpoints and regression checks."""

from judgefarm.model.record import Record
from judgefarm.model.tree import Tree

# Where a judge's tree keeps the list of tests, and the files that they need.
INDEX_FILE, SUITE = "specs.json", "suite"
# Playwright's default timeout for a test.
SPEC_SECONDS = 30


class Spec(Record):
    """One test, in one of Playwright's projects."""

    project: str
    file: str
    titles: tuple[str, ...]
    """Those of its groups, and then its own."""

    def __str__(self) -> str:
        return " › ".join((self.file, *self.titles))


class SpecSuite(Record):
    config: str
    specs: dict[str, Spec]
    """The tests by their names in a verdict, in Playwright's order."""


def is_spec(name: str) -> bool:
    """Whether a checkpoint is a Playwright test. No function of a judge can have such a name."""
    return ":" in name


def file_of(name: str) -> str:
    """Returns the part of a spec's name that its file gives, or "" for a function of a judge."""
    return name.rpartition(":")[0]


def suite_of(judge: Tree) -> SpecSuite | None:
    index = judge.files.get(INDEX_FILE)
    return SpecSuite.model_validate_json(index) if index else None
