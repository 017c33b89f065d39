"""The bank's confirmation page, which an app shows in a frame."""

import json
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from ..access import Db

router = APIRouter()

STYLE = """
body { margin: 0; padding: 16px; font: 15px/1.4 sans-serif; color: #14213d; background: #fff }
h1 { margin: 0; font-size: 18px }
form { display: inline }
button { padding: 8px 16px; font: inherit }
"""


def _page(content: str) -> HTMLResponse:
    return HTMLResponse(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Example Bank</title>'
        f"<style>{STYLE}</style><h1>Example Bank</h1>{content}</html>"
    )


@router.get("/bank/{payment_id}")
async def ask(payment_id: int, db: Db) -> HTMLResponse:
    payment = db.get("payments", payment_id, "payment")
    if payment["status"] != "needs_confirmation":
        return _page("<p>This payment needs no confirmation.</p>")
    action = f"/api/bank/{payment_id}"
    return _page(
        f"<p>Confirm your payment of ${payment['amountCents'] / 100:,.2f} to Team Tasks.</p>"
        f'<form method="post" action="{action}/approved"><button>Approve</button></form> '
        f'<form method="post" action="{action}/declined"><button>Decline</button></form>'
    )


@router.post("/bank/{payment_id}/{result}")
async def answer(payment_id: int, result: Literal["approved", "declined"], db: Db) -> HTMLResponse:
    payment = db.get("payments", payment_id, "payment")
    if payment["status"] not in ("needs_confirmation", result):
        return _page("<p>This payment needs no confirmation.</p>")
    payment["status"] = result
    message = json.dumps({"type": "bank-confirmation", "paymentId": payment_id, "result": result})
    return _page(f'<p>Payment {result}.</p><script>parent.postMessage({message}, "*")</script>')
