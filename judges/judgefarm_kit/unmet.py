"""The one exception that makes a verdict a `fail`."""


class Unmet(Exception):
    """The candidate does not do what the judge requires. Any other exception is an `error`."""

    def __init__(self, expected: str, observed: str) -> None:
        super().__init__(f"expected {expected}; observed {observed}")
        self.expected = expected
        self.observed = observed


class NotYet(Unmet):
    """A control is absent or disabled, which a person would wait out for a moment."""
