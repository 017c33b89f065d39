"""The decorators that mark a judge's functions.

The harness finds them in the source, so that a judge can be listed without being run.
"""

from collections.abc import Callable
from typing import TypeVar

Check = TypeVar("Check", bound=Callable[..., None])


def checkpoint(function: Check) -> Check:
    """Marks one outcome that the judge requires.

    Checkpoints run in file order, on one page and one set of data, and stop at the first failure.
    Parameters are filled by name: `user`, `api`, `report` and `fixtures`.
    """
    return function


def probe(function: Check) -> Check:
    """Marks a check, in the browser, that one of a QA task's defects is absent.

    Only `selftest` runs it: it must fail on the seeded app and pass without the seed.
    """
    return function
