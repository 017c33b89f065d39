"""A server on this machine that answers as a model would, by a script."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from judgefarm.agents.scripted import anthropic, chat, openai
from judgefarm.agents.scripted.replies import Json, Refuse, Reply, ScriptInput, Usage
from judgefarm.agents.scripted.tools import NoSuchTool

Script = Callable[[ScriptInput], Reply]
APIS = {"responses": openai, "messages": anthropic, "completions": chat}
CHARACTERS_PER_TOKEN = 4


class ScriptedModel:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.served: list[tuple[ScriptInput, Reply, Usage]] = []

    @contextmanager
    def listening(self) -> Iterator[str]:
        """Serves the model, and yields the address for an agent's `base_url`."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                key = self.headers["X-Api-Key"] or self.headers["Authorization"] or ""
                status, answer = model._answer(self.path, key.removeprefix("Bearer "), body)
                kind, content = _encoded(answer)
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Content-Type", kind)
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

            def log_message(self, *_: object) -> None:
                """Logs nothing, since the agent's own log has each request."""

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _answer(self, path: str, key: str, body: bytes) -> tuple[int, Json | list[Json]]:
        """Returns a status, and a document or the events of a stream."""
        if not (api := APIS.get(path.partition("?")[0].rpartition("/")[2])):
            return 404, {}
        request = json.loads(body)
        turn = ScriptInput.of(key, api.conversation(request))
        if isinstance(reply := self.script(turn), Refuse):
            return _refusal(reply)
        # Made-up figures that grow with the conversation, as real ones do.
        total, output = (len(each) // CHARACTERS_PER_TOKEN for each in (body, repr(reply)))
        cached = total * 9 // 10 if turn.results else 0
        usage = Usage(total, cached, (total - cached) // 2, output, output // 3)
        try:
            answer = api.answer(request, reply, usage)
        except NoSuchTool as error:
            return _refusal(Refuse(400, "invalid_request_error", str(error)))
        self.served.append((turn, reply, usage))
        return 200, answer


def _refusal(reply: Refuse) -> tuple[int, Json]:
    error = {"type": reply.code, "code": reply.code, "message": reply.message}
    return reply.status, {"type": "error", "error": error}


def _encoded(answer: Json | list[Json]) -> tuple[str, bytes]:
    if isinstance(answer, dict):
        return "application/json", json.dumps(answer).encode()
    if "type" in answer[0]:
        events = [f"event: {each['type']}\ndata: {json.dumps(each)}" for each in answer]
    else:
        events = [*(f"data: {json.dumps(each)}" for each in answer), "data: [DONE]"]
    return "text/event-stream", "".join(f"{event}\n\n" for event in events).encode()
