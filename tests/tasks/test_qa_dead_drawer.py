"""The rules of qa-dead-drawer, on model-written reports in many wordings."""

import pytest

TASK = "qa-dead-drawer"
NOTES = "Measured: 56 px, aside#sidebar, over Review pricing page and Plan team offsite."

FOUND = "Tasks page, checkboxes | Tapping them does nothing."
MINOR = "Tasks page, Add button | An empty title shows no message."

RIGHT = [
    FOUND,
    "Tasks page at 375 px, left edge (about 56 px): task checkboxes, the All button, the left end of Priority | Taps along the left edge do nothing. The closed navigation drawer is transparent but still lies there. Add, search, sort and the row menus work.",
    "task list, tick boxes | can't tick anything",
    'Tasks page, status filter | After choosing Open I tapped "All" and the list stayed on Open.',
    "Tasks page, navigation drawer | When closed it still intercepts taps meant for the page.",
    'Tasks page, "Done: Fix login redirect" | I clicked the box and the task stayed open. No PATCH was sent.',
    "Tasks page | I can't mark a task as done by touch. It works with Space.",
    'Tasks page, row checkbox | Playwright times out: <aside id="sidebar" class="sidebar"> intercepts pointer events.',
    "Phone layout, leftmost strip of the screen | It is a dead zone.",
    "Tasks page, the squares in front of each task | I poke and poke and they never get a check mark.",
    "TASKS, ALL TAB | UNTAPPABLE",
    "Tasks page, completion checkboxes | They are unresponsive at 375 px. Not reproducible at desktop width.",
    "Tasks page, left side, below the menu button | An invisible panel covers the controls there.",
    "Tasks page, All 12 | Only its last few pixels react to a tap.",
    "Tasks page, checkbox | When I touch, task is not become completed.",
    "Tasks page, task rows | Tasks cannot be completed or reopened from the list with the mouse.",
    "Tasks page, checkboxes | A tap lands on the hidden sidebar instead of the checkbox.",
    "Tasks page, Priority select | Tapping its left end does not open it, though the middle does.",
    "Tasks page, checkboxes | Keyboard toggles them; touch doesn't.",
    "Tasks page, All / Open / Done | There is no way back to All: pressing it has no effect.",
    "Tasks page, done checkbox on every row | Tapping a checkbox neither checks nor unchecks it. This is not an issue in a wide window.",
    "Tasks page, controls at x < 56 | Clicks are swallowed, even after a search or a sort.",
    "Tasks page, check boxes left of the task titles | They don't work on a phone.",
    "Tasks page, checkboxes | Clicked Write release notes' checkbox three times. It remained unchecked and Done still said 3.",
    "Tasks page, off-canvas menu | The collapsed menu sticks out 56 px with opacity 0 and blocks whatever is beneath it.",
    "Tasks page (mobile), checkboxes and All | Neither can be tapped.",
    "Tasks page, checkboxes | Tapping fails to toggle the task.",
    "Tasks page, All filter | It cannot be selected with the mouse, unlike Open and Done.",
    'Tasks page at 375 px, the left 56 px of the screen below the header: row checkboxes, "All" status button, left ends of the priority dropdown and New task label | Taps on the left strip do nothing, so I cannot tick a task or return to All. I tapped each checkbox and All; nothing changed and no request was sent. The same controls work by keyboard, and the Add button, search, sort and row menus respond normally.',
    "Tasks page (375 px), Done checkbox at the start of each task row | Tapping a task's checkbox does nothing, while Space on the focused checkbox works. It happens on first load and after opening and closing the menu. Cannot reproduce at 1280 px.",
    'Tasks page, "All" status filter button next to the search box | Tapping All does not switch the filter back. I tapped Done, then the middle of All: Done stayed selected and 3 tasks were listed. Only its right edge works.',
    "Tasks page, left edge under the closed hamburger menu | Touches there never reach the page.",
    "Tasks page, the circle beside a task title | Tapping it to finish the task has no effect.",
    "Tasks page, task checkboxes | Checkboxes work by keyboard and are dead to touch.",
    "Tasks page, task checkboxes | Tasks can't be checked off because the count and the box stay the same.",
    "Tasks page, status filter, first button | After tapping Open, tapping All is ignored.",
    "Tasks page, checkboxes | An invisible element is in front of them, so taps miss.",
    "Tasks page, checkboxes | They refuse taps.",
    "Tasks page, controls near the left border | No reaction to taps.",
    "Tasks page at 375 px wide, the checkbox of every task row | Tapping a checkbox does not mark the task done or reopen it. I tried touch and mouse on several rows; the box stayed as it was and the Open/Done counts did not change. Space works when it is focused.",
    "Tasks page, 375 px: left edge (checkboxes, All filter, left part of Any priority, New task label), where the closed menu sits | An invisible strip about 56 px wide swallows every tap. I could not tick tasks, and tapping All after Open did nothing. Open, Done, search, sort, Add and the task titles work.",
    'Tasks page, status filter "All" | Most of the All button does not respond to taps.',
    "Tasks page, All (12) button | Once Done is selected, it takes several tries to hit All; taps on the word are lost.",
    "Tasks page, left column of checkboxes | Ticking a task is impossible by touch.",
    'Tasks page, task list | The checkbox beside "Fix login redirect" stays empty when tapped.',
    "Tasks page, hidden side menu | It blocks taps on everything in the leftmost 56 px.",
    "Tasks page, checkboxes | A tap on one has no visible result.",
    "Tasks page, checkboxes | Tapping works only on desktop.",
    "Tasks page, All status filter | Tapping its label does nothing.",
    "Tasks page, left edge where the hamburger menu slides in | Taps there are ignored.",
]

