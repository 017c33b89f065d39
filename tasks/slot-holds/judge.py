from judgefarm_kit import Api, User, checkpoint, expect

from .form import BOOKED, discard, expect_honest, open_form, promise, reason
from .helpers import dialogs, grid
from .helpers.accounts import second_user
from .helpers.connection import disconnected, expect_reconnected
from .helpers.dialogs import field, fill, save_button
from .helpers.grid import day_path, week_path
from .helpers.names import starting
from .helpers.sample import AMARA, FRIDAY, LEILA, LONDON, NORA, THURSDAY, YUKI, slot
from .helpers.stored import CREATE, expect_stored
from .helpers.windows import DESKTOP, PHONE, PHONE_WITH_KEYBOARD
from .holds import (
    A_MINUTE,
    HOLDING,
    answer_newest_first,
    drawn,
    expect_drawn,
    expect_held,
    expect_readable,
    held_slots,
    losing_next_reply,
    offline,
    only_hold,
)


@checkpoint
def hold_follows_form(user: User, api: Api) -> None:
    """The open form holds one slot: the room, date and times that it shows."""
    user.open(day_path(THURSDAY))
    expect_held(api, open_form(user, "Tegel", "13:00", "14:00"))
    fill(user, room="Spree", end="13:45")
    expect_held(api, slot("Spree", THURSDAY, "13:00", "13:45"))
    fill(user, day=FRIDAY, start="13:30", end="15:00")
    expect_held(api, slot("Spree", FRIDAY, "13:30", "15:00"))


@checkpoint
def held_without_gap(user: User, api: Api) -> None:
    """The slot stays held for many minutes, also after the server has failed to book it."""
    shown = slot("Spree", FRIDAY, "13:30", "15:00")
    fill(user, title="Pitch")
    with api.fail(CREATE):
        user.press(save_button(user))
        for _ in range(40):
            expect_held(api, shown, seconds=0)
            user.wait(seconds=7)


@checkpoint
def ends_with_form(user: User, api: Api) -> None:
    """Booking, Escape and the browser's Back each end the hold for good."""
    dialogs.save(user)
    expect_stored(api, "Pitch", **slot("Spree", FRIDAY, "13:30", "15:00"))
    expect_held(api)
    expect_held(api, open_form(user, "Tegel", "13:00", "14:00"))
    user.keys("Escape")
    expect_held(api)

    user.press(user.link(starting("Rooms")))
    user.press(user.item("Hudson").button(starting("Book")))
    expect(lambda: api.count("holds"), "the holds after Book on the Rooms page").to_equal(1)
    user.back()
    expect_held(api)
    user.wait(seconds=130)
    expect_held(api, seconds=0)


@checkpoint
def editing_holds_nothing(user: User, api: Api) -> None:
    """Edit booking neither holds a slot nor warns that its own is booked."""
    dialogs.open_edit(user, "Vendor call")
    user.wait(seconds=3)
    expect(reason(user), "a warning in Edit booking").to_be_hidden()
    fill(user, start="17:00")
    user.wait(seconds=3)
    expect_held(api)
    discard(user)


@checkpoint
def refused_slot(user: User, api: Api) -> None:
    """On a slot that cannot be held, the form holds nothing, and says so if it is taken."""
    free = open_form(user, "Camden", "12:00", "13:00")
    fill(user, room="Thames")
    expect(reason(user).containing(BOOKED), "the reason for a booked slot").to_be_shown()
    expect_held(api)
    fill(user, room="Camden")
    expect_held(api, free)
    expect(reason(user), "the reason after choosing a free slot").to_be_hidden()
    fill(user, start="06:00", end="07:00")
    expect_held(api, slot("Camden", THURSDAY, "06:00", "07:00"))
    fill(user, room="Thames")
    expect_held(api)
    discard(user)


@checkpoint
def reason_goes_after_booking_failed(user: User) -> None:
    """The reason goes on choosing a free slot, also after Book room was pressed on a taken one."""
    open_form(user, "Camden", "12:00", "13:00")
    fill(user, title="Clash", room="Thames")
    user.try_press(save_button(user))
    expect(reason(user), "the reason for a booked slot").to_be_shown()
    fill(user, room="Camden")
    expect(reason(user), "the reason after choosing a free slot").to_be_hidden()


