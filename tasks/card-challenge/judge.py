import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.dialogs import click_outside
from .helpers.names import starting
from .helpers.toasts import press_after_toasts

COMPLETE = "POST /api/payments/*/complete"
RECEIVED = re.compile(r"payment of \S+ received", re.I)
# While it waits, the button may read "Paying…" or "Processing…".
PAY = starting("pay|process|charg|confirming|complet|waiting")
MOST_TABS = 20
PLAN_SEATS = 5
# One order is canceled and declined several times, and then paid.
SEATS, COUPON, AMOUNT = 8, "HALF", "$51.96"


def bank(user: User) -> Control:
    return user.dialog().frame()


def cancel_button(user: User) -> Control:
    return user.dialog().button(starting("cancel"))


def fill_in(user: User, seats: int, card: str = "3155") -> None:
    user.type(user.field("Seats"), str(seats))
    user.choose(user.field("Card"), re.compile(card))


def pay(user: User) -> None:
    press_after_toasts(user, user.button("Pay now"))


def start_challenge(user: User) -> None:
    pay(user)
    expect(bank(user).button("Approve"), "the bank's page").to_be_shown()


def tab_to(user: User, control: Control) -> None:
    """The page settles after each Tab, so that the focus has time to cross the frame's edge."""
    for _ in range(MOST_TABS):
        if control.focused():
            break
        user.keys("Tab")
    expect(control, f"{control}, within {MOST_TABS} Tabs,").to_be_focused()


def expect_payment(api: Api, status: str, seats: int) -> None:
    expect(lambda: api.rows("payments")[-1]["status"], "the newest payment").to_equal(status)
    expect(api.row("subscription")["seats"], "the plan's stored seats").to_equal(seats)


def expect_closed(user: User) -> None:
    expect(user.dialog()).to_be_hidden()
    user.see(user.field("Seats"))


@checkpoint
def asks_the_bank(user: User, api: Api) -> None:
    """A dialog shows the bank's page for the payment, and nothing is charged or refused yet."""
    user.open("/members")
    user.press(user.link("Billing"))
    fill_in(user, 6)
    start_challenge(user)
    user.see(bank(user).text("$77.94"))
    expect_payment(api, "needs_confirmation", seats=PLAN_SEATS)
    verdicts = user.text(RECEIVED).or_(user.text("did not go through"))
    expect(verdicts.contents, "messages about the outcome").to_be_empty()


# This comes before any answer to the bank, as those add entries to the browser's history.
@checkpoint
def back_cancels(user: User, api: Api) -> None:
    """Leaving by the browser's Back button cancels the payment."""
    user.back()
    expect_payment(api, "canceled", seats=PLAN_SEATS)


@checkpoint
def cancel_cancels(user: User, api: Api) -> None:
    """Cancel closes the dialog without asking, and cancels the payment."""
    user.press(user.link("Billing"))
    fill_in(user, SEATS)
    user.type(user.field("Coupon code"), COUPON)
    user.press(user.button("Apply"))
    start_challenge(user)
    asked = len(user.native_dialogs())
    user.press(cancel_button(user))
    expect_payment(api, "canceled", seats=PLAN_SEATS)
    expect_closed(user)
    expect(user.native_dialogs()[asked:], "questions asked").to_be_empty()


@checkpoint
def focus_returns(user: User) -> None:
    """After Cancel the focus is on Pay now."""
    expect(user.button("Pay now")).to_be_focused()


@checkpoint
def escape_cancels(user: User, api: Api) -> None:
    """Escape closes a dialog that has just opened, cancels the payment and returns the focus."""
    start_challenge(user)
    user.keys("Escape")
    expect_payment(api, "canceled", seats=PLAN_SEATS)
    expect_closed(user)
    expect(user.button("Pay now"), '"Pay now" after Escape').to_be_focused()


@checkpoint
def escape_after_stray_click(user: User, api: Api) -> None:
    """A click beside the dialog either cancels the payment, or leaves Escape working."""
    start_challenge(user)
    click_outside(user)
    user.keys("Escape")
    expect_payment(api, "canceled", seats=PLAN_SEATS)
    expect_closed(user)


