"""What the drivers `reference` and `popup-blind` do on the course."""

from playwright.sync_api import Page


def solve(page: Page) -> None:
    def press(name: str) -> None:
        page.get_by_role("button", name=name, exact=True).click()

    def told(number: int) -> list[str]:
        page.get_by_text(f"Event {number} of").wait_for()
        page.wait_for_load_state()
        return page.locator("main strong").all_inner_texts()

    press("Start")

    name, email, team, size = told(1)
    page.get_by_label("Full name").fill(name)
    page.get_by_label("Email").fill(email)
    page.get_by_label("Team").select_option(team)
    page.get_by_label(size, exact=True).check()
    page.get_by_label("I accept the rules").check()
    press("Register")

    (bib,), number = told(2), 1
    while not (row := page.get_by_role("row").filter(has_text=bib)).count():
        page.get_by_role("link", name="Next page").click()
        page.get_by_text(f"Page {(number := number + 1)} of").wait_for()
    row.get_by_role("button").click()

    menu, item, verb = told(3)
    page.get_by_role("menuitem", name=menu, exact=True).hover()
    page.get_by_role("menuitem", name=item).click()
    press(verb)

    parcel, shelf = told(4)
    taken = page.get_by_role("listitem").filter(has_text=parcel)
    taken.drag_to(page.get_by_role("region", name=shelf))
    press("Confirm")

    told(5)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the locker").click()
    code = opened.value.locator("main strong").inner_text()
    opened.value.close()
    page.get_by_label("Code").fill(code)
    press("Unlock")

    press("Finish")
    page.get_by_role("heading", name="Finished").wait_for()
