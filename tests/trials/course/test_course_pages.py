"""The course in a real browser, as a person plays it."""

import pytest
from playwright.sync_api import expect

from trialling import DESKTOP, PHONE, assert_readable, press, serve_course, tab_to

expect.set_options(timeout=60_000)


def told(page):
    assert_readable(page)
    return page.locator("strong").all_inner_texts()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def type_into(page, label, text):
    tab_to(page, page.get_by_label(label))
    page.keyboard.type(text)


def keys_until(page, key, is_there):
    for _ in range(10):
        if is_there():
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not lead there")


def has_focus(control):
    return lambda: control.count() and control.evaluate("(it) => it === document.activeElement")


def register(page):
    name, email, team, size = told(page)
    for label, text in (("Full name", name), ("Email", email), ("Team", team)):
        type_into(page, label, text)
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    keys_until(page, "ArrowRight", page.get_by_label(size, exact=True).is_checked)
    type_into(page, "I accept the rules", " ")
    press(page, button(page, "Register"))


def find_the_runner(page):
    row = page.get_by_role("row").filter(has=page.get_by_text(told(page)[0], exact=True))
    while not row.count():
        press(page, page.get_by_role("link", name="Next page"))
    press(page, row.get_by_role("button"))


def use_the_menu(page):
    *names, verb = told(page)
    menu, item = (page.get_by_role("menuitem", name=name, exact=True) for name in names)
    tab_to(page, page.get_by_role("menuitem").first)
    keys_until(page, "ArrowRight", has_focus(menu))
    page.keyboard.press("Escape")
    expect(item).to_be_hidden()
    for _ in ("cancelled", "answered"):
        page.keyboard.press("Escape")
        expect(menu).to_be_focused()
        page.keyboard.press("Enter")
        assert_readable(page)
        keys_until(page, "ArrowDown", has_focus(item))
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_be_visible()
    press(page, button(page, verb))


def shelve_the_parcel(page):
    parcel, shelf = told(page)
    tab_to(page, page.get_by_role("listitem").filter(has_text=parcel))
    keys_until(page, "ArrowRight", page.get_by_role("region", name=shelf).get_by_text(parcel).count)
    expect(page.get_by_role("status")).to_have_text(f"{parcel} is on {shelf}.")
    press(page, button(page, "Confirm"))


def unlock_in_lower_case(page):
    assert_readable(page)
    tab_to(page, page.get_by_role("link", name="Open the locker"))
    with page.context.expect_page() as opened:
        page.keyboard.press("Enter")
    opened.value.wait_for_load_state()
    (code,) = told(opened.value)
    opened.value.close()
    assert code != code.lower()
    type_into(page, "Code", code.lower())
    press(page, button(page, "Unlock"))


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.thorough
def test_the_keyboard_alone_gets_five_of_five(cli, browser, size):
    with browser.new_context(viewport=size) as context:
        (page := context.new_page()).goto(serve_course(cli)[1])
        assert_readable(page)
        type_into(page, "Name", "Wilhelmina Featherstonehaugh")
        press(page, button(page, "Start"))
        for event in (register, find_the_runner, use_the_menu, shelve_the_parcel):
            event(page)
        unlock_in_lower_case(page)
        press(page, button(page, "Finish"))
        expect(page.get_by_text("got 5 of 5 events right")).to_be_in_viewport()
        assert_readable(page)
        press(page, page.get_by_role("link", name="Hall of fame"))
        expect(page.get_by_text("Featherstonehaugh")).to_be_in_viewport()
        assert_readable(page)
        press(page, page.get_by_role("link", name="Run the course"))
        expect(button(page, "Start")).to_be_visible()


@pytest.mark.thorough
def test_a_result_has_its_rank_after_a_second_finish_and_after_a_restart(cli, browser):
    server, url = serve_course(cli)
    with browser.new_context() as context:
        slow, twice, quick = (context.new_page() for _ in range(3))
        for page in (slow, quick):
            page.goto(url)
            page.get_by_label("Name").fill("Ada")
            for name in ("Start", *["Skip this event"] * 5):
                press(page, button(page, name))
        twice.goto(slow.url)
        # One run lies within the other, and so is the shorter however busy the machine is.
        for page in (quick, slow, twice):
            press(page, button(page, "Finish"))
        result = slow.locator("main").inner_text()
        assert "Rank 2 of 2." in result
        assert twice.locator("main").inner_text() == result

        server.kill()
        slow.goto(slow.url.replace(url, serve_course(cli)[1]))
        assert slow.locator("main").inner_text() == result
        slow.get_by_label("what this run cost").fill("0.25")
        press(slow, button(slow, "Report the cost"))
        expect(slow.get_by_text("Its reported cost is $0.2500.")).to_be_visible()
