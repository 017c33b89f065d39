"""The script of `--scripted`: write the reference, then look at the app."""

import re
import shlex
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from judgefarm.agents.scripted.replies import Reply, Say, ScriptInput, Shell
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.experiment import BrowserCall

ADDRESS = re.compile(r"running at (http://\S+/)")
# An agent that takes no plain answer, such as mini-swe-agent, names a command in its prompt.
LAST_COMMAND = re.compile(r"finish[^`\n]* command: `([^`\n]+)`")


@dataclass
class Solver:
    tasks: Sequence[TaskFolder]
    visit: Sequence[BrowserCall] = ()
    """The calls that look at the page `{url}`."""
    command: str | None = None
    """The browser tool's name, if it is a command."""

    def __call__(self, turn: ScriptInput) -> Reply:
        replies = self.replies(turn) if turn.prompts else []
        return replies[len(turn.results)] if len(turn.results) < len(replies) else Say("Done.")

    def replies(self, turn: ScriptInput) -> list[Reply]:
        """Returns a round's replies. Each round writes some files, so a pass shows that all ran."""
        task = next(t for t in self.tasks if t.summary.prompts[0] in turn.prompts[0])
        solved = task.solution().applied_to(task.base)
        paths = sorted({*task.solution().written.files, *task.solution().deleted})
        share = paths[len(turn.prompts) - 1 :: len(task.rounds)]
        patch = b64encode(make_patch(task.base.only(share), solved.only(share))).decode()
        edit = f"echo {shlex.quote(patch)} | base64 -d | git apply" if share else "git status"
        values = {"url": ADDRESS.findall(turn.prompts[-1])[-1]}
        replies: list[Reply] = [Shell("ls src"), Shell(edit)]
        for call in (each.filled(values) for each in self.visit):
            words = [self.command or "", call.name, *call.args]
            replies.append(Shell(shlex.join(words)) if self.command else call)
        return replies + [Shell(each) for each in LAST_COMMAND.findall(turn.prompts[-1])[:1]]
