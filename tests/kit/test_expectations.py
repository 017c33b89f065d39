"""Expectations of a control's state, value and count."""

import pytest

from judgefarm_kit import Unmet, expect

FORM = """
<input type=checkbox aria-label=On checked><input type=checkbox aria-label=Off>
<button aria-pressed=true>Bold</button><button disabled>Save</button>
<input aria-label=Name value=Oak><select aria-label=Size><option value=s>Small</select>
<ul><li>Ink<li>Pen<li hidden>Cup</ul>
"""


def test_to_be_checked_reads_checkboxes_and_toggle_buttons(world):
    user = world.open(FORM)
    expect(user.checkbox("On")).to_be_checked()
    expect(user.button("Bold")).to_be_checked()
    expect(user.checkbox("Off")).to_be_checked(checked=False)
    with pytest.raises(Unmet, match='checkbox "Off" to be checked; observed it is unchecked'):
        expect(user.checkbox("Off")).to_be_checked()
    with pytest.raises(Unmet, match='checkbox "On" to be unchecked; observed it is checked'):
        expect(user.checkbox("On")).to_be_checked(checked=False)


def test_to_be_enabled_and_to_be_disabled(world):
    user = world.open(FORM)
    expect(user.button("Bold")).to_be_enabled()
    expect(user.button("Save")).to_be_disabled()
    with pytest.raises(Unmet, match='button "Save" to be enabled; observed it is disabled'):
        expect(user.button("Save")).to_be_enabled()
    with pytest.raises(Unmet, match='button "Bold" to be disabled; observed it is enabled'):
        expect(user.button("Bold")).to_be_disabled()


def test_to_have_value_compares_the_whole_of_what_is_displayed(world):
    user = world.open(FORM)
    expect(user.field("Name")).to_have_value("Oak")
    expect(user.field("Size")).to_have_value("Small")
    for other in ("Oa", "oak", ""):
        with pytest.raises(Unmet, match=f"the name to have the value '{other}'; observed 'Oak'"):
            expect(user.field("Name"), "the name").to_have_value(other)


def test_to_have_count_counts_those_that_are_shown(world):
    user = world.open(FORM)
    expect(user.role("listitem")).to_have_count(2)
    expect(user.dialog()).to_have_count(0)
    for other in (0, 1, 3):
        with pytest.raises(Unmet, match=f"to have a count of {other}; observed 2 shown"):
            expect(user.role("listitem")).to_have_count(other)


def test_a_control_that_is_absent_has_no_state(world):
    absent = expect(world.open(FORM).field("Age"), seconds=0)
    for check in (
        absent.to_be_disabled,
        lambda: absent.to_be_checked(checked=False),
        lambda: absent.to_have_value(""),
    ):
        with pytest.raises(Unmet, match='field "Age" to be shown; observed there is none'):
            check()


@pytest.mark.parametrize(
    "check",
    [
        lambda it: it.to_be_checked(),
        lambda it: it.to_be_disabled(),
        lambda it: it.to_have_value("late"),
        lambda it: it.to_have_count(1),
    ],
    ids=["checked", "disabled", "value", "count"],
)
def test_an_expectation_waits_for_as_long_as_it_is_told(world, check):
    user = world.open(
        "<input id=box type=checkbox value=late checked disabled hidden>"
        "<script>setTimeout(() => { box.hidden = false }, 3500)</script>"
    )
    with pytest.raises(Unmet):
        check(expect(user.checkbox(), seconds=1))
    check(expect(user.checkbox()))
