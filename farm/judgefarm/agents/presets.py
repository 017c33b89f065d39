"""The browser tools that an arm can name."""

from judgefarm.model.experiment import McpCall, ToolTable

NO_TOOL = "none"
# How a scripted model reads the page that it has opened.
SNAPSHOT_CALLS = {
    "playwright": McpCall(name="browser_snapshot"),
    "chrome-devtools": McpCall(name="take_snapshot", arguments={"pageId": 2}),
}
PRESETS = {
    "playwright": ToolTable(
        title="Playwright MCP",
        package="@playwright/mcp@0.0.86",
        command=(
            *("playwright-mcp", "--headless", "--isolated"),
            *("--executable-path={chrome}", "--output-dir={output}"),
        ),
        open=McpCall(name="browser_navigate", arguments={"url": "{url}"}),
    ),
    "chrome-devtools": ToolTable(
        title="Chrome DevTools MCP",
        package="chrome-devtools-mcp@1.13.0",
        command=(
            *("chrome-devtools-mcp", "--headless", "--isolated", "--executablePath={chrome}"),
            *("--no-usage-statistics", "--no-performance-crux"),
        ),
        env={"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
        open=McpCall(name="new_page", arguments={"url": "{url}"}),
    ),
    # Untried, since its package could not be had. On its own it would want a display.
    "mirasim": ToolTable(
        title="Mirasim Computer Use",
        package="@mirasim/computer-use",
        command=("mirasim-cu", "mcp"),
        env={"COMPUTER_USE_CDP_URL": "{cdp}"},
        open=McpCall(
            name="computer_repl",
            arguments={"code": 'await (await computer.surface()).openUrl({url: "{url}"});'},
        ),
    ),
}
