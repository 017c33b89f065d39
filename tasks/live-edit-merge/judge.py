from judgefarm_kit import Api, User, checkpoint, expect

from .editing import (
    DAY,
    NOTES,
    OTHER_DAY,
    TITLE,
    Editing,
    click_save,
    expect_attendees,
    expect_conflicts,
    expect_revealed,
    expect_value,
    keep_mine,
    slow_save,
    staying_put,
    use_theirs,
)
from .helpers import dialogs, grid
from .helpers.connection import SOCKET
from .helpers.dialogs import expect_form, expect_in_dialog, field, fill, save_button
from .helpers.grid import day_path
from .helpers.names import time_range
from .helpers.sample import DIEGO, FELIX, LEILA, LONG_DAY, PEOPLE, ROOMS, YUKI, slot
from .helpers.stored import CHANGE, LIST, expect_stored
from .helpers.windows import DESKTOP, PHONE


@checkpoint
def untouched_parts_follow(user: User, api: Api) -> None:
    """Parts that I left alone or changed back follow, and one press saves both our changes."""
    booking = Editing(user, api)
    fill(user, title="Mine", room="Tegel")
    fill(user, room="Thames")
    theirs = slot("Spree", OTHER_DAY, "13:00", "15:30")
    booking.change(notes="Slides", **theirs)
    expect_form(user, "Spree", OTHER_DAY, "13:00", "15:30")
    expect_value(user, "Notes", "Slides")
    expect_value(user, "Title", "Mine")
    expect_conflicts(user)
    dialogs.save(user)
    expect_stored(api, "Mine", notes="Slides", **theirs)


@checkpoint
def time_follows_exactly(user: User, api: Api) -> None:
    """A move into the second turn of a repeated hour is shown and saved as it is."""
    booking = Editing(user, api)
    fill(user, notes="Mine")
    theirs = {"start": f"{LONG_DAY}T01:15:00Z", "end": f"{LONG_DAY}T03:00:00Z"}
    booking.change(roomId=ROOMS["Camden"], **theirs)
    expect_form(user, "Camden", LONG_DAY, "01:15 GMT", "03:00")
    dialogs.save(user)
    expect_stored(api, TITLE, notes="Mine", **theirs)


@checkpoint
def typing_is_undisturbed(user: User, api: Api) -> None:
    """Changes to other parts leave my focus, my caret, a trailing space and half a date alone."""
    booking = Editing(user, api)
    user.press(field(user, "Title"))
    user.keys("End")
    user.write(" ")
    booking.change(notes="One")
    user.write("call")
    user.keys(*["ArrowLeft"] * 4)
    booking.change(**slot("Spree", DAY, "12:00", "13:00"))
    user.write("x ")
    expect_value(user, "Title", f"{TITLE} x call")
    user.press(field(user, "Date"), at=(16, 16))
    user.keys("Backspace")
    booking.change(notes="Two")
    expect_value(user, "Notes", "Two")
    expect_value(user, "Date", "")
    expect(field(user, "Date")).to_be_focused()


@checkpoint
def attendees_merge(user: User, api: Api) -> None:
    """Their additions and removals join my own ticks, person by person."""
    booking = Editing(user, api)
    fill(user, attendees=[YUKI])
    booking.change(attendeeIds=[PEOPLE[LEILA]])
    expect_attendees(user, YUKI, LEILA)
    fill(user, attendees=[LEILA])
    booking.change(attendeeIds=[PEOPLE[LEILA], PEOPLE[DIEGO], PEOPLE[FELIX]])
    expect_attendees(user, YUKI, DIEGO, FELIX)
    dialogs.save(user)
    stored = api.row("bookings", title=TITLE)["attendeeIds"]
    expect(set(stored), "the saved attendees").to_equal({PEOPLE[n] for n in (YUKI, DIEGO, FELIX)})


@checkpoint
def conflicts_offer_choice(user: User, api: Api) -> None:
    """Each conflict keeps my value, shows theirs, and blocks saving until it is settled."""
    booking = Editing(user, api)
    fill(user, title="Mine", room="Tegel", end="11:30", notes="Cake")
    booking.change(title="Launch", notes="Slides", **slot("Spree", OTHER_DAY, "10:00", "11:00"))
    expect_conflicts(user, "title", "room", "time", "notes")
    expect_form(user, "Tegel", DAY, "10:00", "11:30")
    expect_in_dialog(user, "Launch", "Slides", "Spree", "20 March")
    expect(user.dialog().text(time_range("10:00", "11:00")), "their time").to_be_shown()
    user.press(keep_mine(user, "title"))
    user.press(use_theirs(user, "time"))
    user.press(keep_mine(user, "room"))
    expect_conflicts(user, "notes")
    expect_form(user, "Tegel", OTHER_DAY, "10:00", "11:00")
    user.try_press(save_button(user))
    user.press(field(user, "Title"))
    user.keys("Enter")
    expect_stored(api, "Launch", notes="Slides", roomId=ROOMS["Spree"])
    user.press(use_theirs(user, "notes"))
    dialogs.save(user)
    expect_stored(api, "Mine", notes="Slides", **slot("Tegel", OTHER_DAY, "10:00", "11:00"))


