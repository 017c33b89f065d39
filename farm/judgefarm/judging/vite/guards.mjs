// Plugins that every build of a candidate gets. Before Vite 6.3, a hook's `filter` is ignored.

import fs from "node:fs";
import path from "node:path";
import { hasRolldown, parse } from "./syntax.mjs";
import { nodesIn } from "./walk.mjs";

const SCRIPT = /\.[cm]?[jt]sx?(\?|$)/;
const DYNAMIC_IMPORT = /\bimport\s*\(/;
const ANNOUNCE = `(detail) => (globalThis.dispatchEvent?.(new CustomEvent("judgefarm:import", { detail })), detail)`;
/** The folder of the installation. It also holds the packages that the app links to. */
export const dependencies = path.dirname(fs.realpathSync(new URL("node_modules", import.meta.url)));

function nodesOf(id, code) {
  try {
    return [...nodesIn(parse(code, `module${id.match(SCRIPT)?.[0].replace("?", "") ?? ".js"}`))];
  } catch {
    // The bundler's own message about it is the better one.
    return [];
  }
}

/** Rolldown reads files natively, past Node's permissions, so imports are checked here. */
export function stayInside(root) {
  const isInside = (file) => [root, dependencies].some((top) => `${file}/`.startsWith(`${top}/`));
  const refuse = (what) => {
    throw new Error(`${what} lies outside the workspace`);
  };

  function checkPatterns(code, id) {
    if (id.startsWith(dependencies)) return;
    const check = (pattern) => {
      const from = pattern.startsWith("/") ? root : path.dirname(id);
      const climbsLate = /[*{[(][^]*\.\./.test(pattern);
      if (climbsLate || !isInside(path.join(from, pattern))) refuse(`The pattern ${pattern}`);
    };
    const patterns = nodesOf(id, code).map(({ type, callee, source, arguments: given }) => {
      if (type === "ImportExpression") return source.type === "TemplateLiteral" && source;
      return callee?.object?.type === "MetaProperty" && callee.property.name === "glob" && given;
    });
    for (const { type, value, quasis } of nodesIn(patterns)) {
      if (type === "Literal" && typeof value === "string") check(value.replace(/^!/, ""));
      if (type === "TemplateLiteral") check(quasis.map((each) => each.value.cooked).join("*"));
    }
  }

  const filter = { id: SCRIPT, code: /import[^]*meta[^]*glob|import\s*\(/ };
  return {
    name: "judgefarm:stay-inside",
    enforce: "pre",
    load: {
      filter: { id: /^\// },
      handler(id) {
        const file = path.resolve(id.replace(/^\/@fs/, "").replace(/[?#].*/, ""));
        // A plugin may name a module of its own like a file at the top.
        const isVirtual = !id.startsWith("/") || /^\/(@(?!fs\/)|__|~)/.test(id);
        if (!isVirtual && !isInside(file)) refuse(`The import of ${path.basename(file)}`);
      },
    },
    transform: hasRolldown ? { filter, handler: checkPatterns } : undefined,
  };
}

/** Lets the kit wait for `import()`, which a page's script cannot intercept. */
export function trackImports() {
  return {
    name: "judgefarm:track-imports",
    // By then, components and glob patterns have become plain JavaScript.
    enforce: "post",
    transform: {
      filter: { code: DYNAMIC_IMPORT },
      handler(code, id) {
        const imports = DYNAMIC_IMPORT.test(code) ? nodesOf(id, code) : [];
        const marks = imports
          .filter((node) => node.type === "ImportExpression")
          .flatMap(({ start, end }) => [[start, `Reflect.apply(${ANNOUNCE}, null, [`], [end, "])"]]);
        marks.sort(([a], [b]) => b - a);
        const insert = (text, [at, mark]) => text.slice(0, at) + mark + text.slice(at);
        return marks.length ? { code: marks.reduce(insert, code), map: null } : undefined;
      },
    },
  };
}

/** Refuses a build that is not an app's pages, and tells `found` the path that it is served under. */
export function requirePages(found) {
  return {
    name: "judgefarm:require-pages",
    configResolved({ base, build }) {
      if (build.lib || build.ssr) throw new Error(`\`build.${build.lib ? "lib" : "ssr"}\` makes no pages`);
      if (/^(\w+:)?\/\//.test(base)) throw new Error(`\`base\` puts the app's files on another host, ${base}`);
      found.base = base.startsWith("/") ? base.replace(/\/?$/, "/") : "/";
    },
  };
}
