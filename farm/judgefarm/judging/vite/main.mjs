// The bundler's process: reads a command from each line of JSON, and replies with another.
// It runs in the workspace, and Node lets it read nothing but that and the app's dependencies.

import { forbidCode } from "./no-code.mjs";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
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
// Unlike the native function, this one asks for each folder above.
fs.realpath = Object.assign(fs.realpath.native, { native: fs.realpath.native });
syncBuiltinESMExports();

const write = process.stdout.write.bind(process.stdout);
const reply = (message) => write(`${JSON.stringify(message)}\n`);
process.stdout.write = process.stderr.write.bind(process.stderr);

const root = process.cwd();
// A message can quote the candidate, so only an error's code is believed.
const MACHINE_FAULTS = ["ENOSPC", "ENOMEM", "EMFILE", "ENFILE"];

function explain(error) {
  const first = error.errors?.[0]?.message ? error.errors[0] : error;
  const place = first.plugin && first.id && !first.message.includes(first.id) ? `${first.id}: ` : "";
  const denial = first.code === "ERR_ACCESS_DENIED" && `The build may not use ${first.resource || first.permission}`;
  return stripVTControlCharacters(`${place}${denial || (first.message ?? first)}`)
    .replace(/\n\s+at .*/g, "")
    .replaceAll(`${root}/`, "")
    .trim();
}

const commands = {
  /** Loads the configuration, while all other scripts are still empty, and adds the other commands. */
  async configure({ files, options }) {
    const { loadConfiguration } = await import("./configuration.mjs");
    const { dependencies } = await import("./guards.mjs");
    const { Builder } = await import("./bundle.mjs");
    const { parse } = await import("./syntax.mjs");
    const trusted = new Set(files.map((file) => path.resolve(file)));
    const { config, isReusable, canOutline } = await loadConfiguration(trusted, options).catch((error) => {
      throw new Error(`The app's Vite configuration does not load: ${explain(error)}`);
    });
    const throwRefusal = forbidCode({ dependencies, trusted, parse });
    const builder = new Builder(config, { isReusable, canOutline });
    commands.build = (message) => builder.build(message).finally(throwRefusal);
    commands.outline = () => ({ outline: builder.outline() });
    return { isReusable };
  },
};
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
