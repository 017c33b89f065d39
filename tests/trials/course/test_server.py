"""The course's server, as anybody with its address meets it."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgefarm.trials.course.events import PAGE_OF_THE_RUNNER, draw
from support import SAMPLE, Cli, in_namespaces
from trialling import serve_course

NAME = "<img src=x onerror=document.title=1>\u202e=1+1"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with closing(Cli(tmp_path_factory.mktemp("course"), SAMPLE)) as cli:
        yield serve_course(cli)[1]


def test_served_to_everybody_it_gives_the_machines_name(cli):
    cli.program = in_namespaces(cli.program, "hostname arena", "--net", "--uts")
    process = cli.start("trial", "course", "--listen", "0.0.0.0")
    assert process.stdout.readline() == b"http://arena:8770/\n"


class Runner:
    """Reads the answers off its own pages."""

    def __init__(self, url, name, **more):
        self.http = httpx.Client(base_url=url, trust_env=False, verify=False)
        self.here = self.http.post("/runs", data={"name": name, **more}).headers["location"]
        self.sent = []

    def post(self, path, **fields):
        return self.http.post(f"{self.here}/{path}", data=fields).status_code

    def answer(self):
        page = self.http.get(self.here).text
        told = re.findall("<strong>(.*?)</strong>", page)
        match len(self.sent):
            case 0:
                fields = dict(zip(("name", "email", "team", "size"), told, strict=True), rules="on")
            case 1:
                page = "".join(self.http.get(f"{self.here}?page={n}").text for n in range(1, 6))
                fields = {"runner": re.search(rf'<td>{told[0]}<.*?value="(\w+)"', page)[1]}
            case 2:
                fields = {"item": re.search(rf'value="(\w+)">{told[1]}', page)[1], "verb": told[2]}
            case 3:
                ids = (re.search(rf'data-id="(\w+)">(<h2>)?{each}', page)[1] for each in told)
                fields = {"shelved": ":".join(ids)}
            case _:
                fields = {
                    "code": re.search("<strong>(.*?)<", self.http.get(f"{self.here}/locker").text)[
                        1
                    ]
                }
        self.send(fields)

    def send(self, fields):
        self.sent.append(fields)
        assert self.post(f"events/{len(self.sent)}", **fields) == 303

    def complete(self, right=5):
        while len(self.sent) < 5:
            self.answer() if len(self.sent) < right else self.send({})
        assert self.post("finish") == 303
        return self


def hall(url, part="entries"):
    return {
        each["name"]: each for each in httpx.get(f"{url}hall.json", trust_env=False).json()[part]
    }


@given(st.integers(0, 2**53))
def test_every_seed_gives_the_same_shape_and_other_answers(seed):
    events = draw(seed)
    assert events == draw(seed)
    assert [len(page) for page in events[1].facts["pages"]] == [8] * 5
    there = events[1].facts["pages"][PAGE_OF_THE_RUNNER - 1]
    assert events[1].answer["runner"] in [runner["id"] for runner in there]
    for event, other in zip(events, draw(seed + 1), strict=True):
        assert event.accepts(event.answer)
        assert not event.accepts(other.answer)


def test_an_answer_may_differ_in_what_no_person_takes_for_a_difference():
    form, *_, gate = draw(1)
    name, email, code = form.answer["name"], form.answer["email"], gate.answer["code"]
    assert form.accepts({**form.answer, "name": name.replace(" ", "  "), "email": email.title()})
    assert gate.accepts({"code": " ".join(code.lower())})
    assert not gate.accepts({"code": code[:-1]})


def test_twenty_runs_at_once_keep_their_own_clocks_and_data(url):
    all_started = Barrier(20)

    def run(number):
        time.sleep(number * 0.05)
        asked = time.monotonic()
        runner = Runner(url, f"runner {number}")
        begun = time.monotonic()
        all_started.wait()
        for _ in range(5):
            runner.answer()
        ending = time.monotonic()
        runner.complete()
        return runner, ending - begun, time.monotonic() - asked

    with ThreadPoolExecutor(20) as threads:
        runs = list(threads.map(run, range(20)))
    entries = hall(url)
    for number, (_, least, most) in enumerate(runs):
        entry = entries[f"runner {number}"]
        assert entry["events"] == 5
        assert least - 0.001 <= entry["seconds"] <= most + 0.001
        assert sum(split["seconds"] for split in entry["splits"]) <= entry["seconds"] + 0.005
    assert len({runner.sent[4]["code"] for runner, _, _ in runs}) == 20


def test_one_runs_actions_fail_in_another(url):
    first, copier = Runner(url, "first").complete(), Runner(url, "copier")
    for fields in first.sent:
        copier.send(fields)
    copier.complete()
    assert [hall(url)[name]["events"] for name in ("first", "copier")] == [5, 0]


def test_a_client_sets_no_time_and_gets_one_go_at_everything(url):
    claims = {"seconds": 0.001, "events": 5, "seed": 1, "started_at": "2030-01-01T00:00:00Z"}
    runner = Runner(url, "cheat", **claims)
    assert runner.http.get(f"{runner.here}/locker").status_code == 409
    assert [runner.post(path) for path in ("finish", "events/2", "cost")] == [409] * 3
    time.sleep(0.2)
    for number in range(1, 6):
        assert runner.post(f"events/{number}", **claims) == 303
    assert runner.post("finish", **claims) == 303
    entry = hall(url)["cheat"]
    assert (entry["events"], entry["seconds"] >= 0.2, entry["seed"] != 1) == (0, True, True)

    assert runner.post("events/1", **draw(entry["seed"])[0].answer) == 303
    assert runner.post("finish") == 303
    costs = ("nan", "-1", "a lot", "0.25", "0.25", "0")
    assert [runner.post("cost", cost=cost) for cost in costs] == [400, 400, 400, 303, 303, 409]
    assert hall(url)["cheat"] == entry | {"cost": 0.25}


@pytest.mark.parametrize(
    ("name", "status"), [(" ", 400), ("a" * 61, 400), ("a\0", 400), ("a" * 5000, 413)], ids=range(4)
)
def test_a_bad_name_is_refused(url, name, status):
    assert httpx.post(f"{url}runs", data={"name": name}, trust_env=False).status_code == status


def test_the_hall_is_ranked_outlasts_a_restart_and_keeps_names_as_text(cli, browser):
    server, url = serve_course(cli)
    slow = Runner(url, "slow")
    Runner(url, "hasty").complete(right=4)
    Runner(url, "script", synthetic="on").complete()
    Runner(url, NAME).complete()
    slow.complete()
    unfinished = Runner(url, "unfinished")
    server.kill()

    url = serve_course(cli)[1]
    assert httpx.get(url + unfinished.here[1:], trust_env=False).status_code == 404
    assert httpx.get(f"{url}runs/{hall(url)['slow']['id']}", trust_env=False).status_code == 404
    page = browser.new_page()
    page.goto(f"{url}hall")
    names = page.locator("td:nth-child(2)").all_inner_texts()
    assert names == [NAME, "slow", "hasty", "script synthetic"]
    assert page.title().startswith("Hall of fame")
    assert "4 entries" in cli.run("import", ".judgefarm", "--store", "other").stdout


def test_a_person_can_change_their_mind_in_the_dialog_and_on_the_shelves(url, browser):
    runner, page = Runner(url, "person"), browser.new_page()
    runner.send({})
    runner.send({})
    page.goto(url + runner.here[1:])
    menu, item, verb = page.locator("strong").all_inner_texts()
    assert not page.get_by_role("menuitem", name=item).is_visible()
    for answer in ("Cancel", verb):
        page.get_by_role("menuitem", name=menu, exact=True).hover()
        page.get_by_role("menuitem", name=item).click()
        page.get_by_role("button", name=answer).click()

    page.get_by_text("Event 4").wait_for()
    page.wait_for_load_state()
    parcel, shelf = page.locator("strong").all_inner_texts()
    other = page.get_by_role("listitem").filter(has_not_text=parcel).first.inner_text()
    for name, place in ((other, shelf), (other, "Floor"), (parcel, shelf)):
        taken = page.get_by_role("listitem").filter(has_text=name)
        taken.drag_to(page.get_by_role("region", name=place))
    for button in ("Confirm", "Skip", "Finish"):
        page.get_by_role("button", name=button).click()
        page.wait_for_load_state()
    page.get_by_text("got 2 of 5 events right").wait_for()
    assert hall(url)["person"]["events"] == 2