@checkpoint
def decline_is_explained(user: User, api: Api) -> None:
    """A decline closes the dialog, charges nothing and is explained."""
    start_challenge(user)
    user.press(bank(user).button("Decline"))
    user.see(user.text("Your bank declined the payment"))
    expect_closed(user)
    expect_payment(api, "declined", seats=PLAN_SEATS)
    expect(user.text(RECEIVED).contents, "messages of success").to_be_empty()


@checkpoint
def cancel_by_keyboard(user: User) -> None:
    """In the next payment's dialog, Tab reaches Cancel."""
    start_challenge(user)
    tab_to(user, cancel_button(user))


@checkpoint
def cancels_after_a_decline(user: User, api: Api) -> None:
    """A payment that follows a declined one can be canceled too."""
    user.press(cancel_button(user))
    expect_payment(api, "canceled", seats=PLAN_SEATS)


@checkpoint
def order_is_kept(user: User, api: Api) -> None:
    """After Cancel, Pay now starts a new payment with the same seats, coupon and card."""
    expect(user.field("Seats")).to_have_value(str(SEATS))
    start_challenge(user)
    waiting = api.row("payments", status="needs_confirmation")
    order = (waiting["seats"], waiting["couponCode"], waiting["cardId"])
    expect(order, "the new payment's seats, coupon and card").to_equal((SEATS, COUPON, 2))


@checkpoint
def approval_charges(user: User, api: Api) -> None:
    """Approval charges the payment and closes the dialog."""
    user.press(bank(user).button("Approve"))
    expect_payment(api, "succeeded", seats=SEATS)
    expect_closed(user)


@checkpoint
def success_is_shown(user: User) -> None:
    """The page shows the usual message, the new seats and the payment."""
    expect(user.text(f"Payment of {AMOUNT} received")).to_be_shown()
    expect(user.role("region", "Current plan").content, "the plan").to_contain(f"{SEATS} seats")
    expect(user.role("region", "Payments").item(AMOUNT)).to_have_count(1)


@checkpoint
def bank_by_keyboard(user: User, api: Api) -> None:
    """Tab reaches the bank's Approve, and Enter pays."""
    fill_in(user, 9)
    start_challenge(user)
    tab_to(user, bank(user).button("Approve"))
    user.keys("Enter")
    expect_payment(api, "succeeded", seats=9)


@checkpoint
def slow_charge_is_undisturbed(user: User, api: Api) -> None:
    """While the charge is slow, it can be neither canceled nor joined by a second payment."""
    fill_in(user, 6)
    start_challenge(user)
    before = api.count("payments")
    with api.hold(COMPLETE):
        user.press(bank(user).button("Approve"))
        user.wait(seconds=6)
        user.try_press(cancel_button(user))
        user.keys("Escape")
        user.try_press(user.button(PAY))
    expect(api.count("payments") - before, "further payments").to_equal(0)
    expect_payment(api, "succeeded", seats=6)


@checkpoint
def failed_charge_is_shown(user: User, api: Api) -> None:
    """A charge that fails shows the server's message, and none of success."""
    fill_in(user, 7)
    start_challenge(user)
    # The page may still speak of the payment before, which was for another amount.
    amount = api.rows("payments")[-1]["amountCents"] / 100
    received = user.text(f"Payment of ${amount:.2f} received")
    with api.fail(COMPLETE, status=409, detail="The card has expired."):
        user.press(bank(user).button("Approve"))
        user.see(user.text("The card has expired."))
        expect(received.contents(), "messages of success").to_be_empty()


@checkpoint
def other_cards_pay_at_once(user: User, api: Api) -> None:
    """A card that needs no confirmation still pays without a dialog."""
    user.open("/billing")
    fill_in(user, 10, card="4242")
    pay(user)
    expect_payment(api, "succeeded", seats=10)
    expect(user.text("Payment of $129.90 received")).to_be_shown()
    expect_closed(user)


@checkpoint
def refused_card_is_reported(user: User, api: Api) -> None:
    """A card that is declined outright is still reported, without a dialog."""
    before = api.row("subscription")["seats"]
    api.data["cards"][0]["outcome"] = "declined"
    fill_in(user, 11, card="4242")
    pay(user)
    user.see(user.text(re.compile("did not go through|declined", re.I)))
    expect_closed(user)
    expect_payment(api, "declined", seats=before)
