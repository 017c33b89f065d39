// A workspace's own dev server, with /api sent to the mock API. It ends when its input does.

import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [port, apiPort, cacheDir] = process.argv.slice(2);
const installed = createRequire(`${process.cwd()}/`).resolve("vite");
const { createServer, preprocessCSS } = await import(pathToFileURL(installed));
const target = `http://127.0.0.1:${apiPort}`;
const proxy = apiPort ? { "/api": { target, changeOrigin: false } } : {};
const server = await createServer({
  cacheDir,
  clearScreen: false,
  server: { host: "127.0.0.1", port: Number(port), strictPort: true, open: false, proxy },
});
server.config.server.fs.allow.push(installed.slice(0, installed.indexOf("/node_modules/")));
// Configuration is code. All of it is read now and never again, so that later files have no say.
await preprocessCSS("", "empty.css", server.config);
server.restart = async () => {};
await server.listen();
console.log(`listening ${server.httpServer.address().port}`);
process.stdin.on("end", () => process.exit()).resume();
