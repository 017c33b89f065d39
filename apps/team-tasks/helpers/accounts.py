"""Who is signed in."""

from judgefarm_kit import Api

ADMIN, MEMBER, VIEWER = 1, 2, 5
PASSWORD = "teamtasks"


def become(api: Api, member: int) -> None:
    """Sign in as this member. A page that is open learns of it when it is loaded again."""
    api.data["sessions"][0]["memberId"] = member


def expire_login(api: Api) -> None:
    api.data["sessions"].clear()
