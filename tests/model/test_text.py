"""Bytes into text, and TOML into records."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from judgefarm import InputError
from judgefarm.catalog.toml import read_toml
from judgefarm.model.task import TaskFile
from judgefarm.model.text import decode, decode_exactly

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1b\ufeff"), min_size=1)


@given(TEXTS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
@example("Â£", "utf-8")
@example("Ã©", "utf-16")
@example('<?xml version="1.0" encoding="latin-1"?>é', "utf-8")
def test_unicode_is_never_misread(text, encoding):
    assert decode(text.encode(encoding)) == decode_exactly(text.encode(encoding)) == text


def test_what_is_not_unicode_is_windows_1252():
    assert decode("“Grüße”\r\n".encode("cp1252")) == "“Grüße”\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "{a = " * 5000, "nested too deeply"),
        ("a." * 50_000 + "a = 1", "nested too deeply"),
        ("[" + '"a" . ' * 50_000 + "a]", "nested too deeply"),
        ("title = " + "[" * 200 + "]" * 200, "`title`"),
        ("format = " + "1" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "limit of 1,000,000"),
        ("".join(f"field{n} = 1\n" for n in range(5000)), "more problems"),
    ],
    ids=lambda text: text[:12],
)
def test_hostile_toml_gets_a_short_message(tmp_path, text, words):
    (file := tmp_path / "task.toml").write_text(text)
    with pytest.raises(InputError, match=words) as raised:
        read_toml(file, TaskFile)
    assert len(str(raised.value)) < 10_000


@given(st.text("[]{}.,=\"'\n a1#", max_size=30))
def test_no_toml_crashes(tmp_path_factory, text):
    (file := tmp_path_factory.getbasetemp() / "task.toml").write_text(text)
    with pytest.raises(InputError, match=r"task\.toml"):
        read_toml(file, TaskFile)
