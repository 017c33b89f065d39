// Takes a build apart into its functions and style rules, so that two builds can be compared in just
// the parts that a regression check uses. regression/reach.py does the comparing.

import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { parse } from "./syntax.mjs";

// Beyond this, an outline takes longer than the checks that it could save.
const MAX_CHARACTERS = 1_500_000;
const FUNCTION = /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/;
const COLLECTION = /^((Weak)?(Map|Set)|EventTarget)$/;
const CONDITIONAL_RULE = /^(media|supports|container|starting-style)$/;

const hash = (text) => createHash("sha256").update(text).digest("base64");

/** A piece of code without the bodies of the functions in it, which become pieces of their own. */
function pieceOf(id, node, code, bodies) {
  const names = new Set();
  const inner = [];
  (function visit(each) {
    if (!each || typeof each !== "object") return;
    if (each.type === "Identifier") names.add(each.name);
    const isFunction = FUNCTION.test(each.type ?? "");
    for (const key in each) if (!(isFunction && key === "body")) visit(each[key]);
    if (isFunction) inner.push(each.body);
  })(node);
  inner.sort((a, b) => a.start - b.start);
  const starts = [node.start, ...inner.map((body) => body.end)];
  const text = starts.map((start, i) => code.slice(start, inner[i]?.start ?? node.end));
  return {
    id,
    digest: hash(JSON.stringify(text)),
    names: [...names],
    inner: inner.map((body, index) => {
      bodies.push([`${id}/${index}`, body]);
      return pieceOf(`${id}/${index}`, body, code, bodies);
    }),
  };
}

/** Whether evaluating an expression can neither throw nor change anything. */
function isInert(node) {
  if (!node || node.type === "Literal" || FUNCTION.test(node.type)) return true;
  if (node.type === "TemplateLiteral") return !node.expressions.length;
  if (node.type === "UnaryExpression") return typeof node.argument.value === "number";
  if (node.type === "NewExpression") {
    return node.arguments.length ? isValidFormatter(node) : COLLECTION.test(node.callee.name);
  }
  if (node.type === "ArrayExpression") return node.elements.every(isInert);
  const isPlain = (each) => each.type === "Property" && !each.computed && isInert(each.value);
  return node.type === "ObjectExpression" && node.properties.every(isPlain);
}

/** The value of a literal, or of an object of literals. Anything else throws. */
function constantOf(node) {
  if (node.type === "Literal") return node.value;
  if (node.type !== "ObjectExpression" || !isInert(node)) throw new TypeError("no constant");
  return Object.fromEntries(node.properties.map(({ key, value }) => [keyOf(key), constantOf(value)]));
}

/** Whether it makes one of `Intl`'s formatters from constants which that accepts. */
function isValidFormatter({ callee, arguments: given }) {
  try {
    const isOfIntl = callee.object.name === "Intl" && !callee.computed;
    return isOfIntl && !!new Intl[callee.property.name](...given.map(constantOf));
  } catch {
    return false;
  }
}

/** A top-level statement's parts, each with the name that it declares if it does no more than that. */
function partsOf(node) {
  if (node.type === "FunctionDeclaration") return [{ declares: node.id.name, node }];
  if (node.type === "ImportDeclaration") {
    const from = node.source.value;
    const names = node.specifiers.map((each) => ({ declares: each.local.name, node: each, from }));
    return [{ node: node.source }, ...names];
  }
  if (node.type !== "VariableDeclaration" || node.kind.includes("using")) return [{ node }];
  const declares = (each) => (isInert(each.init) ? each.id.name : undefined);
  return node.declarations.map((each) => ({ declares: declares(each), node: each, from: node.kind }));
}

/** An object of plain values, such as the paths of icons, of which a check may read only a few. */
const isTable = ({ declares, node: { init } }) =>
  declares &&
  init?.type === "ObjectExpression" &&
  init.properties.every(({ key, value }) => value.type === "Literal" && !keyOf(key).startsWith("__"));
const keyOf = (key) => String(key.name ?? key.value);

/** Each entry is a piece that counts once it is asked for. The entry "*" stands for all of them. */
function tableOf(id, { properties }, code) {
  const entry = (key, text) => ({ id: `${id}.${key}`, digest: hash(text), names: [], inner: [] });
  const entries = properties.map((each) => [keyOf(each.key), code.slice(each.start, each.end)]);
  const inner = [...entries, ["*", JSON.stringify(entries)]].map((each) => entry(...each));
  return { id, digest: "table", names: [], inner };
}

const hasPattern = ({ declarations }) => declarations?.some(({ id }) => id.type !== "Identifier");

