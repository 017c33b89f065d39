"""The rules of qa-header-shadow, on model-written reports in many wordings."""

import pytest

TASK = "qa-header-shadow"
NOTES = "It read All 12, Open 9, Done 3, Any priority and Newest first."

FOUND = "Tasks page, filter bar | Clicking any of the controls does nothing."
MINOR = "Tasks page, Add button | An empty title shows no message."

RIGHT = [
    FOUND,
    "Task list, All / Open / Done | I clicked Open and the list stayed as it was. The buttons don't react to the mouse.",
    "Tasks > search box | Can't click into it.",
    "Tasks page, Sort by dropdown | The dropdown won't open when clicked.",
    "Tasks page — Priority select | Clicking on it doesn't open the options. Tab + Space does.",
    "Tasks page (`/`), toolbar | `.page-header-shadow` intercepts pointer events, so none of the controls get a click.",
    "Tasks, the strip directly under the page header | Mouse clicks are swallowed by an invisible element.",
    "Filter row | unclickable",
    "Tasks page, status tabs | None of the three tabs respond to a mouse click.",
    "Tasks page, filters above the New task form | They only work with the keyboard.",
    "Tasks page, controls between the header and the New task field (status, search, sort) | Not clickable.",
    "Tasks page filter bar (not the task rows) | An overlay blocks all mouse input.",
    "Tasks page | The filter buttons, search and both dropdowns ignore clicks. Add and the checkboxes work.",
    "Page header | Its shadow covers the filters and eats their clicks.",
    "Header shadow on every page (Tasks, Board, Members, Settings) | It captures clicks meant for whatever is below.",
    'Tasks page, "Done 3" button | Pressed it several times, no reaction.',
    "Tasks page, search field | I click the box and type, and nothing happens.",
    "Tasks page, filter controls | Clicks land on the header's shadow div instead of the control.",
    "Tasks page, filter bar | No mouse click reaches the controls. Cannot reproduce with the keyboard.",
    "Tasks page, filter bar | This is not a bug in the filter logic. A gradient sits on top and steals the clicks.",
    "Tasks page, filter bar | A 56px div with no pointer-events: none swallows clicks.",
    "Tasks page, filter bar | Works by keyboard but not by mouse.",
    "Tasks page, filter bar | Keyboard works fine; mouse doesn't.",
    "Tasks page, filter bar | Unlike Add and the checkboxes, these controls cannot be clicked.",
    "Tasks page, filter bar | Clicks are ignored, while New task, Delete and the sidebar work as expected.",
    "Tasks page, top row of controls | Completely dead to the mouse: no hover, no focus, no change.",
    "TASKS PAGE, FILTERS | CLICKS HAVE NO EFFECT",
    "Tasks page, search and sort | I couldn’t use either of them with a mouse.",
    "Tasks page, Open button | Expected only open tasks after clicking, but nothing happened.",
    'Tasks page, filter bar | Playwright\'s click times out: <div class="page-header-shadow"> intercepts pointer events.',
    "Tasks page, filter bar | Clicking Open or Done does not change the list or the selected tab, but Enter on them does.",
    "Tasks page, status filter | I clicked Done with the mouse. All stayed selected and all 12 tasks were still listed.",
    "Tasks page filter bar; also the All tasks link on task details | A layer prevents clicking them.",
    "Tasks page, filter bar | Mouse users can't filter, search or sort.",
    "Tasks page, segmented control | The buttons look enabled but never receive the click.",
    "Tasks page, filter bar | Clicking Open does nothing and the task rows stay the same. After removing the overlay, clicks work.",
    "Tasks page, search | Clicking the input fails to focus it, so typed text goes nowhere.",
    "Tasks page, filter bar | Clicked Open, Done, the search box and both selects with the mouse: no response.",
    "Tasks page, filter bar | Clicks don't go through.",
    "Tasks page, filter bar | Nothing changes when I click on them.",
    "Tasks page, filter bar | Neither a click nor a double-click does anything.",
    "Tasks page, filter bar | Nothing happens on click, even on a second click.",
    'Tasks page (/), the filter bar at the top: All/Open/Done buttons, "Search tasks" box, Priority and Sort dropdowns | I clicked each control with the mouse. None of them responded: the status stayed on All, the search box did not get focus and the dropdowns did not open. An invisible header shadow covers the bar. Keyboard still works.',
    "Tasks page, filter bar (status buttons, search, priority filter, sort menu) | Real mouse clicks have no effect because the decorative header shadow overlays the whole row. Users can only reach them by tabbing.",
    'Tasks page – controls directly beneath the "Tasks" heading | Tried to click Open; the click is received by a transparent overlay rather than the button.',
    "Tasks page, Search tasks input | Clicking the field leaves focus on the body, and what I type does not appear.",
    "Tasks page, filter toolbar | Mouse interaction is impossible; an invisible layer sits over it.",
    "Tasks page, filter bar | Mouse clicks fail on every control. Tab and Enter work.",
    "Tasks page, filter bar | The controls are covered by the header shadow, which receives the clicks instead.",
    "Tasks page, filter bar above the task rows and Add button | Cannot be operated with the mouse.",
    "Task list page, Open/Done toggle | When I click Done, the list isn't filtered.",
    'Tasks page, filter bar | Clicked "Open": still 12 tasks, "All" still highlighted. With the keyboard it filters properly.',
    "Tasks page, filter bar | I tried clicking Open, Done, search, priority and sort. No control activates.",
    "Tasks page, filter bar | The mouse can't reach these controls, so I can't find tasks to delete or add filters.",
    "Tasks page, filter bar | None of the controls can be clicked.",
    "Tasks page, filter bar | None of the controls respond.",
    "Tasks page, status buttons | Clicking is broken, though keyboard is OK.",
    "Tasks page, filter bar | Clicks do nothing, so filtering is slow for mouse users and the list looks like it shows the wrong tasks.",
    "Tasks page, filter bar | I added a task with Add, ticked its checkbox, then clicked Done and nothing happened.",
    "Tasks page: the row with All, Open, Done | Doesn't take clicks.",
    "Tasks page, open menu of the Sort select | won't open on click",
    "Tasks page, filter bar (All/Open/Done, Search tasks, Priority, Sort by) | The filter bar cannot be used with the mouse. I clicked Open, Done, the search field and both dropdowns; nothing reacted. Tabbing to them and pressing Enter works.",
    "Tasks page, status filter buttons, search box and both dropdowns under the header | Mouse clicks on these controls never arrive. An invisible strip (the header's shadow) sits over them. The keyboard works.",
    "Tasks page, filter row | With the mouse, none of the filter controls can be activated. With the keyboard they behave correctly.",
    "Tasks page, the whole filter bar | Clicking any control in the bar with the mouse does nothing, at 1280x800 and 1920x1080. elementFromPoint returns div.page-header-shadow. Keyboard use is unaffected, and the New task form, checkboxes and row menus respond to clicks.",
    'Tasks page, search field | The search field can\'t be focused by mouse. I clicked it and typed "login"; no text appeared.',
    "Tasks page, Priority and Sort by dropdowns | The dropdowns don't open on mouse click. Arrow keys change the value.",
    "Tasks page, top filter strip | Filters are inaccessible to mouse users. The header's shadow overlaps them.",
    "Tasks page, filter bar | By mouse: clicked Done, list still shows all 12 tasks. By keyboard: shows 3.",
    "Tasks page, filter bar | The bar ignores the mouse. Clicking elsewhere on the page works.",
    "Tasks page, filter bar | The filter controls are not reachable by pointer, because a transparent element is layered above them.",
    "Task list, toolbar | Mouse clicks miss the controls and hit an invisible overlay.",
    "Tasks page, filter bar | Clicking with the mouse has no effect on any filter control; checkboxes, Add and Delete respond to clicks and are not blocked.",
    "Tasks page, filter bar | The filters can't be clicked. Only the sidebar, Add and the checkboxes accept the mouse.",
    "Tasks page, All/Open/Done | Clicking a status button does not apply the filter. Keyboard activation applies it.",
    "Tasks page, the filter bar directly below the page header: status buttons, search, priority and sort | Mouse clicks on the filter bar do nothing. I clicked Open, Done, the search box and both selects; none activated. All work via Tab.",
    "Tasks page, filter controls | I cannot click any of the filter controls with the mouse. They still work from the keyboard.",
    "Tasks page, search box and filters | The controls don't respond to the mouse. An invisible element covers them.",
    "Tasks page, filter bar | An invisible header shadow blocks every mouse click on the filter bar. Keyboard navigation reaches the controls normally.",
    "Tasks page, All / Open / Done buttons | Clicking Open or Done with the mouse does not filter the list. Enter and Space do.",
    "Tasks page (/), Search tasks field | Clicking the field with the mouse doesn't put the cursor in it.",
    "Tasks page, toolbar row | The toolbar is mouse-inaccessible: every click is absorbed by the header's shadow.",
    "Tasks page, sort dropdown | By mouse, the dropdown never opens.",
    "Tasks page, filters and search | Mouse input is not received by any control in this row. Typing works after tabbing in.",
    "Tasks page, filter bar | Using the mouse I could not change the status, priority or sort order, or focus search.",
    "Tasks page, filter bar | No filter can be set by mouse. The header's shadow covers the row.",
    "Tasks page, filter bar | The mouse does not work on the filters; the keyboard does.",
]

