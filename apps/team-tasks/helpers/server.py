"""The page's requests to the server: common routes, counting them, and refusing them."""

from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, User, expect

LIST_TASKS = "GET /api/tasks"
ADD_TASK = "POST /api/tasks"
CHANGE_TASK = "PATCH /api/tasks/*"


@contextmanager
def expecting_requests(api: Api, route: str, count: int) -> Iterator[None]:
    """The page must send exactly this many requests to the route during the block."""
    before = len(api.requests(route))
    yield
    expect(len(api.requests(route)) - before, f"requests to {route}").to_equal(count)


@contextmanager
def expecting_refusal(
    user: User, api: Api, route: str, reason: str, status: int = 500
) -> Iterator[None]:
    """The server refuses the route during the block, and the page must then show its reason."""
    with api.fail(route, status=status, detail=reason):
        yield
        user.see(user.text(reason))
