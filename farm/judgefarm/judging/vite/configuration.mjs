// Loads the app's own Vite configuration, as its script `build` would.

import fs from "node:fs";
import path from "node:path";
import * as vite from "vite";
import { hasRolldown } from "./syntax.mjs";

const VERSIONS = { oldest: 5, newest: 8 };
// With these alone, a configuration reads no file of the workspace, and its plugins remember none.
const PLAIN_IMPORTS = /^(\.|(vite|@vitejs\/plugin-react|(node:)?(path|url))$)/;
const PLAIN_PLUGINS = /^vite:react/;
// These leave a chunk as it is once it is rendered, so an outline shows all that they do.
const TRANSPARENT_PLUGINS = /^(vite:(react|vue$)|@tailwindcss\/vite:)/;
// Types and style are no part of a verdict.
const CHECKERS = ["vite-plugin-checker", "vite-plugin-eslint"];

async function flatten(plugins) {
  const resolved = await plugins;
  return Array.isArray(resolved) ? (await Promise.all(resolved.map(flatten))).flat() : [resolved];
}

function importsOf(file) {
  const found = fs.readFileSync(file, "utf8").matchAll(/\b(?:from|import|require)\s*\(?\s*["'`]([^"'`]+)/g);
  return [...found].map(([, specifier]) => specifier);
}

/** Returns the configuration, whether one process may build with it again, and whether builds can be outlined. */
export async function loadConfiguration(trusted, options) {
  const major = Number.parseInt(vite.version);
  if (major < VERSIONS.oldest || major > VERSIONS.newest) {
    throw new Error(`it is for Vite ${vite.version}, and judgefarm builds with Vite ${VERSIONS.oldest} to ${VERSIONS.newest}`);
  }
  const mode = options.mode ?? process.env.NODE_ENV;
  const environment = { command: "build", mode, isSsrBuild: false, isPreview: false };
  const loaded = await vite.loadConfigFromFile(environment, options.config ?? undefined, path.resolve(options.root ?? "."), "silent");
  const files = (loaded?.dependencies ?? []).map((file) => path.resolve(file));
  const stranger = files.find((file) => !trusted.has(file) && !file.includes("/node_modules/"));
  if (stranger) throw new Error(`it imports ${stranger} other than by a plain relative path`);

  const own = loaded?.config ?? {};
  const plugins = (await flatten(own.plugins)).filter((each) => each && !CHECKERS.includes(each.name));
  const usesPostCss =
    [...trusted].some((file) => /postcss/.test(path.basename(file))) ||
    "postcss" in JSON.parse(fs.readFileSync("package.json", "utf8").trim());
  const config = {
    ...own,
    plugins,
    root: path.resolve(options.root ?? own.root ?? "."),
    mode: options.mode ?? own.mode ?? mode,
    base: options.base ?? own.base,
    logLevel: "silent",
    configFile: false,
    // In a worker, a preprocessor would be out of the reach of no-code.mjs.
    css: { ...(usesPostCss ? {} : { postcss: {} }), ...own.css, preprocessorMaxWorkers: 0 },
  };
  const isReusable =
    hasRolldown &&
    !usesPostCss &&
    !own.css?.postcss &&
    plugins.every((each) => PLAIN_PLUGINS.test(each.name)) &&
    files.flatMap(importsOf).every((specifier) => PLAIN_IMPORTS.test(specifier));
  const canOutline = hasRolldown && plugins.every((each) => TRANSPARENT_PLUGINS.test(each.name));
  return { config, isReusable, canOutline };
}