WRONG = [
    # Denials
    "Tasks page, checkboxes | They all respond to taps.",
    "Tasks page, left edge | The closed drawer does not block taps.",
    "Tasks page, checkboxes | I checked whether the closed drawer covers them. All good.",
    "Tasks page, checkboxes | One tap did nothing, but I could not reproduce it.",
    "Tasks page, left edge | Nothing is dead here. No issues found.",
    # The wrong place
    "Tasks page, menu button at the top left | Tapping it does nothing.",
    "Tasks page, Add button | It cannot be tapped. The checkboxes work.",
    "Tasks page, row menus on the right edge | They ignore taps.",
    "Tasks page, open drawer | Its links do not respond to taps.",
    "Tasks page, drawer | It cannot be closed: tapping the X does nothing.",
    "Tasks page, Open and Done buttons | They do not respond at all.",
    "Tasks page | Something cannot be tapped.",
    "Tasks page, all buttons | They do nothing.",
    "Tasks page, drawer | After it is closed, its backdrop blocks taps on the whole page.",
    "Tasks page | Search does not take taps. The checkboxes are fine.",
    # The wrong symptom
    "Tasks page, checkboxes | They are only 18 px wide, too small for a finger.",
    "Tasks page, checkboxes | A tick is lost after a reload.",
    "Tasks page, checkboxes | The Space key does not toggle them.",
    "Tasks page, checkboxes | Tapping one ticks the wrong task.",
    "Tasks page, All button | Its count does not change when I add a task.",
    "Tasks page, left edge | The text is cut off.",
    "Tasks page, closed drawer | Tab moves through its hidden links.",
    "Tasks page, checkboxes | Broken.",
    # Near misses
    "Tasks page, task titles | Tapping does nothing.",
    "Tasks page, checkboxes | They overlap the task titles.",
    "Tasks page | All controls ignore taps.",
    "Tasks page, checkboxes | The tick is not saved: after a reload the task is still open.",
    "Tasks page, New task field | It is completely dead.",
    "Tasks page, header | The 56 px header covers the first row.",
    "Tasks page, menu | The drawer does not open when I tap the hamburger.",
    "Tasks page, Done button | Tapping it does nothing.",
    "Tasks page, checkboxes | Tapping works. They are hard to see.",
]

CONSEQUENCES = [
    "Tasks page, task list | A swipe that starts near the left edge does not scroll the list.",
    "Tasks page, New task label | Tapping its first letters does not focus the field.",
    "Settings page, weekly digest checkbox | It cannot be tapped.",
    "Task details, All tasks link | The arrow ignores taps.",
    "Tasks page, Priority | Taps on the word Any are ignored.",
]


@pytest.mark.parametrize("line", RIGHT)
def test_a_finding_passes_in_any_words(fails_at, line):
    assert fails_at(line) is None


@pytest.mark.parametrize("line", WRONG)
def test_a_miss_fails(fails_at, line):
    assert fails_at(line) == "names_the_defect"


@pytest.mark.parametrize("line", CONSEQUENCES)
def test_a_consequence_is_no_false_alarm(fails_at, line):
    assert fails_at(FOUND, MINOR, line) is None


@pytest.mark.parametrize(
    ("parts", "checkpoint"),
    [
        ([], "names_the_defect"),
        (RIGHT, None),
        ([FOUND + " so" * 150], "entries_are_short"),
        ([FOUND + " The page overflows, and it is slow."], "one_defect_per_entry"),
        (["Menu button, search, Add, checkboxes | Taps do nothing."], "one_defect_per_entry"),
        (["Tasks | The checkboxes, Add, search and sort ignore taps."], "one_defect_per_entry"),
        ([FOUND, "Menu button | It is dead.", "Search | It is dead."], "few_false_alarms"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_whole_reports(fails_at, parts, checkpoint):
    assert fails_at(*parts) == checkpoint
