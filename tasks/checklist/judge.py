import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting
from .helpers.server import expecting_requests
from .helpers.stored import expect_stored
from .helpers.task_list import task_item, task_link
from .helpers.toasts import outwait_toasts, press_after_toasts

ADD, TICK = "POST /api/tasks/*/checklist", "PATCH /api/checklist/*"
REMOVE = "DELETE /api/checklist/*"
COLLECT, TAKE, PUBLISH = "Collect merged changes", "Take screenshots", "Publish on the blog"
# The items that are left when all additions and removals have been made.
KEPT = (COLLECT, TAKE, "Tag", "Zip", "Mix")
FRACTION = re.compile(r"(\d+)\s*/\s*(\d+)(/\d+)?")
# No checklist here comes near this, and no field's limit of characters is below it.
MOST_ITEMS = 40


def item_checkbox(user: User, text: str) -> Control:
    return user.checkbox(re.compile(text))


def new_item_field(user: User) -> Control:
    return user.field(re.compile(r"^\s*new item", re.I))


def add_button(user: User) -> Control:
    return user.button(starting("add item"))


def remove_button(user: User, text: str) -> Control:
    """Hovers over the item and finds its Remove, which may appear only under the pointer."""
    outwait_toasts(user)
    user.hover(item_checkbox(user, text))
    return user.button(re.compile(f"remove.*{text}", re.I))


def expect_items(user: User, api: Api, items: dict[str, bool]) -> None:
    def stored() -> list[bool]:
        return [api.row("checklistItems", taskId=2, text=text)["done"] for text in items]

    def shown() -> dict[str, list[bool]]:
        return {
            text: [each.checked() for each in item_checkbox(user, text).all()] for text in items
        }

    expect(stored, f"whether {list(items)} are stored as done").to_equal(list(items.values()))
    expect(shown, "ticks of the checkboxes").to_equal({k: [done] for k, done in items.items()})


def expect_order(user: User, *texts: str) -> None:
    shown = sorted(texts, key=lambda text: item_checkbox(user, text).box().top)
    expect(shown, "the order of the items").to_equal(list(texts))


def progress(place: Control) -> set[str]:
    """Neither a count of characters such as "0/200" nor a date such as "3/11/2026" is progress."""
    found = FRACTION.findall(" ".join(place.text(FRACTION).contents()))
    return {f"{done}/{of}" for done, of, year in found if int(of) <= MOST_ITEMS and not year}


def expect_progress(place: Control, api: Api) -> None:
    """The items are named, so that one that was stored or deleted by mistake fails too."""
    done = [api.row("checklistItems", taskId=2, text=text)["done"] for text in KEPT]
    expect(lambda: progress(place), "the progress").to_equal({f"{sum(done)}/{len(done)}"})


def expect_progress_on_tasks(user: User, api: Api) -> None:
    expect_progress(task_item(user, "Write release notes"), api)
    without = task_item(user, "Fix login redirect")
    expect(without).to_be_shown()
    expect(progress(without), "the progress of a task without items").to_be_empty()


@checkpoint
def lists_items(user: User, api: Api) -> None:
    """The details list the task's items as checkboxes, oldest first."""
    user.open("/")
    user.press(task_link(user).containing("Write release notes"))
    expect_items(user, api, {COLLECT: True, TAKE: False, PUBLISH: False})
    expect_order(user, COLLECT, TAKE, PUBLISH)
    expect(user.text(starting("checklist"))).to_be_shown()


@checkpoint
def adds_an_item(user: User, api: Api) -> None:
    """Add item stores the item, lists it last and empties the field."""
    user.type(new_item_field(user), "Tag")
    user.press(add_button(user))
    expect_items(user, api, {"Tag": False})
    expect_order(user, PUBLISH, "Tag")
    expect(new_item_field(user)).to_have_value("")


@checkpoint
def adds_several_in_a_row(user: User, api: Api) -> None:
    """Items that are typed one after another while the server is slow are all added."""
    with api.hold(ADD):
        user.type(new_item_field(user), "Zip\n")
        user.write("Mix\n")
    expect_items(user, api, {"Zip": False, "Mix": False})
    expect_order(user, "Tag", "Zip", "Mix")


@checkpoint
def blank_is_not_sent(user: User, api: Api) -> None:
    """An item of only spaces is not sent."""
    with expecting_requests(api, ADD, 0):
        outwait_toasts(user)
        user.type(new_item_field(user), " \n")


@checkpoint
def failed_addition(user: User, api: Api) -> None:
    """An item that cannot be added goes back into the field, with the server's message."""
    with api.fail(ADD, detail="The disk is full."):
        user.type(new_item_field(user), "Oof\n")
        expect(user.text("The disk is full.")).to_be_shown()
    expect(new_item_field(user), "the field after a failure").to_have_value("Oof")
    expect(item_checkbox(user, "Oof")).to_be_hidden()


@checkpoint
def failure_spares_typing(user: User, api: Api) -> None:
    """An item that cannot be added leaves the field alone once another has been begun."""
    outwait_toasts(user)
    with api.fail(ADD), api.hold(ADD):
        user.type(new_item_field(user), "Ugh\n")
        user.write("Nu")
    expect(new_item_field(user), "the field after a failure").to_have_value("Nu")


