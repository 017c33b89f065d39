"""The faults that `generate` tries, and the words of its bug reports. No browser is needed."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.authoring.generation.faults import broken_at, gives_itself_away, places_in
from judgefarm.authoring.generation.tickets import example_of, symptom_of, ticket_of
from judgefarm.authoring.mutation.syntax import parse
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.steps import LoggedStep, Steps
from judgefarm.model.verdict import CheckpointResult

CODE = """import { log } from "./log";

export function save(form, isDraft) {
  // The server trims too.
  form.trim();
  form.lock();
  log(form);
  if (isDraft) {
    form.keep();
  }
  if (form.size > 1 && form.isOpen) form.send();
}
"""
COMPONENT = """<script setup lang="ts" generic="T extends Array<string>">
const isLong = (n: number) => n > 3;
</script>

<template>
  <p v-if="isLong(4) && 1 > 0">Long</p>
</template>
"""


def faults_of(path, text):
    content = text.encode()
    found = (
        broken_at(p, content, seed) for p in places_in("a", path, content) for seed in range(40)
    )
    return {each.decode() for each in found if each}


@pytest.mark.parametrize(
    ("old", "new", "stands_out"),
    [
        ("  form.lock();\n", "", False),
        ("form.size > 1", "form.size >= 1", False),
        ("if (isDraft)", "if (!isDraft)", False),
        ("if (isDraft)", "if (!(isDraft))", True),
        ("  form.trim();\n", "", True),
        ("  log(form);\n", "", True),
        ("    form.keep();\n", "", True),
        ("form.lock();", "form . lock()", True),
    ],
)
def test_a_fault_must_leave_no_stray_comment_name_or_block(old, new, stands_out):
    assert gives_itself_away("a.js", CODE.encode(), CODE.replace(old, new).encode()) == stands_out


def test_a_component_is_broken_only_in_its_script():
    assert faults_of("A.vue", COMPONENT) == {
        COMPONENT.replace("n > 3", other) for other in ("n >= 3", "n < 3")
    }


def test_a_place_keeps_its_id_and_so_its_split_when_lines_are_added_elsewhere():
    before, after = (
        {place.id for place in places_in("a", "a.js", text.encode())}
        for text in (CODE, f"run();\n\n{CODE}")
    )
    assert len(before) > 4 and before < after


@pytest.mark.thorough
@pytest.mark.parametrize("app", ["team-tasks", "roombook"])
def test_each_fault_of_a_bundled_app_parses_and_a_fifth_are_for_tests(app):
    places = []
    for path, content in Catalog().app(app).source.files.items():
        for place in places_in(app, path, content) if parse(path, content) else ():
            if broken := broken_at(place, content, 0):
                assert parse(path, broken).has_error <= parse(path, content).has_error
                places.append(place)
    assert len(places) > 200
    assert 0.13 < sum(place.split == "test" for place in places) / len(places) < 0.27


@pytest.mark.parametrize(
    ("pattern", "example"),
    [
        (r"^\W*(Try again)(?!\w)", "Try again"),
        (r"^\s*(13:00(?!\s*[AP]M)|1:00\s*PM)\s*$", "13:00"),
        (r"\b3 tasks?\b", "3 task"),
        (r"Fix \(copy\)|Other", "Fix (copy)"),
        (r"\b11:00\D{1,12}12:00", "11:00…12:00"),
        (r"^\W*(Book|Save)(?!\w)", "Book/Save"),
        (r"^\W*(Book|Booking|Save|Saving)(?!\w)", "Book/Save"),
        (r"^\W*((Sav(e|ing))\b)", "Save"),
        (r"\b(Add|Create)\b", "Add/Create"),
        (r"^/tasks/\d+", "/tasks/…"),
    ],
)
def test_a_pattern_is_told_by_an_example(pattern, example):
    assert example_of(pattern) == example


@given(st.text("ab Z9.()[]|*?+^$\\{}", max_size=12))
def test_a_text_is_its_own_pattern_s_example(text):
    assert example_of(re.escape(text)) == " ".join(text.split())


def test_a_report_has_the_actions_in_words_and_what_went_wrong():
    texts = {
        "resize 1280, 800": (),
        'open "/"': ("GET /api/tasks -> 200",),
        'type field /^\\W*(Title)(?!\\w)/ in dialog or alertdialog, "a /b/ in main"': (),
        "expect it to be ready": (),
        "person 2: expect it to be ready": (),
        "press main, at=(4, 8)": (),
        "hold POST /api/tasks/*": (),
        'person 2: press button "Add"': ("POST /api/tasks -> 201  {}", "GET /api/tasks -> 200"),
        "expect stored tasks: 1": ("not met: 2",),
    }
    steps = Steps("noon", tuple(LoggedStep("add_task", 0, *each) for each in texts.items()))
    failure = CheckpointResult(name="add_task", status="fail", expected="tasks: 1", observed="2")
    console = (
        "error: Failed to load resource\nerror: Error: no chunk-1.js\n"
        "error: RangeError: Invalid time\n    at f (/assets/index.js:1:2)\n"
    )
    symptom = symptom_of(failure, "Add stores a task.", steps, console)
    assert symptom.steps == (
        'Open "/".',
        'Type "a /b/ in main" into field "Title" in the dialog.',
        "Click the point (4, 8) of the main area.",
        "Let the server be slow to take POST /api/tasks/*.",
        'Person 2: click button "Add".\n   - POST /api/tasks with {} -> 201\n   - GET /api/tasks -> 200',
    )
    assert "**Expected:** tasks: 1\n\n**What happened:** 2" in ticket_of([symptom])
    assert "**In the console:** RangeError: Invalid time\n" in ticket_of([symptom])
    thrown = failure.model_copy(update={"observed": "an error in src/Form.tsx"})
    assert symptom.is_fit and not symptom_of(thrown, "", steps, "").is_fit


def test_a_step_that_could_not_be_taken_is_told_as_a_try():
    steps = Steps("noon", (LoggedStep("add", 0, 'press button "Add"', ("not met: hidden",)),))
    failure = CheckpointResult(name="add", status="fail", expected="a button", observed="hidden")
    assert symptom_of(failure, "", steps, "").steps == ('Try to click button "Add".',)
