from contextlib import ExitStack

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import sign_in
from .helpers.connection import SOCKET, disconnected, expect_reconnected
from .helpers.dialogs import field, fill, save_button
from .helpers.grid import booking, day_path, expect_placed
from .helpers.names import starting
from .helpers.sample import AMARA, NORA, PEOPLE, ROOMS, slot
from .helpers.stored import (
    CANCEL,
    CHANGE,
    CREATE,
    add_booking,
    expect_not_stored,
    expect_stored,
    log_event,
)
from .helpers.toasts import outwait_toasts
from .helpers.windows import DESKTOP, PHONE
from .scenes import (
    book,
    colleague_moves,
    colleague_takes_camden,
    draft,
    hour_in,
    open_day,
)
from .waiting import (
    DISMISS,
    SENDING_SECONDS,
    WRITES,
    await_refusal,
    await_sending,
    counter,
    dismiss_in_dialog,
    expect_all_saved,
    expect_marked,
    expect_waiting,
    offline,
    patchy,
    refusal,
    refusal_message,
    swallowing,
)


@checkpoint
def changes_wait(user: User, api: Api) -> None:
    """Offline, each kind of change is shown, marked and counted. Later it is saved."""
    day = "2026-04-13"
    open_day(user, api, day, Audit=9, Brief=11, Chat=13)
    with offline(api):
        book(user, "Demo", "Camden", 9)
        expect_waiting(user, 1)
        grid.move(user, "Audit", "Camden", "11:00")
        dialogs.open_edit(user, "Brief")
        fill(user, title="Recap")
        dialogs.save(user)
        dialogs.cancel(user, "Chat")
        expect_waiting(user, 4)
        expect_placed(user, "Demo", "Camden", "09:00", "10:00")
        expect_placed(user, "Audit", "Camden", "11:00", "12:00")
        expect(booking(user, "Chat"), "the cancelled booking").to_be_hidden()
        for title in ("Demo", "Audit", "Recap"):
            expect_marked(user, title)
    expect_all_saved(user)
    expect_stored(api, "Demo", **hour_in("Camden", day, 9))
    expect_stored(api, "Audit", **hour_in("Camden", day, 11))
    expect_stored(api, "Recap", **hour_in("Thames", day, 11))
    expect_stored(api, "Chat", status="cancelled")
    expect_marked(user, "Demo", marked=False)


@checkpoint
def long_title_keeps_the_mark(user: User, api: Api) -> None:
    """A short booking with a long title shows "Waiting" too."""
    day, title = "2026-04-14", "Quarterly review of the northern region with all team leads"
    add_booking(api, title, NORA, **slot("Thames", day, "09:00", "09:30"))
    open_day(user, api, day)
    with patchy(api):
        grid.move(user, title, "Camden", "09:00")
        expect_marked(user, title)
    expect_all_saved(user)


@checkpoint
def kept_over_reload(user: User, api: Api) -> None:
    """After a reload, both pages show what waits. It is sent though the socket never broke."""
    day, other_day = "2026-04-15", "2026-04-16"
    open_day(user, api, day, Essay=9)
    with patchy(api):
        dialogs.open_edit(user, "Essay")
        fill(user, day=other_day)
        dialogs.save(user)
        user.open(day_path(other_day))
        expect_placed(user, "Essay", "Thames", "09:00", "10:00")
        book(user, "Forum", "Camden", 9)
        user.open("/bookings")
        expect_waiting(user, 2)
        expect_marked(user, "Essay")
        expect_marked(user, "Forum")
        expect_marked(user, "Board preparation", marked=False)
    expect_all_saved(user)
    expect_stored(api, "Essay", **hour_in("Thames", other_day, 9))
    expect_stored(api, "Forum", **hour_in("Camden", other_day, 9))


