"""Reading a report's entries, and matching them to defects."""

import csv
import html
import io
import json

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
    ["", "\n", "\nA remark.\n", "## Next\n", "Steps: click\nagain\n", "\nActual: x\n"]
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


def each_as(template, escape=str, before="", after=""):
    def write(entries):
        parts = (template.format(escape(e.where), escape(e.what)) for e in entries)
        return before + "".join(parts) + after

    return write


def cell(text):
    return text.replace("|", "\\|")


def as_csv(entries):
    file = io.StringIO(newline=None)
    csv.writer(file).writerows([("Where", "What"), *((e.where, e.what) for e in entries)])
    return file.getvalue()


LINES = each_as("Where: {}\nWhat: {}\n\n")
TABLE = each_as("| {} | {} |\n", cell, "| Where | What |\n|---|---|\n")
WRITERS = {
    "lines": LINES,
    "one line": each_as("1. **Where:** {} — **What:** {}\n"),
    "bold labels": each_as("**Where**\n{}\n\n**What**\n{}\n\n---\n"),
    "headings": each_as("## Defect\n### Where\n\n{}\n\n### What\n\n{}\n\n"),
    "definitions": each_as("Where\n: {}\n\nWhat\n: {}\n\n"),
    "table": TABLE,
    "wide table": each_as(
        "| 1 | {1} | High | {0} |\n",
        cell,
        "| # | **Problem** | Severity | Location |\n|:-|-|-|-:|\n",
    ),
    "bare table": each_as("{} | {}\n", cell, "Where | What\n--- | ---\n"),
    "table each": each_as(
        "| Field | Value |\n|---|---|\n| **Where** | {} |\n| What | {} |\n\n", cell
    ),
    "summary": lambda entries: f"{TABLE(entries)}\n{LINES(entries)}",
    "html": each_as(
        "<tr>\n <td>{}</td>\n <td><p>{}</p></td>\n</tr>\n",
        html.escape,
        "<table>\n<tr><th>Where</th><th>What</th></tr>\n",
        "</table>",
    ),
    "html list": each_as("<li><b>Where:</b> {}<br><b>What:</b> {}</li>\n", html.escape),
    "json": lambda entries: json.dumps([vars(e) for e in entries], indent=2),
    "json lines": lambda entries: "\n".join(json.dumps(vars(e)) for e in entries),
    "yaml": each_as("  - where: {}\n    what: {}\n    severity: low\n", json.dumps, "defects:\n"),
    "yaml blocks": each_as("- where: |\n    {}\n  what: >-\n    {}\n"),
    "csv": as_csv,
}
sentences = st.lists(
    st.sampled_from(["Save", "doesn't", 'the "All" tab', "at 10:30", "a | b", "x < 56", "(top),"]),
    min_size=1,
    max_size=5,
).map(lambda chosen: f"Some {' '.join(chosen)} here")


@pytest.mark.parametrize("form", WRITERS)
@seed(3)
@settings(quick, max_examples=25)
@given(
    st.lists(st.builds(Entry, sentences, sentences), min_size=1, max_size=4),
    st.sampled_from(
        ["{}", "# Report\n\nSome words.\n\n{}\n", "Here:\n```text\n{}\n```\nThat is all."]
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_every_form_reads_alike(form, entries, frame, newline):
    text = frame.format(WRITERS[form](entries)).replace("\n", newline)
    assert Report(text).entries == entries


def test_a_row_that_repeats_no_entry_is_kept():
    text = TABLE([Entry("Board", "Cards jump."), SAVE]) + "\n" + LINES([SAVE])
    assert Report(text).entries == [Entry("Board", "Cards jump."), SAVE]


@pytest.mark.parametrize(
    "text", ['{"a":' * 5000, '{"where": ' + "1" * 5000 + "}", "&#" + "9" * 5000 + ";"], ids=len
)
def test_text_beyond_the_parsers_limits_is_read(text):
    assert Report(f"{text}\n\n{LINES([SAVE])}").entries[-1] == SAVE


SYNTAX = [
    "Where:",
    "What:",
    "Where",
    "What",
    "Steps:",
    "```",
    "<tr>",
    "<td>",
    "<br>",
    *'\n#|,"[]{}',
]


@seed(2)
@quick
@given(st.lists(st.text(max_size=12) | st.sampled_from(SYNTAX)))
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
        "Where: Settings, Save\nLocation: form.css\nWhat: It does nothing.\n\nActual: no request",
        "Where: Settings, Save\nWhat: It does\nExpected: a toast\nActual: nothing.",
        "Page: Settings,\nControl: Save\nProblem: It does nothing.",
        "**Where** Settings, Save\n**What** It does nothing.",
        "Where?\n-----\nSettings, Save\n\nWhat went wrong?\n-----\nIt does nothing.",
        "- [ ] 📍 Where — Settings, Save\n- [ ] What — It does nothing.",
        "**Defect 1.** Where: Settings, Save; what: It does nothing.",
        "### Settings, Save\nWhat: It does nothing.",
        "Where: Settings, Save\nWhat:\n\n- It does\n- nothing.",
        "\ufeffWhere:\u00a0Settings, Save<br>What: It does nothing.",
        "- {where: 'Settings, Save', what: 'It does nothing.'}",
        '[{\n  "where": "Settings, Save",\n  "what": "It does nothing.",\n}]',
        '{"defects": [{"where": {"page": "Settings,", "control": "Save"}, "what": ["It does", "nothing."]}]}',
        "| Page | Control | What I did | What went wrong |\n|-|-|-|-|\n| Settings, | Save | It does | nothing. |",
        "| Where | What |\n|---|---|\n| Settings, Save | It does<br>nothing. |\n\n| Key | Value |\n|---|---|\n| a | b |",
        "| Where | What |\n|---|---|\n| Save | Does nothing |\n\nWhere: Settings, Save\nWhat: It does nothing.",
        "Where: Settings, Save\nWhat: It does nothing.\n\n| Control | Result |\n|---|---|\n| Cancel | Fine |",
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
