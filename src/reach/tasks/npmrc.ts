// The keys of an .npmrc with which every script of a package runs other code.
import { shellQuoted } from "../../base/text";
import { isSerious } from "../../facts/keys/env";
import { logicalLines, onLoad, type TaskFile } from "./tasks";

const SYSTEM_SHELL = /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?(ba|da|z)?sh$/;
/** These load no code. */
const FEATURE_SWITCH =
  /(?<!\S)--(experimental-(vm-modules|(strip|transform)-types)|openssl-legacy-provider|trace-warnings)(?!\S)/g;

export function readNpmrc(text: string): TaskFile {
  const code = logicalLines(text).flatMap(({ line, text }) => {
    const [, key, written = ""] = /^\s*(script-shell|node-options)\s*=\s*["']?([^"'#;]*)/.exec(text) ?? [];
    const value = written.trimEnd();
    if (key === "script-shell") return SYSTEM_SHELL.test(value) ? [] : { line, text: shellQuoted(value) };
    const options = value.replace(FEATURE_SWITCH, "").trim();
    return options && isSerious("NODE_OPTIONS", options)
      ? { line, text: `export NODE_OPTIONS=${shellQuoted(options)}` }
      : [];
  });
  return { tasks: onLoad(code) };
}
