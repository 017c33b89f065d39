from judgefarm_kit import User, checkpoint, expect

INK = "(canvas, [x, y]) => canvas.getContext('2d').getImageData(x, y, 1, 1).data[3]"


@checkpoint
def page_loads(user: User) -> None:
    """The canvas is there."""
    user.open("/")
    user.see(user.element("canvas"))


@checkpoint
def mark_under_pointer(user: User) -> None:
    """A click leaves ink where it landed."""
    canvas = user.element("canvas")
    user.press(canvas, at=(50, 30))
    expect(lambda: canvas.read(INK, [50, 30]), "ink at 50, 30").to_equal(255)


@checkpoint
def local_time(user: User) -> None:
    """The time of a mark is the person's own."""
    in_tokyo = user.another(timezone="Asia/Tokyo")
    in_tokyo.open("/")
    in_tokyo.press(in_tokyo.element("canvas"))
    expect(in_tokyo.role("status").content, "the status").to_contain("19:00")