@checkpoint
def conflicts_stay_current(user: User, api: Api) -> None:
    """A conflict shows their latest value, and goes when we agree or they take the change back."""
    booking = Editing(user, api)
    fill(user, title="Mine", room="Tegel", notes="Cake")
    booking.change(title="Launch", notes="Slides", roomId=ROOMS["Spree"])
    booking.change(title="Liftoff", notes=NOTES)
    expect_conflicts(user, "title", "room")
    expect_in_dialog(user, "Liftoff")
    fill(user, room="Spree")
    expect_conflicts(user, "title")
    booking.change(title="Mine")
    expect_conflicts(user)
    expect_value(user, "Notes", "Cake")


@checkpoint
def taking_mine_back(user: User, api: Api) -> None:
    """A part in conflict that I change back takes their value."""
    booking = Editing(user, api)
    fill(user, room="Tegel", end="11:30")
    booking.change(**slot("Spree", DAY, "10:00", "12:00"))
    expect_conflicts(user, "room", "time")
    fill(user, room="Thames", end="11:00")
    expect_conflicts(user)
    expect_form(user, "Spree", DAY, "10:00", "12:00")


@checkpoint
def choices_last(user: User, api: Api) -> None:
    """What I took from them follows again, and what I kept is asked about only if it changes."""
    booking = Editing(user, api)
    fill(user, title="Mine", notes="Cake")
    booking.change(title="Launch", notes="Slides")
    user.press(keep_mine(user, "title"))
    user.press(use_theirs(user, "notes"))
    booking.change(notes="Handouts")
    expect_value(user, "Notes", "Handouts")
    expect_conflicts(user)
    booking.change(title="Liftoff")
    expect_conflicts(user, "title")
    expect_value(user, "Title", "Mine")


@checkpoint
def own_save_is_no_conflict(user: User, api: Api) -> None:
    """My save's event may come before its reply, and after I have typed on."""
    Editing(user, api)
    fill(user, title="Mine ")
    with api.hold(CHANGE, reply_only=True):
        with api.hold(SOCKET):
            user.press(save_button(user))
            user.press(field(user, "Title"))
            user.keys("End")
            user.write("too")
        expect_stored(api, "Mine", notes=NOTES)
        expect_conflicts(user)
    expect_conflicts(user)


@checkpoint
def typing_on_is_kept(user: User, api: Api) -> None:
    """What I type while a save is on its way stays in the form, and the next press stores it."""
    Editing(user, api)
    fill(user, title="Mine")
    with slow_save(user, api):
        fill(user, notes="Cake")
    expect_stored(api, "Mine", notes=NOTES)
    expect_value(user, "Notes", "Cake")
    dialogs.save(user)
    expect_stored(api, "Mine", notes="Cake")


@checkpoint
def undoing_while_saving(user: User, api: Api) -> None:
    """Going back to the old room and attendees while a save is on its way is a change of mine."""
    Editing(user, api)
    fill(user, room="Tegel", attendees=[YUKI])
    with slow_save(user, api):
        fill(user, room="Thames", attendees=[YUKI])
    expect_form(user, "Thames", DAY, "10:00", "11:00")
    expect_attendees(user, FELIX)
    dialogs.save(user)
    expect_stored(api, TITLE, roomId=ROOMS["Thames"], attendeeIds=[PEOPLE[FELIX]])


@checkpoint
def unheard_change_is_merged(user: User, api: Api) -> None:
    """One press saves on top of a change that had not reached the page."""
    booking = Editing(user, api)
    fill(user, title="Mine", attendees=[YUKI])
    booking.change_unheard(notes="Slides", attendeeIds=[])
    dialogs.save(user)
    expect_stored(api, "Mine", notes="Slides", attendeeIds=[PEOPLE[YUKI]])


@checkpoint
def press_stores_its_moment(user: User, api: Api) -> None:
    """A save that their change overtakes does not store what I have typed since the press."""
    booking = Editing(user, api)
    fill(user, title="Mine")
    with api.hold(CHANGE):
        user.press(save_button(user))
        fill(user, notes="Half a sen", attendees=[YUKI])
        booking.change_unheard(roomId=ROOMS["Spree"])
    expect_stored(api, "Mine", notes=NOTES, roomId=ROOMS["Spree"], attendeeIds=[PEOPLE[FELIX]])
    expect_value(user, "Notes", "Half a sen")
    expect_attendees(user, FELIX, YUKI)


@checkpoint
def unheard_conflict_stops_save(user: User, api: Api) -> None:
    """A conflicting change that overtakes my save is offered as a choice, and not overwritten."""
    booking = Editing(user, api)
    fill(user, title="Mine", notes="Cake")
    with api.hold(CHANGE):
        user.press(save_button(user))
        booking.change(title="Launch")
    expect_conflicts(user, "title")
    expect_stored(api, "Launch", notes=NOTES)
    user.press(keep_mine(user, "title"))
    booking.change_unheard(notes="Slides")
    user.press(save_button(user))
    expect_conflicts(user, "notes")
    expect_stored(api, "Launch", notes="Slides")


