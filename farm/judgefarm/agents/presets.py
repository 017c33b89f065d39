"""The browser tools that an arm can name."""

from judgefarm.model.experiment import BrowserCall, ToolTable

NO_TOOL = "none"
# How a scripted model reads the page that it has opened.
SNAPSHOT_CALLS = {
    "playwright": BrowserCall(name="browser_snapshot"),
    "chrome-devtools": BrowserCall(name="take_snapshot", arguments={"pageId": 2}),
    "playwright-cli": BrowserCall(name="snapshot"),
    "agent-browser": BrowserCall(name="snapshot"),
}
PRESETS = {
    "playwright": ToolTable(
        title="Playwright MCP",
        package="@playwright/mcp@0.0.86",
        command=(
            *("playwright-mcp", "--headless", "--isolated"),
            *("--executable-path={chrome}", "--output-dir={output}"),
        ),
        open=BrowserCall(name="browser_navigate", arguments={"url": "{url}"}),
    ),
    "chrome-devtools": ToolTable(
        title="Chrome DevTools MCP",
        package="chrome-devtools-mcp@1.13.0",
        command=(
            *("chrome-devtools-mcp", "--headless", "--isolated", "--executablePath={chrome}"),
            *("--no-usage-statistics", "--no-performance-crux"),
        ),
        env={"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
        open=BrowserCall(name="new_page", arguments={"url": "{url}"}),
    ),
    "playwright-cli": ToolTable(
        title="playwright-cli",
        package="@playwright/cli@0.1.22",
        command=("playwright-cli",),
        name="playwright-cli",
        skill="{here}/node_modules/@playwright/cli/skills/playwright-cli",
        env={
            "PLAYWRIGHT_MCP_BROWSER": "chromium",
            "PLAYWRIGHT_MCP_EXECUTABLE_PATH": "{chrome}",
            "PLAYWRIGHT_MCP_OUTPUT_DIR": "{output}",
            "NO_UPDATE_NOTIFIER": "1",
        },
    ),
    "agent-browser": ToolTable(
        title="agent-browser",
        package="agent-browser@0.41.2",
        command=("agent-browser",),
        name="agent-browser",
        skill="{here}/node_modules/agent-browser/skills/agent-browser",
        env={
            "AGENT_BROWSER_EXECUTABLE_PATH": "{chrome}",
            "AGENT_BROWSER_DOWNLOAD_PATH": "{output}",
            "AGENT_BROWSER_NO_VERSION_CHECK": "1",
        },
    ),
    # Untried, since its package could not be had. On its own it would want a display.
    "mirasim": ToolTable(
        title="Mirasim Computer Use",
        package="@mirasim/computer-use",
        command=("mirasim-cu", "mcp"),
        env={"COMPUTER_USE_CDP_URL": "{cdp}"},
        open=BrowserCall(
            name="computer_repl",
            arguments={"code": 'await (await computer.surface()).openUrl({url: "{url}"});'},
        ),
    ),
}