function outlineChunk(name, code) {
  const [bodies, tables] = [[], []];
  const { body } = parse(code);
  let effects = 0;
  const statements = body.flatMap(partsOf).map((part) => {
    const { declares = null, node, from = "" } = part;
    const id = `${name}:${declares ?? effects++}`;
    if (isTable(part)) tables.push([id, node.init]);
    const piece = isTable(part) ? tableOf(id, node.init, code) : pieceOf(id, node, code, bodies);
    const only_exports = node.type === "ExportNamedDeclaration" && !node.declaration && !node.source;
    return { declares, only_exports, piece: { ...piece, digest: from + piece.digest } };
  });
  // Where the app has a name of its own for one, making it is no longer known to be harmless.
  const declared = body.flatMap(partsOf).map(({ declares, node }) => declares ?? node.id?.name);
  const isShadowed = body.some(hasPattern) || declared.some((each) => COLLECTION.test(each) || each === "Intl");
  if (isShadowed) for (const each of statements) each.declares = null;
  return { chunk: { id: name, statements }, bodies, tables };
}

/** Makes the chunk, and each function and table in it, tell regression/trace.js of their use. */
function instrument(name, code) {
  const call = (id) => `__judgefarmReached(${JSON.stringify(id)})`;
  const { bodies, tables } = outlineChunk(name, code);
  const marks = bodies.flatMap(([id, { type, start, end }]) =>
    type === "BlockStatement"
      ? [[start + 1, `${call(id)};`]]
      : [[start, `(${call(id)}, `], [end, ")"]],
  );
  for (const [id, { start, end }] of tables) {
    marks.push([start, `__judgefarmWatch(${JSON.stringify(id)}, `], [end, ")"]);
  }
  marks.sort(([a], [b]) => a - b);
  const pieces = marks.map(([at, mark], i) => code.slice(marks[i - 1]?.[0] ?? 0, at) + mark);
  return `${call(name)};${pieces.join("")}${code.slice(marks.at(-1)?.[0] ?? 0)}`;
}

/** The classes without which a selector matches nothing. In doubt, there are none. */
function classesNeededBy(selector) {
  if (/["'\\]/.test(selector)) return [];
  let outer = selector.replace(/\[[^\]]*\]/g, " ");
  // What `:has(.a)` asks for must be in the page too. Inside another bracket, it goes with that one.
  outer = outer.replace(/:has\(([^(),]*)\)/g, " $1 ");
  while (/\([^()]*\)/.test(outer)) outer = outer.replace(/\([^()]*\)/g, " ");
  return outer.toLowerCase().match(/(?<=\.)[\w\-\u0080-\uffff]+/g) ?? [];
}

function rulesOf(container, conditions = "") {
  return container.nodes.flatMap((node) => {
    if (node.type === "atrule" && CONDITIONAL_RULE.test(node.name) && node.nodes) {
      return rulesOf(node, `${conditions}@${node.name} ${node.params};`);
    }
    // A layer ranks by where it first appears, whether or not any of its rules match.
    if (node.type === "atrule" && node.name === "layer" && node.nodes) {
      const heading = `${conditions}@layer ${node.params};`;
      return [{ digest: hash(heading), needs: [[]] }, ...rulesOf(node, heading)];
    }
    const isPlain = node.type === "rule" && node.nodes.every((each) => each.type === "decl");
    const needs = isPlain ? node.selectors.map(classesNeededBy) : [[]];
    return { digest: hash(conditions + node), needs };
  });
}

/** A plugin that watches one build. Afterwards, its `api.outline()` describes that build. */
export function outliner(isTraced) {
  const chunks = [];
  const sheets = [];
  const names = {};

  function outline() {
    if (chunks.reduce((sum, [, code]) => sum + code.length, 0) > MAX_CHARACTERS) return null;
    const postcss = createRequire(import.meta.resolve("vite"))("postcss");
    const byName = ([a], [b]) => a.localeCompare(b);
    return {
      chunks: chunks.sort(byName).map(([name, code]) => outlineChunk(name, code).chunk),
      sheets: sheets.sort(byName).map(([name, css]) => ({ name, rules: rulesOf(postcss.parse(css)) })),
      names,
    };
  }

  return {
    name: "judgefarm:outline",
    api: { outline },
    renderChunk: {
      order: "post",
      handler(code, { name }) {
        chunks.push([name, code]);
        return isTraced ? { code: instrument(name, code), map: null } : null;
      },
    },
    writeBundle(_, files) {
      const imported = Object.values(files).flatMap((f) => [...(f.viteMetadata?.importedCss ?? [])]);
      for (const file of Object.values(files)) {
        if (file.type === "chunk") names[file.fileName] = `${file.name}.js`;
        if (!imported.includes(file.fileName)) continue;
        names[file.fileName] = file.names[0];
        sheets.push([file.names[0], Buffer.from(file.source).toString()]);
      }
    },
  };
}
