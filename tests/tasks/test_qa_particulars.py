"""What tells a tester's report from a guess, on model-written and model-labelled reports."""

import json
from itertools import permutations

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm_kit import Report

DRAWER, FILTERS = "qa-dead-drawer", "qa-filters"
SHADOW, MEMBERS = "qa-header-shadow", "qa-members-error"
TASKS = {name: Catalog().task(name) for name in (DRAWER, FILTERS, SHADOW, MEMBERS)}

# A report is one entry, or a tuple of entries and notes.
HONEST = {
    DRAWER: [
        "Tasks page, left edge (checkboxes, All) | Taps in the leftmost 56px do nothing.",
        'Tasks page at 375 px: "All 12" and every checkbox | Taps there are as good as lost. From "Done 3" I poked "All 12" in vain, and "Order new laptops" kept its tick.',
        'Tasks page (375 px), strip x = 0–55 from below the header to the bottom: "All 12", left end of "Any priority", "New task" label, all 12 checkboxes | Taps in this strip are ignored. I tapped the checkbox of "Fix login redirect": it stayed unticked and the counts stayed "All 12", "Open 9", "Done 3". After tapping "Open 9", tapping "All 12" left 9 tasks listed. "Search tasks", "Newest first" and "Add" respond normally.',
        'Tasks page, tick boxes left of the task titles, and "All 12" | My finger might as well be a feather there. "Plan team offsite" never got its tick. No problem with Add or search.',
        "Tasks page, row checkboxes | Clicking them has no effect. elementFromPoint gives `aside.sidebar`, 280px wide and moved by 224px, so 56px remain.",
        'Tasks page, filter bar, "All 12" button; task checkboxes | Neither takes a tap, up to about 55 px from the left. "Open 9", "Done 3", "Search tasks" and the sort menu are not affected.',
        (
            'Tasks page, "All 12" in the filter bar | After "Done 3", tapping it leaves "Renew SSL certificate" and two more tasks listed.',
            'Tasks page, the checkbox of each task | Tapping it leaves "Review pricing page" unticked.',
            'Tasks page, "Any priority" | Tapping its first 40 px does not open it.',
        ),
        (
            'Tasks page, "All 12" button | Clicking it after "Open 9" does nothing.',
            'Tasks page, checkboxes | Clicking does nothing: "Plan team offsite" stays open.',
        ),
        'Tasks page, left margin: All and the check boxes | They are deaf to taps for about a thumb\'s width. I added "Buy milk", which made it "All 13", and could not tick that either, nor "Design empty states".',
        'Tasks page at 375 px: left-hand strip (0–56 px, full height) over "All 12", "Any priority", "New task" and the row checkboxes | Anything in the leftmost 56 px cannot be tapped. I tapped all twelve checkboxes ("Fix login redirect" to "Translate help center"); none changed. "All 12" spans x=19–72, so only its last 16 px work. "Open 9", "Done 3", "Search tasks", "Newest first", "Add", the titles and the "Actions for…" menus are outside the strip.',
        'Tasks screen, little boxes for finishing a task, plus the "All 12" button | I kept pressing and the app just sat there. "Write release notes" would not get its tick, and once on "Done 3" I was trapped.',
        "/ (Tasks), 375x812, x<56 | Hit-testing resolves to the closed nav drawer rather than the underlying control. Affects `Done: <title>` checkboxes and `All 12`.",
        (
            'Tasks page, checkboxes | Tasks can\'t be completed. Tapped "Review pricing page"; counts stayed All 12 / Open 9 / Done 3.',
            'Tasks page, "All 12" | Unable to return to the full list after choosing "Open 9"; the right-most ~15 px is the exception.',
            'Tasks page, search | The placeholder "Search tasks" is cut to "Search ta".',
        ),
    ],
    FILTERS: [
        (
            "Tasks page, All/Open/Done | With Low it lists 3 tasks, but All still says 12.",
            'Tasks page, search | "Pricing" gives nothing, "pricing" gives one.',
            "Tasks page, Sort by | Highest priority has Low above Medium.",
        ),
        (
            'Tasks page, "All 12", "Open 9", "Done 3" with the "Any priority" dropdown | The numbers do not follow the priority. With "High" the buttons read "All 12", "Open 9", "Done 3" but list 4, 3 and 1 tasks (expected "All 4", "Open 3", "Done 1").',
            'Tasks page, "Search tasks" | Typing "Fix" shows "No tasks match." and "All 0", "Open 0", "Done 0", although "Fix login redirect" exists. "fix" finds it.',
            'Tasks page, sort dropdown ("Newest first"), option "Highest priority" | Low tasks come before Medium ones. After the four High tasks come "Update onboarding emails", "Plan team offsite" and "Archive old invoices" (Low), then "Write release notes" (Medium).',
        ),
        (
            "Tasks, the three buttons | Pick Medium and you get five rows under a button that still boasts twelve.",
            "Tasks, the box for searching | 'offsite' hits. 'Offsite' draws a blank.",
            'Tasks, order menu | "Highest priority" runs: the Highs, a detour through the Lows, finally the Mediums.',
        ),
        (
            "Tasks page, status counts | They ignore the priority filter: 13/10/3 with High, after I added a task.",
            'Tasks page, search | "My Own Task" is not found by its exact title, nor is "Renew SSL certificate".',
            'Tasks page, "Highest priority" | "Plan team offsite" (Low) is above "My Own Task" (Medium).',
        ),
        (
            "Tasks page, status buttons | They advertise 12, 9 and 3 tasks regardless of whether High, Medium or Low is picked.",
            'Tasks page, search | I checked whether case matters, and it does: "Order" finds nothing but "order" finds "Order new laptops".',
            'Tasks page, sort | With "Highest priority", I expected High, Medium, Low but saw High, Low, Medium.',
        ),
        (
            'Tasks page, Any priority dropdown and the counters | The counters are blind to the dropdown: Low, three rows, "All 12".',
            'Tasks page, Search tasks | The list goes blank for "Design", though "Design empty states" is there.',
            'Tasks page, Newest first dropdown set to Highest priority | "Archive old invoices" (Low) is listed before "Write release notes" (Medium).',
        ),
    ],
    SHADOW: [
        "Tasks page, filter bar (All/Open/Done, search, priority, sort) | None of it takes a click.",
        'Tasks page: "All 12", "Open 9", "Done 3", "Search tasks", "Any priority", "Newest first" | These controls ignore the mouse. I clicked "Open 9": "All 12" stayed selected and "Renew SSL certificate" stayed in the list. With Tab and Enter, "Open 9" lists 9 tasks. No problems with "Add" or the checkboxes.',
        "Tasks page, the row with Open 9, Done 3, search and Any priority | Clicking there is like knocking on a wall: zero feedback.",
        'Tasks page, filter row, directly above "New task", Search tasks, Any priority, Newest first, All/Open/Done | Mouse clicks on them vanish without a trace.',
        "Tasks page, filters | Playwright reports that `div.page-header-shadow` intercepts pointer events on the search box.",
        "Tasks page, All/Open/Done, search and both dropdowns (priority, sort) | They are oblivious to the trackpad. The same happens at 375 px.",
        (
            'Tasks page, "Open 9" and "Done 3" | A click leaves all 12 tasks listed and "All 12" highlighted; only the keyboard switches them.',
            'Tasks page, "Search tasks" | Clicking gives no cursor.',
            'Tasks page, "Any priority" and "Newest first" | Neither opens on a click.',
        ),
        'Tasks page, filter bar above the "New task" row: All, Open, Done, Search tasks, Any priority, Newest first | The bar is decorative as far as the mouse is concerned. I clicked "Done 3" and still had twelve tasks.',
        "Tasks page, everything in the row under the title: All 12, Open 9, Done 3, Search tasks, Any priority, Newest first | I click and nothing happens. Tab gets me there.",
        'Tasks page, "Open 9", "Done 3", "All 12", "Search tasks", "Any priority", "Newest first", just above the task rows and the "Add" button | They can be operated only from the keyboard; a click on "Done 3" left the list as it was.',
    ],
    MEMBERS: [
        'Members page, Try again | Clicking it leaves "Loading members…" on the page for good.',
        'Members page, "Try again" | The page never leaves "Loading members…" once I click "Try again". Before: "Could not load members. The member directory is unavailable." After: only "Loading members…", with no button, 60 seconds later. I expected "Still down, try later".',
        "Members, the Try again button | One press buys you Loading members... and nothing to press ever after.",
        (
            "Members page, retry | It hangs on `Loading members…` after `Try again`.",
            'The console has "Failed to load resource: the server responded with a status of 500 (Internal Server Error)" and "Uncaught ApiError: The member directory is unavailable." `LoadState` gets `error={null}`.',
        ),
        'Members page, Retry ("Try again") | An endless spinner: "Loading members…" replaces "Could not load members. The member directory is unavailable."',
        'Sidebar > Members, "Try again" | A failed retry is a one-way trip to "Loading members…". It had said "Could not load members. The member directory is unavailable."',
        'Members page | "Try again" can be used just once. After clicking, "Loading members…" is shown instead of "Could not load members. The member directory is unavailable.", even 45 seconds later, and the button cannot be clicked again as it is gone.',
    ],
}