@checkpoint
def reason_goes_after_late_refusal(user: User, api: Api) -> None:
    """The reason goes on choosing a free slot, also if Book room's refusal came after a change."""
    with api.hold(CREATE):
        with api.hold(HOLDING):
            fill(user, room="Thames")
            user.try_press(save_button(user))
        # A solution may lock the form while it books.
        room = field(user, "Room")
        if user.can_reach(room) and room.enabled():
            fill(user, room="Tegel")
    # It may also say why the booking has failed, until the next choice.
    fill(user, room="Camden")
    expect(reason(user), "the reason after choosing a free slot").to_be_hidden()


@checkpoint
def reason_is_in_view(user: User, api: Api) -> None:
    """In a small window, the reason is in view at either end of the form, and so is my field."""
    user.resize(*PHONE_WITH_KEYBOARD)
    for label in ("Title", "Notes"):
        with api.hold(HOLDING):
            fill(user, room="Thames")
            user.type(field(user, label), "Hi")
        expect(reason(user), "the reason for a booked slot").to_be_shown()
        user.see(reason(user), scroll=False)
        expect(field(user, label)).to_be_focused()
        user.see(field(user, label), scroll=False)
        fill(user, room="Camden")
        expect(reason(user), "the reason after choosing a free slot").to_be_hidden()
    user.resize(*DESKTOP)
    discard(user)


@checkpoint
def no_date_holds_nothing(user: User, api: Api) -> None:
    """A form whose date has been deleted holds nothing, until it has a date again."""
    shown = open_form(user, "Camden", "12:00", "13:00")
    user.press(field(user, "Date"), at=(16, 18))
    user.keys("Backspace")
    expect_held(api)
    fill(user, day=THURSDAY)
    expect_held(api, shown)


@checkpoint
def extended_without_gap(user: User, api: Api) -> None:
    """While a slow server takes in a later end, the time that the form still shows stays held."""
    with api.hold("POST|PUT /api/holds**"):
        fill(user, end="13:30")
        user.wait(seconds=2)
        expect_held(api, slot("Camden", THURSDAY, "12:00", "13:00"), seconds=0)
    expect_held(api, slot("Camden", THURSDAY, "12:00", "13:30"))
    discard(user)


@checkpoint
def says_when_held(user: User, api: Api) -> None:
    """The form says "Held for you" once its slot is held, and neither before nor on a taken one."""
    with api.hold(HOLDING):
        open_form(user, "Camden", "12:00", "13:00")
        expect(promise(user), '"Held for you" before the server has answered').to_be_hidden()
    expect(promise(user), '"Held for you"').to_be_shown()
    fill(user, room="Thames")
    expect(promise(user), '"Held for you" on a booked slot').to_be_hidden()
    fill(user, room="Camden")
    expect(promise(user), '"Held for you"').to_be_shown()


@checkpoint
def honest_while_moving(user: User, api: Api) -> None:
    """A slot is not promised while the hold is on its way there, or on its way back."""
    with api.hold(HOLDING):
        fill(user, room="Spree")
        expect_honest(user, api, slot("Spree", THURSDAY, "12:00", "13:00"))
    expect(promise(user), '"Held for you"').to_be_shown()
    with api.hold(HOLDING, reply_only=True):
        for room in ("Tegel", "Spree"):
            fill(user, room=room)
            user.wait(seconds=2)
        expect_honest(user, api, slot("Spree", THURSDAY, "12:00", "13:00"))
    expect(promise(user), '"Held for you"').to_be_shown()
    discard(user)


@checkpoint
def changed_on_slow_server(user: User, api: Api) -> None:
    """After changes that the server answers newest first, only the last slot is held."""
    with api.hold(HOLDING) as slow:
        open_form(user, "Camden", "12:00", "13:00")
        fill(user, room="Tegel")
        user.wait(seconds=2)
        answer_newest_first(slow)
    expect_held(api, slot("Tegel", THURSDAY, "12:00", "13:00"))
    with api.hold(HOLDING) as slow:
        for room in ("Camden", "Thames", "Spree"):
            fill(user, room=room)
            user.wait(seconds=2)
        answer_newest_first(slow)
    expect_held(api, slot("Spree", THURSDAY, "12:00", "13:00"))
    expect(reason(user), "the reason for a slot that the form has left").to_be_hidden()
    discard(user)


