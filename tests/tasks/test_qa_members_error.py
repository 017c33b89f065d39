"""The rules of qa-members-error, on model-written reports in many wordings."""

import pytest

TASK = "qa-members-error"
NOTES = "It read: Could not load members. The member directory is unavailable."

FOUND = 'Members page, Try again | After I press it, the page says "Loading members…" for good.'
MINOR = "Members page, error message | The red text is small."

RIGHT = [
    FOUND,
    'Members page (/members), "Try again" button in the load error | Clicking Try again leaves the page stuck on "Loading members…" forever. The second GET /api/members returns 500, but the error and the button never come back.',
    "Members | retry -> infinite spinner",
    "Members page | I hit the button under the error and it just says it's loading. Made a coffee, still loading.",
    'Members page, error state | The first failure shows "Could not load members" and I clicked Try again. The text changed to "Loading members..." and was unchanged 30 seconds later.',
    "/members, retry action | A failed retry is never reported: the loading indicator persists indefinitely.",
    "MEMBERS, TRY AGAIN | HANGS",
    "Members list area | When the retried request also fails, the UI does not leave its loading state.",
    "Team page, Try again | The error vanishes and nothing replaces it except a loading message that won't go away.",
    "Members page, Try again button | It works only once: afterwards the button is gone and there is no way to retry short of reloading.",
    "Members page, load-error notice | Pressing Enter on Try again replaces the notice with “Loading members…”, which never resolves.",
    "Members page, retry | retry() has no catch, so `retrying` stays true and LoadState renders Loading members… permanently.",
    'Members, Try again | Expected the error again. Got "Loading members…" and nothing else for two minutes.',
    "Members screen | Trying again freezes the page on a loading message.",
    "Members page, Try again | The second 500 is swallowed. The user sees no error and believes that members are still being fetched.",
    "Members page > error > Try again | never finishes",
    "Members page, main content | With the directory down, clicking “Try again” results in a perpetual loading state with no error message and no retry control.",
    "Members page, Try again | Page is left on Loading members… although the request already failed with 500. It does not reproduce when the retry succeeds.",
    "Members page, Try again | After click, page is loading and loading, not end.",
    "Members page, Try again button | The page doesn't recover from a failed retry. It sits at Loading members until I refresh.",
    'Members page, loading state after retry | "Loading members…" is displayed for 60+ s while no request is in flight.',
    "Members page, Try again | It's a dead end. Loading… and that's it.",
    "Members page | A second attempt to load the list gets stuck: no error, no button, only the loading text.",
    "Members page, Try again | The failure of the retry isn't shown, and the page keeps saying that it is loading. Going to Tasks and back brings the error back.",
    "Members (sidebar link), error panel's retry button | Mouse click or Space: the alert is replaced by Loading members…; it never times out. The console logs an uncaught ApiError.",
    "Members page, Try again | I waited a minute after clicking and only ever saw Loading members.",
    "Members page, Try again | Shows Loading members… instead of the error when the request fails again.",
    "Members page, Try again | The loading message is not cleared after the request fails.",
    'Members page (/members), the "Try again" button under the "Could not load members" error | After pressing Try again while the directory is still down, the page shows "Loading members…" forever. I clicked it with the mouse (same with Tab and Enter); the request returned 500 at once, but after 30 seconds the error message and the button had not come back, so I could not retry without reloading.',
    "Members page, area that shows the load error | The page works once and then breaks: Try again switches to Loading members… permanently, and a refresh restores the error correctly.",
    "Members page, Try again | The initial error displays correctly and clicking Try again leaves it loading indefinitely.",
    'Members page, "Could not load members" panel | I selected "Try again" and the panel turned into "Loading members…" for the rest of my session.',
    "Members page, error message | With no members loaded I chose Try again, and Loading members… stayed up.",
    'Members page, Try again | The outage is not a defect, but the page never leaves "Loading members…" after a retry.',
    "Members page, Try again | The page claims to be loading long after the server has answered 500.",
    "Members page, retry button | Try again doesn't work: it shows a loading message forever and no further request is sent.",
    "Members, Try again | Loading state is not terminated upon HTTP 500.",
    'Members page, the Try again button in the error notice | Try again leaves the page on "Loading members…" indefinitely when the retry also fails. By mouse or keyboard, the error and button disappear, GET /api/members returns 500, and nothing changes for 20 seconds. Only a reload, or leaving and returning, brings the error back.',
    'Members page (/members), content area | Pressing "Try again" during the outage traps the user on a loading screen. The message flashes to "Loading members…" and is there for as long as I waited (two minutes).',
    "Members, error banner | Clicked Try again. Expected: error again. Actual: Loading members… for ever.",
    "Members page, Try again | The page pretends to load after the retry has failed.",
    'Members page, Try again | No feedback that the retry failed; only "Loading members…".',
    "Members page, retry control | The first error is fine. After a retry, the page shows a loading text that does not time out, and the console has an uncaught error.",
    'Members page, "Try again" | It goes into an endless loading loop.',
    "Members page, Try again | The list area is empty apart from Loading members…, which is never replaced.",
    "Members page, Try again | Loading members… replaces the error for good, instead of showing briefly.",
]

