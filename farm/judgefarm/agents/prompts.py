"""What an agent is asked. Only one sentence depends on the arm."""

from judgefarm.catalog.tasks import TaskFolder

SERVER = "browser"
RUNNING = "is already running at"
CLOSING = "Before you finish, check your work in the browser."


def prompts_for(task: TaskFolder, tool_title: str | None, url: str) -> list[str]:
    """The address is in the tool's sentence, since on the bare machine each run has its own."""
    ending = f"The app {RUNNING} {url} and reloads as you edit; {_means(tool_title)}. {CLOSING}"
    return [f"{prompt}\n\n{ending}" for prompt in task.summary.prompts]


def site_prompt(goal: str, tool_title: str | None, url: str) -> str:
    return f"{goal}\n\nThe site {RUNNING} {url} and is to be used as it is; {_means(tool_title)}."


def _means(tool_title: str | None) -> str:
    if tool_title:
        return f"open it with {tool_title}, the MCP server `{SERVER}`"
    return "no browser tool is provided, so open it in any way that you can"
