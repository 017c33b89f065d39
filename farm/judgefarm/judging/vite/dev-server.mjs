// For `--cold`: Vite's own dev server, in place of a bundle.

import fs from "node:fs";

// The page can open no socket, and Vite's client would throw about it.
const offlineClient = {
  name: "judgefarm:offline-client",
  transform: {
    filter: { id: /vite\/dist\/client\/client\.mjs/ },
    handler: (code) => code.replace(/^transport\.connect\(.*$/m, ""),
  },
};

/** Starts the server and returns its port. Throws if a module does not compile. */
export async function startDevServer(vite, config) {
  const settings = config({
    cacheDir: "node_modules/.vite",
    server: { host: "127.0.0.1", port: 0, hmr: false, ws: false, forwardConsole: false },
  });
  settings.plugins.push(offlineClient);
  Object.assign(settings.server, { watch: null, proxy: undefined, open: false });
  const server = await vite.createServer(settings);
  await server.listen();

  // A dev server builds nothing, so `builds` compiles the app's modules as a page's load would.
  const { client } = server.environments;
  const seen = new Set();
  async function compile(url) {
    if (seen.has(url) || /node_modules|^\/@/.test(url)) return;
    seen.add(url);
    const { code } = await client.transformRequest(url);
    // Plain JavaScript is passed on unparsed.
    const [mistake] = /\.m?js$/.test(url) ? vite.parseSync(url, code).errors : [];
    if (mistake) throw new Error(`${url.slice(1)}: ${mistake.message}`);
    const { importedModules } = await client.moduleGraph.getModuleByUrl(url);
    const scripts = [...importedModules].filter((each) => each.id && each.type !== "asset");
    await Promise.all(scripts.map((each) => compile(each.url)));
  }
  const page = await server.transformIndexHtml("/", fs.readFileSync("index.html", "utf8"));
  const entries = page.matchAll(/<script[^>]*type="module"[^>]*src="\.?(\/[^"?]+)"/g);
  await Promise.all([...entries].map(([, url]) => compile(url)));
  return server.httpServer.address().port;
}