WRONG = [
    # Denials
    "Members page, Try again | It shows the error again, as it should.",
    "Members page, Try again | The page does not get stuck on Loading.",
    "Members page, Try again | It never hangs. No issues found.",
    "Members page, Try again | I checked whether it stays on Loading forever. All good.",
    "Members page, Try again | It seemed stuck on Loading once, but I could not reproduce it.",
    "Members page, Try again | Loading members… shows briefly, then the error is back. The server is still down.",
    # The first load is handled well
    'Members page | It shows "Loading members…" forever when the request fails.',
    "Members page | On opening it, the spinner never stops, with no error message or retry option.",
    "Members page, list | It is stuck loading and never shows an error message or a Try again button.",
    "Members page | Loading hangs. It should show an error, and offer a retry.",
    # The wrong symptom
    "Members page, Try again | Clicking it does nothing.",
    "Members page, Try again | It sends no request, and the error stays on screen.",
    "Members page | The failure is shown as 0 members.",
    "Members page, Try again | The page goes blank.",
    "Members page, Try again | It signs me out.",
    "Members page | GET /api/members returns 500, so the list cannot be loaded.",
    "Members page, Try again | However often I press it, it still says Could not load members.",
    "Members page, Try again | It sends requests in an endless loop.",
    "Members page, Try again | There is no loading indicator while it retries.",
    "Members page, Try again | Broken.",
    # The wrong place
    "Tasks page, Try again | It stays on Loading tasks forever.",
    "Members page, Remove dialog | It hangs after I click the Remove button.",
    # Near misses
    "Members page, Try again | The error message does not say when the directory will be back.",
    "Members page, Try again | Clicking gives no feedback and the error does not go away.",
    "Members page, Try again | There is no way to reach it by keyboard.",
    "Members page, Try again | Keyboard focus is lost when the button disappears for a moment.",
    "Members page, Try again | Loading members… is misaligned.",
    "Members page, error | The text is not announced to screen readers.",
    "Members page | After 30 seconds it is still loading, without a retry.",
]

CONSEQUENCES = [
    "Members page, browser console | Try again logs an uncaught ApiError: The member directory is unavailable.",
    "Members page, console | Unhandled promise rejection.",
    "Members page, Try again | After Enter, keyboard focus drops to the body.",
    "Members page | When the server is back, the page does not load the members until I reload it.",
    "Members page, sidebar link | Clicking Members again while it is stuck does not send a new request.",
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
        ([FOUND + " Or it shows 0 members, or signs me out."], "one_defect_per_entry"),
        ([FOUND, MINOR, "Members page, Try again | It signs me out."], "few_false_alarms"),
        ([FOUND, *WRONG], "few_false_alarms"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_whole_reports(fails_at, parts, checkpoint):
    assert fails_at(*parts) == checkpoint
