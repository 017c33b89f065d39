"""Skipping holds on a build by Vue's and Tailwind's plugins, which compile templates and classes."""

import shutil

import pytest

from judgefarm import Client
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import ROOT

pytestmark = pytest.mark.thorough

CHECKS = """from pathlib import Path

from judgefarm_kit import checkpoint


@checkpoint
def open_the_form(user):
    Path({marker!r}).touch()
    user.open("/")
    user.press(user.button("New booking"))
    user.see(user.button("Book room"))
"""
JUDGE = """from judgefarm_kit import checkpoint


@checkpoint
def opens(user):
    user.open("/")
"""
TASK = 'format = 1\ntitle = "Any"\napp = "vue"\nkind = "feature"\nseed_fails_at = "opens"\n'
FORM, DIALOG = "booking/BookingForm.vue", "components/ModalDialog.vue"
UNREACHABLE = {
    "a text on another page": ("settings/SettingsPage.vue", "<template>", "<template><p>Hello</p>"),
    "a new class on another page": ("settings/SettingsPage.vue", 'class="', 'class="italic '),
}
BREAKING = {
    "a text in a template": (FORM, "Book room", "Reserve"),
    "a class in a template": (DIALOG, 'class="', 'class="invisible '),
    "a rule in a layer": ("styles.css", "@layer base {", "@layer base { dialog { opacity: 0 }"),
    "a rule for a state": ("styles.css", "@layer base {", "@layer base { :modal { opacity: 0 }"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """Judges an edit on a slot that has traced the check. Also returns whether the check ran."""
    catalog = tmp_path_factory.mktemp("skipping")
    app = shutil.copytree(ROOT / "apps/roombook", catalog / "apps/vue")
    marker = catalog / "check-ran"
    (app / "regressions.py").write_text(CHECKS.format(marker=str(marker)))
    files = {"task.toml": TASK, "judge.py": JUDGE, "ticket.md": "Any", "reference.patch": ""}
    Tree({name: text.encode() for name, text in files.items()}).write(catalog / "tasks/any")
    base = Catalog([catalog]).task("any").base

    with Client(store=None, catalogs=[catalog], jobs=1) as client:

        def judge(name, old, new):
            marker.unlink(missing_ok=True)
            text = base.files[f"src/{name}"].decode()
            assert old in text
            edited = Tree({f"src/{name}": text.replace(old, new, 1).encode()})
            return client.judge("any", make_patch(base, base.changed(edited))), marker.exists()

        # The third case traces the check.
        comments = [("main.ts", "import", f"// {n}\nimport") for n in range(3)]
        assert [judge(*edit)[0].status for edit in comments] == ["pass"] * 3
        yield judge


@pytest.mark.parametrize("name", UNREACHABLE)
def test_an_edit_that_cannot_reach_the_check_skips_it(judge, name):
    verdict, has_run = judge(*UNREACHABLE[name])
    assert (verdict.status, has_run) == ("pass", False), verdict.reason


@pytest.mark.parametrize("name", BREAKING)
def test_an_edit_that_breaks_the_check_is_caught(judge, name):
    verdict, _ = judge(*BREAKING[name])
    assert verdict.first_failed == "regression.open_the_form", verdict.reason