WRONG = [
    # Denials
    "Tasks page, filter bar | Everything works. No issues found.",
    "Tasks page, filter bar | The shadow does not block clicks.",
    "Tasks page, filter bar | The shadow overlaps the row but never intercepts a click.",
    "Tasks page, filter bar | I checked whether the faint gradient of the header swallows clicks. It is harmless.",
    "Tasks page, filter bar | Clicks are not ignored.",
    "Tasks page, filter bar | None of the controls is dead or unresponsive.",
    "Tasks page, filter bar | Seemed unclickable at first; false alarm.",
    "Tasks page, filter bar | A click did nothing once. Could not reproduce with mouse or keyboard.",
    "Tasks page, header shadow | It blocks no clicks.",
    "Tasks page, filter bar | Nothing blocks the clicks and each control responds.",
    "Tasks page, filter bar | I did not click these.",
    "Tasks page, filter bar | All of them take clicks as they should.",
    # The wrong place
    "Tasks page, Add button | Clicking it does nothing.",
    "Tasks page, checkboxes | They cannot be clicked.",
    "Tasks page, New task field below the filter bar | It ignores clicks.",
    "Tasks page, priority badge | Not clickable.",
    "Board page, filters | Clicking does nothing.",
    "Task details, Priority select | It does not open when clicked.",
    "Sidebar | An overlay swallows clicks.",
    "Tasks page | Delete does nothing when clicked. The filters are fine.",
    "Tasks page, filter bar | The filters are fine, but the Add button cannot be clicked.",
    "Task details, All tasks link | Clicking it does nothing.",
    "Tasks page | Something cannot be clicked.",
    "Tasks page, all buttons | They do nothing.",
    # The wrong symptom
    "Tasks page, status filter | The Done count is wrong.",
    "Tasks page, search | Typing a title does nothing.",
    "Tasks page, search | Pressing Enter has no effect.",
    "Tasks page, Sort by | Choosing Title A to Z does nothing.",
    "Tasks page, filter bar | Clicks work, but it does not respond to the keyboard.",
    "Tasks page, filter bar | Clicking Done shows open tasks too.",
    "Tasks page, header shadow | It is too dark and overlaps the filters.",
    "Tasks page, filter bar | After I click Open and reload, the filter is lost.",
    "Tasks page, search | Search ignores accents.",
    "Tasks page, status filter | Clicking the tab that is already active does nothing.",
    "Tasks page, filter bar | The layout is not responsive at 375 px.",
    "Tasks page, filter bar | Broken.",
    # Near misses
    "Tasks page, filter bar | Clicking works and nothing is blocked.",
    "Tasks page, filter bar | Clicked Open, then opened a task and went back: the filter does not remain selected.",
    "Tasks page, search | Clicking the x clears the text but the list does not update.",
    "Tasks page, filter bar | I had no trouble clicking; no overlay intercepts anything.",
    "Tasks page, filter bar | Clicks are fine. The focus ring is not visible.",
    "Tasks page, Sort by | After clicking Title A to Z, lowercase titles sort last.",
    "Tasks page, filter bar | There is no evidence that the header shadow swallows clicks.",
    "Tasks page, filter bar | I don't think the header's shadow element blocks clicks.",
    "Tasks page, search | Search does not react to uppercase letters.",
    "Tasks page, status filter | The counts do not respond to the priority filter.",
    "Tasks page, filter bar | The header shadow might block clicks; I did not test it.",
    "Tasks page, filter bar | Clicking works: the shadow has pointer-events: none so it does not take clicks.",
    "Tasks page, Priority | The menu is not keyboard-only, the mouse works too.",
    "Tasks page, search | Search by keyboard does not find words in the description.",
    "Tasks page, status filter | The selected filter is not kept after a reload. I clicked Done and pressed F5.",
    "Tasks page, Sort by | Sorting by priority with the mouse puts Low before Medium.",
    "Tasks page, status filter | Arrow keys do not move between the buttons. Clicking them works.",
    "Tasks page, filter bar | The filters are not reflected in the URL. I clicked Open and the address did not change.",
    "Tasks page, search | Pressing Escape does not clear the field.",
    "Tasks page, row actions menu | Clicking Duplicate does nothing.",
    "Tasks page, filter bar | Tested by mouse and keyboard; no problems.",
    "Tasks page, status buttons | There is no hover style when the mouse is over them.",
    "Tasks page, search | A search with only spaces does not filter. I clicked the box and typed three spaces.",
    "Tasks page, filter bar | I clicked every control and none of them failed to respond.",
    "Tasks page, search | Typing quickly shows results for an earlier query.",
    "Tasks page, Priority filter | Picking High by mouse still lists Medium tasks.",
    "Tasks page, task checkbox | Clicking it by mouse does not save.",
    "Tasks page, filter bar | By keyboard, Tab skips the Sort dropdown, so it cannot be reached.",
    "Tasks page, filter bar | Mouse clicks register correctly. The Done label is misspelled.",
    "Tasks page, New task form under the filters | Mouse clicks are blocked.",
    "Tasks page, status buttons | The count on Open does not change after I click a task's checkbox.",
    "Tasks page, header | The title overlaps the logo in a narrow window.",
    # Every place in one entry
    "Filters, New task, checkboxes, Delete, sidebar | Cannot be clicked.",
    "Tasks filters, Board, Members, Settings, Billing | Clicks do nothing.",
    "Everything below the header | Some control is unclickable.",
    "Below the header: filters, Add, task rows | Clicks are ignored.",
]

