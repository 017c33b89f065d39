import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.looks import expect_legible
from .helpers.names import starting
from .helpers.server import expecting_refusal
from .helpers.stored import expect_stored_setting
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.windows import DESKTOP, PHONE
from .inbox import (
    KINDS,
    LOAD_MORE,
    MARK_ALL,
    MARK_READ,
    MARK_UNREAD,
    bell,
    count_on_bell,
    entry,
    expect_count,
    expect_in_view,
    expect_memos,
    expect_read,
    expect_switched_on,
    follow,
    listed_memos,
    panel,
    preference,
    toggle,
)
from .notifications import add_comment, comment_text, fill_inbox, notify, stored_memos

LIST = "GET /api/notifications"
SAVE_PREFERENCE = "PATCH /api/notification-preferences"
REFUSAL = "The inbox is closed."
OVER_A_MINUTE = 62
PAGE = 10
# Most of them lie beyond the newest ten.
FIRST_UNREAD = {*range(1, 10), 21, 23}


# Round 1: the bell


@checkpoint
def counts_unread(user: User, api: Api) -> None:
    """The bell shows how many are unread, also beyond the newest ten."""
    fill_inbox(api, 23, unread=FIRST_UNREAD)
    user.open("/")
    expect_count(user, len(FIRST_UNREAD))


@checkpoint
def number_can_be_read(user: User) -> None:
    """The number on the bell stands out from its background."""
    expect_legible(user, bell(user).text(str(count_on_bell(user))))


@checkpoint
def bell_on_every_page(user: User) -> None:
    """The other pages have the bell too, at the top with their title."""
    count = count_on_bell(user)
    for page in ("Write release notes", "Activity", "Members", "Settings", "Billing", "Board"):
        user.press(user.link(page))
        user.reach(bell(user))
        below = bell(user).box().top > user.role("main").heading().box().bottom
        expect(below, f"the bell lies below the header of {user.path()}").to_be_false()
        expect_count(user, count)


@checkpoint
def lists_the_newest_ten(user: User, api: Api) -> None:
    """The panel lists the ten newest with their times, newest first."""
    user.press(bell(user))
    expect_memos(user, stored_memos(api)[:PAGE])
    user.see(panel(user).text(stored_memos(api)[0]))
    expect(entry(user, 23).content, "the newest").to_match(r"Feb 20, 2026\D+9:23\sAM")


@checkpoint
def escape_closes(user: User) -> None:
    """Escape closes the panel and puts the focus on the bell."""
    user.keys("Escape")
    expect(panel(user), "the panel after Escape").to_be_hidden()
    expect(bell(user)).to_be_focused()


@checkpoint
def opening_marks_nothing(api: Api) -> None:
    """Opening and closing the panel leaves the unread unread."""
    unread = api.count("notifications", read=False)
    expect(unread, "stored unread notifications").to_equal(len(FIRST_UNREAD))


@checkpoint
def count_keeps_up(user: User, api: Api) -> None:
    """A new notification is counted within a minute."""
    before = api.count("notifications", read=False)
    notify(api, createdAt="2026-03-11T09:00:00Z")
    user.wait(seconds=OVER_A_MINUTE)
    expect_count(user, before + 1)


@checkpoint
def list_is_current(user: User, api: Api) -> None:
    """The panel opens with a notification that has only just arrived."""
    notify(api, createdAt="2026-03-11T10:00:00Z")
    user.press(bell(user))
    newest = stored_memos(api)[:PAGE]
    expect(lambda: listed_memos(user)[:PAGE], "the top of the list").to_equal(newest)


@checkpoint
def load_failure_is_shown(user: User, api: Api) -> None:
    """A failure to load shows the server's message, and Try again loads the list."""
    with expecting_refusal(user, api, LIST, REFUSAL):
        user.open("/tasks/2")
        user.press(bell(user))
    # A solution may have tried again by itself.
    user.try_press(panel(user).button("Try again"))
    expect_memos(user, stored_memos(api)[:PAGE], "the list after Try again")


