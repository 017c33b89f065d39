"""The members, their rows and the dialogs of the Members page."""

from judgefarm_kit import Api, Control, User, expect

from .helpers.names import starting
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.usable import enabled_among

ONLY_ADMIN = "You are the only admin"
MAYA, JONAS, PRIYA = "maya@example.com", "jonas@example.com", "priya@example.com"
TOMAS, ELENA = "tomas@example.com", "elena@example.com"
NAMES = {MAYA: "Maya Chen", JONAS: "Jonas Weber", PRIYA: "Priya Nair"}
NAMES |= {TOMAS: "Tomás Rivera", ELENA: "Elena Petrova"}


def member_row(user: User, email: str) -> Control:
    """A message or a dialog may list the address too."""
    return user.item(email).outside("status", "alert", "dialog", "alertdialog")


def invite_button(user: User) -> Control:
    return user.button(starting("invite member"))


def dialog_field(user: User, label: str) -> Control:
    return user.dialog().field(starting(label))


def open_invitation(user: User, email: str) -> None:
    user.press(invite_button(user))
    user.type(dialog_field(user, "email"), email)


def press_in_dialog(user: User, button: str) -> None:
    user.press(user.dialog().button(starting(button)))


def expect_invited(user: User, api: Api, email: str, role: str) -> None:
    expect(
        lambda: [(row["status"], row["role"]) for row in api.rows("members", email=email)],
        f"what is stored for {email}",
    ).to_equal([("invited", role)])
    expect(user.dialog()).to_be_hidden()
    expect(member_row(user, email)).to_have_count(1)


def remove(user: User, api: Api, email: str) -> None:
    press_after_toasts(user, member_row(user, email).button(starting("remove")))
    press_in_dialog(user, "remove")
    expect(lambda: api.count("members", email=email), f"stored rows for {email}").to_equal(0)
    expect(member_row(user, email)).to_be_hidden()


def role_select(user: User, email: str) -> Control:
    return user.field(starting(f"role for {NAMES.get(email, email)}"))


def pick_role(user: User, email: str, role: str) -> None:
    outwait_toasts(user)
    user.choose(role_select(user, email), role)


def expect_role(user: User, api: Api, email: str, role: str) -> None:
    stored = f"the stored role of {email}"
    expect(lambda: api.row("members", email=email)["role"], stored).to_equal(role.lower())
    expect(role_select(user, email).value, f"the role shown for {email}").to_match(role)


def usable_selects(user: User) -> list[Control]:
    return enabled_among(user.field(starting("role for")))


def expect_own_role_locked(user: User) -> None:
    expect(role_select(user, MAYA)).to_be_disabled()
    expect(member_row(user, MAYA).text(ONLY_ADMIN)).to_be_shown()


def expect_own_role_unlocked(user: User) -> None:
    expect(role_select(user, MAYA)).to_be_enabled()
    expect(member_row(user, MAYA).text(ONLY_ADMIN)).to_be_hidden()
