"""Which controls a person can use, for checking what a role is denied."""

from judgefarm_kit import Control, expect


def enabled_among(controls: Control) -> list[Control]:
    return [each for each in controls.all() if each.enabled()]


def is_editable(control: Control) -> bool:
    return control.enabled() and not control.read("e => e.readOnly")


def expect_denied(controls: Control, whom: str) -> None:
    """Each of the controls is absent, disabled or read-only."""
    what = f"what {whom} can use of {controls}"
    expect(lambda: list(filter(is_editable, controls.all())), what).to_be_empty()
