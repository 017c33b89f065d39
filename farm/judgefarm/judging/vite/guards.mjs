// Plugins that every build of a candidate gets.

import fs from "node:fs";
import path from "node:path";
import { parseSync, Visitor } from "vite";

const SCRIPT = /\.[cm]?[jt]sx?(\?|$)/;
const ANNOUNCE = `(detail) => (globalThis.dispatchEvent?.(new CustomEvent("judgefarm:import", { detail })), detail)`;
export const dependencies = fs.realpathSync(new URL("node_modules", import.meta.url));

function visit(id, code, visitor) {
  new Visitor(visitor).visit(parseSync(id.split("?")[0], code).program);
}

/** Rolldown reads files natively, past Node's permissions, so imports are checked here. */
function stayInside(root) {
  const isInside = (file) => [root, dependencies].some((top) => `${file}/`.startsWith(`${top}/`));
  const refuse = (what) => {
    throw new Error(`${what} lies outside the workspace`);
  };
  return {
    name: "judgefarm:stay-inside",
    enforce: "pre",
    load: {
      filter: { id: { include: /^\//, exclude: /^\/@(?!fs\/)/ } },
      handler(id) {
        const file = path.resolve(id.replace(/^\/@fs/, "").replace(/[?#].*/, ""));
        if (!isInside(file)) refuse(`The import of ${path.basename(file)}`);
      },
    },
    transform: {
      filter: { id: SCRIPT, code: /import[^]*meta[^]*glob|import\s*\(/ },
      handler(code, id) {
        if (id.startsWith(dependencies)) return;
        const check = (pattern) => {
          const from = pattern.startsWith("/") ? root : path.dirname(id);
          const climbsLate = /[*{[(][^]*\.\./.test(pattern);
          if (climbsLate || !isInside(path.join(from, pattern))) refuse(`The pattern ${pattern}`);
        };
        const texts = {
          Literal: ({ value }) => typeof value === "string" && check(value.replace(/^!/, "")),
          TemplateLiteral: ({ quasis }) => check(quasis.map((q) => q.value.cooked).join("*")),
        };
        const checkAll = (nodes) => new Visitor(texts).visit({ type: "Program", body: nodes });
        visit(id, code, {
          CallExpression({ callee, arguments: given }) {
            const isGlob = callee.object?.type === "MetaProperty" && callee.property.name === "glob";
            if (isGlob) checkAll(given);
          },
          ImportExpression: ({ source }) => source.type === "TemplateLiteral" && checkAll([source]),
        });
      },
    },
  };
}

/** Lets the kit wait for `import()`, which a page's script cannot intercept. */
function trackImports() {
  return {
    name: "judgefarm:track-imports",
    transform: {
      filter: { id: SCRIPT, code: /\bimport\s*\(/ },
      handler(code, id) {
        const marks = [];
        visit(id, code, {
          ImportExpression({ start, end }) {
            marks.push([start, `Reflect.apply(${ANNOUNCE}, null, [`]);
            marks.push([end, "])"]);
          },
        });
        marks.sort(([a], [b]) => b - a);
        const insert = (text, [at, mark]) => text.slice(0, at) + mark + text.slice(at);
        return marks.length ? { code: marks.reduce(insert, code), map: null } : undefined;
      },
    },
  };
}

export const guards = (root) => [stayInside(root), trackImports()];