@checkpoint
def failed_save_keeps_mine(user: User, api: Api) -> None:
    """After a failed save, my changes survive theirs, and saving again stores both."""
    booking = Editing(user, api)
    fill(user, title="Mine")
    with api.fail(CHANGE):
        user.press(save_button(user))
        booking.change(notes="Slides")
    expect_value(user, "Title", "Mine")
    dialogs.save(user)
    expect_stored(api, "Mine", notes="Slides")


@checkpoint
def answer_to_save_lost(user: User, api: Api) -> None:
    """After a save that was stored without an answer, one press stores a new title or the old."""
    for title in ("Mine too", TITLE):
        booking = Editing(user, api)
        fill(user, title="Mine")
        booking.save_without_answer(title="Mine")
        # A solution may find out that the save was stored, and close the form.
        user.wait(seconds=5)
        if not user.dialog().shown():
            dialogs.open_edit(user, "Mine")
        fill(user, title=title)
        dialogs.save(user)
        expect_stored(api, title, notes=NOTES)


@checkpoint
def long_break(user: User, api: Api) -> None:
    """After a long break the form catches up, also with a booking that is on another day."""
    booking = Editing(user, api)
    fill(user, title="Mine")
    booking.change_during_long_break(**slot("Thames", OTHER_DAY, "14:00", "15:00"))
    expect_form(user, "Thames", OTHER_DAY, "14:00", "15:00")
    booking.change_during_long_break(title="Launch", notes="Slides")
    expect_value(user, "Notes", "Slides")
    expect_value(user, "Title", "Mine")
    expect_conflicts(user, "title")


@checkpoint
def opened_while_catching_up(user: User, api: Api) -> None:
    """A form that I open after a long break, before the day has loaded again, catches up too."""
    booking = Editing(user, api, is_open=False)
    with api.hold(LIST):
        booking.change_during_long_break(**slot("Thames", OTHER_DAY, "14:00", "15:00"))
        # A solution may have found out without a list.
        if not grid.booking(user, TITLE).shown():
            return
        dialogs.open_edit(user, TITLE)
    expect_form(user, "Thames", OTHER_DAY, "14:00", "15:00")


@checkpoint
def cancelled_meanwhile(user: User, api: Api) -> None:
    """When they cancel the booking, the form says so and keeps what I typed."""
    booking = Editing(user, api)
    fill(user, title="Mine")
    booking.change(status="cancelled")
    expect_in_dialog(user, "This booking has been cancelled")
    expect_value(user, "Title", "Mine")


@checkpoint
def my_other_window(user: User, api: Api) -> None:
    """What I save in another window arrives live, and merges as a colleague's change does."""
    Editing(user, api)
    fill(user, title="Mine")
    other = user.another()
    other.open(day_path(DAY))
    dialogs.open_edit(other, TITLE)
    fill(other, title="Launch", room="Spree")
    dialogs.save(other)
    expect_form(user, "Spree", DAY, "10:00", "11:00")
    expect_conflicts(user, "title")


@checkpoint
def conflict_moves_nothing(user: User, api: Api) -> None:
    """The field that I am in stays in its place when a conflict appears, in either window."""
    for size in (DESKTOP, PHONE):
        user.resize(*size)
        booking = Editing(user, api)
        fill(user, title="Mine", room="Tegel", notes="Cake")
        with staying_put(user, "Notes"):
            booking.change(title="Launch")
            expect_conflicts(user, "title")
        with staying_put(user, "Title"):
            booking.change(notes="Slides", roomId=ROOMS["Spree"])
            expect_conflicts(user, "title", "room", "notes")


@checkpoint
def saving_shows_the_conflict(user: User, api: Api) -> None:
    """On a phone, a conflict that stops a save comes into sight, be it open already or new."""
    user.resize(*PHONE)
    booking = Editing(user, api)
    fill(user, title="Mine", notes="Cake")
    booking.change(title="Launch")
    click_save(user)
    expect_revealed(user, "title", "Launch")
    user.press(keep_mine(user, "title"))
    booking.change_unheard(notes="Slides")
    user.press(field(user, "Title"))
    user.keys("Enter")
    expect_revealed(user, "notes", "Slides")


@checkpoint
def focus_returns_to_the_field(user: User, api: Api) -> None:
    """The focus goes from a conflict's button to the field, whether I settle it or they do."""
    user.resize(*DESKTOP)
    booking = Editing(user, api)
    fill(user, title="Mine", end="11:30", notes="Cake")
    booking.change(title="Launch", notes="Slides", **slot("Thames", DAY, "12:00", "13:00"))
    user.tab_to(use_theirs(user, "time"))
    user.keys("Enter")
    expect(field(user, "Date")).to_be_focused()
    user.tab_to(keep_mine(user, "title"))
    booking.change(title=TITLE)
    expect(field(user, "Title")).to_be_focused()
    user.tab_to(keep_mine(user, "notes"))
    user.keys("Enter")
    expect(field(user, "Notes")).to_be_focused()