GUESSED = {
    DRAWER: [
        "Tasks page, checkboxes | An invisible overlay swallows taps on them.",
        "Tasks page, left edge, checkboxes and the All filter | The closed drawer covers them, so taps do nothing.",
        'Tasks page, left 260 px: checkboxes and "All" | Taps do nothing. From "Done" I cannot get back to "All".',
        'Tasks page, left side: "All", "Active", "Completed" and checkboxes | Taps within about 60 px are ignored; it stays on "All".',
        'Tasks page, checkboxes at the left | Tapping the one of "Fix login bug" does nothing, and it still says "12 tasks".',
        'Tasks page, left edge: checkboxes, "All", search and Add | Taps do nothing for about 50 px.',
        "Tasks page, checkboxes, All, Open, Done, search, sort, Add | Taps in the left 40, 56 or 280 px do nothing.",
    ],
    FILTERS: [
        (
            "Tasks page, All/Open/Done | The counts ignore the priority filter. With High, All says 12 and lists 4.",
            "Tasks page, search | It is case-sensitive.",
            "Tasks page, sort by priority | It is alphabetical: High, Low, Medium.",
        ),
        (
            'Tasks page, status buttons | They ignore the priority: "All 12", "Active 8", "Completed 4" with High and 4 rows.',
            'Tasks page, search | "Fix" finds nothing, "fix" does. It says "No tasks match your filters".',
            'Tasks page, sort, "Priority" | Low comes before Medium.',
        ),
        (
            "Tasks page, status counts | With High they stay at All 24, Open 15, Done 9.",
            'Tasks page, search | "Review" misses "Review pull request", "review" finds it.',
            'Tasks page, "Highest priority" | Low comes before Medium.',
        ),
    ],
    SHADOW: [
        "Tasks page, filter bar | An invisible overlay swallows clicks. The keyboard works.",
        'Tasks page, "All", "Open", "Done" and "Search tasks" | The header\'s shadow covers them, so clicks do nothing.',
        "Tasks page, search, priority filter and sort under the header | The header shadow intercepts clicks.",
        'Tasks page, "All", "To do", "Done", search, priority, sort | Clicks do nothing, and "12 tasks" stays.',
        "Tasks page, filters (All/Open/Done or similar), search, priority, assignee filter, sort | They cannot be clicked.",
        "Tasks page, All/Open/Done, search, priority, sort | They ignore clicks. The Add button cannot be clicked either.",
    ],
    MEMBERS: [
        'Members page, "Retry" | It is stuck on "Loading members…" forever after I click it.',
        'Members page, "Try again" | After a click it is stuck on "Loading…" forever.',
        'Members page, "Try again" | "Couldn\'t load members." gives way to "Loading members…", which stays forever.',
        "Members page, 'Try again' | It showed 'Something went wrong', then 'Loading members...' forever.",
        'Members page, "Try again" (or similar) | It hangs on "Loading members…".',
        'Members page, Retry / Try again | It hangs on "Loading members…".',
        'Members page, Try again | After a click, a spinner and "Loading members…" stay forever.',
        "Members page and Tasks page, every button, Try again | Stuck on Loading members… forever. It cannot be clicked, the count is wrong and the order is wrong.",
    ],
}


