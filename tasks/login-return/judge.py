from urllib.parse import quote

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.accounts import PASSWORD, expire_login
from .helpers.stored import expect_stored

SHARED_LINK = "/tasks/3?from=chat&team=r%26d#notes"
BILLING_LINK = "/billing?from=mail#history"
# The last is a path of the app, but names a host once its dot has been resolved.
ODD_SPELLINGS = ("/\\elsewhere.invalid", "/\t/elsewhere.invalid", "/.//elsewhere.invalid")


def sign_in(user: User, password: str = PASSWORD) -> None:
    user.type(user.field("Email"), "maya@example.com")
    user.type(user.field("Password"), f"{password}\n")


def open_signed_out(user: User, api: Api, address: str) -> None:
    expire_login(api)
    user.open(address)


def sign_in_link(destination: str) -> str:
    return f"/sign-in?next={quote(destination, safe='')}"


def expect_page(user: User, path: str, heading: str) -> None:
    expect(lambda: user.path().partition("#")[0].partition("?")[0], "the path").to_equal(path)
    expect(user.heading().contents, "the page's headings").to_contain(heading)


def expect_working_app(user: User, destination: str) -> None:
    """The task list and "Page not found" both have the sidebar."""
    after = f"after next={destination!r}"
    expect(user.path, f"the address within the app {after}").to_match("^/")
    expect(user.button("Sign out"), f"the sidebar {after}").to_be_shown()
    expect(user.heading().contents, f"the page's headings {after}").to_satisfy(
        lambda headings: {"Tasks", "Page not found"} & set(headings), "those of a page of the app"
    )


@checkpoint
def returns_to_the_page(user: User, api: Api) -> None:
    """Signing in leads to the task that was asked for."""
    user.open("/members")
    open_signed_out(user, api, SHARED_LINK)
    sign_in(user)
    expect_page(user, "/tasks/3", "Review pricing page")


@checkpoint
def keeps_the_whole_address(user: User) -> None:
    """After signing in, the address has the link's query and fragment unchanged."""
    expect(user.path, "the address").to_equal(SHARED_LINK)


@checkpoint
def back_skips_sign_in(user: User) -> None:
    """Back leads to the page before the link."""
    user.back()
    expect_page(user, "/members", "Members")


@checkpoint
def wrong_password(user: User, api: Api) -> None:
    """A wrong password is still refused with the server's message."""
    open_signed_out(user, api, BILLING_LINK)
    sign_in(user, "x")
    user.see(user.text("The email or password is wrong."))


@checkpoint
def second_attempt(user: User) -> None:
    """The page is remembered through a wrong password and a reload."""
    user.reload()
    sign_in(user)
    expect_page(user, "/billing", "Billing")


@checkpoint
def second_attempt_keeps_the_address(user: User) -> None:
    """The query and the fragment are remembered through a wrong password and a reload."""
    expect(user.path, "the address").to_equal(BILLING_LINK)


@checkpoint
def nothing_asked_for(user: User, api: Api) -> None:
    """A later sign-in that asks for no page leads to the task list."""
    open_signed_out(user, api, "/sign-in")
    sign_in(user)
    expect_page(user, "/", "Tasks")


@checkpoint
def email_link(user: User, api: Api) -> None:
    """A link with `next` leads to that page after signing in."""
    open_signed_out(user, api, sign_in_link("/tasks/2"))
    sign_in(user)
    expect_page(user, "/tasks/2", "Write release notes")


@checkpoint
def expired_session_stays(user: User, api: Api) -> None:
    """Signing in again after the session has expired stays on the page and saves the change."""
    expire_login(api)
    user.press(user.checkbox("Done"))
    user.type(user.dialog().field("Password"), f"{PASSWORD}\n")
    expect_stored(api, 2, "done", True)
    expect_page(user, "/tasks/2", "Write release notes")


@checkpoint
def already_signed_in(user: User) -> None:
    """Somebody who is signed in goes straight to the link's page."""
    user.open(sign_in_link("/activity"))
    expect_page(user, "/activity", "Activity")


@checkpoint
def another_site(user: User, api: Api) -> None:
    """A `next` that names another site, with or without a scheme, leads to the task list."""
    user.open(sign_in_link("https://elsewhere.invalid/board"))
    expect_page(user, "/", "Tasks")
    open_signed_out(user, api, sign_in_link("//elsewhere.invalid/board"))
    sign_in(user)
    expect_page(user, "/", "Tasks")


@checkpoint
def odd_spellings(user: User) -> None:
    """Another site's name behind a backslash, a tab or a dot leads to a page of the app."""
    for destination in ODD_SPELLINGS:
        user.open(sign_in_link(destination))
        expect_working_app(user, destination)


@checkpoint
def invalid_address(user: User) -> None:
    """A `next` that is no valid address leads to a page of the app."""
    user.open(sign_in_link("https://"))
    expect_working_app(user, "https://")
