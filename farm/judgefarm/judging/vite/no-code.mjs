// Keeps a build from running a candidate's code. Tools do that in many ways: Tailwind and Less
// have `@plugin`, Pug has code in templates, and Vite evaluates the options of `import.meta.glob`.
// So this closes the ways in which Node makes text into code, whichever tool takes them.
// It must be imported before any tool, since tools hold on to what they import.

import childProcess from "node:child_process";
import fs from "node:fs";
import Module, { registerHooks, syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { getCallSites } from "node:util";
import vm from "node:vm";
import { nodesIn } from "./walk.mjs";

const STACK_DEPTH = 60;
// These compile schemas and templates of their own, or of another tool's.
const GENERATORS = /\/node_modules\/(ajv|tapable|zod|workbox-build)\//;
const INERT = new Set(
  `Program BlockStatement ReturnStatement ExpressionStatement VariableDeclaration VariableDeclarator
  Identifier Literal TemplateLiteral TemplateElement ObjectExpression Property ArrayExpression
  UnaryExpression BinaryExpression LogicalExpression ConditionalExpression ParenthesizedExpression`.split(/\s+/),
);

/** Set by `forbidCode`. Until then, the workspace holds no script of a candidate's. */
let rules;

const fileOf = (name) => (name.startsWith("file:") ? fileURLToPath(name) : name);
const isInstalled = (file) => file.startsWith(`${rules.dependencies}/`);
const isTrusted = (file) => isInstalled(file) || rules.trusted.has(file);

function refuse(what) {
  // A tool may swallow the error, and go on to make a build that users would not get.
  throw (rules.refusal ??= new Error(`The build would run ${what}, and it runs only the task's configuration`));
}

function checkFile(name) {
  const file = fileOf(name);
  if (!isTrusted(path.resolve(file))) refuse(file.slice(0, 200));
}

/** Whether a function's body calls nothing and changes nothing. */
function isInert(body) {
  try {
    const [only, ...more] = rules.parse(`function f() {\n${body}\n}`).body;
    return !more.length && [...nodesIn(only.body)].every((node) => INERT.has(node.type));
  } catch {
    return false;
  }
}

function checkText(...parts) {
  const sites = getCallSites(STACK_DEPTH), stack = sites.map((site) => fileOf(site.scriptName));
  const caller = stack.find(isTrusted);
  // Vite runs a preprocessor in its own thread by compiling the text of its own functions again.
  if (sites[stack.indexOf(caller)]?.functionName.includes("FakeWorker")) return;
  const isLoading = stack.some((file) => file.startsWith("node:internal/modules/"));
  // Lodash compiles whatever it is handed, so its own caller counts.
  const author = stack.find((file) => isTrusted(file) && !file.includes("/node_modules/lodash"));
  if (isLoading || GENERATORS.test(author)) return;
  const isOwn = (text) => caller && fs.readFileSync(caller, "utf8").includes(text);
  if (parts.map(String).every((text) => isInert(text) || isOwn(text))) return;
  const tool = caller?.match(/.*node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? "a plugin";
  throw new Error(`The build would have ${tool} run code from the workspace`);
}

function checkScript(code, options) {
  const name = typeof options === "string" ? options : options?.filename;
  return name && path.isAbsolute(fileOf(name)) ? checkFile(name) : checkText(code);
}

/** Such as esbuild, or the Sass compiler. A shell or Node could be handed anything. */
function checkProgram(file) {
  if (!isInstalled(file)) throw new Error(`The build would start the program ${file}`);
}

function guard(owner, name, check) {
  const checked = (action) => (target, ...rest) => {
    if (rules) check(...rest[action === "apply" ? 1 : 0]);
    return Reflect[action](target, ...rest);
  };
  const value = new Proxy(owner[name], { apply: checked("apply"), construct: checked("construct") });
  Object.defineProperty(owner, name, { value });
  return value;
}

for (const kind of [function () {}, async function () {}, function* () {}, async function* () {}]) {
  guard(Object.getPrototypeOf(kind), "constructor", checkText);
}
globalThis.Function = Function.prototype.constructor;
for (const name of ["Script", "createScript", "runInThisContext"]) guard(vm, name, checkScript);
for (const name of ["runInContext", "runInNewContext", "compileFunction"]) {
  guard(vm, name, (code, _, options) => checkScript(code, options));
}
guard(Module.prototype, "_compile", (_, file) => checkFile(file));
guard(childProcess.ChildProcess.prototype, "spawn", ({ file }) => checkProgram(file));
for (const name of ["spawnSync", "execFileSync"]) guard(childProcess, name, checkProgram);
guard(childProcess, "execSync", () => checkProgram("sh"));
syncBuiltinESMExports();

registerHooks({
  resolve(specifier, context, next) {
    const found = next(specifier, context);
    if (rules && /^(file|data):/.test(found.url) && !found.url.endsWith(".json")) checkFile(found.url);
    return found;
  },
});

/**
 * From now on, only the installed packages and the `trusted` files run.
 * Returns a function that throws if anything else was asked for since its last call.
 */
export function forbidCode(given) {
  rules = { ...given };
  guard(globalThis, "eval", checkText);
  return () => {
    const { refusal } = rules;
    rules.refusal = undefined;
    if (refusal) throw refusal;
  };
}
