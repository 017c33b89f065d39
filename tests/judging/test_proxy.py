"""The proxy's framing of requests and replies."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from judgefarm.judging.proxy import ORIGIN, Proxy
from judgefarm_kit.messages import Reply


@pytest.fixture
def client():
    def echo(request):
        status = int(request.query.get("status", 200))
        return Reply(
            status, [("x-url", request.url), ("Content-Length", "99")], request.body or b"none"
        )

    with (
        closing(Proxy(echo)) as proxy,
        closing(HTTPConnection(proxy.address.removeprefix("http://"))) as connection,
    ):
        yield connection


def test_a_chunked_body_arrives_whole(client):
    client.request("POST", "/api/notes", iter([b"one ", b"two"]))
    reply = client.getresponse()
    assert (reply.read(), reply.headers["x-url"]) == (b"one two", f"{ORIGIN}/api/notes")


def test_replies_without_a_body_leave_the_connection_in_order(client):
    replies = []
    for method, target in [("HEAD", "/"), ("GET", "/?status=204"), ("PROPFIND", "/?status=599")]:
        client.request(method, target)
        reply = client.getresponse()
        replies.append((reply.status, reply.reason, reply.read()))
    assert replies == [(200, "OK", b""), (204, "No Content", b""), (599, "", b"none")]


def test_long_headers_and_addresses_pass(client):
    client.request("GET", f"/?q={'x' * 60_000}", headers={"cookie": "y" * 100_000})
    assert client.getresponse().status == 200
