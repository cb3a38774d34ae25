// The keys of an .npmrc with which every script of a package runs other code.
import { shellQuoted } from "../../base/text";
import { isSerious } from "../../facts/keys/env";
import { logicalLines, onLoad, type TaskFile } from "./tasks";

export function readNpmrc(text: string): TaskFile {
  const code = logicalLines(text).flatMap(({ line, text }) => {
    const [, key, value = ""] = /^\s*(script-shell|node-options)\s*=\s*["']?([^"']*)/.exec(text.trimEnd()) ?? [];
    if (key === "script-shell")
      return /^(\/usr)?(\/bin\/)?(ba|da|z)?sh$/.test(value) ? [] : { line, text: shellQuoted(value) };
    return key && isSerious("NODE_OPTIONS", value) ? { line, text: `export NODE_OPTIONS=${shellQuoted(value)}` } : [];
  });
  return { tasks: onLoad(code), includes: [] };
}
