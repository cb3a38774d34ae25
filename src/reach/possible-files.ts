// The files that a command may run or read, though the table of programs does not say so. One that is absent is no loss.
import { CODE_FILE, RULES_FOLDER } from "../facts/scripts";
import type { Context, Operation } from "./actions";
import type { CommandEffects, Run } from "./programs";
import { valuesAfter } from "./tasks/task-call";
import { isAnchored, joinedTo, NEARBY, unknown } from "./values";

/** Programs that are given a file's name, and do not look at what it holds. */
const NAMES_ONLY =
  /^(git|ls|stat|du|find|fd|dirname|basename|realpath|readlink|chmod|touch|mkdir|rm|echo|printf|test)\b/;

const FINDS_OWN_PROGRAMS = /(^|\/)(npx|bunx|npm|pnpm|yarn|uvx?|poetry|pdm|hatch|rye|pipenv|pixi)$/;

/** The code may have put a folder of the repository on `PATH`. */
export function onPath(name: string, args: string[], context: Context): Operation[] {
  const folders = (context.variables.PATH ?? []).flatMap((value) => value.split(":")).filter(isAnchored);
  if (folders.length === 0 || !/^[\w.-]+$/.test(name)) return [];
  return [
    { type: "script", paths: folders.map((it) => `${it}/${name}`), context: { ...context, args }, otherwise: [] },
  ];
}

/** `npx guard` and `uv run guard` start the project's own program of that name, if it has one. */
export function ownProgram(words: string[], start: number, context: Context): Operation[] {
  const [launcher, [name = "", ...args]] = [words.slice(0, start), words.slice(start)];
  if (!launcher.some((word) => FINDS_OWN_PROGRAMS.test(word))) return [];
  const [project = "."] = valuesAfter(launcher, /^--(project|from)$/);
  const folder = joinedTo(context.folders[0] ?? ".", project);
  return [{ type: "alias", kind: "program", name, folder, context: { ...context, args } }];
}

/** A program that the table does not know may run the scripts that it is given, and read all of a folder of rules. */
export function filesGiven(
  args: string[],
  { name, only, writes, runs }: CommandEffects,
  context: Context,
  isOpen: boolean,
): Operation[] {
  if (only === "checks" || NAMES_ONLY.test(name)) return [];
  const used = new Set([...writes, ...runs.map(({ text }) => text)]);
  // A bare word that follows no option is a subcommand, as in `tool hooks run`.
  const mayBeFolder = (arg: string, at: number): boolean => /[./=]/.test(arg) || !!args[at - 1]?.startsWith("-");
  return args
    .flatMap((arg, at) => {
      const path = arg.replace(/^--?[\w-]+=/, "");
      if (used.has(path) || path.startsWith("-")) return [];
      return isOpen && RULES_FOLDER.test(path) && mayBeFolder(arg, at) ? [path, `${path}/${unknown("*")}`] : path;
    })
    .map((path) =>
      isOpen && CODE_FILE.test(path)
        ? { type: "script", paths: [path], context, otherwise: [] }
        : { type: "data", paths: [path], context },
    );
}

/** A container may have the repository under any name, as in `/app/guard.py`. */
export function mounted({ kind, text }: Run, context: Context): Operation[] {
  const names = kind === "file" && text.startsWith("/") && CODE_FILE.test(text) ? text.split("/").slice(2, 12) : [];
  const paths = names.map((_name, index) => `${NEARBY}/${names.slice(index).join("/")}`);
  return paths.length > 0 ? [{ type: "script", paths, context, otherwise: [] }] : [];
}
