// A workspace's own dev server, with /api sent to the mock API. It ends when its input does.

import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [port, apiPort, cacheDir, options, rules] = process.argv.slice(2);
// Outside a sandbox, the workspace's code must not run here. The guard has to come before any tool.
const { guard, trusted, dependencies } = JSON.parse(rules ?? "{}");
const { forbidCode } = guard ? await import(pathToFileURL(guard)) : {};

const installed = createRequire(`${process.cwd()}/`).resolve("vite");
const { createServer, parseAst, preprocessCSS } = await import(pathToFileURL(installed.replace(/index\.cjs$/, "dist/node/index.js")));
const target = `http://127.0.0.1:${apiPort}`;
const proxy = apiPort ? { "/api": { target, changeOrigin: false, ws: true } } : {};
const { root, config, base, env } = JSON.parse(options);
Object.assign(process.env, env);
const server = await createServer({
  root,
  configFile: config,
  base,
  cacheDir,
  clearScreen: false,
  css: { preprocessorMaxWorkers: 0 },
  server: { host: "127.0.0.1", port: Number(port), strictPort: true, open: false, proxy },
});
server.config.server.fs.allow.push(installed.slice(0, installed.indexOf("/node_modules/")));
// Configuration is code. All of it is read now and never again, so that later files have no say.
await preprocessCSS("", "empty.css", server.config);
server.restart = async () => {};
forbidCode?.({ dependencies, trusted: new Set(trusted), parse: parseAst });
await server.listen();
console.log(`listening ${server.httpServer.address().port}`);
process.stdin.on("end", () => process.exit()).resume();