@checkpoint
def changes_build_on_each_other(user: User, api: Api) -> None:
    """Two bookings swap places by way of a third slot, and new ones are moved and cancelled."""
    day = "2026-04-17"
    open_day(user, api, day, Guild=9, Huddle=11)
    with offline(api):
        grid.move(user, "Guild", "Thames", "13:00")
        grid.move(user, "Huddle", "Thames", "09:00")
        grid.move(user, "Guild", "Thames", "11:00")
        book(user, "Intro", "Camden", 9)
        grid.move(user, "Intro", "Camden", "11:00")
        book(user, "Jam", "Camden", 13)
        dialogs.cancel(user, "Jam")
    expect_all_saved(user)
    expect_stored(api, "Guild", **hour_in("Thames", day, 11))
    expect_stored(api, "Huddle", **hour_in("Thames", day, 9))
    expect_stored(api, "Intro", **hour_in("Camden", day, 11))
    expect(api.count("bookings", title="Jam", status="confirmed"), "bookings of Jam").to_equal(0)


@checkpoint
def new_change_waits_its_turn(user: User, api: Api) -> None:
    """A slot that a waiting move frees can be booked while that move is still on its way."""
    day = "2026-04-20"
    open_day(user, api, day, Kickoff=9)
    with patchy(api):
        grid.move(user, "Kickoff", "Thames", "11:00")
    with api.hold(CHANGE) as held:
        expect(lambda: held.requests, "the move, sent again", seconds=SENDING_SECONDS).to_be_true()
        draft(user, "Lab", "Thames", 9)
        user.press(save_button(user))
    expect_all_saved(user)
    expect_stored(api, "Kickoff", **hour_in("Thames", day, 11))
    expect_stored(api, "Lab", **hour_in("Thames", day, 9))


@checkpoint
def never_shown_twice(user: User, api: Api) -> None:
    """A new booking is shown once, where I last put it, when its event comes before the answer."""
    day = "2026-04-22"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Memo", "Camden", 9)
        grid.move(user, "Memo", "Camden", "11:00")
    with api.hold(CREATE, reply_only=True) as held:
        expect(lambda: held.requests, "the booking, sent", seconds=SENDING_SECONDS).to_be_true()
        expect(booking(user, "Memo").count(), "the bookings shown as Memo").to_equal(1)
        expect_placed(user, "Memo", "Camden", "11:00", "12:00")
        user.reload()
        expect(booking(user, "Memo").count(), "the same after a reload").to_equal(1)
    expect_all_saved(user)
    expect_stored(api, "Memo", **hour_in("Camden", day, 11))
    expect(booking(user, "Memo")).to_have_count(1)


@checkpoint
def answer_to_booking_lost(user: User, api: Api) -> None:
    """A booking whose very first request arrived, without an answer, is saved once."""
    day = "2026-04-23"
    open_day(user, api, day)
    before = len(api.requests(CREATE))
    with patchy(api):
        book(user, "Notes", "Camden", 9)
        sent = expect(lambda: api.requests(CREATE)[before:], "a request to book").to_be_true()
        with disconnected(api):
            # This is what the server does with a request that reaches it.
            stored = add_booking(api, "Notes", NORA, **hour_in("Camden", day, 9))
            log_event(api, stored, "created")
            if key := sent[0].headers.get("idempotency-key"):
                known = {"key": key, "personId": PEOPLE[NORA], "table": "bookings"}
                api.data["idempotencyKeys"].append({"id": 1000, "rowId": stored["id"], **known})
    expect_all_saved(user)
    expect_stored(api, "Notes", **hour_in("Camden", day, 9))
    expect(booking(user, "Notes")).to_have_count(1)


@checkpoint
def answer_to_change_lost(user: User, api: Api) -> None:
    """A move or a cancellation whose answer was lost is no conflict, and the next one follows."""
    day = "2026-04-24"
    open_day(user, api, day, Offer=9, Panel=13)

    def lose_answer_to(route: str) -> None:
        with api.hold(route, reply_only=True) as held:
            expect(lambda: held.requests, "the change, sent", seconds=SENDING_SECONDS).to_be_true()
            user.reload()
        expect_all_saved(user)

    with patchy(api):
        grid.move(user, "Offer", "Camden", "09:00")
        grid.move(user, "Offer", "Camden", "11:00")
    lose_answer_to(CHANGE)
    expect_stored(api, "Offer", **hour_in("Camden", day, 11))
    with patchy(api):
        dialogs.cancel(user, "Panel")
    lose_answer_to(CANCEL)
    expect_stored(api, "Panel", status="cancelled")


