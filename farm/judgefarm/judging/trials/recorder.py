"""The mock API of a site that has none of its own: it keeps whatever the pages send."""

import json
from collections import defaultdict
from typing import Any

from judgefarm.judging.mock_api import PREFIX
from judgefarm_kit.messages import Reply, Request


class Recorder:
    """An API in which `POST /api/TABLE` adds a JSON object as a row, and `GET` lists the rows."""

    def __init__(self) -> None:
        self.data: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def serve(self, request: Request) -> Reply:
        rows = self.data[request.path.removeprefix(PREFIX)]
        if request.method == "GET":
            return _json(200, rows)
        if request.method != "POST" or not isinstance(row := request.json(), dict):
            return _json(400, {"detail": "Send GET, or POST with a JSON object."})
        rows.append(row)
        return _json(201, row)


def _json(status: int, body: object) -> Reply:
    headers = [("content-type", "application/json"), ("cache-control", "no-store")]
    return Reply(status, headers, json.dumps(body).encode())
