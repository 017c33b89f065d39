"""The exceptions that make a verdict a `fail`."""


class Unmet(Exception):
    """The candidate does not do what the judge requires."""

    def __init__(self, expected: str, observed: str) -> None:
        super().__init__(f"expected {expected}; observed {observed}")
        self.expected = expected
        self.observed = observed


class NotYet(Unmet):
    """A control is absent or disabled, which a person would wait out for a moment."""


class Runaway(Exception):
    """The page spins, stalls or floods, and nothing more can be done with it.

    It is no `Unmet`, which judges catch in order to try something else.
    """

    def __init__(self, expected: str, observed: str, *, may_be_chance: bool = False) -> None:
        super().__init__(f"expected {expected}; observed {observed}")
        self.expected = expected
        self.observed = observed
        self.may_be_chance = may_be_chance
        """Whether the same page might do well in a new browser."""
