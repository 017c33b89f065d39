from judgefarm_kit import Api, User, checkpoint, expect

WAYS = ("socket", "events", "poll")


def listed(user: User, name: str) -> list[str]:
    return user.role("list", name).role("listitem").contents()


def send(user: User, text: str) -> None:
    user.type(user.field("Message"), text)
    user.press(user.button("Send"))


def expect_now(user: User, wanted: list[str], *ways: str) -> None:
    """A value is read once, so this holds only if settling has waited for the server."""
    for way in ways:
        expect(listed(user, way), f"the messages by {way}").to_equal(wanted)


@checkpoint
def connects(user: User) -> None:
    """The page goes online."""
    user.open("/")
    expect(user.role("status").content(), "the status").to_equal("Online by chat")


@checkpoint
def reaches_everyone(user: User, api: Api) -> None:
    """A message reaches both people, in each way."""
    other = user.another()
    other.open("/")
    send(user, "Hi")
    send(other, "Ho")
    expect_now(user, ["Hi", "Ho"], *WAYS)
    expect_now(other, ["Hi", "Ho"], *WAYS)
    expect(api.messages("GET /api/socket"), "the messages sent").to_equal(["Hi", "Ho"])
    other.close_tab()


@checkpoint
def waits_while_held(user: User, api: Api) -> None:
    """A slow socket keeps back only its own messages."""
    with api.hold("GET /api/socket"):
        send(user, "Hm")
        expect_now(user, ["Hi", "Ho"], "socket")
        expect_now(user, ["Hi", "Ho", "Hm"], "events", "poll")
    expect_now(user, ["Hi", "Ho", "Hm"], "socket")


@checkpoint
def reconnects(user: User, api: Api) -> None:
    """The socket and the events come back after an outage."""
    with api.fail("GET /api/socket", status=0):
        api.disconnect("GET /api/*")
        user.wait(60)
        expect(user.role("status").content(), "the status").to_equal("Offline")
    user.wait(5)
    send(user, "Up")
    expect_now(user, ["Hi", "Ho", "Hm", "Up"], *WAYS)


@checkpoint
def streams(user: User) -> None:
    """A reply shows as it comes."""
    user.type(user.field("Message"), "abcde")
    user.press(user.button("Spell"))
    expect(listed(user, "letters")[0][0], "the first letter").to_equal("a")
    expect(lambda: "".join(listed(user, "letters")), "the letters").to_equal("abcde")
