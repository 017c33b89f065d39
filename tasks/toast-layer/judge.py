from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.boxes import middle
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored_count
from .helpers.task_list import actions_button, done_checkbox, row_action
from .helpers.toasts import outwait_toasts
from .helpers.windows import DESKTOP, PHONE

LAST = "Translate help center"
DUPLICATED, REFUSED = "Task duplicated.", "Could not update"
# The gap between two toasts is 8 px, and may count as part of them.
SLACK = 10

PAINTED_BOX = """e => {
  const clear = (each) => getComputedStyle(each).backgroundColor === "rgba(0, 0, 0, 0)";
  while (clear(e) && e.parentElement) e = e.parentElement;
  const { left, top, right, bottom } = e.getBoundingClientRect();
  return [left, top, right, bottom];
}"""
# Tries a grid of points, with extra lines just outside the spared box.
FIRST_DEAD_SPOT = """(area, [spared, slack]) => {
  const box = area.getBoundingClientRect();
  const [left, top, right, bottom] = spared.map((edge, i) => edge + (i < 2 ? -slack : slack));
  const lines = (from, to, ...extra) =>
    [...Array.from({ length: 33 }, (_, i) => from + 4 + (i * (to - from - 8)) / 32), ...extra]
      .filter((at) => at > from && at < to - 1);
  for (const x of lines(box.left, Math.min(box.right, innerWidth), left - 1, right + 1)) {
    for (const y of lines(box.top, Math.min(box.bottom, innerHeight), top - 1, bottom + 1)) {
      if (x >= left && x <= right && y >= top && y <= bottom) continue;
      const hit = document.elementFromPoint(x, y);
      if (!area.contains(hit)) {
        return `at ${Math.round(x)}, ${Math.round(y)}: ${hit?.cloneNode().outerHTML}`;
      }
    }
  }
  return "";
}"""


def expect_no_dead_spot(user: User, besides: Control | None = None) -> None:
    def dead_spot() -> str:
        spared = [0, 0, 0, 0] if besides is None else besides.read(PAINTED_BOX)
        areas = (user.role("main"), user.role("complementary"))
        return " ".join(area.read(FIRST_DEAD_SPOT, [spared, SLACK]) for area in areas).strip()

    expect(dead_spot, "unseen things that take clicks", seconds=1).to_be_empty()


def cause_error_toast(user: User, api: Api, title: str) -> None:
    """An error's toast stays for eight seconds, twice as long as the others."""
    with api.fail(CHANGE_TASK):
        user.press(done_checkbox(user, title))


@checkpoint
def last_menu_works(user: User, api: Api) -> None:
    """The last row's menu opens on a click, and Duplicate stores a copy."""
    user.open("/")
    user.reach(actions_button(user, LAST), whole=True)
    row_action(user, LAST, "Duplicate")
    expect_stored_count(api, f"{LAST} (copy)", 1)


@checkpoint
def toast_is_seen(user: User) -> None:
    """The toast shows in front of the page."""
    user.see(user.text(DUPLICATED), whole=True, scroll=False)


@checkpoint
def toast_goes_away(user: User) -> None:
    """The toast goes away by itself."""
    outwait_toasts(user)
    expect(user.text(DUPLICATED).contents, "toasts after a while").to_be_empty()


@checkpoint
def discard_on_a_phone(user: User) -> None:
    """On a phone, all of "Discard changes" takes clicks."""
    user.resize(*PHONE)
    user.open("/settings")
    user.reach(user.button("Discard changes"), whole=True)


@checkpoint
def whole_window_is_free(user: User) -> None:
    """With no toast, nothing unseen lies over any part of the window."""
    user.resize(*DESKTOP)
    user.press(user.link("Tasks"))
    expect_no_dead_spot(user)


@checkpoint
def free_beside_a_toast(user: User, api: Api) -> None:
    """While a toast shows, the page takes clicks all around it."""
    cause_error_toast(user, api, "Fix login redirect")
    expect_no_dead_spot(user, besides=user.text(REFUSED))


@checkpoint
def dismiss_works(user: User, api: Api) -> None:
    """Of two toasts, a click on Dismiss closes one."""
    cause_error_toast(user, api, "Write release notes")
    expect(user.text(REFUSED), "toasts after two failures").to_have_count(2)
    user.press(user.button("Dismiss"))
    expect(user.text(REFUSED), "toasts after Dismiss", seconds=1).to_have_count(1)


@checkpoint
def no_click_through(user: User) -> None:
    """A click on a toast's words does not reach what the toast hides."""
    user.reach(user.text(REFUSED), scroll=False)


@checkpoint
def toast_above_a_dialog(user: User) -> None:
    """A toast can still be dismissed while a dialog is open."""
    with user.settling(0.5):
        row_action(user, "Review pricing page", "Delete")
        user.press(user.button("Dismiss"))
    expect(user.text(REFUSED).contents, "toasts after Dismiss", seconds=1).to_be_empty()
    user.press(user.dialog().button("Cancel"))


@checkpoint
def free_afterwards(user: User, api: Api) -> None:
    """Toasts that were dismissed or have run out leave nothing in the way."""
    cause_error_toast(user, api, "Fix login redirect")
    outwait_toasts(user)
    expect_no_dead_spot(user)


@checkpoint
def confirmation_takes_clicks(user: User) -> None:
    """A toast that confirms something takes the clicks on it, as an error's does."""
    row_action(user, LAST, "Duplicate")
    user.reach(user.text(DUPLICATED), scroll=False)


@checkpoint
def backdrop_takes_clicks(user: User) -> None:
    """A click on a dialog's backdrop does not reach the link under it."""
    outwait_toasts(user)
    link = user.role("navigation").link("Board").box()
    row_action(user, "Review pricing page", "Delete")
    user.press_at(*middle(link))
    expect(user.path(), "the page after a click on the backdrop").to_equal("/")