@checkpoint
def answer_never_comes(user: User, api: Api) -> None:
    """A change without an answer waits after half a minute, and a hanging retry blocks nothing."""
    open_day(user, api, "2026-04-26", Query=9)
    with swallowing(api) as recover:
        dialogs.open_edit(user, "Query")
        fill(user, notes="Maps")
        user.press(save_button(user))
        expect(user.dialog(), "the dialog after half a minute", seconds=31).to_be_hidden()
        expect_marked(user, "Query")
        user.wait(seconds=40)
        recover()
        expect_all_saved(user)
        expect_stored(api, "Query", notes="Maps")


@checkpoint
def open_form_carries_on(user: User, api: Api) -> None:
    """The form of a waiting booking keeps what I typed while the booking is sent, and saves it."""
    day = "2026-04-27"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Quiz", "Camden", 9)
        grid.move(user, "Quiz", "Camden", "11:00")
        dialogs.open_edit(user, "Quiz")
        fill(user, notes="Pens")
    user.wait(SENDING_SECONDS)
    expect_stored(api, "Quiz", **hour_in("Camden", day, 11))
    expect(field(user, "Notes"), "the form’s notes after sending").to_have_value("Pens")
    dialogs.save(user)
    expect_all_saved(user)
    expect_stored(api, "Quiz", **hour_in("Camden", day, 11), notes="Pens")


@checkpoint
def server_fault_is_no_refusal(user: User, api: Api) -> None:
    """A waiting change outlasts three minutes of server faults."""
    day = "2026-04-28"
    open_day(user, api, day, Review=9)
    with patchy(api):
        grid.move(user, "Review", "Thames", "11:00")
    with api.fail(WRITES, status=503):
        user.wait(seconds=180)
        expect_waiting(user, 1)
    expect_all_saved(user)
    expect_stored(api, "Review", **hour_in("Thames", day, 11))


@checkpoint
def colleague_is_not_overwritten(user: User, api: Api) -> None:
    """Neither of my two waiting moves replaces a colleague's, though the page has heard of it."""
    day = "2026-04-29"
    open_day(user, api, day, Sprint=9)
    with patchy(api):
        with disconnected(api):
            grid.move(user, "Sprint", "Thames", "11:00")
            grid.move(user, "Sprint", "Thames", "13:00")
            colleague_moves(api, "Sprint", hour_in("Camden", day, 10))
        expect_reconnected(user)
    await_sending(user)
    expect_stored(api, "Sprint", **hour_in("Camden", day, 10))
    expect_placed(user, "Sprint", "Camden", "10:00", "11:00")
    expect(refusal(user, "Sprint"), "the message about Sprint").to_be_shown()
    user.press(refusal_message(user, "Sprint").button(DISMISS))


@checkpoint
def answer_lost_and_overtaken(user: User, api: Api) -> None:
    """A move that took effect unanswered is not called refused when a colleague moves it on."""
    day = "2026-04-25"
    open_day(user, api, day, Poll=9)
    with patchy(api):
        grid.move(user, "Poll", "Thames", "11:00")
    with api.hold(SOCKET), api.hold(CHANGE, reply_only=True) as held:
        expect(lambda: held.requests, "the change, sent", seconds=SENDING_SECONDS).to_be_true()
        colleague_moves(api, "Poll", hour_in("Camden", day, 10))
        user.reload()
    expect_all_saved(user)
    expect_stored(api, "Poll", **hour_in("Camden", day, 10))


@checkpoint
def refusals_are_reported(user: User, api: Api) -> None:
    """Four refusals do not block a fifth change, and each is explained until it is dismissed."""
    day = "2026-04-30"
    refused = {"Talk": 9, "Update": 10, "Vote": 11, "Wrap": 12}
    open_day(user, api, day, **refused, Yoga=13)
    with offline(api):
        for title, hour in refused.items():
            grid.move(user, title, "Camden", f"{hour:02}:00")
        grid.move(user, "Yoga", "Camden", "13:00")
        colleague_takes_camden(api, day, until="13:00")
    await_sending(user)
    expect_stored(api, "Yoga", **hour_in("Camden", day, 13))
    expect_placed(user, "Talk", "Thames", "09:00", "10:00")
    user.wait(seconds=120)
    expect(refusal(user, "Yoga"), "a message about the change that was saved").to_be_hidden()
    for title in refused:
        message = refusal_message(user, title)
        expect(refusal(user, title), f"the message about {title}").to_be_shown()
        expect(message.text("already booked"), f"the reason for {title}").to_be_shown()
        user.press(message.button(DISMISS))
        expect(refusal(user, title), f"the message about {title}, dismissed").to_be_hidden()


