"""Reading a report's entries, and matching them to defects."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from judgefarm_kit import Defect, Entry, Report

SAVE = Entry("Settings, Save", "It does nothing.")
DEAD_SAVE = Defect(
    place=[r"\bsave\b"],
    symptom=[r"does nothing", r"swallow", r"cannot be clicked"],
    elsewhere=[r"\bcancel\b"],
    unless=[r"\benter\b"],
)

quick = settings(max_examples=150, deadline=None, database=None)
words = st.sampled_from(["Save", "doesn't", "what", "where", "at 10:30", "(top)", "é", "a_b", "5%"])
phrases = st.lists(words, min_size=1, max_size=6).map(" ".join)
forms = st.tuples(
    st.sampled_from(["", "- ", "  * ", "1. ", "12) ", "> ", "### "]),
    st.sampled_from(["{}: ", "**{}:** ", "**{}**: ", "_{}_: ", "{} - ", "{}:\n"]),
    st.sampled_from([str.title, str.upper, str.lower]),
)
between = st.sampled_from(
    ["", "\n", "\nA remark.\n", "## Next\n", "Steps: click\nagain\n", "Actual: x\n"]
)


@seed(1)
@quick
@given(
    st.lists(st.tuples(phrases, phrases, forms, between), max_size=5),
    st.sampled_from(["\n", "\r\n"]),
)
def test_entries_survive_any_formatting(drafts, newline):
    text = "# Report\n\nSome words first.\n\n"
    for where, what, (bullet, label, case), after in drafts:
        text += f"{bullet}{label.format(case('where'))}{where}\n"
        text += f"{bullet}{label.format(case('what'))}{what}\n{after}"
    expected = [Entry(where, what) for where, what, *_ in drafts]
    assert Report(text.replace("\n", newline)).entries == expected


@seed(2)
@quick
@given(st.lists(st.text(max_size=12) | st.sampled_from(["Where:", "What:", "\n", "#", "Steps:"])))
def test_any_text_is_read_and_each_entry_is_counted_once(pieces):
    report = Report("".join(pieces))
    assert len(report.about(DEAD_SAVE)) + len(report.besides(DEAD_SAVE)) == len(report.entries)


@pytest.mark.parametrize(
    "text",
    [
        "Where: Settings, Save What: It does nothing.",
        "What: It does nothing.\nWhere: Settings, Save",
        "Where: Settings,\n  Save\nWhat happens: It does\nnothing.",
        "## Where\n\nSettings, Save\n\n## What\n\nIt does nothing.",
        "Location: Settings, Save\nActual: It does nothing.",
        "Where: Settings, Save\nLocation: form.css\nWhat: It does nothing.\nActual: no request",
        "Where: Settings, `Save`\nWhat: It does nothing.\nRoot cause: a layer\non top",
    ],
)
def test_forms_of_one_entry(text):
    assert Report(text).entries == [SAVE]


def test_a_missing_line_leaves_the_next_entry_whole():
    text = "Where: Board\n\nWhere: Settings, Save\nWhat: It does nothing."
    assert Report(text).entries == [Entry("Board", ""), SAVE]


@pytest.mark.parametrize(
    ("where", "what", "named"),
    [
        ("SAVE", "It cannot be clicked.", True),
        ("Save, next to Cancel", "It does nothing.", True),
        ("Save", "There is no error, and it does nothing.", True),
        ("Save", "No error — a layer swallows it.", True),
        ("Save", "A layer without pointer-events: none swallows it.", True),
        ("Save", "Enter works, but a click does nothing.", True),
        ("Save", "It does nothing. Not a problem by keyboard.", True),
        ("Title", "Save does nothing.", False),
        ("Save and Cancel", "It does nothing.", False),
        ("Below the form, Save, Cancel", "It does nothing.", False),
        ("Save", "It is grey.", False),
        ("Save", "The bar doesn't swallow clicks.", False),
        ("Save", "I tested whether the bar at the very bottom swallows clicks.", False),
        ("Save", "It does nothing. I could not reproduce that.", False),
        ("Save", "Enter does nothing.", False),
    ],
)
def test_matching(where, what, named):
    assert DEAD_SAVE.is_named_by(Entry(where, what)) is named


def test_a_string_is_not_taken_for_a_list_of_patterns():
    with pytest.raises(TypeError, match="list of patterns"):
        Defect(place="save", symptom=["dead"])
