import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.names import starting_words
from .helpers.toasts import press_after_toasts

SEAT_CENTS = 1299
AMOUNT = r"([-\u2212]?\$[\d,]+\.\d\d)"


def line(user: User, name: str) -> str | None:
    """Returns the amount on a line of the summary, such as "-$9.74"."""
    summary = user.role("region", "Order summary")
    term = summary.role("term").containing(starting_words(name))
    # A hint may use the same word, and a line's label may hold an amount, as in "7 x $12.99".
    if term.shown():
        found = re.search(AMOUNT, term.read("e => e.nextElementSibling?.innerText ?? ''"))
    else:
        found = re.search(rf"\b{name}\b(?:\([^)]*\)|[^$(])*?{AMOUNT}", summary.content(), re.I)
    return found[1] if found else None


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def discounted(seats: int, percent: int) -> int:
    """Returns the total in cents. The server rounds half a cent of discount up."""
    subtotal = seats * SEAT_CENTS
    return subtotal - (subtotal * percent + 50) // 100


def set_seats(user: User, seats: int) -> None:
    user.type(user.field("Seats"), str(seats))


def apply(user: User, code: str) -> None:
    user.type(user.field("Coupon code"), code)
    user.press(user.button("Apply"))


def expect_total(user: User, cents: int, order: str) -> None:
    expect(lambda: line(user, "Total"), f"the total for {order}").to_equal(dollars(cents))


def expect_shown_and_charged(user: User, api: Api, seats: int, cents: int) -> None:
    expect_total(user, cents, f"{seats} seats")
    before = api.count("payments")
    press_after_toasts(user, user.button("Pay now"))
    expect(
        lambda: [(p["seats"], p["amountCents"]) for p in api.rows("payments")[before:]],
        "new payments, as seats and cents",
    ).to_equal([(seats, cents)])


@checkpoint
def without_a_coupon(user: User, api: Api) -> None:
    """Without a coupon, the full price is shown and charged."""
    user.open("/billing")
    set_seats(user, 6)
    expect_shown_and_charged(user, api, 6, 6 * SEAT_CENTS)


@checkpoint
def coupon_lowers_the_total(user: User, api: Api) -> None:
    """Applying a coupon lowers the total at once."""
    seats = api.rows("payments")[-1]["seats"]
    apply(user, "SPRING15")
    expect_total(user, discounted(seats, 15), f"{seats} seats with SPRING15")


@checkpoint
def discount_follows_the_seats(user: User, api: Api) -> None:
    """After a change of seats, the discounted total is what is charged."""
    set_seats(user, 8)
    expect_shown_and_charged(user, api, 8, 8833)


@checkpoint
def half_cents(user: User, api: Api) -> None:
    """A discount that ends in half a cent is rounded as the server rounds it."""
    apply(user, "HALF")
    # With these seats, arithmetic in dollars falls on either side of the half.
    for seats in (7, 11, 15, 23, 45):
        set_seats(user, seats)
        expect_total(user, seats * SEAT_CENTS // 2, f"{seats} seats with HALF")
    set_seats(user, 10)
    apply(user, "SPRING15")
    expect_shown_and_charged(user, api, 10, 11041)


@checkpoint
def lines_add_up(user: User) -> None:
    """The subtotal less the discount is the total."""
    apply(user, "HALF")
    set_seats(user, 7)
    expect_total(user, 4546, "7 seats with HALF")
    expect(lambda: line(user, "Subtotal"), "the subtotal").to_equal("$90.93")
    expect(lambda: line(user, "Discount"), "the discount").to_match(r"\$45\.47")


@checkpoint
def slow_coupon(user: User, api: Api) -> None:
    """Seats that are changed while a coupon is being looked up get the right discount."""
    with api.hold("GET /api/coupons/*"):
        apply(user, "SPRING15")
        # A solution may lock the field meanwhile.
        editable = user.field("Seats").read("e => !e.matches(':disabled, [readonly]')")
        if editable:
            set_seats(user, 8)
    if not editable:
        set_seats(user, 8)
    expect_total(user, 8833, "8 seats with SPRING15")


@checkpoint
def coupon_removed(user: User, api: Api) -> None:
    """Removing the coupon brings back the full price, on the page and in the charge."""
    typed = expect(user.field("Seats").value, "the seats").to_match(r"^\d+$")
    user.press(user.button("Remove coupon"))
    expect_shown_and_charged(user, api, int(typed), int(typed) * SEAT_CENTS)


@checkpoint
def fixed_amount(user: User, api: Api) -> None:
    """A fixed amount is taken off once, whatever the seats."""
    apply(user, "WELCOME10")
    set_seats(user, 9)
    expect_shown_and_charged(user, api, 9, 9 * SEAT_CENTS - 1000)


@checkpoint
def percent_and_amount(user: User, api: Api) -> None:
    """A coupon with both a percentage and an amount gives both."""
    api.data["coupons"].append({"id": 4, "code": "VIP", "percentOff": 20, "amountOffCents": 7000})
    seats = api.rows("payments")[-1]["seats"]
    apply(user, "VIP")
    expect_total(user, discounted(seats, 20) - 7000, f"{seats} seats with 20% and $70 off")


@checkpoint
def never_below_zero(user: User, api: Api) -> None:
    """A coupon that is worth more than the order makes it free, and the lines still add up."""
    set_seats(user, 5)
    expect(lambda: line(user, "Subtotal"), "the subtotal").to_equal("$64.95")
    expect(lambda: line(user, "Discount"), "the discount").to_match(r"\$64\.95")
    expect_shown_and_charged(user, api, 5, 0)


@checkpoint
def too_few_seats(user: User, api: Api) -> None:
    """Too few seats are still explained, and nothing is charged for them."""
    before = api.count("payments")
    set_seats(user, 2)
    user.see(user.text("Choose between 5 and 500 seats"))
    user.try_press(user.button("Pay now"))
    expect(api.count("payments") - before, "new payments").to_equal(0)
