import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pairing import KEYS
from support import wait_until


def left_running(rooms):
    """Chrome's children hide their environment, but its command names its profile."""
    found = []
    for process in psutil.process_iter():
        try:
            words = [*process.cmdline(), process.environ().get("TMPDIR", "")]
        except psutil.Error:
            continue
        found += [" ".join(words)] * any(str(rooms) in word for word in words)
    return found


@pytest.fixture
def cli(cli):
    """With dummy keys. Every test also shows that it left nothing running, and no room behind."""
    # Short, since Chrome puts a socket there.
    with tempfile.TemporaryDirectory() as rooms:
        cli.env |= KEYS | {"TMPDIR": rooms}
        yield cli
        cli.close()
        with suppress(AssertionError):
            wait_until(lambda: not left_running(rooms), 30)
        assert not (left := left_running(rooms)), "\n".join(left)
        assert not list(Path(rooms).glob("run-*"))


@pytest.fixture
def devbrowse_fields():
    """The columns of its `runs` table."""
    return set(
        """task part group actions rounds arm rep pair_order status pass verdict relaunches rejudged
        started_at duration_s wall_span_s turns model_requests input_tokens cached_input_tokens
        output_tokens reasoning_output_tokens tool_calls browser_calls browser_turns browser_span_s
        browser_tool_wall_s max_context_tokens files_changed model reasoning_effort codex_version
        chatgpt_version mirasim_cu_version stability""".split()  # noqa: SIM905
    )
