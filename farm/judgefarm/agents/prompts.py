"""What an agent is asked. Only one sentence depends on the arm."""

from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.experiment import ToolTable

SERVER = "browser"
# Where agents look for skills, under their home. The prompt names the first.
SKILL_FOLDERS = (".agents/skills", ".claude/skills")
UNTITLED = "the browser tool"
RUNNING = "is already running at"
CHECK_YOUR_WORK = "Before you finish, check your work in the browser."


def prompts_for(task: TaskFolder, tool: ToolTable | None, url: str) -> list[str]:
    """Returns each round's prompt. The address may differ too, so it is in the arm's sentence."""
    ending = (
        f"The app {RUNNING} {url} and reloads as you edit; {_tool_hint(tool)}. {CHECK_YOUR_WORK}"
    )
    return [f"{prompt}\n\n{ending}" for prompt in task.summary.prompts]


def site_prompt(goal: str, tool: ToolTable | None, url: str) -> str:
    return f"{goal}\n\nThe site {RUNNING} {url} and is to be used as it is; {_tool_hint(tool)}."


def _tool_hint(tool: ToolTable | None) -> str:
    if not tool:
        return "no browser tool is provided, so open it in any way that you can"
    title = tool.title or UNTITLED
    if not tool.skill:
        return f"open it with {title}, the MCP server `{SERVER}`"
    skill = f"~/{SKILL_FOLDERS[0]}/{tool.name}/SKILL.md"
    return f"open it with {title}, the command `{tool.name}`, whose skill is {skill}"