@checkpoint
def focus_outlasts_sending(user: User, api: Api) -> None:
    """A new booking keeps the focus while it is sent, and gets it back from its details."""
    open_day(user, api, "2026-05-01")
    with patchy(api):
        book(user, "Rota", "Camden", 9)
        user.tab_to(booking(user, "Rota"))
    expect_all_saved(user)
    expect(booking(user, "Rota")).to_be_focused()
    with patchy(api):
        book(user, "Shift", "Camden", 11)
        user.tab_to(booking(user, "Shift"))
        user.keys("Enter")
    expect(
        lambda: api.count("bookings", title="Shift"), "bookings of Shift", seconds=SENDING_SECONDS
    ).to_equal(1)
    await_sending(user)
    user.keys("Escape")
    expect(booking(user, "Shift")).to_be_focused()


@checkpoint
def drag_outlasts_sending(user: User, api: Api) -> None:
    """A new booking that is sent while I drag it goes to the room in which I let go."""
    day = "2026-05-02"
    open_day(user, api, day)
    with ExitStack() as mouse:
        with patchy(api):
            book(user, "Tour", "Camden", 9)
            mouse.enter_context(grid.moving(user, "Tour", "Thames", "11:00"))
        await_sending(user)
    expect_all_saved(user)
    # The time is left open, since the grid may shift under the pointer when the count goes.
    expect_stored(api, "Tour", roomId=ROOMS["Thames"])


@checkpoint
def message_over_a_dialog(user: User, api: Api) -> None:
    """On a phone, a message is in sight at the end of a form, and I dismiss it and type on."""
    day = "2026-05-03"
    open_day(user, api, day, Union=9)
    with patchy(api):
        grid.move(user, "Union", "Camden", "09:00")
        colleague_takes_camden(api, day)
        outwait_toasts(user)
        user.resize(*PHONE)
        dialogs.open_new(user)
        fill(user, notes="Tea")
        user.see(save_button(user))
    await_refusal(user, "Union")
    expect(field(user, "Notes")).to_be_focused()
    user.see(refusal(user, "Union"), scroll=False)
    user.reach(user.button(DISMISS), scroll=False)
    dismiss_in_dialog(user, "Union")
    expect(field(user, "Notes"), "the form’s notes").to_have_value("Tea")
    user.resize(*DESKTOP)


@checkpoint
def form_outlives_a_refusal(user: User, api: Api) -> None:
    """The form of a new booking that is refused stays open, and books it at another time."""
    day = "2026-05-04"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Visit", "Camden", 9)
        colleague_takes_camden(api, day)
        outwait_toasts(user)
        dialogs.open_edit(user, "Visit")
        fill(user, notes="Keys")
    await_refusal(user, "Visit")
    expect(field(user, "Notes"), "the form’s notes after the refusal").to_have_value("Keys")
    dismiss_in_dialog(user, "Visit")
    fill(user, start="11:00")
    dialogs.save(user)
    expect_all_saved(user)
    expect_stored(api, "Visit", **hour_in("Camden", day, 11), notes="Keys")


@checkpoint
def message_outlasts_a_reload(user: User, api: Api) -> None:
    """A message that came during a dialog outlasts that and a reload, until I dismiss it."""
    day = "2026-05-07"
    open_day(user, api, day, Walk=9)
    with patchy(api):
        grid.move(user, "Walk", "Camden", "09:00")
        colleague_takes_camden(api, day)
        dialogs.open_new(user)
    await_refusal(user, "Walk")
    user.press(dialogs.dialog_button(user, "Discard"))
    user.see(refusal(user, "Walk"))
    user.reload()
    expect(refusal(user, "Walk"), "the message after a reload").to_be_shown()
    user.press(refusal_message(user, "Walk").button(DISMISS))
    user.reload()
    expect(refusal(user, "Walk"), "the dismissed message after a reload").to_be_hidden()


