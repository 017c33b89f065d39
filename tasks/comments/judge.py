import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import MEMBER, VIEWER, become
from .helpers.comments import POST_COMMENT, comment_field, post, post_button
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting
from .helpers.server import expecting_requests
from .helpers.stored import expect_stored
from .helpers.task_list import task_item, task_link
from .helpers.toasts import outwait_toasts

BY_JONAS, BY_PRIYA = "The yearly price is out of date.", "can you confirm the new one?"
LINK = "https://example.com/" + "a1b2c3" * 40
COUNT = re.compile(r"(\d+)\s*(comments?)|no comments", re.I)
TEXT_OVERHANG = """e => {
  const range = new Range();
  range.selectNodeContents(e);
  return Math.round(range.getBoundingClientRect().right - innerWidth);
}"""


def comment(user: User, text: str | re.Pattern[str]) -> Control:
    """A message or a breadcrumb may quote the comment too."""
    items = user.role("main").role("listitem")
    return items.containing(text).outside("status", "alert", "navigation")


def expect_comment(user: User, api: Api, body: str, times: int) -> None:
    expect(lambda: api.count("comments", taskId=3, body=body), f'stored "{body}"').to_equal(times)
    expect(comment(user, body), f'listed "{body}"').to_have_count(times)


def delete_button(user: User, text: str) -> Control:
    """Hovers over the comment and finds its Delete, which may appear only under the pointer."""
    outwait_toasts(user)
    user.hover(comment(user, text))
    return comment(user, text).button(re.compile("delete", re.I))


def expect_comment_count(user: User, title: str, words: str | None) -> None:
    task = task_item(user, title)
    expect(task).to_be_shown()

    def counts() -> set[str]:
        found = COUNT.finditer(" ".join(task.text(COUNT).contents()))
        return {f"{each[1]} {each[2]}".lower() if each[1] else each[0] for each in found}

    expect(counts, f'the count on "{title}"').to_equal({words} if words else set())


def expect_comment_counts(user: User, api: Api) -> None:
    expect_comment_count(user, "Review pricing page", f"{api.count('comments', taskId=3)} comments")
    expect_comment_count(user, "Write release notes", "1 comment")
    expect_comment_count(user, "Fix login redirect", None)


@checkpoint
def lists_comments(user: User, api: Api) -> None:
    """The details list the task's comments, oldest first, with author and time."""
    pasted = {"id": 4, "authorId": VIEWER, "authorName": "Elena Petrova", "body": LINK}
    api.data["comments"].append(api.row("comments", id=2) | pasted)
    user.open("/")
    user.press(task_link(user).containing("Review pricing page"))
    for text, author, time in ((BY_JONAS, "Jonas Weber", "2:00"), (BY_PRIYA, "Priya Nair", "5:00")):
        for words in (author, r"Mar 1[01], 2026", time):
            expect(comment(user, text).content, "the comment").to_match(words)
    older, newer = (comment(user, text).box().top for text in (BY_JONAS, BY_PRIYA))
    expect(older < newer, "the older comment is above the newer").to_be_true()
    expect(user.text(starting("comments"))).to_be_shown()


@checkpoint
def long_link_wraps(user: User) -> None:
    """A very long link wraps within the window."""
    link = comment(user, LINK).text(LINK)
    expect(lambda: link.read(TEXT_OVERHANG), "pixels of the link beyond the window").to_satisfy(
        lambda pixels: pixels <= 0, "none"
    )


@checkpoint
def posts(user: User, api: Api) -> None:
    """Post comment stores the text, lists it last under my name, and empties the field."""
    user.type(comment_field(user), "Yep")
    post(user)
    expect_comment(user, api, "Yep", 1)
    expect(comment(user, "Yep").content, "the new comment").to_contain("Maya Chen")
    older, newer = (comment(user, text).box().top for text in (LINK, "Yep"))
    expect(older < newer, "the new comment is last").to_be_true()
    expect(comment_field(user)).to_have_value("")


@checkpoint
def keeps_line_breaks(user: User, api: Api) -> None:
    """A comment of two lines is stored and shown as two lines."""
    user.type(comment_field(user), "Up\nLow")
    post(user)
    expect(lambda: api.count("comments", body="Up\nLow"), "stored with two lines").to_equal(1)
    posted = comment(user, re.compile(r"Up\s*Low"))
    expect(lambda: posted.read("e => e.innerText"), "the comment").to_match(r"Up *\n\s*Low")