@checkpoint
def closed_on_slow_server(user: User, api: Api) -> None:
    """A hold that is confirmed only after its form has closed is ended, and the next one stays."""
    with api.hold(HOLDING, reply_only=True):
        open_form(user, "Camden", "12:00", "13:00")
        discard(user)
        second = open_form(user, "Tegel", "13:00", "14:00")
    expect_held(api, second)
    discard(user)
    expect_held(api)


@checkpoint
def books_without_hold(user: User, api: Api) -> None:
    """Book room works while holding is slow or fails, and leaves no hold behind."""
    with api.hold(HOLDING, reply_only=True):
        first = open_form(user, "Camden", "11:00", "11:30")
        fill(user, title="Slow")
        dialogs.save(user)
        expect_stored(api, "Slow", **first)
    expect_held(api)
    with api.fail(HOLDING):
        second = open_form(user, "Tegel", "14:00", "14:30")
        fill(user, title="Down")
        dialogs.save(user)
        expect_stored(api, "Down", **second)


@checkpoint
def recovers_from_outage(user: User, api: Api) -> None:
    """Within a minute after a long or short outage, just what the form then shows is held."""
    shown = open_form(user, "Camden", "12:00", "13:00")
    with offline(api):
        user.wait(seconds=150)
    expect_held(api, shown, seconds=A_MINUTE)
    discard(user)
    user.wait(seconds=A_MINUTE)

    expect_held(api, open_form(user, "Camden", "12:00", "13:00"))
    with offline(api):
        fill(user, room="Tegel")
        user.wait(seconds=5)
    expect_held(api, slot("Tegel", THURSDAY, "12:00", "13:00"), seconds=A_MINUTE)
    user.wait(seconds=A_MINUTE)

    fill(user, room="Spree")
    expect_held(api, slot("Spree", THURSDAY, "12:00", "13:00"))
    with offline(api):
        discard(user)
        user.wait(seconds=5)
    expect_held(api, seconds=A_MINUTE)


@checkpoint
def promise_runs_out(user: User, api: Api) -> None:
    """In an outage, "Held for you" goes when the hold runs out, even if it was confirmed late."""
    expect_reconnected(user)
    with disconnected(api):
        with api.hold(HOLDING, reply_only=True):
            open_form(user, "Camden", "12:00", "13:00")
            user.wait(seconds=7)
        with api.fail("* /api/**", status=0):
            user.wait(seconds=105)
            expect_held(api, seconds=20)
            expect(promise(user), '"Held for you" after the hold has run out').to_be_hidden()
    expect(promise(user), '"Held for you" after the outage', seconds=A_MINUTE).to_be_shown()
    discard(user)


@checkpoint
def reply_never_arrives(user: User, api: Api) -> None:
    """A hold whose reply was lost in an outage still follows its form, and ends with it."""
    expect_reconnected(user)
    with losing_next_reply(api):
        open_form(user, "Camden", "12:00", "13:00")
        with offline(api):
            fill(user, room="Tegel")
        expect_held(api, slot("Tegel", THURSDAY, "12:00", "13:00"), seconds=A_MINUTE)
    discard(user)
    expect_reconnected(user)
    with losing_next_reply(api):
        open_form(user, "Camden", "12:00", "13:00")
        with offline(api):
            discard(user)
        expect_held(api, seconds=A_MINUTE)


@checkpoint
def own_other_tab(user: User, api: Api) -> None:
    """My hold from another tab is neither drawn nor touched by a form in this one."""
    first = open_form(user, "Camden", "12:00", "13:00")
    user.new_tab(day_path(THURSDAY))
    expect(drawn(user, NORA), "my own hold on the grid").to_be_hidden()
    expect_held(api, first, open_form(user, "Tegel", "13:00", "14:00"))
    discard(user)
    expect_held(api, first)


