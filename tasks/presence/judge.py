from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs
from .helpers.accounts import is_noras
from .helpers.connection import SOCKET, expect_connection, expect_reconnected
from .helpers.dialogs import dialog_button, field, save_button
from .helpers.grid import day_path, main
from .helpers.sample import AMARA, FELIX, NORA, PEOPLE, TODAY, slot
from .helpers.stored import add_booking
from .helpers.windows import DESKTOP, SHORT_PHONE
from .layout import staying_put, tab_back_to
from .people import (
    COLLEAGUES,
    MARK,
    close,
    colleague,
    edit,
    expect_all_in_view,
    expect_marked,
    expect_present,
    expect_unmarked,
    gather,
    seat,
    unseat,
    view,
)

# Amara organises the first two, and Nora is an admin, so both can edit them.
BUDGET, SHORT, OTHER = "Budget planning", "Stand-up", "Design review"
SATURDAY = "2026-03-14"
AMARA_VIEWS, AMARA_EDITS = f"{AMARA} is viewing", f"{AMARA} is editing"
NORA_VIEWS, NORA_EDITS = f"{NORA} is viewing", f"{NORA} is editing"


@checkpoint
def viewers_are_named(user: User, api: Api) -> None:
    """The details name each other person who has this booking open, whoever came first."""
    add_booking(
        api, SHORT, AMARA, attendeeIds=[PEOPLE[NORA]], **slot("Thames", TODAY, "12:30", "12:45")
    )
    user.open("/")
    view(user, BUDGET)
    amara = colleague(user)
    view(amara, OTHER)
    expect_present(user)
    close(amara)
    view(amara, BUDGET)
    expect_present(user, AMARA_VIEWS)
    expect_present(amara, NORA_VIEWS)


@checkpoint
def follows_the_dialogs(user: User) -> None:
    """A person is viewing at the question about cancelling, and editing in the form."""
    amara = colleague(user)
    amara.press(dialog_button(amara, "Cancel booking"))
    expect_present(user, AMARA_VIEWS)
    amara.press(dialog_button(amara, "Keep"))
    expect_present(user, AMARA_VIEWS)
    amara.press(dialog_button(amara, "Edit"))
    expect_present(user, AMARA_EDITS)
    expect_present(amara, NORA_VIEWS)


@checkpoint
def goes_on_leaving(user: User) -> None:
    """The sentence goes when the person saves, presses Escape or goes back in the browser."""
    amara = colleague(user)
    dialogs.fill(amara, notes="Bring figures")
    dialogs.save(amara)
    expect_present(user)
    view(amara, BUDGET)
    expect_present(user, AMARA_VIEWS)
    amara.keys("Escape")
    expect_present(user)
    amara.press(amara.link("My bookings"))
    edit(amara, BUDGET)
    expect_present(user, AMARA_EDITS)
    amara.back()
    expect_present(user)


@checkpoint
def tabs_are_one_person(user: User) -> None:
    """A person with two tabs is named once, edits if either does, and stays while one does."""
    amara = colleague(user)
    view(amara, BUDGET)
    amara.new_tab("/")
    edit(amara, BUDGET)
    expect_present(user, AMARA_EDITS)
    amara.switch_to(0)
    close(amara)
    expect_present(user, AMARA_EDITS)
    view(amara, BUDGET)
    expect_present(user, AMARA_EDITS)
    amara.switch_to(1)
    amara.close_tab()
    expect_present(user, AMARA_VIEWS)
    amara.switch_to(0)
    close(amara, user)


@checkpoint
def never_myself(user: User) -> None:
    """What I do in another tab neither marks a booking nor names me."""
    edit(user, BUDGET)
    user.new_tab("/")
    expect_unmarked(user)
    view(user, BUDGET)
    expect_present(user)
    user.close_tab()
    user.switch_to(0)
    close(user)


@checkpoint
def marks_what_is_edited(user: User) -> None:
    """The calendar and My bookings mark even a short booking, while somebody else edits it."""
    amara = colleague(user)
    view(amara, SHORT)
    expect_unmarked(user)
    amara.press(dialog_button(amara, "Edit"))
    expect_marked(user, SHORT)
    user.resize(*SHORT_PHONE)
    expect_marked(user, SHORT)
    user.press(user.link("My bookings"))
    expect_marked(user, SHORT)
    user.resize(*DESKTOP)
    amara.press(dialog_button(amara, "Discard"))
    expect_unmarked(user)


@checkpoint
def slow_to_connect(user: User, api: Api) -> None:
    """With a booking opened before the page has connected, everybody sees everybody once it has."""
    amara = colleague(user)
    view(amara, BUDGET)
    seat(api, FELIX, BUDGET, "editing")
    with api.hold(SOCKET, is_noras):
        user.open("/")
        edit(user, BUDGET)
    expect_reconnected(user)
    expect_present(user, AMARA_VIEWS, f"{FELIX} is editing")
    expect_present(amara, NORA_EDITS)


