// What the few programs print that tell a script where it is or what to run, and how the next command takes that up.
import { nameOf } from "../../base/paths";
import type { RunCommand } from "../actions";
import { folderOf, globValue, isAnchored, joinedTo, oneOf, ROOT, startsUnknown, unknown } from "../values";
import { BUILT_INS } from "./built-ins";

const SHELL_SCRIPT = /\.(ba)?sh$/;

/** `find DIR -name "*.sh"`, as globs for two levels. Any other search may find whatever a tool call is about. */
function scriptsFoundBy([folder = "", ...tests]: string[], [current = ""]: readonly string[]): string[] {
  const name = tests.includes("-name") ? (tests[tests.indexOf("-name") + 1] ?? "") : "";
  if (!SHELL_SCRIPT.test(name) || /^(-|[.\uFDD0\uFDD1]\/?$)/.test(folder)) return [];
  return [name, `*/${name}`].map((glob) => `${joinedTo(current, folder)}/${globValue(glob)}`);
}

const textOf = (input: RunCommand["input"]): string => (input && "text" in input ? input.text : "");

/** With what `find -exec` or `xargs` hands to its command: in place of `{}`, or else at the end. */
export function withFound(words: string[], folders: readonly string[], input: RunCommand["input"]): string[] {
  const [name, ...args] = words;
  const [found] = name === "find" ? scriptsFoundBy(args, folders) : name === "xargs" ? [textOf(input).trim()] : [];
  if (!found || startsUnknown(found)) return words;
  if (args.includes("{}"))
    return words.map((word, index) => (word === "{}" && words[index - 1] !== "-I" ? found : word));
  return name === "xargs" && !args.some((arg) => arg.startsWith("-I")) ? [...words, ...found.split(/\s+/)] : words;
}

/** The variables that `read` and its like set. Their values are known if one variable takes each line of a text. */
export function readBy([name, ...args]: string[], input: RunCommand["input"]): [string, string[]][] {
  const variables = args.filter((arg) => /^\w+$/.test(arg));
  const text = name === "read" && variables.length === 1 ? textOf(input) : "";
  const lines = isAnchored(text) || text.endsWith("\n") ? text.split("\n").filter(Boolean) : [];
  return variables.map((variable) => [variable, lines.length > 0 ? oneOf(lines) : [unknown(`$${variable}`)]]);
}

/** What a command prints. */
export function outputOfCommand(
  [name = "", ...args]: string[],
  folders: readonly string[],
  input: RunCommand["input"],
): string[] {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const [operand = ""] = operands;
  const program = nameOf(name);
  if (program === "dirname") return [folderOf(operand)];
  if (program === "basename" && operands.length === 1) return [nameOf(operand)];
  if (/^(realpath|g?readlink|cygpath)$/.test(program)) return [joinedTo(folders[0] ?? "", operand)];
  if (program === "pwd") return folders.slice(0, 1);
  if (program === "echo") return [operands.join(" ")];
  if (program === "printf" && /^%s(\\n)?$/.test(operand)) return operands.slice(1);
  if (program === "which" || (program === "command" && args[0] === "-v")) return [operand];
  if (program === "git" && args.includes("--show-toplevel")) return [ROOT];
  const found = program === "find" ? scriptsFoundBy(args, folders) : [];
  if (found.length > 0) return found;
  if (program === "ls" && SHELL_SCRIPT.test(operand)) return operands.map((it) => joinedTo(folders[0] ?? "", it));
  if (program === "sort" && operands.length === 0 && isAnchored(textOf(input))) return [textOf(input)];
  if (program === "mktemp") return ["/tmp/tmp"];
  return BUILT_INS.has(name) && name !== "printf" ? [] : [unknown(`$(${name})`)];
}