@checkpoint
def lost_reply_spares_other_tab(user: User, api: Api) -> None:
    """Clearing up after a lost reply leaves the other tab's hold alone, even on the same slot."""
    expect_reconnected(user)
    with losing_next_reply(api):
        shared = open_form(user, "Camden", "12:00", "13:00")
        with offline(api):
            discard(user)
        for _ in range(A_MINUTE // 2):
            expect(held_slots(api), f"the slots held for {NORA}").to_contain(shared)
            user.wait(seconds=2)
        user.switch_to(0)
        discard(user)
        expect_held(api)
    user.switch_to(1)
    user.close_tab()
    user.switch_to(0)


@checkpoint
def colleagues_hold_is_drawn(user: User, api: Api) -> None:
    """A colleague's hold appears, moves and goes, in the day view and in its room's week."""
    user.open(day_path(THURSDAY))
    yuki = second_user(user, YUKI, day_path(THURSDAY), timezone=LONDON)
    open_form(yuki, "Camden", "12:00", "13:00")
    expect_drawn(user, YUKI, "Camden", "12:00", "13:00")
    fill(yuki, room="Tegel", end="13:30")
    expect_drawn(user, YUKI, "Tegel", "12:00", "13:30")
    user.open(week_path("Camden", THURSDAY))
    expect(drawn(user, YUKI), "a hold on Tegel in Camden’s week").to_be_hidden()
    user.choose(user.field(starting("Room")), starting("Tegel"))
    expect_drawn(user, YUKI, "Thu", "12:00", "13:30")
    discard(yuki)
    expect(drawn(user, YUKI), "the hold after its form has closed").to_be_hidden()


@checkpoint
def takes_freed_slot(user: User, api: Api) -> None:
    """The form says who holds its slot, and holds it within a minute after they let go."""
    user.open(day_path(THURSDAY))
    yuki = second_user(user, YUKI, day_path(THURSDAY), timezone=LONDON)
    wanted = open_form(yuki, "Spree", "12:00", "13:00")
    open_form(user, "Camden", "12:00", "13:00")
    fill(user, room="Spree")
    expect(reason(user).containing(YUKI), "the reason for a held slot").to_be_shown()
    fill(user, title="Clash")
    user.try_press(save_button(user))
    discard(yuki)
    expect_held(api, wanted, seconds=A_MINUTE)
    expect(reason(user), "the reason after the slot has come free").to_be_hidden()
    discard(user)


@checkpoint
def drawn_after_outage(user: User, api: Api) -> None:
    """After an outage, the grid has the holds that began meanwhile, and not those that ended."""
    only_hold(api, 901, YUKI, slot("Camden", THURSDAY, "12:00", "13:00"))
    user.reload()
    expect_drawn(user, YUKI, "Camden", "12:00", "13:00")
    with offline(api):
        only_hold(api, 902, LEILA, slot("Spree", THURSDAY, "11:00", "12:30"))
        user.wait(seconds=5)
    expect(drawn(user, YUKI), "the hold that has ended", seconds=A_MINUTE).to_be_hidden()
    expect_drawn(user, LEILA, "Spree", "11:00", "12:30", seconds=A_MINUTE)


@checkpoint
def short_hold_is_readable(user: User, api: Api) -> None:
    """On a phone, a hold of 15 minutes has all of its words, in the day and in the week."""
    only_hold(api, 903, AMARA, slot("Thames", THURSDAY, "11:00", "11:15"))
    user.resize(*PHONE)
    for path, column in ((week_path("Thames", THURSDAY), "Thu"), (day_path(THURSDAY), "Thames")):
        user.open(path)
        expect_drawn(user, AMARA, column, "11:00", "11:15")
        expect_readable(user, AMARA)
    user.resize(*DESKTOP)


@checkpoint
def form_opens_on_a_hold(user: User, api: Api) -> None:
    """A click or a drag that starts on a colleague's hold opens the form for that time."""
    only_hold(api, 904, AMARA, slot("Camden", THURSDAY, "12:00", "13:00"))
    user.reload()
    expect_drawn(user, AMARA, "Camden", "12:00", "13:00")
    grid.click_slot(user, "Camden", "12:00")
    dialogs.expect_form(user, "Camden", THURSDAY, "12:00", "12:30")
    discard(user)
    grid.select_slots(user, "Camden", "12:30", "13:30")
    dialogs.expect_form(user, "Camden", THURSDAY, "12:30", "13:30")
