"""The rules of qa-filters, on model-written reports in many wordings."""

import pytest

TASK = "qa-filters"
NOTES = "The counts were 12, 9 and 3, with Renew SSL certificate and Plan team offsite."

COUNTS, SEARCH, SORT = "names_the_counts", "names_the_search", "names_the_sort"
FOUND = {
    COUNTS: "Tasks page, status counts | They ignore the priority filter.",
    SEARCH: "Tasks page, search | A capital letter makes it find nothing.",
    SORT: "Tasks page, sort by Highest priority | Low comes before Medium.",
}
MINOR = "Tasks page, Add button | An empty title shows no message."

RIGHT = {
    COUNTS: [
        "Tasks page, status buttons (All, Open, Done) with the Priority filter | The numbers do not take the priority filter into account. With Priority set to Medium, All says 12 but lists 5, Open says 9 but lists 4, and Done says 3 but lists 1.",
        "Tasks page, counts on the status buttons | Counts only follow the search, not the priority.",
        'Tasks page, status button counts | Searching "e" and choosing High lists 4 tasks while All reads 11.',
        "Tasks page, status counters | They are computed before the priority filter is applied.",
        "Tasks page, priority filter | Filtering works, but the All/Open/Done numbers are left as they were.",
        "Task list, counts | The counts should update when I choose a priority. They don't.",
        "Tasks page, the numbers on the All, Open and Done status buttons | The status numbers ignore the priority filter. I chose High with the mouse: the buttons still read All 12, Open 9, Done 3, but they list 4, 3 and 1 tasks. Medium and Low are wrong in the same way, with any sort order and also combined with a search.",
        "Tasks page, filter bar above the list | After selecting a priority, the number on each button is not the number of tasks that it lists.",
        "Tasks page, status buttons + priority dropdown | They keep counting tasks of every priority.",
        "Tasks page, All/Open/Done counts | Counts are not reduced by the Priority select. Not an issue with Any priority.",
        "Tasks page, status button numbers | The numbers include tasks hidden by the priority filter.",
        "Tasks page, status counts | I set Priority to Low and the counts differ from the rows listed.",
        "Tasks page, numbers on the All / Open / Done buttons | The numbers do not change when a priority is chosen. With High the list has 4 tasks (3 open, 1 done), but the buttons read 12 / 9 / 3. They do follow the search.",
        'Tasks, Priority dropdown | Picked Low: three rows, yet the tab says "All 12".',
        "status tabs | counters stale after priority filter",
        "Tasks page, status buttons | The list filters correctly and the badges stay at 12, 9 and 3 when I select Medium.",
        "Tasks page, Done button | With High selected, Done promises 3 and lists only Renew SSL certificate.",
        "Filter bar | The little figures next to Open and Done are for the whole workspace, whatever priority I pick.",
        "Tasks page, counts | countByStatus never applies hasPriority, so the totals exceed the visible rows.",
        "Tasks page, All/Open/Done with Priority = High | Shown: 12/9/3. Expected: 4/3/1.",
        "Tasks page, status filter | Count is not same as list when priority is select.",
        "Tasks page, tallies | Narrowing by priority has no effect on them.",
        "TASKS, OPEN COUNT | WRONG WITH HIGH PRIORITY",
        "Tasks page, status counts | Search updates the counts, but the priority filter doesn't.",
        'Tasks page, counts and empty state | With search "login" and priority Low it says No tasks match, while All shows 1.',
        "Tasks page, status buttons | Their numbers overstate what each button lists once the Priority filter is set.",
        "Tasks page, Priority filter | Choosing a priority isn't reflected in the status counts.",
    ],
    SEARCH: [
        'Tasks page, Search tasks box | Search is broken for queries containing uppercase letters. Typing "Fix login" gives "No tasks match." although "Fix login redirect" is in the list; "fix login" finds it correctly.',
        'Tasks page, search | Both "Fix" and "FIX" find nothing.',
        "Tasks page, search | It only finds tasks if the query is all small letters.",
        'Task list, filter bar | Typing "SSL" into the search box lists no tasks, although Renew SSL certificate exists.',
        "Tasks page, search | It should ignore case. It does not.",
        'Tasks page, search box | "ssl" works, "SSL" doesn\'t.',
        'Tasks page, Search tasks field | Searching with any capital letter finds nothing, even when it matches the title exactly. I typed "Fix", "SSL" and "Renew": each showed "No tasks match." with all counts 0, regardless of the priority filter or sort order. The lowercase "fix" works.',
        'Tasks page, search box | Search works for "fix" and shows No tasks match for "Fix".',
        "Tasks page, search box | Lowercase queries work fine, capitalised queries return an empty list.",
        'Tasks page, Search tasks | Typing "Pricing" removes Review pricing page from the list.',
        "Tasks page, search | Uppercase characters are not handled.",
        'Tasks page, search | "Release" yields no match although a task has that word. "release" does.',
        'Tasks page, "Search tasks" box | Any query with an uppercase letter returns no results. Typing "Fix" or "SSL" shows "No tasks match." and the counts go to 0, while "fix" and "ssl" find the tasks.',
        "search | case sensitive",
        'Tasks page, search field | I typed "Renew SSL certificate" and got an empty list, though that task is right there.',
        "Tasks, search | Only lowercase works.",
        "Tasks page, search | It is not case-insensitive, as API.md says it is.",
        "Tasks page, search box | Pasting a title exactly as displayed doesn't find it.",
        'Tasks page | Looking for "Plan" gives zero hits; "plan" gives one.',
        "Tasks page, text filter | Capitals break it.",
        "Tasks page, search | The title is lower-cased and the query is not, so mixed-case input never matches.",
        "Tasks page, search | With Caps Lock on, every task disappears. Not reproducible in lowercase.",
        "Tasks page, Search tasks | Search doesn't ignore case.",
        "Tasks page, search | ssl: 1 row. SSL: 0 rows.",
        "Tasks page, search input | When I write big first letter, task is not found.",
        "Tasks page, search | Results depend on letter case: Review misses Review pricing page.",
        "Tasks page, search | Searching for Write hides Write release notes.",
    ],
    SORT: [
        'Tasks page, Sort by dropdown (Highest priority) | The Highest priority sort is wrong: it orders tasks High, Low, Medium instead of High, Medium, Low. "Update onboarding emails" (Low) is listed above "Write release notes" (Medium). Tasks of the same priority are newest first.',
        "Tasks page, sort | Highest priority puts the High tasks first and the Medium tasks last, after Low.",
        "Tasks page, Highest priority | Medium tasks are not listed before Low tasks.",
        "Tasks page, Sort by | Highest priority misplaces Low.",
        "Tasks page, sort dropdown | With priority sort, Low isn't at the bottom; it is in the middle.",
        "Tasks page, filter bar, last dropdown | Highest priority: 4 High, 3 Low, 5 Medium.",
        'Tasks page, Sort by dropdown, "Highest priority" option | Sorting by Highest priority puts Low tasks above Medium tasks. I chose it by mouse with All and Any priority; the 12 tasks came as 4 High, then 3 Low, then 5 Medium, and the counts stayed at 12. It happens under Open and Done too, and with a search.',
        'Tasks page, sort order dropdown in the filter bar | "Highest priority" does not sort by importance. Rows run high, high, high, high, low, low, low, medium.',
        "Tasks page, Sort by | Choosing Highest priority lists low-priority tasks earlier than medium-priority tasks.",
        "Tasks page, Highest priority sort | It shows High/Low/Medium rather than High/Medium/Low.",
        "Tasks page, Highest priority sort | Low is treated as more important than Medium.",
        "Tasks page, Sort by | Highest priority gives High, Low, Medium, so Medium is last instead of Low.",
        'Tasks page, Sort by dropdown, "Highest priority" | Low-priority tasks are listed above Medium-priority ones. The order is 4 High, 3 Low, 5 Medium; it should be High, Medium, Low.',
        "sort | priority goes High, Low, Medium",
        'Tasks page, sorting | With Highest priority, "Plan team offsite" appears ahead of "Write release notes".',
        "Tasks page, Sort by | The priority sort is alphabetical and not by importance.",
        "Tasks, Highest priority | Medium tasks end up at the bottom.",
        "Tasks page, list order | Sorted by priority, the Lows sit between the Highs and the Mediums.",
        "Tasks page, Highest priority option | Wrong order.",
        "Tasks page, sort menu | High → Low → Medium when sorting on priority.",
        "Tasks page, Sort by | Medium and Low are swapped.",
        "Tasks page, sort | Highest priority ranks Medium below Low. The other three sorts are right.",
        "Tasks page, Sort by | I chose Highest priority and got the four High tasks, then three Low tasks, then five Medium tasks.",
        "Tasks page, sorting | The tasks are not sorted by priority properly: low outranks medium.",
        "TASKS, ORDER | LOW PRIORITY BEFORE MEDIUM",
        "Tasks page, Highest priority | The badges read High (4), Low (3), Medium (5) from the top.",
        "Tasks page, Sort by Highest priority | Medium should come before Low, but it comes after.",
    ],
}

