from judgefarm_kit import User, checkpoint


@checkpoint
def shows_total(user: User) -> None:
    """The total is under the basket."""
    user.open("/")
    user.see(user.text("Total: 12"))


@checkpoint
def follows_removal(user: User) -> None:
    """It falls when a fruit is removed."""
    user.press(user.button("Remove Plum"))
    user.see(user.text("Total: 11"))


@checkpoint
def keeps_heading(user: User) -> None:
    """The page keeps its heading."""
    user.see(user.heading("Basket"))
