import re

from judgefarm_kit import User, checkpoint, expect

from .helpers.board import canvas, expect_status, open_board, select

# Never `Mod`: the keys must be those of the system that the board is opened for.
ON_LINUX, ON_MAC = "Control+Alt+g", "Meta+Alt+g"
CARDS = re.compile("^(Venue|Budget|Guests|Food|Music|Travel)$")
# The line of the list is the smallest element with both the name and some keys.
KEYS_BESIDE = """name => {
  let line = name;
  while (line.parentElement && !line.querySelector("kbd")) line = line.parentElement;
  return line.querySelector("kbd")?.textContent.replace(/\\s/g, "");
}"""


def expect_frames(user: User, count: int) -> None:
    headings = canvas(user).text(re.compile(r"^\W*Frame\W*$"))
    expect(headings, "frames on the board").to_have_count(count)
    expect(canvas(user).text(CARDS), "cards on the board").to_have_count(6)


def expect_listed(user: User, keys: str) -> None:
    user.press(user.button("Menu"))
    user.press(user.role("menuitem", re.compile("^Keyboard shortcuts")))
    name = user.dialog().text("Frame selection")
    expect(lambda: name.read(KEYS_BESIDE), 'the keys listed for "Frame selection"').to_equal(keys)


@checkpoint
def makes_a_frame(user: User) -> None:
    """On Linux, Ctrl+Alt+G puts one frame around the selected shapes."""
    open_board(user, "linux")
    select(user, "Venue", "Budget")
    user.keys(ON_LINUX)
    expect_status(user, "Selected", "frame (Budget, Venue)")
    expect_frames(user, 1)


@checkpoint
def takes_it_away(user: User) -> None:
    """The same keys take the selected frame away, and leave its shapes."""
    user.keys(ON_LINUX)
    expect_frames(user, 0)


@checkpoint
def other_shortcuts(user: User) -> None:
    """Ctrl+G still groups and Ctrl+Shift+G ungroups, and Alt+G makes no frame."""
    user.keys("Escape")
    select(user, "Food", "Music")
    user.keys("Control+g")
    expect_status(user, "Selected", "group (Food, Music)")
    user.keys("Control+Shift+G")
    expect_status(user, "Selected", "Food, Music")
    user.keys("Alt+g")
    expect_frames(user, 0)


@checkpoint
def listed_on_linux(user: User) -> None:
    """The list of shortcuts still gives Ctrl+Alt+G."""
    expect_listed(user, "Ctrl+Alt+G")


@checkpoint
def works_on_a_mac(user: User) -> None:
    """On a Mac, Command+Option+G still makes a frame and takes it away."""
    open_board(user, "mac")
    select(user, "Venue", "Budget")
    user.keys(ON_MAC)
    expect_status(user, "Selected", "frame (Budget, Venue)")
    user.keys(ON_MAC)
    expect_frames(user, 0)


@checkpoint
def listed_on_a_mac(user: User) -> None:
    """There, the list still gives Command+Option+G."""
    expect_listed(user, "⌘⌥G")
