import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.accounts import ADMIN, MEMBER, become
from .helpers.dialogs import click_outside
from .helpers.names import starting
from .helpers.server import expecting_refusal, expecting_requests
from .helpers.toasts import outwait_toasts
from .members import (
    ELENA,
    JONAS,
    MAYA,
    PRIYA,
    TOMAS,
    dialog_field,
    expect_invited,
    expect_own_role_locked,
    expect_own_role_unlocked,
    expect_role,
    invite_button,
    member_row,
    open_invitation,
    pick_role,
    press_in_dialog,
    remove,
    role_select,
    usable_selects,
)

INVITE, CHANGE_ROLE = "POST /api/members", "PATCH /api/members/*"
SAM, KIM, LEE = "sam@x.io", "kim@x.io", "lee@x.io"


# Round 1


@checkpoint
def invites(user: User, api: Api) -> None:
    """Sending stores an invitation, closes the dialog and lists the address."""
    user.open("/members")
    open_invitation(user, SAM)
    press_in_dialog(user, "send invitation")
    expect_invited(user, api, SAM, "member")


@checkpoint
def count_leaves_out_invitations(user: User) -> None:
    """The number of members counts only those who have joined."""
    counts = user.role("main").text(re.compile(r"\d+ members", re.I))
    expect(lambda: " ".join(counts.contents()), "the count").to_match(r"\b5 members")


@checkpoint
def focus_starts_in_email(user: User) -> None:
    """The dialog opens with the focus in Email."""
    user.press(invite_button(user))
    expect(dialog_field(user, "email")).to_be_focused()


@checkpoint
def closing_invites_nobody(user: User, api: Api) -> None:
    """Escape and Cancel close the dialog and invite nobody."""
    user.type(dialog_field(user, "email"), KIM)
    user.keys("Escape")
    expect(user.dialog()).to_be_hidden()
    open_invitation(user, KIM)
    press_in_dialog(user, "cancel")
    expect(api.count("members", email=KIM), f"stored rows for {KIM}").to_equal(0)
    expect(user.dialog()).to_be_hidden()


@checkpoint
def focus_returns(user: User) -> None:
    """After Cancel and after Escape the focus is on Invite member."""
    expect(invite_button(user), '"Invite member" after Cancel').to_be_focused()
    user.press(invite_button(user))
    user.keys("Escape")
    expect(invite_button(user), '"Invite member" after Escape').to_be_focused()


@checkpoint
def escape_after_stray_click(user: User) -> None:
    """A click beside the dialog either closes it, or leaves Escape working."""
    user.press(invite_button(user))
    click_outside(user)
    user.keys("Escape")
    expect(user.dialog()).to_be_hidden()


@checkpoint
def refusal_is_shown(user: User, api: Api) -> None:
    """A refusal shows the server's message, keeps what was typed and lists nobody."""
    open_invitation(user, KIM)
    with expecting_refusal(user, api, INVITE, "That domain is blocked.", status=409):
        press_in_dialog(user, "send invitation")
    expect(dialog_field(user, "email"), '"Email" after a refusal').to_have_value(KIM)
    expect(member_row(user, KIM)).to_be_hidden()


@checkpoint
def retry_is_sent_once(user: User, api: Api) -> None:
    """While the server is slow the dialog stays, and sends one request however often pressed."""
    outwait_toasts(user)
    with expecting_requests(api, INVITE, 1), api.hold(INVITE):
        press_in_dialog(user, "send invitation")
        user.wait(seconds=6)
        expect(user.dialog(), "the dialog before the answer").to_be_shown()
        user.try_press(user.dialog().button(starting("send|inviting")))
        if user.try_press(dialog_field(user, "email")):
            user.keys("Enter")
    expect_invited(user, api, KIM, "member")


@checkpoint
def invitation_is_removed(user: User, api: Api) -> None:
    """Remove takes back an invitation that has just been sent."""
    remove(user, api, KIM)


@checkpoint
def marked_invited(user: User, api: Api) -> None:
    """Invitations, and no other rows, say "Invited", to an admin and later to a member."""
    # An old record may lack the date although its member has joined.
    api.data["members"][3]["joinedAt"] = None
    expect(member_row(user, SAM).content, "the invitation's row").to_match("invited")
    become(api, MEMBER)
    user.reload()
    expect(member_row(user, SAM).content, "the invitation's row, for a member").to_match("invited")
    expect(lambda: member_row(user, TOMAS).content().lower(), "a member's row").not_to_contain(
        "invited"
    )


@checkpoint
def only_admins_invite(user: User) -> None:
    """A member gets no Invite member button."""
    expect(invite_button(user), '"Invite member" for a member').to_be_hidden()


# Round 2


@checkpoint
def others_only_read_roles(user: User) -> None:
    """A member can read the roles, and change none."""
    expect(lambda: usable_selects(user), "role selects that a member can use").to_be_empty()
    select = role_select(user, ELENA)
    shown = select.value if select.shown() else member_row(user, ELENA).content
    expect(shown, "the role shown for Elena").to_match("viewer")


@checkpoint
def invites_with_a_role(user: User, api: Api) -> None:
    """An invitation has the role that was chosen for it."""
    become(api, ADMIN)
    user.reload()
    open_invitation(user, LEE)
    user.choose(dialog_field(user, "role"), "Viewer")
    press_in_dialog(user, "send invitation")
    expect_invited(user, api, LEE, "viewer")
    expect_role(user, api, LEE, "Viewer")


