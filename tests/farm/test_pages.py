import httpx
import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    PHONE,
    assert_keyboard_reaches_all,
    assert_readable,
    follow,
    follow_by_keyboard,
)
from judgefarm.farm.protocol import worker_token
from pairing import SOLVE, experiment, shell_agent
from support import finish, wait_until


@pytest.mark.thorough
def test_the_server_serves_the_pages_behind_its_token(farm, cli, browser):
    for path in ("/", "/farm", "/pages.css", "/evidence/x/screenshot"):
        assert httpx.get(farm.url + path, trust_env=False).status_code == 401
    farm.start_worker()
    open_gate = cli.gate()
    command = cli.start(*cli.mixed(2)[0], "--json")
    wait_until(farm.busy)
    credentials = {"username": "anybody", "password": cli.env["JUDGEFARM_TOKEN"]}
    with browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        for address in (cli.view(), f"{farm.url}/"):
            page.goto(f"{address}farm")
            expect(page.get_by_role("main")).to_contain_text(
                "1 worker with 1 slot: 1 busy, 1 waiting"
            )
            expect(page.get_by_role("region", name="Queue")).to_contain_text("running 0 of 2")
        for size in (PHONE, DESKTOP):
            page.set_viewport_size(size)
            assert_readable(page)
        assert_keyboard_reaches_all(page)
        follow_by_keyboard(page, "judge,")
        open_gate()
        batch, _ = finish(command, status=1)
        expect(page.locator("tbody tr")).to_contain_text(["pass", "fail at local_time"])
        expect(page.get_by_role("main")).to_contain_text("finished")
        page.get_by_role("link", name="model #2").click()
        assert page.get_by_alt_text("The page when").evaluate(
            "(image) => image.decode().then(() => image.naturalWidth)"
        )
        expect(page.locator(".diff")).to_contain_text("hidden = true")
        attempt = batch["cases"][1]["verdict"]["attempt"]
        expect(page.locator("#steps")).to_contain_text(f"run judgefarm replay {attempt}")
        assert farm.url in cli.run("replay", attempt, "--store", "elsewhere").stdout
        page.reload()
        expect(page.locator(".frame:visible img")).to_have_count(2)
        page.goto(f"{farm.url}/batches/{batch['batch']}/report")
        expect(page.get_by_role("region", name="Models")).to_contain_text("1 of 2")
        page.goto(cli.view())
        expect(page.locator("tbody tr")).to_contain_text(["finished 2 of 2 1 pass 1 fail"])


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_a_wrong_password_or_address_gets_a_page_that_says_what_to_do(farm, cli, browser, size):
    token = cli.env["JUDGEFARM_TOKEN"]
    for password, path, status, advice in (
        ("wrong", "/", 401, "give any name, and the farm's token as the password"),
        (worker_token(token), "/", 401, "This is a worker's token"),
        (token, "/nowhere", 404, "Check the address, or start from the batches"),
        (token, "/v1/batches/unknown", 404, "Check the address"),
    ):
        credentials = {"username": "anybody", "password": password}
        with browser.new_context(http_credentials=credentials, viewport=size) as context:
            page = context.new_page()
            assert page.goto(farm.url + path).status == status
            expect(page.get_by_role("main")).to_contain_text(advice)
            assert page.evaluate("getComputedStyle(document.body).margin") == "0px"
            assert_readable(page)
            assert_keyboard_reaches_all(page)
    assert "token" in httpx.get(farm.url, trust_env=False).json()["detail"]


@pytest.mark.thorough
def test_a_pair_has_a_report_on_the_farm_and_its_case_links_to_its_run(farm, cli, browser):
    farm.start_worker()
    arms = {"a": shell_agent(cli.folder, "a", SOLVE), "b": shell_agent(cli.folder, "b", "true")}
    made = cli.json("pair", experiment(cli.folder, arms), status=1)["experiment"]
    credentials = {"username": "anybody", "password": cli.env["JUDGEFARM_TOKEN"]}
    with browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        page.goto(farm.url)
        follow(page, "pair,", "Report")
        expect(page.get_by_role("region", name="Arms").locator("tbody tr")).to_contain_text(
            ["a (synthetic)", "b (synthetic)"]
        )
        expect(page.locator(".warning")).to_contain_text([f"where `pair` ran: {made}"])
        follow(page, "0 of 1", "b, rep 1")
        expect(page.locator(".verdict")).to_contain_text("fail at mark_under_pointer")

        page.goto(cli.view())
        follow(page, "pair,", "b, rep 1", "its run")
        expect(page.locator("h1")).to_contain_text("b, rep 1")
        assert f"/experiments/{made}/runs/" in page.url
