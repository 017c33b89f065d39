from judgefarm_kit import User, checkpoint, expect


@checkpoint
def remove_fruit(user: User) -> None:
    """Remove takes a row out of the basket."""
    user.open("/")
    user.press(user.button("Remove Fig"))
    expect(user.text("Fig")).to_be_hidden()


@checkpoint
def ask_for_help(user: User) -> None:
    """A question gets its answer."""
    user.open("/help")
    user.press(user.button("When does it come?"))
    user.see(user.text("Within a day"))
