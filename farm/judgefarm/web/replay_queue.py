"""Makes the replays that a page asks for, in the background and one at a time."""

import threading
from collections.abc import Callable

from judgefarm.model.errors import JudgefarmError


class ReplayQueue:
    def __init__(self, make: Callable[[str], None]) -> None:
        self.waiting: set[str] = set()
        """The attempts whose replay has been asked for, and is not made yet."""
        self.problems: dict[str, str] = {}
        """Why an attempt's replay could not be made."""
        self._make = make
        self._turn = threading.Lock()

    def add(self, attempt: str) -> None:
        if attempt not in self.waiting:
            self.waiting.add(attempt)
            self.problems.pop(attempt, None)
            threading.Thread(target=self._run, args=[attempt], daemon=True).start()

    def _run(self, attempt: str) -> None:
        try:
            with self._turn:
                self._make(attempt)
        except JudgefarmError as error:
            self.problems[attempt] = str(error)
        finally:
            self.waiting.discard(attempt)