@checkpoint
def many_messages(user: User, api: Api) -> None:
    """On a phone, a seventh message is in sight, all can be read, and the page can be used."""
    day = "2026-05-08"
    hours = {"Art": 9, "Bees": 10, "Cars": 11, "Dice": 12, "Eggs": 13, "Figs": 14, "Golf": 15}
    open_day(user, api, day, **hours)
    last = api.row("bookings", title="Golf")["id"]
    with api.fail(f"PATCH /api/bookings/{last}", status=0):
        with patchy(api):
            for title, hour in hours.items():
                grid.move(user, title, "Camden", f"{hour:02}:00")
            colleague_takes_camden(api, day, until="16:00")
            user.resize(*PHONE)
        await_refusal(user, "Figs")
        outwait_toasts(user)
    await_refusal(user, "Golf")
    user.see(refusal(user, "Golf"), scroll=False)
    user.reach(user.link("Rooms"))
    user.reach(user.button(starting("New booking")))
    for title in hours:
        user.see(refusal(user, title))
    user.resize(*DESKTOP)
    for title in hours:
        user.press(refusal_message(user, title).button(DISMISS))


@checkpoint
def changes_from_two_tabs(user: User, api: Api) -> None:
    """Changes that wait in two tabs are all saved after one tab is closed and one reloaded."""
    day = "2026-05-05"
    open_day(user, api, day, Alpha=9, Beta=11)
    user.new_tab(day_path(day))
    with patchy(api):
        grid.move(user, "Alpha", "Camden", "09:00")
        user.switch_to(0)
        grid.move(user, "Beta", "Camden", "11:00")
        user.switch_to(1)
        user.close_tab()
        user.switch_to(0)
        user.reload()
        expect_waiting(user, 2)
    await_sending(user)
    expect_stored(api, "Alpha", **hour_in("Camden", day, 9))
    expect_stored(api, "Beta", **hour_in("Camden", day, 11))


@checkpoint
def forms_in_two_tabs(user: User, api: Api) -> None:
    """The forms of waiting bookings can be saved in both tabs, whichever sent the bookings."""
    day = "2026-05-11"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Delta", "Camden", 9)
        book(user, "Echo", "Camden", 11)
        dialogs.open_edit(user, "Delta")
        user.new_tab(day_path(day))
        dialogs.open_edit(user, "Echo")
    user.wait(SENDING_SECONDS)
    for tab, title in enumerate(("Delta", "Echo")):
        user.switch_to(tab)
        fill(user, notes="Ink")
        dialogs.save(user)
        expect_all_saved(user)
        expect_stored(api, title, notes="Ink")
    user.close_tab()
    user.switch_to(0)


@checkpoint
def changes_are_mine(user: User, api: Api) -> None:
    """Somebody else on this browser neither sees nor sends my changes, which wait for me."""
    day = "2026-05-06"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Gamma", "Camden", 9)
        sign_in(user, AMARA, day_path(day))
        expect(booking(user, "Gamma"), "Nora’s waiting booking, for Amara").to_be_hidden()
        expect(counter(user), "the count of waiting changes, for Amara").to_be_hidden()
    user.wait(SENDING_SECONDS)
    expect_not_stored(api, "Gamma")
    sign_in(user, NORA, day_path(day))
    await_sending(user)
    expect_stored(api, "Gamma", organiserId=PEOPLE[NORA])


@checkpoint
def colleague_in_another_tab(user: User, api: Api) -> None:
    """My open tab does not send my changes while somebody else is signed in in another."""
    day = "2026-05-12"
    open_day(user, api, day)
    with patchy(api):
        book(user, "Omega", "Camden", 9)
        user.new_tab("/rooms")
        sign_in(user, AMARA, day_path(day))
    user.wait(SENDING_SECONDS)
    expect_not_stored(api, "Omega")
    sign_in(user, NORA, day_path(day))
    await_sending(user)
    expect_stored(api, "Omega", organiserId=PEOPLE[NORA])
