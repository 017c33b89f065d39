"""A driver that operates a site with the browser-use library."""

import re
import sys
from typing import Any

from browser_use import Agent, Browser, ChatOpenAI

NO_MODEL = re.compile(r"Error code: (401|403|429|5\d\d)|Connection error")


async def drive(goal: str, cdp: str, settings: dict[str, Any]) -> None:
    model = ChatOpenAI(model=settings["model"], base_url=settings.get("base_url"))
    # The site's checkpoints judge the result, so the library's own judge would waste a request.
    agent = Agent(task=goal, llm=model, browser=Browser(cdp_url=cdp), use_judge=False)
    history = await agent.run(max_steps=settings["max_steps"])
    if not history.is_done() and (shut := NO_MODEL.search(str(history.errors()[-3:]))):
        print(shut[0])
        # Status 75 makes the attempt an error, so that it does not count against the agent.
        sys.exit(75)