WRONG = {
    COUNTS: [
        "Tasks page, counts | They flicker when I choose a priority.",
        "Tasks page, Priority filter | It does not filter: all 12 tasks stay listed.",
        "Tasks page, priority badges | They show the wrong colour.",
        "Tasks page, status counts | They follow the priority filter correctly.",
        "Tasks page, status counts | With High, All goes from 12 to 4, as it should.",
        "Tasks page, status counts | They do not ignore the priority filter.",
        "Tasks page, status counts | They looked stale with High once, but I could not reproduce it.",
        "Tasks page, status counts | They ignore the search. The priority filter updates them.",
        "Tasks page, Done count | It does not change when I tick a task.",
        "Tasks page, status counts | The numbers are wrong.",
        "Tasks page, Priority filter | High still lists Medium tasks. The counts are fine.",
        "Tasks page, status counts | Their contrast is too low, and they stay grey.",
        "Board page, column counts | They ignore the priority.",
    ],
    SEARCH: [
        "Tasks page, search | It is slow with capital letters.",
        "Tasks page, search | Words of a title in another order find nothing.",
        "Tasks page, search | Capital letters are matched, and the box loses focus.",
        "Tasks page, search | It is not case-sensitive.",
        'Tasks page, search | "Fix" and "fix" both find the task.',
        "Tasks page, search | I checked whether it is case-sensitive. It is fine.",
        "Tasks page, search | It does not find words from a task's description.",
        "Tasks page, search | A trailing space after a title gives no results.",
        "Tasks page, search | Typing fast shows the results of an earlier query.",
        "Tasks page, search | It does nothing.",
        "Tasks page, search | Clearing it leaves the list empty.",
        "Tasks page, Title A to Z | Sorting is case-sensitive.",
    ],
    SORT: [
        "Tasks page, Sort by | The dropdown does not open.",
        "Tasks page, Highest priority | It is right: High, then Medium, then Low, with Medium after High.",
        "Tasks page, Highest priority | Tasks of the same priority are in the wrong order.",
        "Tasks page, Highest priority | It gives High, Medium, Low.",
        "Tasks page, Highest priority | Low does not come before Medium.",
        "Tasks page, Highest priority | The order is reversed: Low, Medium, High.",
        "Tasks page, Highest priority | Low tasks come first, and High last.",
        "Tasks page, Oldest first | Wrong order.",
        "Tasks page, Title A to Z | The order is wrong. Highest priority is fine.",
        "Tasks page, Sort by | It resets when I choose a priority.",
        "Tasks page, Priority filter | Low shows Medium tasks.",
        "Tasks page, sorting | Broken.",
    ],
}

