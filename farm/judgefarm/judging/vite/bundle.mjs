// Makes a workspace's production build. Its libraries take five sixths of that time, so a process
// that is reused bundles them apart, once for each set of them that a workspace imports.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as vite from "vite";
import { dependencies, requirePages, stayInside, trackImports } from "./guards.mjs";
import { outliner } from "./outline.mjs";

const ADDRESS = "/@libraries/";
// Whatever shapes the code that a browser runs, such as `minify` and `target`, is left to the app.
const OUTPUT = { emptyOutDir: true, sourcemap: false, reportCompressedSize: false };
const OUT_DIR = path.resolve("../bundle");

const short = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
const libraries = new Map();
const folders = new Map();

async function findLibrary(context, specifier) {
  const file = (await context.resolve(specifier, path.resolve("index.html")))?.id;
  if (!file?.startsWith(`${dependencies}/`) || !/\.[cm]?js$/.test(file)) return undefined;
  const { hasModuleSyntax } = vite.parseSync(file, fs.readFileSync(file, "utf8")).module;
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
    const settings = { base: ADDRESS, publicDir: false, build: { ...OUTPUT, outDir, rolldownOptions } };
    const { output } = await vite.build(vite.mergeConfig(config, settings));
    // Nothing would load a library's styles, and its imports from the workspace would go stale.
    const isOwn = (id) => id.includes(`${process.cwd()}/`);
    const apart = output.every((file) => file.type === "chunk" && !file.moduleIds.some(isOwn));
    return apart ? outDir : null;
  } catch {
    return null;
  }
}

export class Builder {
  #own;
  #guarded;
  #isReusable;
  #canOutline;
  #watcher;

  constructor(config, { isReusable, canOutline }) {
    const guards = () => [stayInside(process.cwd()), trackImports()];
    this.#own = config;
    this.#guarded = vite.mergeConfig(config, { plugins: guards(), worker: { plugins: guards } });
    this.#isReusable = isReusable;
    this.#canOutline = canOutline;
  }

  /**
   * Builds into `../bundle`. Returns its base path, and the folder to serve under `/@libraries/`.
   * The kinds are "judged", "whole" (with its libraries), and "plain" (as Vite's own command would).
   */
  async build({ kind, isTraced }) {
    const found = { libraries: null };
    const buildWith = (config, output, ...plugins) => {
      const build = { ...output, emptyOutDir: true, outDir: OUT_DIR };
      this.#watcher = this.#canOutline ? outliner(isTraced) : undefined;
      return vite.build(vite.mergeConfig(config, { build, plugins: [requirePages(found), ...plugins, this.#watcher] }));
    };
    const { base = "/", build = {} } = this.#own;
    if (kind === "judged" && this.#isReusable && base === "/" && !build.rollupOptions && !build.rolldownOptions) {
      const used = {};
      await buildWith(this.#guarded, OUTPUT, leaveOut(used));
      if (!Object.keys(used).length) return found;
      const key = short(Object.keys(used).sort().join());
      if (!folders.has(key)) folders.set(key, await bundleLibraries(this.#guarded, used, key));
      if ((found.libraries = folders.get(key))) return found;
    }
    await (kind === "plain" ? buildWith(this.#own, {}) : buildWith(this.#guarded, OUTPUT));
    return found;
  }

  outline() {
    return this.#watcher?.api.outline() ?? null;
  }
}
