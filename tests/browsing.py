"""What the tests of web pages share."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1280, "height": 800}
# Whatever a user's text would have made, had it been taken for markup.
INJECTED = "img[src=x], body script, [onerror]"
# A hash is no word, and may break anywhere.
BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const [range, broken] = [new Range(), []];
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("thead, svg")) continue;
    for (const word of texts.currentNode.data.matchAll(/\\b[a-z]{3,20}\\b/gi)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""
CUT_OFF = """() => [document.documentElement, ...document.querySelectorAll(".scrolls")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.ariaLabel ?? "the page")"""


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()


def tab_to(page, text):
    """Presses Tab until a link or a button that starts with the text has the focus."""
    for _ in range(80):
        page.keyboard.press("Tab")
        focused = page.locator(":is(a, button, summary):focus")
        if focused.count() and focused.text_content().startswith(text):
            assert focused.evaluate("(each) => getComputedStyle(each).outlineStyle") == "solid"
            return
    pytest.fail(f"Tab does not reach {text}")


def follow_by_keyboard(page, *texts):
    for text in texts:
        tab_to(page, text)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def assert_readable(page):
    """With all folds open, nothing is off the screen and no word is broken."""
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert (page.evaluate(CUT_OFF), page.evaluate(BROKEN_WORDS)) == ([], []), page.url


def assert_keyboard_reaches_all(page):
    """Tab visits every control that is a stop, and each shows that it has the focus."""
    page.evaluate("""() => {
      window.missed = new Set([...document.querySelectorAll("a[href], button, select, summary, input")]
        .filter((each) => each.tabIndex >= 0 && each.checkVisibility()));
      addEventListener("focusin", ({ target }) => {
        if (getComputedStyle(target).outlineStyle !== "none") missed.delete(target);
      });
    }""")
    for _ in range(page.evaluate("missed.size + document.querySelectorAll('[tabindex]').length")):
        page.keyboard.press("Tab")
    assert page.evaluate("[...missed].map((each) => each.textContent)") == [], page.url
