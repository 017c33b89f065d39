"""The subscription, coupons and payments."""

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field

from ..access import Admin, Db
from ..bodies import Body
from ..state import Row, State

router = APIRouter()

MAX_SEATS = 500


class Order(Body):
    seats: int = Field(ge=1, le=MAX_SEATS)
    coupon_code: str | None = None
    card_id: int = 1


def _coupon(db: State, code: str) -> Row:
    coupon = db.find("coupons", code=code.strip().upper())
    if coupon is None:
        raise HTTPException(404, "That coupon does not exist.")
    return coupon


def _amount(subtotal: int, coupon: Row | None) -> int:
    if coupon is None:
        return subtotal
    discount: int = (subtotal * coupon["percentOff"] + 50) // 100 + coupon["amountOffCents"]
    return max(0, subtotal - discount)


def _present(payment: Row, request: Request) -> Row:
    url = f"{request.url.scheme}://bank.{request.url.netloc}/api/bank/{payment['id']}"
    waiting = payment["status"] == "needs_confirmation"
    return {**payment, "confirmationUrl": url if waiting else None}


@router.get("/billing")
async def read_billing(request: Request, db: Db, me: Admin) -> Row:
    return {
        **db.data["subscription"][0],
        "minSeats": len(db.where("members", status="active")),
        "maxSeats": MAX_SEATS,
        "cards": [{key: c[key] for key in ("id", "brand", "last4")} for c in db.data["cards"]],
        "payments": [_present(payment, request) for payment in reversed(db.data["payments"])],
    }


@router.get("/coupons/{code}")
async def read_coupon(code: str, db: Db, me: Admin) -> Row:
    return _coupon(db, code)


@router.post("/payments", status_code=201)
async def pay(order: Order, request: Request, db: Db, me: Admin) -> Row:
    if order.seats < len(db.where("members", status="active")):
        raise HTTPException(422, "Every member needs a seat.")
    subscription = db.data["subscription"][0]
    coupon = _coupon(db, order.coupon_code) if order.coupon_code else None
    payment = db.insert(
        "payments",
        seats=order.seats,
        couponCode=coupon["code"] if coupon else None,
        cardId=order.card_id,
        amountCents=_amount(order.seats * subscription["seatPriceCents"], coupon),
        status=db.get("cards", order.card_id, "card")["outcome"],
        createdAt=db.now(),
    )
    if payment["status"] == "succeeded":
        subscription["seats"] = order.seats
    return _present(payment, request)


@router.get("/payments/{payment_id}")
async def read_payment(payment_id: int, request: Request, db: Db, me: Admin) -> Row:
    return _present(db.get("payments", payment_id, "payment"), request)


@router.post("/payments/{payment_id}/complete")
async def complete_payment(payment_id: int, request: Request, db: Db, me: Admin) -> Row:
    payment = db.get("payments", payment_id, "payment")
    if payment["status"] == "approved":
        payment["status"] = "succeeded"
        db.data["subscription"][0]["seats"] = payment["seats"]
    if payment["status"] != "succeeded":
        raise HTTPException(409, "The bank has not approved this payment.")
    return _present(payment, request)


@router.post("/payments/{payment_id}/cancel")
async def cancel_payment(payment_id: int, request: Request, db: Db, me: Admin) -> Row:
    payment = db.get("payments", payment_id, "payment")
    if payment["status"] in ("succeeded", "declined"):
        raise HTTPException(409, "This payment is already finished.")
    payment["status"] = "canceled"
    return _present(payment, request)
