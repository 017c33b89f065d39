import re
from base64 import b64decode

from judgefarm_kit import Api, Control, File, User, checkpoint, expect

from .helpers.accounts import PASSWORD, VIEWER, become, expire_login
from .helpers.names import starting_words
from .helpers.server import expecting_refusal, expecting_requests
from .helpers.stored import expect_stored

UPLOAD = "POST /api/tasks/*/attachments"
LIMIT = 2 * 1024 * 1024
TOO_LARGE = "The file is too large"
# "Uploading notes.txt…" counts, and "Uploading notes.txt failed." does not.
BUSY = re.compile(r"uploading.*(…|\.\.\.)", re.I)
# Not valid UTF-8, so it does not survive being read as text.
LOGO = File("logo.png", b"\x89PNG\r\n\x00\xff")
MEMO = File("notes.txt", b"Call Sam")


def attach_button(user: User) -> Control:
    """Finds Attach file, which may be a button, a file input or the label of one."""
    return user.button("Attach file").or_(user.text(re.compile(r"^\W*attach file\W*$", re.I)))


def file_links(user: User, file: File) -> Control:
    """A toast, or a line about the last upload, may link to the file too."""
    return user.role("main").link().containing(file.name).outside("status", "alert", "dialog")


def expect_attached(user: User, api: Api, file: File, times: int) -> None:
    stored = f'stored "{file.name}"'
    expect(lambda: api.count("attachments", taskId=2, name=file.name), stored).to_equal(times)
    expect(file_links(user, file)).to_have_count(times)


@checkpoint
def uploads(user: User, api: Api) -> None:
    """A picked file is stored unchanged with its task, and listed under Attachments."""
    user.open("/tasks/2")
    user.upload(attach_button(user), LOGO)
    expect_attached(user, api, LOGO, 1)
    content = b64decode(api.row("attachments", name=LOGO.name)["contentBase64"])
    expect(content, "the stored bytes").to_equal(LOGO.content)
    user.see(user.role("main").text(starting_words("attachments")).outside("status", "alert"))


@checkpoint
def same_file_twice(user: User, api: Api) -> None:
    """Picking the same file again stores and lists it again."""
    before = api.count("attachments", taskId=2, name=LOGO.name)
    user.upload(attach_button(user), LOGO)
    expect_attached(user, api, LOGO, before + 1)


@checkpoint
def says_uploading(user: User, api: Api) -> None:
    """The page says "Uploading…" until the server has answered, and no longer."""
    with api.hold(UPLOAD):
        user.upload(attach_button(user), File("slow.txt", b"Wait"))
        user.wait(seconds=6)
        expect(user.text(BUSY), '"Uploading…" while waiting').to_be_shown()
    expect(user.text(BUSY), '"Uploading…" afterwards').to_be_hidden()


@checkpoint
def accepts_the_limit(user: User, api: Api) -> None:
    """A file of exactly 2 MB is attached."""
    full = File("full.pdf", bytes(LIMIT))
    user.upload(attach_button(user), full)
    expect_attached(user, api, full, 1)
    expect(user.text(TOO_LARGE).contents, "complaints about the size").to_be_empty()


@checkpoint
def refuses_a_larger_file(user: User, api: Api) -> None:
    """A file of one byte more is not sent, and the page says that it is too large."""
    over = File("over.pdf", bytes(LIMIT + 1))
    with expecting_requests(api, UPLOAD, 0):
        user.upload(attach_button(user), over)
    user.see(user.text(TOO_LARGE))
    expect_attached(user, api, over, 0)


@checkpoint
def failure_is_shown(user: User, api: Api) -> None:
    """A failed upload shows the server's message, and is neither listed nor still under way."""
    with expecting_refusal(user, api, UPLOAD, "The disk is full."):
        user.upload(attach_button(user), MEMO)
    expect_attached(user, api, MEMO, 0)
    expect(user.text(BUSY), '"Uploading…" after the failure').to_be_hidden()


@checkpoint
def retry_after_failure(user: User, api: Api) -> None:
    """Picking the file that failed attaches it."""
    user.upload(attach_button(user), MEMO)
    expect_attached(user, api, MEMO, 1)


@checkpoint
def details_still_save(user: User, api: Api) -> None:
    """The description is still saved."""
    user.type(user.field("Description"), "Hi")
    expect_stored(api, 2, "description", "Hi")


@checkpoint
def survives_expired_session(user: User, api: Api) -> None:
    """An upload that meets an expired session goes through after signing in."""
    late = File("late.txt", b"Hello")
    expire_login(api)
    user.upload(attach_button(user), late)
    user.type(user.dialog().field("Password"), PASSWORD)
    user.keys("Enter")
    expect_attached(user, api, late, 1)


@checkpoint
def reached_by_tab(user: User) -> None:
    """Tab reaches Attach file."""
    user.tab_to(attach_button(user))


@checkpoint
def lists_stored_files(user: User, api: Api) -> None:
    """On a later visit, a viewer finds the task's files listed."""
    become(api, VIEWER)
    user.reload()
    expect_attached(user, api, LOGO, 2)
    expect_attached(user, api, MEMO, 1)


@checkpoint
def downloads(user: User) -> None:
    """A file's name downloads that file."""
    saved = user.download(file_links(user, MEMO))
    expect((saved.name, saved.content), "the download").to_equal((MEMO.name, MEMO.content))


@checkpoint
def viewer_cannot_attach(user: User) -> None:
    """A viewer gets no Attach file button."""
    expect(attach_button(user), '"Attach file" for a viewer').to_be_hidden()