@checkpoint
def fits_a_phone(user: User, api: Api) -> None:
    """On a phone, the bell fits beside Delete task and the panel fits the window."""
    user.resize(*PHONE)
    user.reload()
    user.reach(user.button(starting("delete")))
    user.press(bell(user))
    user.see(panel(user).text(stored_memos(api)[0]))
    box = panel(user).box()
    expect((box.left, box.right), "the panel's left and right edges").to_satisfy(
        lambda edges: edges[0] > -1 and edges[1] < PHONE[0] + 1, "inside the window"
    )
    expect(user.sideways_overflow, "pixels of sideways overflow").to_equal(0)


@checkpoint
def says_when_empty(user: User, api: Api) -> None:
    """An empty inbox says "No notifications"."""
    api.data["notifications"].clear()
    user.resize(*DESKTOP)
    user.open("/members")
    user.press(bell(user))
    user.see(panel(user).text("No notifications"))


@checkpoint
def no_number_for_none(user: User) -> None:
    """With nothing unread, the bell has no number."""
    expect_count(user, 0)


@checkpoint
def bell_can_be_seen(user: User) -> None:
    """Without a number, the button still has an icon or words on it."""
    # Closing the panel would leave a focus ring on it.
    user.reload()
    expect_legible(user, bell(user))


@checkpoint
def large_number_is_exact(user: User, api: Api) -> None:
    """The number is exact beyond a hundred too."""
    for _ in range(120):
        notify(api)
    user.reload()
    expect_count(user, api.count("notifications"))


# Round 2: read state


@checkpoint
def marks_as_read(user: User, api: Api) -> None:
    """Mark as read is stored, and the open panel and the number follow."""
    fill_inbox(api, 23, unread={2, 21, 23})
    user.reload()
    user.press(bell(user))
    user.press(entry(user, 23).button(MARK_READ))
    expect_read(user, api, 23, True)
    expect_count(user, 2)


@checkpoint
def marks_as_unread(user: User, api: Api) -> None:
    """Mark as unread is stored, and the open panel and the number follow."""
    before = count_on_bell(user)
    press_after_toasts(user, entry(user, 22).button(MARK_UNREAD))
    expect_read(user, api, 22, False)
    expect_count(user, before + 1)


@checkpoint
def refused_mark_is_undone(user: User, api: Api) -> None:
    """A refused mark shows the server's message and changes nothing."""
    before = count_on_bell(user)
    with expecting_refusal(user, api, "PATCH /api/notifications/*", REFUSAL):
        user.press(entry(user, 21).button(MARK_READ))
    expect_count(user, before)
    expect_read(user, api, 21, False)


@checkpoint
def refused_mark_all_is_undone(user: User, api: Api) -> None:
    """A refused Mark all as read shows the server's message and changes nothing."""
    before = count_on_bell(user)
    outwait_toasts(user)
    with expecting_refusal(user, api, "POST|PATCH /api/notifications/*", "Not all at once."):
        user.press(panel(user).button(MARK_ALL))
    expect_count(user, before)
    expect_read(user, api, 21, False)


@checkpoint
def marks_all_as_read(user: User, api: Api) -> None:
    """Mark all as read covers those that are not listed, and the panel and the number follow."""
    press_after_toasts(user, panel(user).button(MARK_ALL))
    expect(lambda: api.count("notifications", read=False), "stored unread ones").to_equal(0)
    expect_read(user, api, 21, True)
    expect_count(user, 0)


# Round 3: paging


@checkpoint
def loads_more(user: User, api: Api) -> None:
    """Load more lies under the list, and adds the next ten."""
    outwait_toasts(user)
    above = panel(user).button(LOAD_MORE).box().top < entry(user, 23).box().top
    expect(above, '"Load more" lies above the list').to_be_false()
    user.press(panel(user).button(LOAD_MORE))
    expect_memos(user, stored_memos(api)[: 2 * PAGE])


