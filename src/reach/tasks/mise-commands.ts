// Which tasks a command of mise starts. Each is in its configuration, or is a file of its own.
import { type Context, effect, type Operation } from "../actions";
import type { CommandEffects } from "../programs";
import { globValue, isKnown, shown, unknown } from "../values";
import { nearestTask } from "./task-files";

/** Each program in one of these is a task of mise too. `db/seed.sh` is `db:seed`. */
const MISE_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

export const miseTaskAt = (path: string): string[] =>
  (/(?:^|\/)\.?mise[-/]tasks\/(.+?)(?:\/_default)?(?:\.\w+)?$/.exec(path)?.slice(1) ?? []).map((it) =>
    it.replaceAll("/", ":"),
  );

/** `mise NAME` runs a task, unless mise has a command of that name. */
const MISE_COMMAND =
  /^([beiptuvw]|activate|cache|completion|config|deactivate|doctor|env?|fmt|gen(erate)?|install|latest|link|list|lock|ls|mcp|outdated|plugins|prepare|prune|reshim|set|settings|shell|sync|tasks|trust|uninstall|up(grade)?|use|version|watch|where|which)$/;

/** `rest` are the words after the first task's name. */
export function miseOperations(described: CommandEffects, rest: string[], outer: Context): Operation[] {
  const [, subcommand] = described.name.split(" ");
  const first = described.runs.find(({ kind }) => kind === "task");
  const runsTask = subcommand ? /^r(un)?$/.test(subcommand) : first && !MISE_COMMAND.test(first.text);
  if (!runsTask || described.only === "checks") return [];
  // `mise run a ::: b` runs both.
  const names = described.operands.map(({ text }) => text).filter((_, at, all) => at === 0 || all[at - 1] === ":::");
  const context = { ...outer, args: names.length > 1 ? [] : rest };
  const file = (path: string, otherwise: Operation[] = []): Operation => ({
    type: "script",
    paths: MISE_FOLDERS.flatMap((it) => ["", `.${unknown("*")}`, "/_default"].map((end) => `${it}/${path}${end}`)),
    context,
    otherwise,
  });
  return (names.length > 0 ? names : ["default"]).flatMap((written) => {
    const name = globValue(written);
    const [task, path] = [nearestTask("mise", name, context), name.replaceAll(":", "/")];
    if (!isKnown(name)) return [task, file(path), file(`${path}/${unknown("*")}`)];
    return { ...task, otherwise: [file(path, [effect("program", shown(`${described.name} ${name}`))])] };
  });
}
