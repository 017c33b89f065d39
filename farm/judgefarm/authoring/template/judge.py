from judgefarm_kit import User, checkpoint, expect


@checkpoint
def page_loads(user: User) -> None:
    """The first page opens without an exception."""
    user.open("/")
    expect(user.errors, "uncaught exceptions").to_be_empty()


@checkpoint
def notice_shown(user: User) -> None:
    """A person can see the notice."""
    user.see(user.text("Preview build"))
