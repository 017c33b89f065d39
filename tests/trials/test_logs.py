"""The reason that is read from a driver's output, on what Node and Python really print."""

import subprocess
import sys

import pytest

from judgefarm.judging.trials.logs import last_error

CALL_LOG = "click: Timeout\\nCall log:\\n  - waiting for the button"


@pytest.mark.parametrize(
    ("suffix", "code", "reason"),
    [
        ("js", "console.log('Error: old'); throw new Error('lost')", "Error: lost"),
        ("mjs", "await Promise.reject(new TypeError('lost'))", "TypeError: lost"),
        ("js", "throw Object.assign(new Error('lost'), {a: [1], b: {}})", "Error: lost"),
        ("js", "throw 'lost'", "lost"),
        ("js", "require('absent')", "Error: Cannot find module 'absent'"),
        ("js", "let let", "SyntaxError: "),
        ("js", f"throw new Error('{CALL_LOG}')", "Error: click: Timeout"),
        ("js", "console.error(new Error('lost')); process.exit(1)", "Error: lost"),
        ("py", "raise KeyError('lost')", "KeyError: 'lost'"),
        ("py", "raise ValueError('two\\nlines')", "ValueError: two lines"),
        ("py", f"raise TimeoutError('{CALL_LOG}')", "TimeoutError: click: Timeout"),
        ("py", "raise SystemExit('no key')", "no key"),
    ],
)
def test_the_error_is_found(tmp_path, suffix, code, reason):
    (file := tmp_path / f"driver.{suffix}").write_text(code)
    command = [sys.executable if suffix == "py" else "node", file]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    found = last_error({"driver.log": output.stdout})
    assert found.startswith(reason)
    assert not any(rest in found for rest in ("Node.js", "Call log", " at "))


def test_silence_gives_no_reason():
    assert last_error({}) == ""
