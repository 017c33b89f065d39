from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs
from .helpers.connection import SOCKET, expect_connection, expect_reconnected
from .helpers.dialogs import dialog_button
from .helpers.sample import AMARA, FELIX, NORA, PEOPLE, TODAY, slot
from .helpers.stored import add_booking
from .people import (
    close,
    colleague,
    edit,
    expect_marked,
    expect_present,
    expect_unmarked,
    is_noras,
    seat,
    unseat,
    view,
)

# Amara organises the first two, and Nora is an admin, so both can edit them.
BUDGET, SHORT, OTHER = "Budget planning", "Stand-up", "Design review"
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
    user.press(user.link("My bookings"))
    expect_marked(user, SHORT)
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