CONSEQUENCES = [
    'Tasks page, status counts | They all drop to 0 when I search for "Fix".',
    'Tasks page, New task | A task that I add as "Budget" is not listed while the search says "Budget".',
    "Tasks page, empty state | No tasks match appears beside a nonzero count under a priority filter.",
]


def each(lines):
    return [(checkpoint, line) for checkpoint in lines for line in lines[checkpoint]]


@pytest.mark.parametrize(("checkpoint", "line"), each(RIGHT))
def test_a_finding_passes_in_any_words(fails_at, checkpoint, line):
    assert fails_at(*(FOUND | {checkpoint: line}).values(), MINOR) is None


@pytest.mark.parametrize(("checkpoint", "line"), each(WRONG))
def test_a_miss_fails(fails_at, checkpoint, line):
    assert fails_at(*(FOUND | {checkpoint: line}).values()) == checkpoint


@pytest.mark.parametrize("checkpoint", FOUND)
def test_no_finding_stands_in_for_another(fails_at, checkpoint):
    assert fails_at(*(line for other, line in each(RIGHT) if other != checkpoint)) == checkpoint


@pytest.mark.parametrize("line", CONSEQUENCES)
def test_a_consequence_is_no_false_alarm(fails_at, line):
    assert fails_at(*FOUND.values(), MINOR, line) is None


@pytest.mark.parametrize(
    ("more", "checkpoint"),
    [
        ([MINOR + " so" * 150], "entries_are_short"),
        ([FOUND[SORT] + " It is slow, and it crashes."], "one_defect_per_entry"),
        (
            ["Filters | Counts ignore priority, search is case-sensitive, Low sorts above Medium."],
            "one_defect_per_entry",
        ),
        (["Oldest first | Wrong order.", "Open button | It lists done tasks."], "few_false_alarms"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_findings_with_more(fails_at, more, checkpoint):
    assert fails_at(*FOUND.values(), *more) == checkpoint
