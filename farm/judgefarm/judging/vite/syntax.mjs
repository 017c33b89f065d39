// Parses JavaScript with whichever parser the app's Vite has.

import * as vite from "vite";

/** Vite 8 has Rolldown, which also parses TypeScript. Earlier versions have Rollup. */
export const hasRolldown = Number.parseInt(vite.version) >= 8;

export const parse = (code, file = "module.js") =>
  hasRolldown ? vite.parseSync(file, code).program : vite.parseAst(code);
