"""A server on this machine that answers as a model would, by a script."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import ModuleType

from websockets.utils import accept_key

from judgefarm.agents.scripted import anthropic, chat, openai
from judgefarm.agents.scripted.replies import Drop, Json, Refuse, Reply, ScriptInput, Usage
from judgefarm.agents.scripted.sockets import serve_socket
from judgefarm.agents.scripted.tools import NoSuchTool

Script = Callable[[ScriptInput], Reply]
Answer = tuple[int, Json | list[Json]]
"""A status, and a document or the events of a stream."""

APIS = {"responses": openai, "messages": anthropic, "completions": chat}
CHARACTERS_PER_TOKEN = 4


class ScriptedModel:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.served: list[tuple[ScriptInput, Reply, Usage]] = []
        self.requests: list[Json] = []
        self.rerouted_to: str | None = None
        """The model that OpenAI's API says has answered, if not the one that was asked."""
        self.usage_delay_s = 0.0
        """How long after its content a stream of Anthropic's gives its final usage."""

    @contextmanager
    def listening(self) -> Iterator[str]:
        """Serves the model, and yields the address for an agent's `base_url`."""
        handler = type("Handler", (_Handler,), {"model": self})
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def answer(self, api: ModuleType, key: str, request: Json) -> Answer | None:
        """Returns the script's answer, or None if the connection is to be dropped."""
        self.requests.append(request)
        turn = ScriptInput.of(key, api.conversation(request))
        if isinstance(reply := self.script(turn), Drop):
            return None
        if isinstance(reply, Refuse):
            return _refusal(reply)
        # Made-up figures that grow with the conversation, as real ones do.
        sizes = len(json.dumps(request)), len(repr(reply))
        total, output = (each // CHARACTERS_PER_TOKEN for each in sizes)
        cached = total * 9 // 10 if turn.results else 0
        usage = Usage(total, cached, (total - cached) // 2, output, output // 3)
        try:
            answer = api.answer(request, reply, usage)
        except NoSuchTool as error:
            return _refusal(Refuse(400, "invalid_request_error", str(error)))
        if api is openai and self.rerouted_to:
            answer[0]["response"]["headers"] = {"openai-model": self.rerouted_to}
        self.served.append((turn, reply, usage))
        return 200, answer


class _Handler(BaseHTTPRequestHandler):
    model: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        api = APIS.get(self.path.partition("?")[0].rpartition("/")[2])
        if answer := self.model.answer(api, self._key, json.loads(body)) if api else (404, {}):
            with suppress(ConnectionError):
                self._send(*answer)

    def do_GET(self) -> None:
        if not (challenge := self.headers["Sec-WebSocket-Key"]):
            self._send(404, {})
            return
        self.protocol_version = "HTTP/1.1"
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", accept_key(challenge))
        self.end_headers()
        with suppress(ConnectionError):
            serve_socket(self.connection, self._events_for)

    def log_message(self, *_: object) -> None:
        """Logs nothing, since the agent's own log has each request."""

    @property
    def _key(self) -> str:
        key = self.headers["X-Api-Key"] or self.headers["Authorization"] or ""
        return key.removeprefix("Bearer ")

    def _events_for(self, request: Json) -> list[Json] | None:
        if not (answer := self.model.answer(openai, self._key, request)):
            return None
        status, content = answer
        return content if isinstance(content, list) else [content | {"status": status}]

    def _send(self, status: int, content: Json | list[Json]) -> None:
        is_stream = isinstance(content, list)
        parts = _stream(content) if isinstance(content, list) else [json.dumps(content).encode()]
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Content-Length", str(sum(map(len, parts))))
        self.end_headers()
        for part in parts:
            if part.startswith(b"event: message_delta"):
                time.sleep(self.model.usage_delay_s)
            self.wfile.write(part)


def _refusal(reply: Refuse) -> Answer:
    error = {"type": reply.code, "code": reply.code, "message": reply.message}
    return reply.status, {"type": "error", "error": error}


def _stream(events: list[Json]) -> list[bytes]:
    if "type" in events[0]:
        lines = [f"event: {each['type']}\ndata: {json.dumps(each)}" for each in events]
    else:
        lines = [*(f"data: {json.dumps(each)}" for each in events), "data: [DONE]"]
    return [f"{each}\n\n".encode() for each in lines]
