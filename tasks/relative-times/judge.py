import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.sample import keep_first_tasks
from .helpers.task_list import actions_button, expect_listed, task_link

# Newest first. Two tasks read "1 day ago", and the older of them has the higher id.
AGES = [
    (timedelta(seconds=35), "just now"),
    (timedelta(seconds=100), "1 minute ago"),
    (timedelta(minutes=59, seconds=35), "59 minutes ago"),
    (timedelta(hours=1, minutes=40), "1 hour ago"),
    (timedelta(hours=23, minutes=59, seconds=10), "23 hours ago"),
    (timedelta(hours=26), "1 day ago"),
    (timedelta(hours=47), "1 day ago"),
    (timedelta(days=400), "400 days ago"),
]
LONGEST_LAG_S = 90
# Text for screen readers may stand beside it.
AGE = re.compile(r"just now|-?\d+ \w+ ago")
TIME_OF_DAY = re.compile(r"\d:\d\d")
TOOLTIP = "e => (e.querySelector('[title]') ?? e.closest('[title]'))?.title ?? ''"


def ago(api: Api, age: timedelta) -> str:
    return f"{api.now() - age:%Y-%m-%dT%H:%M:%SZ}"


def in_words(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"


def time_elements(user: User) -> Control:
    """Finds the times where the app has them today. A toast or a summary line may add others."""
    main = user.role("main")
    if user.path().startswith("/tasks/"):
        return main.role("region", "Properties").element("time")
    if user.path() == "/settings":
        return main.element("time").outside("status", "alert")
    return main.role("listitem").element("time")


def ages(user: User) -> list[str]:
    texts = time_elements(user).contents()
    return [found[0] if (found := AGE.search(text.lower())) else text for text in texts]


def expect_ages(user: User, api: Api, page: str, times: list[datetime]) -> None:
    def are_current(shown: list[str]) -> bool:
        return len(shown) == len(times) and all(
            text in {in_words(age - lag) for lag in range(LONGEST_LAG_S + 1)}
            for text, age in zip(shown, seconds(), strict=True)
        )

    def seconds() -> list[float]:
        return [(api.now() - time).total_seconds() for time in times]

    wanted = str([in_words(age) for age in seconds()])
    expect(lambda: ages(user), f"the times on {page}").to_satisfy(are_current, wanted)


def pages(user: User, api: Api) -> Iterator[tuple[str, list[datetime]]]:
    """Visits each page that has times, and gives them in its order."""
    task = api.row("tasks", id=2)
    for link, stamps in {
        "Tasks": sorted((row["createdAt"] for row in api.rows("tasks")), reverse=True),
        task["title"]: [task["createdAt"], task["updatedAt"]],
        "Activity": sorted((row["createdAt"] for row in api.rows("activity")), reverse=True),
        "Settings": [api.row("settings")["updatedAt"]],
    }.items():
        user.press(user.link(link))
        yield f'"{link}"', [datetime.fromisoformat(stamp) for stamp in stamps]


@checkpoint
def words_each_age(user: User, api: Api) -> None:
    """The list gives each task's age in the ticket's words, rounded down."""
    keep_first_tasks(api, len(AGES))
    del api.data["activity"][2:]
    for task, (age, _) in zip(api.data["tasks"], AGES, strict=True):
        task["createdAt"] = task["updatedAt"] = ago(api, age)
    api.data["tasks"][1]["updatedAt"] = ago(api, timedelta(seconds=5))
    api.data["tasks"][2]["updatedAt"] = None
    api.data["activity"][1]["createdAt"] = ago(api, timedelta(minutes=4))
    api.data["settings"][0]["updatedAt"] = ago(api, timedelta(minutes=12))
    user.open("/")
    expect(lambda: ages(user), "the times in the list").to_equal([words for _, words in AGES])


@checkpoint
def on_every_page(user: User, api: Api) -> None:
    """The list, the details, Activity and Settings show ages instead of exact times."""
    for page, times in pages(user, api):
        expect_ages(user, api, page, times)
        expect(user.text(TIME_OF_DAY).contents, f"exact times on {page}").to_be_empty()


@checkpoint
def keeps_up(user: User, api: Api) -> None:
    """On each page that has times, the ages advance while it is left alone."""
    for page, times in pages(user, api):
        user.wait(seconds=LONGEST_LAG_S + 61)
        expect_ages(user, api, page, times)


@checkpoint
def typing_is_undisturbed(user: User) -> None:
    """An unsaved field keeps its text and the focus while the ages advance."""
    name = user.field("Workspace name")
    user.type(name, "A")
    user.wait(seconds=LONGEST_LAG_S)
    user.write("B")
    expect(name, "the field after typing, a pause and more typing").to_have_value("AB")


@checkpoint
def sorts_by_exact_time(user: User, api: Api) -> None:
    """Newest first and Oldest first order tasks by their exact times, even if they read alike."""
    titles = [task["title"] for task in api.rows("tasks")]
    user.press(user.link("Tasks"))
    user.choose(user.field("Sort by"), "Oldest first")
    expect_listed(user, api, titles[::-1], "oldest first")
    user.choose(user.field("Sort by"), "Newest first")
    expect_listed(user, api, titles, "newest first")


@checkpoint
def keeps_datetime(user: User, api: Api) -> None:
    """Each `<time>` still has its exact time in `datetime`."""
    for page, times in pages(user, api):
        shown = [time.read("e => Date.parse(e.dateTime)") for time in time_elements(user).all()]
        stored = [time.timestamp() * 1000 for time in times]
        expect(shown, f"each datetime on {page}, in milliseconds").to_equal(stored)


@checkpoint
def new_task_is_just_now(user: User) -> None:
    """A task that was just added reads "just now"."""
    user.press(user.link("Tasks"))
    user.type(user.field("New task"), "Ink")
    user.keys("Enter")
    expect(user.item("Ink").element("time").content, "the new task's time").to_match("just now")


@checkpoint
def never_updated(user: User, api: Api) -> None:
    """The details of a task that was never updated still say "Never"."""
    user.press(task_link(user, api.row("tasks", id=3)["title"]))
    user.see(user.text(re.compile(r"^\s*never\s*$", re.IGNORECASE)))


@checkpoint
def change_is_just_now(user: User) -> None:
    """Saving the settings makes Last changed read "just now" at once."""
    user.press(user.link("Settings"))
    user.type(user.field("Workspace name"), "C")
    user.keys("Enter")
    expect(lambda: ages(user), "Last changed").to_equal(["just now"])


@checkpoint
def payments_keep_their_dates(user: User) -> None:
    """A payment still shows its date, and no age."""
    user.press(user.link("Billing"))
    payment = user.item("$64.95").containing("5 seats")
    expect(payment.content, "the payment").to_match(r"^(?!.*ago).*Feb 19, 2026")


@checkpoint
def menu_is_undisturbed(user: User) -> None:
    """A row's menu stays open while the ages advance."""
    user.press(user.link("Tasks"))
    user.press(actions_button(user, "Ink"))
    user.wait(seconds=LONGEST_LAG_S)
    user.see(user.role("menuitem", "Duplicate"))


@checkpoint
def exact_time_in_tooltip(user: User, api: Api) -> None:
    """Each age has the exact time as its tooltip, as it read before, in the reader's time zone."""
    reader = user.another(timezone="Asia/Tokyo")
    reader.open("/")
    for page, times in pages(reader, api):
        local = [time.astimezone(timezone(timedelta(hours=9))) for time in times]
        exact = [f"{t:%b} {t.day}, {t.year}, {t.hour % 12 or 12}:{t:%M %p}" for t in local]
        tooltips = [" ".join(time.read(TOOLTIP).split()) for time in time_elements(reader).all()]
        expect(tooltips, f"the tooltips on {page} in Tokyo").to_equal(exact)
