"""Sites, conditions and drivers' files, as they are read."""

import shutil

import pytest

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.sites import TAG
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.tree import Tree
from judgefarm.trials.drivers import DriverContext, find_driver
from support import ROOT
from trialling import driver_file, function


@pytest.fixture
def site(tmp_path):
    return shutil.copytree(ROOT / "apps/sites/preferences", tmp_path / "apps/sites/mine")


def read(site):
    return Catalog([site.parents[2]]).sites(["mine"])[0]


def found(file):
    return find_driver(str(file), DriverContext({}, file.parent / "store", ()))


@pytest.mark.parametrize(
    ("opening", "rest"),
    [
        (b"<!doctype html>", b"<p>"),
        (b'\xef\xbb\xbf\n<!-- <a> -->\n<!DOCTYPE HTML PUBLIC "x">', b"\r\n<html>"),
        (b"", b"<p>caf\xe9"),
    ],
)
def test_a_condition_comes_first_on_a_page_but_after_its_doctype(opening, rest):
    [slow] = Catalog().conditions(["slow"])
    pages = slow.apply_to(Tree({"a/b.HTML": opening + rest, "c.js": b"<!doctype html>"})).files
    assert (pages["a/b.HTML"], pages["c.js"]) == (opening + TAG + rest, b"<!doctype html>")


def test_a_page_in_utf_16_stays_readable():
    [slow] = Catalog().conditions(["slow"])
    page = slow.apply_to(Tree({"a.html": "<!doctype html>Grüße".encode("utf-16")})).files["a.html"]
    assert page.decode("utf-8-sig") == f"<!doctype html>{TAG.decode()}Grüße"


@pytest.mark.parametrize(
    ("file", "old", "is_part"),
    [
        ("site.toml", "Lisbon", True),
        ("judge.py", "Lisbon", True),
        ("pages/index.html", "Lima", True),
        ("site.toml", "A preferences form", False),
        ("solution.py", "Lisbon", False),
    ],
)
def test_a_sites_version_covers_what_a_driver_meets_and_is_measured_by(site, file, old, is_part):
    before = read(site).version
    (site / file).write_text((site / file).read_text().replace(old, "Oslo"))
    assert (read(site).version != before) == is_part


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def digest_off(api: Api)", "def digest_off(user)", "nothing is passed as 'user'"),
        ("def digest_off", "def ends", "the name 'ends' is taken"),
    ],
)
def test_a_sites_judge_has_only_the_server(site, old, new, said):
    (site / "judge.py").write_text((site / "judge.py").read_text().replace(old, new))
    with pytest.raises(InputError, match=said):
        read(site)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "just one of"),
        ({"comand": ["true"]}, "Did you mean 'command'"),
        ({"command": ["no-such-program"]}, "no program no-such-program"),
        ({"command": ["true"], "pass_env": ["NOT_SET"]}, "Set the variable NOT_SET"),
        ({"command": ["true"], "pass_env": ["HOME"], "offline": True}, "is for a farm"),
        ({"call": "gone.py:drive"}, "there is no .*gone.py"),
        ({"call": "json:nothing"}, "json has no function nothing"),
        ({"call": "json:dumps"}, "Nothing is passed as 'obj'"),
        ({"call": "not_installed:drive"}, "No module named 'not_installed'"),
        ({"tool": "playwright"}, "go together"),
        ({"tool": "playwright", "calls": {"a": [{"name": "b", "find": {"c": "("}}]}}, "no regular"),
    ],
)
def test_a_driver_that_cannot_start_is_no_driver_that_fails(tmp_path, fields, said):
    with pytest.raises((InputError, SetupError), match=said):
        found(driver_file(tmp_path, "mine", **fields))


def test_a_drivers_setup_shows_each_kind_of_change(tmp_path):
    def setup(model="small"):
        settings = {"llm": {"model": model}, "url": "https://me:hunter2@example.com"}
        file = function(tmp_path, "mine", "import httpx", settings=settings, files="prompt.txt")
        (tmp_path / "mine.py").write_text(f"import neighbour\n{(tmp_path / 'mine.py').read_text()}")
        return found(file).setup

    def changed(new):
        return {part for part in new if new[part] != first[part]}

    (tmp_path / "prompt.txt").write_text("Be quick.")
    (tmp_path / "neighbour.py").write_text("")
    first = setup()
    assert "library httpx" in first
    assert "hunter2" not in str(first)
    assert changed(setup("large")) == {"settings.llm.model"}
    (tmp_path / "prompt.txt").write_text("Be careful.")
    (tmp_path / "neighbour.py").write_text("CAREFUL = True")
    assert changed(setup()) == {"build", "code"}
