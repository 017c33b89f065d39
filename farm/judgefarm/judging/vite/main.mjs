// The bundler's process: reads a command from each line of JSON, and replies with another.
// It runs in the workspace, and Node lets it read nothing but that and the app's dependencies.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";

// Vite looks for files in the folders above; a refusal must read as "not there".
const { existsSync, statSync } = fs;
const orElse = (fallback, look) => (...args) => {
  try {
    return look(...args);
  } catch (error) {
    if (error.code === "ERR_ACCESS_DENIED") return fallback;
    throw error;
  }
};
fs.existsSync = orElse(false, existsSync);
fs.statSync = orElse(undefined, statSync);
syncBuiltinESMExports();

const write = process.stdout.write.bind(process.stdout);
const reply = (message) => write(`${JSON.stringify(message)}\n`);
process.stdout.write = process.stderr.write.bind(process.stderr);

const root = process.cwd();
const mode = process.env.NODE_ENV;
// A message can quote the candidate, so only an error's code is believed.
const MACHINE_FAULTS = ["ENOSPC", "ENOMEM", "EMFILE", "ENFILE"];

function explain(error) {
  const first = error.errors?.[0] ?? error;
  const place = first.plugin && first.id && !first.message.includes(first.id) ? `${first.id}: ` : "";
  return stripVTControlCharacters(`${place}${first.message ?? first}`)
    .replace(/\n\s+at .*/g, "")
    .replaceAll(`${root}/`, "")
    .trim();
}

async function prepare() {
  const vite = await import("vite");
  const { guards } = await import("./guards.mjs");
  const environment = { command: "build", mode };
  const own = (await vite.loadConfigFromFile(environment, undefined, root, "silent"))?.config ?? {};
  const tsconfig = ["tsconfig.app.json", "tsconfig.json"].find((name) => fs.existsSync(name));
  if (!tsconfig) fs.writeFileSync("../tsconfig.json", "{}");
  const config = (extra) =>
    vite.mergeConfig(own, {
      root,
      mode,
      logLevel: "silent",
      configFile: false,
      envDir: false,
      tsconfig: tsconfig ?? "../tsconfig.json",
      css: { postcss: own.css?.postcss ?? {} },
      plugins: guards(root),
      worker: { plugins: () => guards(root) },
      ...extra,
    });

  const { bundleApart, bundleWhole } = await import("./bundle.mjs");
  const { outliner } = await import("./outline.mjs");
  let watcher;
  return {
    async build({ isWhole, isTraced }) {
      const watch = () => (watcher = outliner(isTraced));
      return { libraries: await (isWhole ? bundleWhole : bundleApart)(config, watch) };
    },
    outline: () => ({ outline: watcher.api.outline() }),
  };
}

let commands;
try {
  commands = await prepare();
  reply({});
} catch (error) {
  reply({ crash: explain(error) });
}
for await (const line of createInterface({ input: process.stdin })) {
  try {
    const message = JSON.parse(line);
    reply(await commands[message.command](message));
  } catch (error) {
    const message = explain(error);
    reply(MACHINE_FAULTS.includes(error.code) ? { crash: message } : { refusal: message });
  }
}
process.exit();
