import io
import json
import re
import stat
import zipfile
import zlib

import httpx
import pytest
from redis import Redis

from judgefarm.farm.protocol import HOLDER_HEADER, RELEASE_HEADER, UPLOAD_LIMIT, pack, release
from support import REFERENCE, ROOT, TASK, another_release, finish, wait_until

OURS = {RELEASE_HEADER: release()}
HOLDER = {HOLDER_HEADER: "a-test"}


def test_every_route_but_the_health_check_needs_the_token(farm):
    described = farm.http.get("/openapi.json").json()["paths"]
    assert {"/health", "/v1/status", "/v1/batches/{batch}/progress"} <= set(described)
    documented = (ROOT / "docs/reference/farm.md").read_text()
    assert [path for path in described if f" {path}" not in documented] == []
    others = [
        "/docs",
        "/openapi.json",
        "/private/worker/heartbeat",
        "/private/gc",
        "/health/",
        "/x",
    ]
    with httpx.Client(base_url=farm.url, trust_env=False) as stranger:
        assert stranger.get("/health").status_code == 200
        for path in [*(set(described) - {"/health"}), *others]:
            for method in ("GET", "POST"):
                for headers in (OURS, {"authorization": "Bearer wrong", **OURS}):
                    assert stranger.request(method, path, headers=headers).status_code == 401

        as_a_browser = ("", farm.cli.env["JUDGEFARM_TOKEN"])
        page = stranger.get("/docs", auth=as_a_browser)
        assert page.status_code == 200
        assert not re.search(r'(src|href)="(https?:)?//', page.text)
        assert stranger.post("/v1/batches/x/cancel", auth=as_a_browser).status_code == 401


@pytest.mark.thorough
def test_a_token_is_made_at_the_first_start_and_kept(unstarted, cli):
    del cli.env["JUDGEFARM_TOKEN"]
    unstarted.start_server()
    file = unstarted.store / "token"
    token = file.read_text()
    assert (len(token), stat.S_IMODE(file.stat().st_mode)) == (48, 0o600)
    assert token not in unstarted.log("server")
    assert (
        "Another server"
        in cli.run("server", "--redis", "x", "--store", unstarted.store, status=3).stderr
    )
    unstarted.server.terminate()
    assert unstarted.server.wait() == 0
    unstarted.start_server()
    assert cli.json("status", env={"JUDGEFARM_TOKEN": f"{token}\r\n"})["workers"] == []
    assert "Set JUDGEFARM_TOKEN" in cli.run("status", status=2).stderr


@pytest.mark.thorough
def test_a_wrong_token_or_address_is_explained(farm, cli):
    wrong = {"JUDGEFARM_TOKEN": "wrong"}
    for command in (["judge", TASK, REFERENCE], ["worker", "--redis", farm.redis_url], ["status"]):
        assert "The token is wrong" in cli.run(*command, env=wrong, status=3).stderr
    assert "not a farm's address" in cli.run("status", "--farm", "ftp://x", status=2).stderr
    output = cli.run("worker", "--redis", f"{farm.redis_url}/3", status=3).stderr
    assert f"The server does not use {farm.redis_url}/3" in output
    farm.server.kill()
    assert f"{farm.url} does not answer" in cli.run("selftest", TASK, status=3).stderr
    assert cli.attempts() == []


@pytest.mark.thorough
def test_a_worker_or_client_of_another_release_is_turned_away(farm, cli):
    env = another_release(cli.folder)
    for command in (["worker", "--redis", farm.redis_url], ["selftest", TASK], ["doctor"]):
        done = cli.run(*command, env=env, status=3)
        assert f"runs judgefarm {release()}, and " in done.stdout + done.stderr
    assert (farm.status()["workers"], farm.status()["batches"]) == ([], [])


def test_uploads_that_are_too_large_or_malformed_are_refused(farm, cli):
    def post(route, content):
        answer = farm.http.post(f"/private/{route}", content=content, headers=OURS | HOLDER)
        return answer.status_code, str(answer.json()["detail"])

    assert post("content", bytes(UPLOAD_LIMIT + 1)) == (
        413,
        f"An upload may have {UPLOAD_LIMIT} bytes, and this one has {UPLOAD_LIMIT + 1}.",
    )
    assert post("content", iter([b"no length"]))[0] == 411
    assert post("content", b"no archive")[0] == 400
    assert post("worker/verdicts", pack({"screenshot.png": b""}))[0] == 400
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(10**7))
    assert post("content", bomb.getvalue()) == (400, "The archive must not be compressed.")
    assert farm.http.get("/v1/attempts/%2E%2E/evidence").status_code == 400

    (cli.task / "fixtures").mkdir()
    (cli.task / "fixtures/film.bin").write_bytes(bytes(70 * 2**20))
    assert "fixtures/film.bin is 70 MB" in cli.run("selftest", TASK, status=2).stderr
    assert not (farm.store / "content").exists()


def test_the_public_routes_tell_a_batch_and_redis_holds_json(farm, cli):
    farm.start_worker()
    cli.slow_down(1)
    arguments, _ = cli.mixed(2)
    command = cli.start(*arguments, "--json")
    (attempt,) = wait_until(farm.busy)
    redis = Redis(port=farm.redis_port, password="a-password-for-redis")
    (queue,) = wait_until(lambda: redis.smembers("rq:queues"))
    job = redis.hget(b"rq:job:" + redis.lindex(queue, 0), "data")
    assert json.loads(zlib.decompress(job))[0] == "judge"

    batch, _ = finish(command, status=1)
    route = f"/v1/batches/{batch['batch']}"
    status = farm.http.get(route).json()
    assert [status[name] for name in ("state", "total", "passed", "failed")] == [
        "finished",
        2,
        1,
        1,
    ]
    (line,) = map(json.loads, farm.http.get(f"{route}/progress").text.splitlines())
    passed, failed = (outcome["verdict"] for outcome in line["outcomes"])
    assert passed["attempt"] == attempt
    assert (
        farm.http.get(f"{route}/progress", params={"after": line["after"]}).json()["outcomes"] == []
    )
    evidence = zipfile.ZipFile(
        io.BytesIO(farm.http.get(f"/v1/attempts/{failed['attempt']}/evidence").content)
    )
    assert evidence.read("screenshot.png").startswith(b"\x89PNG")
    manifest = farm.http.get(f"/v1/content/{failed['inputs']['judge']}").json()
    assert (
        farm.http.get(f"/v1/content/{manifest['judge.py']}").text
        == (cli.task / "judge.py").read_text()
    )
    assert farm.http.get("/v1/batches/none").status_code == 404
    wait_until(lambda: not redis.keys("rq:job:*"))
