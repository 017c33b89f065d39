from collections.abc import Callable

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.lists import expect_listed, go_to, stored

EMAIL = "new@example.org"


def edit(user: User, name: str, field: str, text: str) -> None:
    user.press(user.item(name).text(name))
    user.type(user.field(field), text)


def delete_member(user: User, answer: str) -> None:
    user.press(user.button("Delete"))
    user.press(user.dialog().button(answer))


def expect_no_warning(user: User, earlier: int = 0) -> None:
    expect(user.native_dialogs()[earlier:], "the browser's questions").to_be_empty()


def expect_guarded(user: User, field: str, text: str, leave: Callable[[], None]) -> None:
    """The form holds the change, warns once of leaving, and stays if the answer is no."""
    expect(user.field(field)).to_have_value(text)
    earlier = len(user.native_dialogs())
    with user.answering(False):
        leave()
    expect(lambda: len(user.native_dialogs()) - earlier, "warnings on leaving").to_equal(1)
    expect(user.field(field), f"the changed {field} after staying").to_have_value(text)


@checkpoint
def delete_edited_tool(user: User, api: Api) -> None:
    """Deleting a changed tool leads to the list with no warning, and the tool is deleted."""
    others = [name for name in stored(api, "tools") if name != "Axe"]
    user.open("/#/tools")
    edit(user, "Axe", "Shelf", "Z9")
    user.press(user.button("Delete"))
    expect_no_warning(user)
    user.see(user.item("Belt sander"))
    user.wait(seconds=10)
    expect(lambda: stored(api, "tools"), "the stored tools").to_equal(others)
    expect_listed(user, others[:10], "the tools")
    expect_no_warning(user)


@checkpoint
def undo_restores(user: User, api: Api) -> None:
    """Undo brings a changed and deleted tool back as it was stored."""
    tools = [dict(row) for row in api.rows("tools")]
    edit(user, "Crowbar", "Shelf", "Z9")
    user.press(user.button("Delete"))
    user.press(user.button("Undo"))
    user.wait(seconds=10)
    expect_listed(user, [row["name"] for row in tools[:10]], "the tools after Undo")
    expect(api.rows("tools"), "the stored tools after Undo").to_equal(tools)
    expect_no_warning(user)


@checkpoint
def leaving_still_warns(user: User) -> None:
    """Leaving a changed form warns, even for its own list. Cancel stays, and OK leaves."""
    earlier = len(user.native_dialogs())
    edit(user, "Crowbar", "Shelf", "Y8")
    expect_guarded(user, "Shelf", "Y8", lambda: go_to(user, "Loans"))
    go_to(user, "Tools")
    expect(lambda: len(user.native_dialogs()) - earlier, "warnings after leaving twice").to_equal(2)
    user.see(user.item("Belt sander"))


@checkpoint
def delete_edited_member(user: User, api: Api) -> None:
    """Deleting a changed member brings no warning, once confirmed and answered by a slow server."""
    others = [name for name in stored(api, "members") if name != "Ben Okafor"]
    earlier = len(user.native_dialogs())
    go_to(user, "Members")
    edit(user, "Ben Okafor", "Email", EMAIL)
    with api.hold("DELETE /api/members/*"):
        delete_member(user, "Confirm")
        user.wait(seconds=8)
    expect_no_warning(user, earlier)
    expect_listed(user, others[:10], "the members")
    user.wait(seconds=10)
    expect_no_warning(user, earlier)


@checkpoint
def going_back_still_warns(user: User) -> None:
    """Going back from a changed form to the list that a deletion led to warns."""
    edit(user, "Cleo Marsh", "Email", EMAIL)
    expect_guarded(user, "Email", EMAIL, user.back)


@checkpoint
def deletion_called_off(user: User) -> None:
    """After Cancel, the form keeps its changes and still warns."""
    delete_member(user, "Cancel")
    expect_guarded(user, "Email", EMAIL, lambda: go_to(user, "Members"))


@checkpoint
def deletion_refused(user: User, api: Api) -> None:
    """After the server's refusal, the form shows the reason, keeps its changes and still warns."""
    with api.fail("DELETE /api/members/*", status=409, detail="A tool is still on loan."):
        delete_member(user, "Confirm")
        user.see(user.text("A tool is still on loan"))
    expect_guarded(user, "Email", EMAIL, lambda: go_to(user, "Members"))
    user.wait(seconds=10)


@checkpoint
def saving_does_not_warn(user: User, api: Api) -> None:
    """Save stores the changes and leads to the list with no warning."""
    earlier = len(user.native_dialogs())
    user.press(user.button("Save"))
    expect(lambda: api.row("members", name="Cleo Marsh")["email"], "her email").to_equal(EMAIL)
    expect_no_warning(user, earlier)
    user.see(user.item("Cleo Marsh").text(EMAIL))


@checkpoint
def delete_from_a_list(user: User, api: Api) -> None:
    """The Delete buttons in the rows of both lists still work."""
    user.press(user.item("Dev Anand").button("Delete"))
    user.press(user.dialog().button("Confirm"))
    expect(lambda: stored(api, "members"), "the stored members").not_to_contain("Dev Anand")
    expect_listed(user, stored(api, "members")[:10], "the members")
    go_to(user, "Tools")
    user.press(user.item("Drill").button("Delete"))
    user.wait(seconds=20)
    expect(lambda: stored(api, "tools"), "the stored tools").not_to_contain("Drill")
    expect_listed(user, stored(api, "tools")[:10], "the tools")
