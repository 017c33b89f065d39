import csv
import io
import re
from codecs import BOM_UTF8

from judgefarm_kit import Api, File, Unmet, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.sample import EMAILS, LOGIN, NOTES, PRICING, SSL, keep_first_tasks
from .helpers.task_list import done_checkbox, expect_listed, search, status_button
from .helpers.toasts import outwait_toasts

EXPORT = re.compile(r"^\W*export\b.*\bcsv\b", re.I)
HEADER = ["Title", "Status", "Priority", "Column", "Description"]
ROWS = [
    [LOGIN, "Open", "High", "Now", "Old bookmarks lead nowhere."],
    [NOTES, "Open", "Medium", "Now", "Cover the new board and billing."],
    [PRICING, "Open", "High", "Now", "Check the copy and the numbers."],
    [EMAILS, "Open", "Low", "Next", ""],
    [SSL, "Done", "High", "Now", "Both domains need a new one."],
]
AWKWARD = [
    ('"Final" logo', "One\nTwo"),
    ("Ink, paper", 'A 27" screen, or "two"'),
    ("Tomás → 東京 🎉", "C:\\new; 50%25 of bug #12"),
    ("=SUM is off by one", "  - Indented, with a space after it "),
]


def export(user: User) -> File:
    outwait_toasts(user)
    return user.download(user.button(EXPORT).or_(user.link(EXPORT)))


def table(file: File) -> list[list[str]]:
    text = file.content.decode("utf-8-sig", errors="replace")
    try:
        return [row for row in csv.reader(io.StringIO(text, newline=None), strict=True) if row]
    except csv.Error as error:
        raise Unmet("well-formed CSV", f"{error} in {text[:400]!r}") from error


def expect_titles(user: User, *titles: str) -> None:
    expect(tuple(row[0] for row in table(export(user))[1:]), "exported titles").to_equal(titles)


@checkpoint
def downloads(user: User, api: Api) -> None:
    """Export CSV downloads tasks.csv, which starts with the header row."""
    keep_first_tasks(api, len(ROWS))
    user.open("/")
    file = export(user)
    expect(file.name, "the file's name").to_equal("tasks.csv")
    expect(table(file)[:1], "the first row").to_equal([HEADER])


@checkpoint
def holds_the_tasks(user: User) -> None:
    """Each task has a row, in the words of the list."""
    expect(sorted(table(export(user))[1:]), "exported rows").to_equal(sorted(ROWS))


@checkpoint
def follows_the_order(user: User) -> None:
    """The rows are sorted as the list is."""
    user.choose(user.field("Sort by"), "Title A to Z")
    expect_titles(user, LOGIN, SSL, PRICING, EMAILS, NOTES)


@checkpoint
def follows_a_change(user: User) -> None:
    """A task that was just ticked is exported as done."""
    user.press(done_checkbox(user, NOTES))
    expect([row[:2] for row in table(export(user))], "exported rows").to_contain([NOTES, "Done"])


@checkpoint
def follows_the_filters(user: User) -> None:
    """Tasks that the status or the priority filter hides are left out."""
    user.press(status_button(user, "Open"))
    user.choose(user.field("Priority"), "High")
    expect_titles(user, LOGIN, PRICING)


@checkpoint
def follows_the_search(user: User) -> None:
    """Tasks that the search hides are left out."""
    search(user, "w")
    expect_titles(user, PRICING)


@checkpoint
def changes_nothing(user: User, api: Api) -> None:
    """Exporting leaves the list, a half-typed task and the stored tasks as they were."""
    user.type(user.field("New task"), "Hi")
    export(user)
    expect(api.count("tasks"), "stored tasks").to_equal(len(ROWS))
    expect(user.field("New task"), "the half-typed task").to_have_value("Hi")
    expect_listed(user, api, [PRICING])


@checkpoint
def empty_list(user: User) -> None:
    """An empty list gives just the header row."""
    search(user, "z")
    expect(table(export(user)), "the file's rows").to_equal([HEADER])


@checkpoint
def missing_values(user: User, api: Api) -> None:
    """A missing priority or description is an empty cell."""
    api.data["tasks"][0].update(priority=None, description=None)
    user.open("/")
    expect(table(export(user)), "exported rows").to_contain([LOGIN, "Open", "", "Now", ""])


@checkpoint
def text_survives(user: User, api: Api) -> None:
    """Commas, quotes, line breaks, accents, spaces and other signs arrive unchanged."""
    keep_first_tasks(api, len(AWKWARD))
    for task, (title, description) in zip(api.data["tasks"], AWKWARD, strict=False):
        task.update(title=title, description=description)
    user.open("/")
    texts = [(row[0], *row[4:]) for row in table(export(user))[1:]]
    expect(sorted(texts), "exported titles and descriptions").to_equal(sorted(AWKWARD))


@checkpoint
def marked_as_utf8(user: User) -> None:
    """The file starts with a byte order mark."""
    expect(export(user).content[:3], "the first bytes").to_equal(BOM_UTF8)


@checkpoint
def viewer_exports(user: User, api: Api) -> None:
    """A viewer can export too."""
    become(api, VIEWER)
    user.open("/")
    expect_titles(user, *(title for title, _ in AWKWARD))
