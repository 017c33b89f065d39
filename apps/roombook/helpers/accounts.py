"""Who is signed in, and how they like their times."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from judgefarm_kit import Api, Request, User, expect

from .names import starting
from .sample import NORA, PASSWORD, PEOPLE


def is_noras(request: Request) -> bool:
    """Nora is the one person who never signs in, and so has no cookie."""
    return "roombook_session" not in request.headers.get("cookie", "")


def submit_sign_in(user: User, name: str, password: str = PASSWORD) -> None:
    user.type(user.field(starting("Email")), f"{name.split()[0].lower()}@roombook.example")
    user.type(user.field(starting("Password")), password)
    user.press(user.button(starting("Sign in")))


def sign_in(user: User, name: str, path: str = "/") -> None:
    """Signs this browser in, and leaves it at `path`."""
    user.open(f"/sign-in?next={quote(path, safe='')}")
    submit_sign_in(user, name)
    expect(user.role("banner").text(name), "the signed-in person’s name").to_be_shown()


def second_user(user: User, name: str, path: str = "/", *, timezone: str | None = None) -> User:
    """Returns another person, signed in with a browser of their own, at `path`."""
    other = user.another(timezone=timezone)
    sign_in(other, name, path)
    return other


@contextmanager
def keeping_settings(api: Api, name: str = NORA, **settings: object) -> Iterator[None]:
    """Gives a person these stored settings, if any, and puts the old ones back after the block."""
    person = next(row for row in api.data["people"] if row["id"] == PEOPLE[name])
    before = person["settings"]
    person["settings"] = {**before, **settings}
    try:
        yield
    finally:
        person["settings"] = before
