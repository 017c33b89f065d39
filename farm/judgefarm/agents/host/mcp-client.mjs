// SOCKET: what the agent starts as its MCP server. It only connects to the host.

import net from "node:net";

process.title = "browser-tool";
const host = net.connect(process.argv[2]);
process.stdin.pipe(host).pipe(process.stdout);
host.on("close", () => process.stdout.write("", () => process.exit()));