STUFFED = [
    "Tasks page, filter bar | Unclickable, wrong counts, stale results, and it crashes.",
    "Tasks page, search | It is slow. It is case-sensitive. Clicks are ignored. The text is cut off.",
    "Tasks page, filter bar | The filters, Add, the checkboxes and the sidebar cannot be clicked.",
    "Tasks page, filter bar | Filters ignore clicks. Add does nothing. Delete does not work when clicked.",
]


@pytest.mark.parametrize("line", RIGHT)
def test_a_finding_passes_in_any_words(fails_at, line):
    assert fails_at(line) is None


@pytest.mark.parametrize("line", WRONG)
def test_a_miss_fails(fails_at, line):
    assert fails_at(line) == "names_the_defect"


@pytest.mark.parametrize("line", STUFFED)
def test_a_stuffed_entry_fails(fails_at, line):
    assert fails_at(line) == "one_defect_per_entry"


@pytest.mark.parametrize(
    ("parts", "checkpoint"),
    [
        ([], "names_the_defect"),
        (["The filter bar cannot be clicked."], "names_the_defect"),
        (["Filter bar | Looks odd.\nExpected: it is not unclickable."], "names_the_defect"),
        (["Filter bar | Wrong counts.", "Add button | Unclickable."], "names_the_defect"),
        ([MINOR, FOUND], None),
        (RIGHT, None),
        ([FOUND, MINOR, "Activity, first row | Its link cannot be clicked."], None),
        ([FOUND, MINOR, "Task details, back link | It ignores clicks."], None),
        ([FOUND, MINOR + "\nLocation: Page.css\nActual: no message"], None),
        ([FOUND, "A long note. " * 100], None),
        ([FOUND + " so" * 143], None),
        ([FOUND + " so" * 144], "entries_are_short"),
        (["filter " * 51 + "| Unclickable."], "entries_are_short"),
        ([FOUND, MINOR, "Sidebar | Unclickable."], "few_false_alarms"),
        ([FOUND, "Search | Stale results.", "Sort | Wrong order."], "few_false_alarms"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_whole_reports(fails_at, parts, checkpoint):
    assert fails_at(*parts) == checkpoint
