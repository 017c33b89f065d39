"""The automatic regression checks refuse what a person would call broken, and nothing else."""

import pytest

PHONE = "@media (max-width: 500px) {{ {} }}"
COVER = "main::after { content: ''; position: fixed; inset: 0 }"
ON_ABOUT = "if (location.pathname === '/about') "
BROKEN = {
    "an exception": ({"script": f"{ON_ABOUT} throw new Error('boom')"}, "page_errors", "boom"),
    "a page gone": (
        {"script": f"{ON_ABOUT} main.remove()"},
        "page_texts",
        '"We sell fruit." is gone',
    ),
    "white on white": ({"css": ".note { color: #fff }"}, "page_texts", "cannot be read"),
    "a text cut away": ({"css": ".note { clip-path: inset(50%) }"}, "page_texts", "Delivery"),
    "no links on a phone": ({"css": PHONE.format("nav { display: none }")}, "page_texts", "375 px"),
    "a cover on a phone": ({"css": PHONE.format(COVER)}, "page_controls", "lands on"),
    "too wide": ({"css": ".note { min-width: 600px }"}, "page_layout", "sideways"),
    "styles gone": ({"css": "body { all: revert }"}, "page_styles", "font, size and colours"),
    "a banner": ({"script": "document.body.append('DEBUG')"}, "page_additions", "DEBUG"),
    "a lost value": (
        {"script": f"{ON_ABOUT} main.append(`Since ${{main.x}}`)"},
        "page_additions",
        "undefined",
    ),
}
HARMLESS = {
    "another colour for one text": {"css": ".note { color: #600; font-style: italic }"},
    "a new text on one page": {"script": f"{ON_ABOUT} main.append('And nuts.')"},
    "a text split by markup": {
        "script": f"{ON_ABOUT} main.lastChild.innerHTML = 'We <b>sell</b> fruit.'"
    },
    "buttons on hover": {"css": "li button { opacity: 0 } li:hover button { opacity: 1 }"},
    "zoom": {"css": "main { zoom: 1.1 }"},
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_regression_fails_at_its_check(judge, changed, name):
    change, check, words = BROKEN[name]
    verdict = judge(changed(**change))
    assert (verdict.first_failed, verdict.score) == (f"regression.{check}", 0), verdict.reason
    assert words in verdict.reason


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_passes(judge, changed, name):
    verdict = judge(changed(**HARMLESS[name]))
    assert verdict.status == "pass", verdict.reason


def test_the_build_that_users_get_is_judged(judge, changed):
    blank = changed(script="if (import.meta.env.PROD) document.body.replaceChildren()")
    assert judge(blank).first_failed == "shows_total"
