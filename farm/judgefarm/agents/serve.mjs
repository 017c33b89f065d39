// A workspace's own dev server, with /api sent to the mock API. It ends when its input does.
// Agents can read this file in their containers, so it must not name the harness.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [port, apiPort, cacheDir, options, rules, shift] = process.argv.slice(2);
// Outside a sandbox, the workspace's code must not run here. The guard has to come before any tool.
const { guard, trusted, dependencies } = JSON.parse(rules ?? "{}");
const { forbidCode } = guard ? await import(pathToFileURL(guard)) : {};

const installed = createRequire(`${process.cwd()}/`).resolve("vite");
const { createServer, parseAst, preprocessCSS } = await import(pathToFileURL(installed.replace(/index\.cjs$/, "dist/node/index.js")));
const target = `http://127.0.0.1:${apiPort}`;
const proxy = apiPort ? { "/api": { target, changeOrigin: false, ws: true } } : {};
const { root, config, base, env } = JSON.parse(options);
Object.assign(process.env, env);
// It runs in the page, and moves the page's date by as much as the mock API's.
function shiftDate(ms) {
  const Real = Date;
  const now = () => Real.now() + ms;
  globalThis.Date = new Proxy(Real, {
    apply: () => String(new Real(now())),
    construct: (_, parts, kind) => Reflect.construct(Real, parts.length ? parts : [now()], kind),
    get: (_, name) => (name === "now" ? now : Real[name]),
  });
}
const shifting = { name: "shift-date", transformIndexHtml: () => [{ tag: "script", children: `(${shiftDate})(${shift})` }] };

// With a guard, this folder is a copy. A page that is opened just after an edit must show it.
const waiting = [];
let version = "0";
const updating = {
  name: "update-before-page",
  configureServer({ middlewares, moduleGraph }) {
    middlewares.use(async (request, _, next) => {
      if (!request.headers.accept?.includes("text/html")) return next();
      const latest = await new Promise((resolve) => {
        waiting.push(resolve);
        console.log("waiting for an update");
      });
      if (latest !== version) moduleGraph.invalidateAll();
      version = latest;
      next();
    });
  },
};

const server = await createServer({
  plugins: [Number(shift) ? shifting : null, guard ? updating : null],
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
// Vite takes the port 0 for its default one.
await (Number(port) ? server.listen() : new Promise((resolve) => server.httpServer.listen(0, "127.0.0.1", resolve)));
console.log(`listening ${server.httpServer.address().port}`);
createInterface(process.stdin).on("line", (line) => waiting.shift()?.(line)).on("close", () => process.exit());
