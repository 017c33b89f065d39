"""The notifications and comments that the judge stores. Each has a number in its text."""

from collections.abc import Container

from judgefarm_kit import Api

LONG_AGO = "2026-02-20T09:30:00Z"


def memo(number: int) -> str:
    return f"memo {number:02}"


def stored_memos(api: Api, **fields: object) -> list[str]:
    """Returns the memo of each stored notification, newest first."""
    return [memo(row["id"]) for row in reversed(api.rows("notifications", **fields))]


def notify(api: Api, **fields: object) -> int:
    """Store a new notification, and return its number."""
    number = len(api.data["notifications"]) + 1
    row = {"id": number, "kind": "assigned", "text": f"Jonas Weber sent {memo(number)}"}
    row |= {"taskId": 2, "commentId": None, "read": False, "createdAt": LONG_AGO}
    api.data["notifications"].append(row | fields)
    return number


def fill_inbox(api: Api, total: int, unread: Container[int]) -> None:
    api.data["notifications"].clear()
    for number in range(1, total + 1):
        notify(api, read=number not in unread, createdAt=f"2026-02-20T09:{number:02}:00Z")


def comment_text(number: int) -> str:
    return f"Point {number:02} is settled."


def add_comment(api: Api, number: int) -> None:
    row = {"id": number, "taskId": 3, "authorId": 4, "authorName": "Tomás Rivera"}
    api.data["comments"].append(
        row | {"body": comment_text(number), "mentionIds": [], "createdAt": LONG_AGO}
    )
