import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.lists import expect_listed, go_to, stored


def turn_to(user: User, page: int) -> None:
    user.press(user.button(f"Go to page {page}"))


def follow_link(user: User, address: str) -> None:
    """In a tab that is open already, a new fragment would not load the app again."""
    user.new_tab(address)
    user.switch_to(0)
    user.close_tab()


@checkpoint
def reload_keeps_page(user: User, api: Api) -> None:
    """Page 2 of the tools is still shown after a reload."""
    second = stored(api, "tools")[10:20]
    user.open("/#/tools")
    turn_to(user, 2)
    expect_listed(user, second, "the tools on page 2")
    user.reload()
    expect_listed(user, second, "the tools after a reload of page 2")


@checkpoint
def slow_server(user: User, api: Api) -> None:
    """The page is kept when the server takes long to confirm the sign-in, and to send the list."""
    with api.hold("GET /api/tools"):
        with api.hold("GET /api/session"):
            user.reload()
            user.wait(seconds=20)
        user.wait(seconds=20)
    expect_listed(user, stored(api, "tools")[10:20], "the tools after a slow reload of page 2")


@checkpoint
def search_and_order(user: User, api: Api) -> None:
    """A search and a new order start on page 1, and their page 2 survives a reload."""
    found = sorted(name for name in stored(api, "tools") if "er" in name.lower())[::-1]
    user.type(user.field("Search"), "er")
    for _ in range(2):
        user.press(user.role("columnheader").button(re.compile("name", re.IGNORECASE)))
    expect_listed(user, found[:10], "the tools found, from Z to A")
    turn_to(user, 2)
    user.reload()
    expect_listed(user, found[10:], "the tools found, after a reload of page 2")


@checkpoint
def link_to_a_page(user: User, api: Api) -> None:
    """A link opens the page of tools that it names, and the pager goes on from there."""
    tools = stored(api, "tools")
    follow_link(user, "/#/tools?page=3")
    expect_listed(user, tools[20:30], "the tools at a link to page 3")
    turn_to(user, 1)
    expect_listed(user, tools[:10], "the tools on page 1")


@checkpoint
def link_into_the_loans(user: User, api: Api) -> None:
    """The loans start at the page that a link names, and later ones can be added."""
    slips = stored(api, "loans", "slip")
    follow_link(user, "/#/loans?page=3")
    expect_listed(user, slips[20:30], "the loans at a link to page 3")
    user.press(user.button("Show later"))
    expect_listed(user, slips[20:40], 'the loans after "Show later"')


@checkpoint
def missing_page(user: User, api: Api) -> None:
    """A link to a page that does not exist leads to the first page or the last."""
    for table, field, page in (("tools", "name", 9), ("tools", "name", -1), ("loans", "slip", 9)):
        names = stored(api, table, field)
        follow_link(user, f"/#/{table}?page={page}")
        either = user.item(names[0]).or_(user.item(names[-1]))
        expect(either, f"the {table} at a link to page {page}").to_be_shown()


@checkpoint
def emptied_page(user: User, api: Api) -> None:
    """Deleting all that is on the second of two pages leads to the first."""
    members = stored(api, "members")
    go_to(user, "Members")
    turn_to(user, 2)
    for name in members[10:]:
        user.press(user.item(name).button("Delete"))
        user.press(user.dialog().button("Confirm"))
    expect_listed(user, members[:10], "the members once page 2 is empty")


@checkpoint
def sign_in_comes_first(user: User, api: Api) -> None:
    """No list is fetched while the sign-in is checked, and a stranger is then asked to sign in."""
    api.data["sessions"].clear()
    for table in ("tools", "loans"):
        with api.hold("GET /api/session"), api.hold(f"GET /api/{table}") as held:
            follow_link(user, f"/#/{table}?page=2")
            expect(len(held.requests), f"requests for the {table} during the check").to_equal(0)
        user.see(user.button("Sign in"))
