// Makes a workspace's production build. Its libraries take five sixths of that time, so a warm slot
// bundles them apart, once for each set of them that a workspace imports.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build, parseSync } from "vite";
import { dependencies } from "./guards.mjs";

const ADDRESS = "/@libraries/";
// Whatever shapes the code that a browser runs, such as `minify` and `target`, is left to the app.
const OUTPUT = { emptyOutDir: true, sourcemap: false, reportCompressedSize: false };
const WORKSPACE_OUTPUT = { ...OUTPUT, outDir: path.resolve("../bundle") };

const short = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
const libraries = new Map();
const folders = new Map();

async function findLibrary(context, specifier) {
  const file = (await context.resolve(specifier, path.resolve("index.html")))?.id;
  if (!file?.startsWith(`${dependencies}/`) || !/\.[cm]?js$/.test(file)) return undefined;
  const { hasModuleSyntax } = parseSync(file, fs.readFileSync(file, "utf8")).module;
  return { file, name: short(path.relative(dependencies, file)), isCommonJs: !hasModuleSyntax };
}

/** Leaves libraries out of a build, and notes them in `used`. */
function leaveOut(used) {
  return {
    name: "judgefarm:libraries",
    enforce: "pre",
    resolveId: {
      filter: { id: /^[\w@][^:?]*$|^\0library:|^\/@libraries\// },
      async handler(id) {
        if (id.startsWith("\0")) return id;
        if (id.startsWith(ADDRESS)) return { id, external: "absolute" };
        if (!libraries.has(id)) libraries.set(id, findLibrary(this, id));
        const library = await libraries.get(id);
        if (!library) return undefined;
        used[library.name] = library.file;
        if (library.isCommonJs) return `\0library:${library.name}.cjs`;
        return { id: `${ADDRESS}${library.name}.js`, external: "absolute" };
      },
    },
    load: {
      filter: { id: /^\0library:/ },
      // A CommonJS library's names are known only when it runs, so it stays CommonJS to its users.
      handler(id) {
        const [, name, kind] = id.match(/:(\w+)\.(\w+)/);
        return kind === "cjs"
          ? `module.exports = require(${JSON.stringify(`\0library:${name}.mjs`)}).default;`
          : // A polyfill exports nothing at all.
            `import * as library from "${ADDRESS}${name}.js"; export default library.default ?? {};`;
      },
    },
  };
}

/** The folder of these libraries' bundle, or null if they cannot stand apart. */
async function bundleLibraries(config, input, key) {
  const outDir = path.resolve("../libraries", key);
  const names = { entryFileNames: "[name].js", chunkFileNames: "shared-[hash].js" };
  const rolldownOptions = { input, output: names, preserveEntrySignatures: "strict" };
  try {
    const { output } = await build(
      config({
        base: ADDRESS,
        publicDir: false,
        build: { ...OUTPUT, outDir, rolldownOptions },
      }),
    );
    // Nothing would load a library's styles, and its imports from the workspace would go stale.
    const isOwn = (id) => id.includes(`${process.cwd()}/`);
    const apart = output.every((file) => file.type === "chunk" && !file.moduleIds.some(isOwn));
    return apart ? outDir : null;
  } catch {
    return null;
  }
}

function buildWorkspace(config, ...plugins) {
  const settings = config({ build: WORKSPACE_OUTPUT });
  settings.plugins.push(...plugins);
  return build(settings);
}

/** Builds into `../bundle`, libraries included. `watch` gives a plugin for each build of the app. */
export async function bundleWhole(config, watch) {
  await buildWorkspace(config, watch());
  return null;
}

/** Builds into `../bundle`, and returns the folder to serve under `/@libraries/`, if any. */
export async function bundleApart(config, watch) {
  const used = {};
  await buildWorkspace(config, leaveOut(used), watch());
  if (!Object.keys(used).length) return null;
  const key = short(Object.keys(used).sort().join());
  if (!folders.has(key)) folders.set(key, await bundleLibraries(config, used, key));
  return folders.get(key) ?? bundleWhole(config, watch);
}
