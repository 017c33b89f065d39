"""The rows that a backend starts with."""

from datetime import datetime, timedelta

from .state import Row, Tables, timestamp

PASSWORD = "teamtasks"
SESSION_LENGTH = timedelta(days=3650)

MEMBERS = [
    ("Maya Chen", "admin"),
    ("Jonas Weber", "member"),
    ("Priya Nair", "member"),
    ("Tomás Rivera", "member"),
    ("Elena Petrova", "viewer"),
]

# Title, priority, column, status, assignee, due in days, labels, description.
TASKS: list[tuple[str, str, str, str, int | None, int | None, list[int], str]] = [
    ("Fix login redirect", "high", "now", "in_progress", 2, -2, [1], "Old bookmarks lead nowhere."),
    ("Write release notes", "medium", "now", "todo", 1, 0, [3], "Cover the new board and billing."),
    ("Review pricing page", "high", "now", "todo", 3, 1, [2], "Check the copy and the numbers."),
    ("Update onboarding emails", "low", "next", "todo", None, None, [], ""),
    ("Renew SSL certificate", "high", "now", "done", 2, -5, [], "Both domains need a new one."),
    ("Plan team offsite", "low", "later", "todo", 1, 30, [], "Two days in May, near a station."),
    ("Design empty states", "medium", "next", "in_progress", 3, 7, [2], "List, board and search."),
    ("Archive old invoices", "low", "later", "done", None, None, [], ""),
    ("Interview five customers", "medium", "next", "todo", 4, 14, [], "Ask how they plan a week."),
    ("Speed up image uploads", "high", "next", "todo", None, None, [1], "Large photos time out."),
    ("Order new laptops", "medium", "now", "done", 1, None, [], ""),
    ("Translate help center", "medium", "later", "todo", 4, None, [3], "German and Spanish first."),
]


def ago(now: datetime, **amount: float) -> str:
    return timestamp(now - timedelta(**amount))


def task_row(title: str, created_at: str, **fields: object) -> Row:
    return {
        "title": title,
        "description": "",
        "done": fields.get("status") == "done",
        "status": "todo",
        "priority": "medium",
        "column": "next",
        "position": 0,
        "assigneeId": None,
        "dueDate": None,
        "labelIds": [],
        "relatedIds": [],
        "recurrence": None,
        "seriesId": None,
        "locked": False,
        "createdBy": 1,
        "createdAt": created_at,
        "updatedAt": created_at,
        **fields,
    }


def member_row(name: str, role: str, joined_at: str) -> Row:
    email = name.split()[0].lower().replace("á", "a") + "@example.com"
    return {"name": name, "email": email, "role": role, "status": "active", "joinedAt": joined_at}


def activity_row(actor: str, action: str, task: Row, created_at: str) -> Row:
    return {
        "actorName": actor,
        "action": action,
        "taskId": task["id"],
        "taskTitle": task["title"],
        "createdAt": created_at,
    }


def notification_row(kind: str, actor: str, task: Row, created_at: str, read: bool) -> Row:
    verb = {
        "assigned": "assigned you to",
        "mentioned": "mentioned you in",
        "commented": "commented on",
        "completed": "completed",
    }[kind]
    return {
        "kind": kind,
        "text": f"{actor} {verb} {task['title']}",
        "taskId": task["id"],
        "commentId": None,
        "read": read,
        "createdAt": created_at,
    }


def numbered(rows: list[Row]) -> list[Row]:
    return [{**row, "id": number} for number, row in enumerate(rows, 1)]


def number_positions(tasks: list[Row]) -> None:
    for column in ("now", "next", "later"):
        for position, task in enumerate(t for t in tasks if t["column"] == column):
            task["position"] = position


def _tasks(now: datetime) -> list[Row]:
    ages_in_hours = [0.25, 3, 26, 50, 75, 120, 170, 240, 330, 500, 720, 1000]
    tasks = numbered(
        [
            task_row(
                title,
                ago(now, hours=ages_in_hours[index]),
                description=description,
                priority=priority,
                column=column,
                status=status,
                assigneeId=assignee,
                dueDate=None if due is None else (now + timedelta(days=due)).date().isoformat(),
                labelIds=list(labels),
                createdBy=index % 4 + 1,
            )
            for index, (title, priority, column, status, assignee, due, labels, description) in (
                enumerate(TASKS)
            )
        ]
    )
    number_positions(tasks)
    tasks[2]["relatedIds"], tasks[8]["relatedIds"] = [9], [3]
    for task, hours in ((tasks[4], 22), (tasks[7], 98), (tasks[10], 290)):
        task["updatedAt"] = ago(now, hours=hours)
    return tasks


