// The paths that a command deletes, moves away or stops from being executed. One of them may be a guard's script.
import { nameOf } from "../base/paths";
import { CODE_FILE } from "../facts/scripts";
import { type Context, effect, type Operation } from "./actions";
import type { Found } from "./files";
import type { CommandEffects } from "./programs";
import { isKnown, shown } from "./values";

/** `+x`, `u+rx`, `go-w` and `755` leave a script as its owner can run it. */
const KEEPS_RUNNING = /^([ugoa]*(\+\w+|-w)|[go]+[-=]\w*|\d?[57]\d\d)$/;

/** `args` are the words after the innermost program. */
export function removedBy({ name, operands }: CommandEffects, args: string[]): string[] {
  const paths = operands.map(({ text }) => text);
  if (/^(rm|unlink|shred|trash|truncate|git rm)$/.test(name)) return paths;
  if (/^(git )?mv$/.test(name)) return args.some((arg) => /^(-t|--target)/.test(arg)) ? paths : paths.slice(0, -1);
  if (name !== "chmod") return [];
  // A mode such as `-x` reads as an option.
  const [mode = "", ...rest] = args.filter((arg) => !/^-([Rfvch]+|-.*)$/.test(arg));
  return mode.split(",").every((part) => KEEPS_RUNNING.test(part)) ? [] : rest;
}

/** A name that is computed, as in `rm "$dir/$marker"`, is most often the hook's own state. */
const mayNameScript = (path: string): boolean =>
  isKnown(nameOf(path)) || CODE_FILE.test(path) || shown(nameOf(path)).includes("*");

export const removals = (paths: string[], context: Context): Operation[] =>
  paths.filter(mayNameScript).map((path) => ({ type: "removal", paths: [path], context }));

const isScriptFile = (path: string): boolean => CODE_FILE.test(path) || /(^|\/)[a-z][\w-]*$/.test(path);

/** `files` are those that the path names, and `below` those in the folder that it names. */
export function effectsOfRemoval(files: Found[], below: Found[], folder = ""): Operation[] {
  const scripts = files.map(({ path }) => path).filter(isScriptFile);
  const holdsScripts = folder !== "" && below.some(({ path }) => CODE_FILE.test(path));
  return (holdsScripts ? [folder] : scripts).map((path) => effect("removes", path));
}