@checkpoint
def role_starts_as_member(user: User) -> None:
    """The next invitation starts on Member again."""
    user.press(invite_button(user))
    expect(dialog_field(user, "role").value, '"Role" in a new dialog').to_match("member")


@checkpoint
def canceled_role_is_forgotten(user: User) -> None:
    """The dialog offers Admin too, and is back on Member after Cancel."""
    user.choose(dialog_field(user, "role"), "Admin")
    press_in_dialog(user, "cancel")
    user.press(invite_button(user))
    expect(dialog_field(user, "role").value, '"Role" after Cancel').to_match("member")
    press_in_dialog(user, "cancel")


@checkpoint
def changes_a_role(user: User, api: Api) -> None:
    """Picking a role in a row stores and shows it."""
    pick_role(user, ELENA, "Member")
    expect_role(user, api, ELENA, "Member")


@checkpoint
def failed_change_is_undone(user: User, api: Api) -> None:
    """A failed change shows the server's message, and the role that was last saved."""
    with expecting_refusal(user, api, CHANGE_ROLE, "Roles are frozen.", status=409):
        pick_role(user, ELENA, "Viewer")
    expect_role(user, api, ELENA, "Member")


@checkpoint
def choice_shows_while_saving(user: User, api: Api) -> None:
    """The select shows the chosen role before the server has answered."""
    with api.hold(CHANGE_ROLE):
        pick_role(user, ELENA, "Viewer")
        expect(role_select(user, ELENA).value, "the role while it is saved").to_match("viewer")
    expect_role(user, api, ELENA, "Viewer")


@checkpoint
def two_rows_at_once(user: User, api: Api) -> None:
    """Two people's roles can be under way at once, and both end up stored and shown."""
    with api.hold(CHANGE_ROLE) as held:
        pick_role(user, JONAS, "Viewer")
        pick_role(user, TOMAS, "Viewer")
        held.release(-1)
    expect_role(user, api, JONAS, "Viewer")
    expect_role(user, api, TOMAS, "Viewer")


@checkpoint
def last_choice_wins(user: User, api: Api) -> None:
    """The last role that could be picked is stored, even if requests overtake each other."""
    with api.hold(CHANGE_ROLE) as held:
        pick_role(user, PRIYA, "Viewer")
        last = "Viewer"
        select = role_select(user, PRIYA)
        if select.enabled():
            last = "Member"
            pick_role(user, PRIYA, last)
        elif select.focused() and select.read("e => e.localName") == "select":
            # `aria-disabled` alone does not stop a native select.
            user.keys("ArrowUp")
            last = select.value()
        held.release(-1)
    expect_role(user, api, PRIYA, last)


# Round 3


@checkpoint
def only_admin_is_locked(user: User) -> None:
    """The only admin's select is disabled, and their row says why."""
    expect_own_role_locked(user)


@checkpoint
def invited_admin_does_not_count(user: User, api: Api) -> None:
    """An invitation can be given the role Admin, which unlocks nothing."""
    pick_role(user, SAM, "Admin")
    expect_role(user, api, SAM, "Admin")
    expect_own_role_locked(user)


@checkpoint
def lock_keeps_up(user: User, api: Api) -> None:
    """Promoting a member lifts the lock, and demoting or removing them brings it back."""
    pick_role(user, PRIYA, "Admin")
    expect_own_role_unlocked(user)
    pick_role(user, PRIYA, "Member")
    expect_own_role_locked(user)
    pick_role(user, TOMAS, "Admin")
    remove(user, api, TOMAS)
    expect_own_role_locked(user)


@checkpoint
def stepping_down_can_be_canceled(user: User, api: Api) -> None:
    """Picking another role for oneself asks first, and Cancel changes nothing."""
    pick_role(user, JONAS, "Admin")
    pick_role(user, MAYA, "Member")
    press_in_dialog(user, "cancel")
    expect(user.dialog()).to_be_hidden()
    expect_role(user, api, MAYA, "Admin")


@checkpoint
def refused_step_down(user: User, api: Api) -> None:
    """A refusal shows the server's message, and leaves the admin an admin."""
    with expecting_refusal(user, api, CHANGE_ROLE, "Settle the bill first.", status=409):
        pick_role(user, MAYA, "Member")
        press_in_dialog(user, "step down")
    if user.dialog().shown():
        press_in_dialog(user, "cancel")
    expect(user.link("Billing")).to_be_shown()
    expect_role(user, api, MAYA, "Admin")


@checkpoint
def steps_down(user: User, api: Api) -> None:
    """Step down stores the role that was picked, and closes the dialog."""
    pick_role(user, MAYA, "Viewer")
    press_in_dialog(user, "step down")
    expect(lambda: api.row("members", id=ADMIN)["role"], "my stored role").to_equal("viewer")
    expect(user.dialog()).to_be_hidden()


@checkpoint
def app_follows_the_new_role(user: User) -> None:
    """Without a reload, the sidebar shows the new role and what it does not allow is gone."""
    expect(user.role("complementary").content, "the sidebar").to_match("viewer")
    expect(user.link("Billing")).to_be_hidden()
    expect(invite_button(user)).to_be_hidden()
    expect(user.button(starting("remove"))).to_be_hidden()
    expect(lambda: usable_selects(user), "role selects that can be used").to_be_empty()


@checkpoint
def other_pages_follow_too(user: User) -> None:
    """Without a reload, the new viewer can neither edit the settings nor add a task."""
    user.press(user.link("Settings"))
    expect(user.field("Workspace name")).to_be_disabled()
    user.press(user.link("Tasks"))
    user.see(user.link("Write release notes"))
    expect(user.field("New task")).to_be_hidden()
