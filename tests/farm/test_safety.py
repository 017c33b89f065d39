"""What a worker's credentials open, and that no request makes the server fail."""

import json
import re
import shutil
import zlib
from urllib.parse import quote

import httpx
import psutil
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from redis import Redis, ResponseError
from schemathesis.checks import not_a_server_error

from judgefarm import SetupError
from judgefarm.farm.connection import FarmConnection
from judgefarm.farm.protocol import HOLDER_HEADER, RELEASE_HEADER, WorkerStatus, pack, release
from support import REFERENCE, ROOT, TASK, finish, wait_until


def worker_of_our_own(farm, cli):
    """A connection with a worker's token, and Redis with the login that the server then gives."""
    connection = FarmConnection(farm.url, cli.run("worker", "--print-token").stdout)
    (real,) = farm.status()["workers"]
    idle = WorkerStatus.model_validate(real | {"name": "ours", "slots": 0, "attempts": []})
    user, password = connection.heartbeat(idle).redis_login
    return connection, Redis(port=farm.redis_port, username=user, password=password)


def test_a_workers_credentials_only_take_jobs_and_deliver_them(farm, cli):
    worker = psutil.Process(farm.start_worker().pid)
    token = worker.environ()["JUDGEFARM_TOKEN"]
    assert token != cli.env["JUDGEFARM_TOKEN"]
    assert "password" not in " ".join(psutil.Process(farm.server.pid).cmdline())

    connection, redis = worker_of_our_own(farm, cli)
    for command in ("CONFIG GET dir", "EVAL x 0", "FLUSHALL", "ACL LIST", "SET other 1"):
        with pytest.raises(ResponseError, match=r"(?i)no permissions"):
            redis.execute_command(*command.split())
    headers = {"authorization": f"Bearer {token}", RELEASE_HEADER: release()}
    for path in ("/", "/v1/status", f"/v1/content/{'0' * 64}", "/private/batches/x", "/private/gc"):
        for method in ("GET", "POST"):
            assert farm.http.request(method, path, headers=headers).status_code == 403

    open_gate = cli.gate()
    command = cli.start("judge", TASK, REFERENCE, "--json")
    (attempt,) = wait_until(farm.busy)
    assert connection.claim(attempt) is None
    open_gate()
    verdict, _ = finish(command)
    with pytest.raises(SetupError, match="No attempt of this worker's"):
        connection.tree(attempt, verdict["inputs"]["judge"])


def test_a_job_cannot_name_what_a_worker_runs(farm, cli):
    farm.start_worker()
    cli.run("judge", TASK, REFERENCE)
    _, redis = worker_of_our_own(farm, cli)
    (queue,) = redis.smembers("rq:queues")
    call = ["os.mkdir", None, [str(cli.folder / "made")], {}]
    job = {"data": zlib.compress(json.dumps(call).encode()), "status": "queued"}
    redis.hset("rq:job:forged", mapping=job | {"created_at": "2026-01-01T00:00:00.000000Z"})
    redis.rpush(queue, "forged")
    wait_until(lambda: not redis.exists("rq:job:forged"))
    assert not (cli.folder / "made").exists()


@pytest.fixture
def stocked(unstarted, cli):
    """A server on a store with something of every kind."""
    shutil.unpack_archive(ROOT / "tests/released/format-1.tar.xz", cli.folder / "released")
    shutil.copytree(cli.folder / "released/.judgefarm", unstarted.store)
    yield unstarted.start_server()
    assert "Traceback" not in unstarted.log("server")


FUZZING = settings(max_examples=25, suppress_health_check=list(HealthCheck))


def test_schemathesis_finds_no_server_error(stocked):
    schema = schemathesis.openapi.from_dict(stocked.http.get("/openapi.json").json())
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 5
    for operation in operations:

        @FUZZING
        @given(
            st.one_of(
                *(
                    operation.as_strategy(generation_mode=mode)
                    for mode in schemathesis.GenerationMode
                )
            )
        )
        def answers(case):
            authorization = {"authorization": stocked.http.headers["authorization"]}
            case.call_and_validate(stocked.url, headers=authorization, checks=[not_a_server_error])

        answers()


ODD = st.sampled_from(
    ["0", "1", "-1", "9" * 30, "x" * 300, "%00", "%ED%A0%80", "%2E%2E", "%2F", "json", "nan"]
)
WORDS = ODD | st.text(min_size=1).map(lambda text: quote(text, safe=""))
PARAMETERS = [
    "page",
    "task",
    "show",
    "attempt",
    "form",
    "baseline",
    "treatment",
    "candidate",
    "interval",
]
PRIVATE = [
    "content",
    "content/missing",
    "batches/x",
    "retractions",
    "gc",
    "worker/heartbeat",
    "worker/claims",
    "worker/verdicts",
]
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["attempts", "why", "days"]), inner)
    ),
).map(lambda value: json.dumps(value).encode())


def test_no_odd_request_gives_a_server_error(stocked):
    paths, seen = {"/"}, set()
    while path := min(paths - seen, default=None):
        seen.add(path)
        page = stocked.http.get(path, follow_redirects=True).text
        paths |= set(re.findall(r'(?:href|src)="(/[^"?#]*)', page))
    paths = sorted(
        paths | {"/trials/compare", "/v1/attempts/x/evidence", "/private/worker/trees/x"}
    )
    known = st.sampled_from(sorted({part for path in paths for part in path.split("/")}))
    headers = {
        RELEASE_HEADER: release(),
        HOLDER_HEADER: "a-test",
        "content-type": "application/json",
    }

    @settings(FUZZING, max_examples=300)
    @given(
        st.sampled_from(paths),
        st.dictionaries(st.integers(1, 6), WORDS | known, max_size=1),
        st.dictionaries(st.sampled_from(PARAMETERS), WORDS | known),
    )
    def get(path, swaps, query):
        path = "/".join(swaps.get(place, part) for place, part in enumerate(path.split("/")))
        query = "&".join(f"{name}={value}" for name, value in query.items())
        assert (
            stocked.http.get(
                httpx.URL(stocked.url, raw_path=f"{path}?{query}".encode()), headers=headers
            ).status_code
            < 500
        )

    @settings(FUZZING, max_examples=150)
    @given(st.sampled_from(PRIVATE), JSON | st.binary(), st.integers(0, 150), st.integers(0, 255))
    def post(route, body, place, byte):
        archive = bytearray(pack({"verdict.json": body}))
        archive[place % len(archive)] = byte
        for content in (body, bytes(archive)):
            answer = stocked.http.post(f"/private/{route}", content=content, headers=headers)
            assert answer.status_code < 500

    get()
    post()
    for path in stocked.store.glob("content/*/*"):
        path.write_bytes(b"damaged")
    assert max(stocked.http.get(path).status_code for path in paths) < 500