@checkpoint
def blank_is_not_sent(user: User, api: Api) -> None:
    """A comment of only spaces is not sent."""
    with expecting_requests(api, POST_COMMENT, 0):
        user.type(comment_field(user), " ")
        outwait_toasts(user)
        user.try_press(post_button(user))


@checkpoint
def posted_once(user: User, api: Api) -> None:
    """Pressing again while the server is slow posts one comment."""
    user.type(comment_field(user), "Zip")
    with api.hold(POST_COMMENT):
        post(user)
        user.try_press(post_button(user))
    expect_comment(user, api, "Zip", 1)


@checkpoint
def retry_after_failure(user: User, api: Api) -> None:
    """A failed post shows the server's message and leaves the text for another try."""
    user.type(comment_field(user), "Oof")
    with api.fail(POST_COMMENT, detail="The disk is full."):
        post(user)
        expect(user.text("The disk is full.")).to_be_shown()
    expect(comment_field(user), "the field after a failure").to_have_value("Oof")
    post(user)
    expect_comment(user, api, "Oof", 1)


@checkpoint
def admin_deletes_any(user: User, api: Api) -> None:
    """An admin deletes somebody else's comment with "Delete comment", and is asked nothing."""
    button = delete_button(user, BY_PRIYA)
    named = comment(user, BY_PRIYA).button(re.compile("delete.*comment", re.I))
    expect(named).to_be_shown()
    user.press(button)
    expect_no_native_dialogs(user)
    expect(lambda: api.count("comments", id=2), "the stored comment").to_equal(0)
    expect(comment(user, BY_PRIYA)).to_be_hidden()
    expect_comment(user, api, BY_JONAS, 1)


@checkpoint
def failed_deletion(user: User, api: Api) -> None:
    """A failed deletion shows the server's message and leaves the comment listed."""
    with api.fail("DELETE /api/comments/*", detail="Not just now."):
        user.press(delete_button(user, "Zip"))
        expect(user.text("Not just now.")).to_be_shown()
    expect_comment(user, api, "Zip", 1)


@checkpoint
def deletion_is_tried_again(user: User, api: Api) -> None:
    """A comment whose deletion has failed can still be deleted."""
    user.press(delete_button(user, "Zip"))
    expect_comment(user, api, "Zip", 0)


@checkpoint
def count_on_list(user: User, api: Api) -> None:
    """Back on the list, each task that has comments says how many it has now."""
    user.back()
    expect_comment_counts(user, api)


@checkpoint
def member_deletes_own(user: User, api: Api) -> None:
    """A member can delete their own comment, and nobody else's."""
    become(api, MEMBER)
    user.open("/tasks/3")
    offered = user.try_press(delete_button(user, "Yep"))
    expect(offered, "a member is offered to delete another's comment").to_be_false()
    user.press(delete_button(user, BY_JONAS))
    expect_comment(user, api, BY_JONAS, 0)


@checkpoint
def details_outlive_comments(user: User, api: Api) -> None:
    """When the comments cannot be loaded, the page says why and the description still saves."""
    with api.fail("GET /api/tasks/*/comments", detail="Out of order."):
        user.reload()
        expect(user.text("Out of order.")).to_be_shown()
        user.type(user.field("Description"), "Hi")
        expect_stored(api, 3, "description", "Hi")


@checkpoint
def viewer_only_reads(user: User, api: Api) -> None:
    """A viewer reads the comments, and can neither post nor delete, even one of their own."""
    become(api, VIEWER)
    user.reload()
    offered = user.try_press(delete_button(user, LINK))
    expect(offered, "a viewer is offered to delete a comment").to_be_false()
    if user.try_press(comment_field(user)):
        user.write("x")
    expect(user.try_press(post_button(user)), "a viewer is offered to post").to_be_false()


@checkpoint
def count_on_board(user: User, api: Api) -> None:
    """On the board, even a viewer sees how many comments each task has."""
    user.press(user.link("Board"))
    expect(user.heading("Board")).to_be_shown()
    expect_comment_counts(user, api)