@checkpoint
def lists_each_once(user: User, api: Api) -> None:
    """Pressing Load more again while the server is slow lists nothing twice."""
    with api.hold(LIST):
        user.press(panel(user).button(LOAD_MORE))
        user.try_press(panel(user).button(LOAD_MORE))
    expect_memos(user, stored_memos(api))


@checkpoint
def load_more_ends(user: User) -> None:
    """Load more is gone after the oldest."""
    expect(panel(user).button(LOAD_MORE)).to_be_hidden()


@checkpoint
def marking_keeps_the_list(user: User, api: Api) -> None:
    """Marking an old notification keeps all that were loaded."""
    user.press(entry(user, 2).button(MARK_UNREAD))
    expect_memos(user, stored_memos(api))
    expect_read(user, api, 2, False)


@checkpoint
def waiting_keeps_the_list(user: User, api: Api) -> None:
    """All that were loaded are still listed, once each, a minute after a new one arrives."""
    before = stored_memos(api)
    notify(api, createdAt="2026-03-11T10:00:00Z")
    user.wait(seconds=OVER_A_MINUTE)
    expect(lambda: listed_memos(user), "the list").to_satisfy(
        lambda found: found in (before, stored_memos(api)), f"{before}, with or without the new one"
    )


@checkpoint
def marking_all_keeps_the_list(user: User, api: Api) -> None:
    """Mark all as read keeps all that were loaded too."""
    user.press(panel(user).button(MARK_ALL))
    expect(lambda: api.count("notifications", read=False), "stored unread ones").to_equal(0)
    # The newest arrived while the panel was open, and need not be listed.
    loaded = stored_memos(api)[1:]
    expect(lambda: listed_memos(user)[-len(loaded) :], "the end of the list").to_equal(loaded)


# Round 4: preferences


@checkpoint
def shows_preferences(user: User, api: Api) -> None:
    """Settings shows the stored preferences."""
    api.data["notificationPreferences"][0]["completed"] = False
    fill_inbox(api, 2, unread={1, 2})
    notify(api, kind="mentioned")
    user.open("/settings")
    expect_switched_on(user, api, "assigned", "mentioned", "commented")


@checkpoint
def preferences_have_a_title(user: User) -> None:
    """Settings has a section called Notifications."""
    texts = user.role("main").text(re.compile(r"^\W*notifications?\b", re.I))
    titled = any(not text.read("e => e.closest('button') !== null") for text in texts.all())
    expect(titled, 'Settings says "Notifications" apart from the bell').to_be_true()


@checkpoint
def stores_a_preference(user: User, api: Api) -> None:
    """A change is stored without Save."""
    toggle(user, "mentioned")
    expect_switched_on(user, api, "assigned", "commented")


@checkpoint
def inbox_follows_preferences(user: User, api: Api) -> None:
    """A kind that is switched off leaves the number and the panel at once."""
    still_on = stored_memos(api, kind="assigned")
    expect_count(user, len(still_on))
    user.press(bell(user))
    expect_memos(user, still_on)
    user.keys("Escape")


@checkpoint
def workspace_draft_is_kept(user: User, api: Api) -> None:
    """A preference neither saves nor discards a typed workspace name, and Save still stores it."""
    user.type(user.field("Workspace name"), "Oak")
    toggle(user, "completed")
    expect(user.field("Workspace name")).to_have_value("Oak")
    expect(api.row("settings")["workspaceName"], "the name stored early").not_to_equal("Oak")
    user.press(user.button("Save"))
    expect_stored_setting(api, "workspaceName", "Oak")


@checkpoint
def refused_preference_is_undone(user: User, api: Api) -> None:
    """A refused change shows the server's message and puts the checkbox back."""
    with api.fail(SAVE_PREFERENCE, detail=REFUSAL):
        toggle(user, "assigned")
        user.see(user.text(REFUSAL))
        expect_switched_on(user, api, "assigned", "commented", "completed")