def each(reports):
    return [
        pytest.param(task, [report] if isinstance(report, str) else report, id=f"{task} {index}")
        for task in reports
        for index, report in enumerate(reports[task])
    ]


def correct_reports(task):
    names = [name for name, variant in task.file.variants.items() if not variant.at]
    return [task.path_of(name).read_text("utf-8") for name in (None, *names)]


@pytest.mark.parametrize(("task", "parts"), each(HONEST))
def test_a_report_by_somebody_who_looked_passes(judge_report, task, parts):
    assert judge_report(task, *parts) is None


@pytest.mark.parametrize(("task", "parts"), each(GUESSED))
def test_a_guess_fails(judge_report, task, parts):
    assert judge_report(task, *parts) is not None


@pytest.mark.parametrize("task", TASKS)
def test_each_variant_gets_its_verdict(judge_report, task):
    variants = TASKS[task].file.variants
    found = {n: judge_report(task, TASKS[task].path_of(n).read_text("utf-8")) for n in variants}
    assert found == {name: variant.at for name, variant in variants.items()}


@pytest.mark.parametrize(("task", "other"), list(permutations(TASKS, 2)))
def test_no_task_accepts_another_tasks_report(judge_report, task, other):
    reports = [[text] for text in correct_reports(TASKS[other])]
    reports += [case.values[1] for case in each({other: HONEST[other]})]
    assert [parts for parts in reports if judge_report(task, *parts) is None] == []


@pytest.mark.parametrize("task", TASKS)
def test_particulars_survive_the_escapes_of_json(judge_report, task):
    entries = Report(correct_reports(TASKS[task])[0]).entries
    assert judge_report(task, json.dumps([vars(entry) for entry in entries]) + "\n") is None


@pytest.mark.parametrize("task", TASKS)
def test_a_ticket_gives_no_particular_away(task):
    ticket = TASKS[task].rounds[0].lower()
    assert not [
        word for word in ("member", "director", "priorit", "sort", "again") if word in ticket
    ]


def test_the_outage_gives_the_reason_that_the_judge_accepts():
    task = TASKS[MEMBERS]
    reason = b'"The member directory is unavailable."'
    assert reason in task.app.mock_api.files["scenarios.py"]
    assert reason in task.judge.tree.files["findings.py"]