@checkpoint
def nobody_while_down(user: User, api: Api) -> None:
    """While my connection is down nobody is shown, and afterwards only those who are there now."""
    amara = colleague(user)
    with api.fail(SOCKET, is_noras, status=0):
        api.disconnect(SOCKET, is_noras)
        expect_present(user)
        close(user)
        expect_unmarked(user)
        view(user, BUDGET)
        unseat(api)
        amara.press(dialog_button(amara, "Edit"))
    expect_reconnected(user)
    expect_present(user, AMARA_EDITS)


@checkpoint
def seen_again(user: User, api: Api) -> None:
    """After a break, others see what I have open now, whether or not that has changed."""
    amara = colleague(user)
    expect_present(amara, NORA_VIEWS)
    user.press(dialog_button(user, "Edit"))
    api.disconnect(SOCKET, is_noras)
    expect_reconnected(user)
    expect_present(amara, NORA_EDITS)
    with api.fail(SOCKET, is_noras, status=0):
        api.disconnect(SOCKET, is_noras)
        close(user)
    expect_reconnected(user)
    expect_present(amara)


@checkpoint
def quiet_connection_is_kept(user: User, api: Api) -> None:
    """After minutes in which nobody does anything, the connections and the people are the same."""
    view(user, BUDGET)
    before = len(api.requests(SOCKET))
    user.wait(seconds=200)
    expect(len(api.requests(SOCKET)) - before, "the new connections").to_equal(0)
    expect_present(user, AMARA_EDITS)
    expect_present(colleague(user), NORA_VIEWS)


@checkpoint
def dead_connection_is_noticed(user: User, api: Api) -> None:
    """A connection on which nothing arrives counts as down within 45 seconds, and is replaced."""
    with api.hold(SOCKET, is_noras) as held:
        expect_connection(user, "Reconnecting", seconds=46)
        expect_present(user)
        expect(lambda: held.requests, "a try to connect again", seconds=35).to_be_true()
    expect_reconnected(user)
    expect_present(user, AMARA_EDITS)


@checkpoint
def dead_connection_leaves_nothing(user: User) -> None:
    """After a dead connection, others see me for as long as I am there, and no longer."""
    amara = colleague(user)
    user.wait(seconds=5)
    expect_present(amara, NORA_VIEWS)
    close(user)
    expect_present(amara)
    close(amara)


@checkpoint
def long_booking_is_marked(user: User, api: Api) -> None:
    """The mark of a long booking is in view at its middle, its end and its start."""
    add_booking(api, "Hackathon", FELIX, **slot("Camden", SATURDAY, "02:00", "17:00"))
    seat(api, FELIX, "Hackathon", "editing")
    user.open(day_path(SATURDAY))
    for pixels in (0, 2000, -2000):
        user.wheel(pixels, over=main(user))
        user.see(main(user).text(MARK), scroll=False)
    unseat(api)


@checkpoint
def nothing_moves(user: User, api: Api) -> None:
    """The details and the form stay where they are while people come and go, also on a phone."""
    user.open("/")
    for size in (DESKTOP, SHORT_PHONE):
        user.resize(*size)
        view(user, BUDGET)
        for names in ([FELIX], COLLEAGUES, []):
            with staying_put(dialog_button(user, "Close"), dialog_button(user, "Edit")):
                gather(user, api, BUDGET, names)
        user.press(dialog_button(user, "Edit"))
        for names in (COLLEAGUES, []):
            with staying_put(field(user, "Title"), save_button(user)):
                gather(user, api, BUDGET, names)
            user.reach(save_button(user), whole=True)
        close(user)


@checkpoint
def everybody_is_in_view(user: User, api: Api) -> None:
    """Five sentences can be read without scrolling, in the details and at both ends of the form."""
    for size in (DESKTOP, SHORT_PHONE):
        user.resize(*size)
        view(user, BUDGET)
        gather(user, api, BUDGET, COLLEAGUES)
        expect_all_in_view(user)
        user.press(dialog_button(user, "Edit"))
        expect_all_in_view(user)
        user.reach(save_button(user), whole=True)
        expect_all_in_view(user)
        close(user)


@checkpoint
def sentences_hide_nothing(user: User) -> None:
    """On a phone, five sentences hide nothing in the details, and no control that has the focus."""
    view(user, BUDGET)
    for text in (BUDGET, "11 March", "14:00", "Thames", "Organised by", "With "):
        user.see(user.dialog().text(text))
    for name in ("Close", "Cancel booking", "Edit"):
        user.reach(dialog_button(user, name))
    user.press(dialog_button(user, "Edit"))
    controls = [field(user, label) for label in ("Title", "Room", "Date", "Start", "Leila")]
    for control in (*controls, dialog_button(user, "Discard")):
        user.tab_to(control)
        user.see(control, scroll=False)
    for control in reversed(controls):
        tab_back_to(user, control)
        user.see(control, scroll=False)