@checkpoint
def quick_changes_are_kept(user: User, api: Api) -> None:
    """Two changes in a row on a slow connection are both stored."""
    with api.hold(SAVE_PREFERENCE):
        toggle(user, "mentioned")
        accepted = user.try_press(preference(user, "completed"))
    # The checkboxes may be disabled during a save.
    if not accepted:
        toggle(user, "completed")
    expect_switched_on(user, api, "assigned", "mentioned", "commented")


@checkpoint
def viewer_sets_preferences(user: User, api: Api) -> None:
    """A viewer can change a preference."""
    become(api, VIEWER)
    user.reload()
    toggle(user, "completed")
    expect_switched_on(user, api, *KINDS)


@checkpoint
def workspace_stays_for_admins(user: User) -> None:
    """A viewer still cannot edit the workspace's settings."""
    expect(user.field("Workspace name"), "a viewer's field for the workspace name").to_be_disabled()


# Round 5: links


@checkpoint
def link_opens_the_task(user: User) -> None:
    """A notification's text leads to its task."""
    follow(user, 1)
    expect(user.heading().containing("Write release notes")).to_be_shown()


@checkpoint
def following_marks_as_read(user: User, api: Api) -> None:
    """Following a link marks the notification as read, and the number follows."""
    expect(lambda: api.row("notifications", id=1)["read"], 'stored "read"').to_be_true()
    # No other has been read.
    expect_count(user, api.count("notifications") - 1)


@checkpoint
def following_closes_the_panel(user: User) -> None:
    """Following a link closes the panel, also when its task is already open."""
    expect(panel(user), "the panel on arrival").to_be_hidden()
    follow(user, 2)
    expect(panel(user), "the panel after a link to the same task").to_be_hidden()


@checkpoint
def following_again_keeps_it_read(user: User, api: Api) -> None:
    """Following a notification that is read leaves it read."""
    follow(user, 2)
    expect(api.row("notifications", id=2)["read"], 'stored "read"').to_be_true()


@checkpoint
def lists_comments(user: User) -> None:
    """The details show the task's comments with their authors."""
    user.see(user.text("I can proofread this afternoon."))
    user.see(user.text("Tomás Rivera"))


@checkpoint
def scrolls_to_the_comment(user: User, api: Api) -> None:
    """A notification about a comment brings that comment into view."""
    for number in range(10, 50):
        add_comment(api, number)
    follow(user, notify(api, kind="commented", taskId=3, commentId=30))
    expect_in_view(user, 30)


@checkpoint
def lists_every_comment(user: User) -> None:
    """All of forty comments are listed, each with its author."""
    details = user.role("main")
    shown = " ".join(details.text("is settled.").contents())
    missing = [number for number in range(10, 50) if comment_text(number) not in shown]
    expect(missing, "comments that are not listed").to_be_empty()
    expect(details.text("Tomás Rivera").count, "mentions of their author").to_satisfy(
        lambda count: count >= 40, "at least 40"
    )


@checkpoint
def address_leads_to_the_comment(user: User) -> None:
    """The address brings the same comment into view in a new tab."""
    user.new_tab(user.url())
    expect_in_view(user, 30)


@checkpoint
def new_comment_on_open_task(user: User, api: Api) -> None:
    """A comment written since the task was opened is brought into view too."""
    add_comment(api, 50)
    follow(user, notify(api, kind="commented", taskId=3, commentId=50))
    expect_in_view(user, 50)


@checkpoint
def deleted_task_is_explained(user: User, api: Api) -> None:
    """A link to a deleted task says that it no longer exists, and shows no loading error."""
    follow(user, notify(api, taskId=99))
    user.see(user.text("This task no longer exists"))
    expect(user.button("Try again")).to_be_hidden()


@checkpoint
def other_failures_can_be_retried(user: User, api: Api) -> None:
    """Another failure to load a task offers Try again, and does not call the task gone."""
    with api.fail("GET /api/tasks/*"):
        user.open("/tasks/2")
        user.reach(user.button("Try again"))
        expect(user.text("no longer exists")).to_be_hidden()