@checkpoint
def ticks_and_unticks(user: User, api: Api) -> None:
    """Ticking and unticking are stored, and leave the items in their order."""
    press_after_toasts(user, item_checkbox(user, "Tag"))
    user.press(item_checkbox(user, COLLECT))
    expect_items(user, api, {"Tag": True, COLLECT: False})
    expect_order(user, COLLECT, "Tag", "Zip")


@checkpoint
def tick_shows_at_once(user: User, api: Api) -> None:
    """A tick shows before the server has answered."""
    with api.hold(TICK):
        user.press(item_checkbox(user, COLLECT))
        expect(item_checkbox(user, COLLECT), "the item while the server is slow").to_be_checked()


@checkpoint
def quick_ticks_all_stay(user: User, api: Api) -> None:
    """Two ticks made without waiting both stay, whichever the server answers first."""
    with api.hold(TICK) as held:
        user.press(item_checkbox(user, "Zip"))
        user.press(item_checkbox(user, "Mix"))
        held.release(-1)
    expect_items(user, api, {"Zip": True, "Mix": True})


@checkpoint
def lone_failed_tick(user: User, api: Api) -> None:
    """A refused tick is taken back without waiting for another."""
    with api.fail(TICK, detail="Try later."):
        user.press(item_checkbox(user, TAKE))
        expect(user.text("Try later.")).to_be_shown()
    expect_items(user, api, {TAKE: False})
    outwait_toasts(user)


@checkpoint
def failed_tick(user: User, api: Api) -> None:
    """A refused tick is taken back with the server's message, and a later one stays."""
    refused = "PATCH /api/checklist/2"
    with api.fail(refused, detail="Not just now."):
        with api.hold(refused):
            user.press(item_checkbox(user, TAKE))
            user.press(item_checkbox(user, PUBLISH))
        expect(user.text("Not just now.")).to_be_shown()
    expect_items(user, api, {TAKE: False, PUBLISH: True})


@checkpoint
def removes_an_item(user: User, api: Api) -> None:
    """Remove deletes that item without asking, and leaves its neighbours as they were."""
    user.press(remove_button(user, PUBLISH))
    expect(lambda: api.count("checklistItems", text=PUBLISH), "the stored item").to_equal(0)
    expect(item_checkbox(user, PUBLISH)).to_be_hidden()
    expect_items(user, api, {TAKE: False, "Tag": True})
    expect_no_native_dialogs(user)


@checkpoint
def failed_removal(user: User, api: Api) -> None:
    """An item that cannot be removed stays in its place, with the server's message."""
    with api.fail(REMOVE, detail="Out of order."):
        user.press(remove_button(user, TAKE))
        expect(user.text("Out of order.")).to_be_shown()
    expect_items(user, api, {TAKE: False})
    expect_order(user, COLLECT, TAKE, "Tag")


@checkpoint
def untick_shows_at_once(user: User, api: Api) -> None:
    """Unticking shows before the server has answered."""
    outwait_toasts(user)
    with api.hold(TICK):
        user.press(item_checkbox(user, "Tag"))
        expect(item_checkbox(user, "Tag"), "the item while the server is slow").to_be_checked(
            checked=False
        )


@checkpoint
def failed_removal_spares_a_tick(user: User, api: Api) -> None:
    """A refused removal does not take back a tick that was made while it waited."""
    with api.fail(REMOVE), api.hold(REMOVE):
        user.press(remove_button(user, TAKE))
        user.press(item_checkbox(user, "Tag"))
    expect_items(user, api, {TAKE: False, "Tag": True})


@checkpoint
def progress_on_details(user: User, api: Api) -> None:
    """The progress in the details has followed every change."""
    expect_progress(user.role("main"), api)


@checkpoint
def details_still_save(user: User, api: Api) -> None:
    """The description is still saved."""
    user.type(user.field("Description"), "Hi")
    expect_stored(api, 2, "description", "Hi")


@checkpoint
def progress_on_list(user: User, api: Api) -> None:
    """Back on the list, a task shows its present progress if it has items."""
    user.back()
    expect_progress_on_tasks(user, api)


@checkpoint
def viewer_only_reads(user: User, api: Api) -> None:
    """A viewer sees the items, and cannot tick, remove or add one."""
    become(api, VIEWER)
    user.open("/tasks/2")
    with expecting_requests(api, TICK, 0):
        user.try_press(item_checkbox(user, TAKE))
    expect_items(user, api, {COLLECT: True, TAKE: False})
    expect(user.try_press(remove_button(user, TAKE)), "a viewer can press Remove").to_be_false()
    if user.try_press(new_item_field(user)):
        user.write("x")
    expect(user.try_press(add_button(user)), "a viewer can press Add item").to_be_false()


@checkpoint
def progress_on_board(user: User, api: Api) -> None:
    """On the board, even a viewer sees the progress of a task that has items."""
    user.press(user.link("Board"))
    expect(user.heading("Board")).to_be_shown()
    expect_progress_on_tasks(user, api)


@checkpoint
def empty_checklist(user: User) -> None:
    """The details of a task without items show no progress, and none of another task's items."""
    user.press(task_link(user).containing("Fix login redirect"))
    expect(user.heading("Fix login redirect")).to_be_shown()
    expect(item_checkbox(user, TAKE), "items of another task").to_be_hidden()
    expect(progress(user.role("main")), "the progress of a task without items").to_be_empty()