def _activity(tasks: list[Row]) -> list[Row]:
    rows = []
    for task in tasks:
        actor = MEMBERS[task["createdBy"] - 1][0]
        rows.append(activity_row(actor, "created", task, task["createdAt"]))
        if task["done"]:
            rows.append(activity_row(actor, "completed", task, task["updatedAt"]))
    return numbered(sorted(rows, key=lambda row: row["createdAt"]))


def _comments(now: datetime) -> list[Row]:
    return numbered(
        [
            {
                "taskId": task_id,
                "authorId": author_id,
                "authorName": MEMBERS[author_id - 1][0],
                "body": body,
                "mentionIds": mentions,
                "createdAt": ago(now, hours=hours),
            }
            for task_id, author_id, body, mentions, hours in [
                (3, 2, "The yearly price is out of date.", [], 20),
                (3, 3, "@Maya Chen can you confirm the new one?", [1], 5),
                (2, 4, "I can proofread this afternoon.", [], 1),
            ]
        ]
    )


def _notifications(now: datetime, tasks: list[Row]) -> list[Row]:
    rows = [
        notification_row("assigned", "Jonas Weber", tasks[5], ago(now, hours=100), True),
        notification_row("completed", "Jonas Weber", tasks[4], ago(now, hours=22), True),
        notification_row("mentioned", "Priya Nair", tasks[2], ago(now, hours=5), False),
        notification_row("assigned", "Jonas Weber", tasks[1], ago(now, hours=2), False),
        notification_row("commented", "Tomás Rivera", tasks[1], ago(now, hours=1), False),
    ]
    rows[2]["commentId"], rows[4]["commentId"] = 2, 3
    return numbered(rows)


def sample_tables(now: datetime) -> Tables:
    tasks = _tasks(now)
    return {
        "sessions": [{"id": 1, "memberId": 1, "expiresAt": timestamp(now + SESSION_LENGTH)}],
        "members": numbered(
            [
                member_row(name, role, ago(now, days=400 - 70 * index))
                for index, (name, role) in enumerate(MEMBERS)
            ]
        ),
        "tasks": tasks,
        "deletedTasks": [],
        "comments": _comments(now),
        "checklistItems": [
            {"id": 1, "taskId": 2, "text": "Collect merged changes", "done": True},
            {"id": 2, "taskId": 2, "text": "Take screenshots", "done": False},
            {"id": 3, "taskId": 2, "text": "Publish on the blog", "done": False},
        ],
        "attachments": [],
        "labels": [
            {"id": 1, "name": "Bug", "color": "#c2372e"},
            {"id": 2, "name": "Website", "color": "#4f46e5"},
            {"id": 3, "name": "Docs", "color": "#13795b"},
        ],
        "activity": _activity(tasks),
        "notifications": _notifications(now, tasks),
        "notificationPreferences": [
            {"id": 1, "assigned": True, "mentioned": True, "commented": True, "completed": True}
        ],
        "settings": [
            {
                "id": 1,
                "workspaceName": "Fernwood Studio",
                "description": "Product, design and support.",
                "defaultPriority": "medium",
                "defaultColumn": "next",
                "weeklyDigest": True,
                "contactEmail": "team@example.com",
                "updatedAt": ago(now, days=9),
            }
        ],
        "subscription": [{"id": 1, "plan": "Team", "seats": 5, "seatPriceCents": 1299}],
        "cards": [
            {"id": 1, "brand": "Visa", "last4": "4242", "outcome": "succeeded"},
            {"id": 2, "brand": "Mastercard", "last4": "3155", "outcome": "needs_confirmation"},
        ],
        "coupons": [
            {"id": 1, "code": "SPRING15", "percentOff": 15, "amountOffCents": 0},
            {"id": 2, "code": "HALF", "percentOff": 50, "amountOffCents": 0},
            {"id": 3, "code": "WELCOME10", "percentOff": 0, "amountOffCents": 1000},
        ],
        "payments": [
            {
                "id": 1,
                "seats": 5,
                "couponCode": None,
                "cardId": 1,
                "amountCents": 6495,
                "status": "succeeded",
                "createdAt": ago(now, days=20),
            }
        ],
    }
