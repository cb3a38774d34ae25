// What an edited command line can do that the old one could not.

import { once } from "../../../../base/collections";
import { excerpt } from "../../../../base/excerpt";
import { nameOf } from "../../../../base/paths";
import { type Prose, say } from "../../../../base/prose";
import { assignedName } from "../../../../base/text";
import { isPlainSwitch } from "../../../../facts/keys/env";
import { chainOf, type Effect, gainedEffects, type Reach, type Step } from "../../../../reach";
import { type CommandEdit, commandEdit, describeCommand, outsidePathsIn } from "../../../../reach/programs";
import { effectsInWords } from "./effects";
import type { Scripts, Side } from "./scripts";

export interface WalkedLine {
  line: string;
  folder: string;
  reach: Reach;
}

/** Past this many on one event or in one skill, edited commands are not compared with each other. */
export const MOST_COMPARED = 100;

const TASK_BY_NAME =
  /^((npm|pnpm|yarn|bun|composer|mise) run|deno task|npm|pnpm|yarn|bun|make|just|task|mise)( -s| --silent)? (?<name>\w[\w:.-]*)$/;

export const isInLineOrTask = (step: Step): boolean => chainOf(step).every(({ file, task }) => !file || task);

/** A sentence on why the edit is more than other arguments. Empty if it is no more, or is simply other code. */
export function riskOf(edit: CommandEdit): Prose {
  if (!("what" in edit)) return [];
  const what = excerpt(edit.what);
  switch (edit.type) {
    case "lost pin":
      return say` It now fetches ${what} with no pin, so that code can change at any time.`;
    case "new host":
      return say` The host ${what} is new.`;
    case "new target":
      return say` It now skips approval for ${what}.`;
    case "outside path":
      return say` The path ${what} is outside the project.`;
    case "lifted limit":
      return say` The option ${what} gives it more power.`;
    case "lost option":
      return say` It loses the option ${what}, and the check cannot tell whether that was a limit.`;
  }
}

/** The commands of the line and of its tasks. A runner that is given nothing but a task's name adds nothing to them. */
function commandsOf({ reach, folder }: WalkedLine, side: Side, scripts: Scripts): string[][] {
  const { dependencies } = scripts.manifestAt(side, folder);
  return reach.commands.flatMap(({ step, words }) => {
    const name = TASK_BY_NAME.exec(words.join(" "))?.groups?.name;
    const startsTask = name && reach.files.some((it) => it.task?.name === name && it.step.text === step.text);
    if (startsTask || !isInLineOrTask(step)) return [];
    // A script of package.json has the installed programs on its PATH.
    const isInstalled = step.file?.endsWith("package.json") && dependencies.has(words[0] ?? "");
    return [scripts.plainWords(side, folder, isInstalled ? ["npx", ...words] : words)];
  });
}

/** A sentence on what is new. `undefined` if the line runs the same code to the same effect. */
export function gainOfLine(was: WalkedLine, now: WalkedLine, scripts: Scripts, canApprove = false): Prose | undefined {
  const gains = gainedEffects(was.reach, now.reach).filter(
    (gain) => (gain.kind !== "approves" || canApprove) && !was.reach.effects.some((it) => isSameStart(it, gain)),
  );
  // The shell drops the backslashes of `C:\Program Files\…`, and splits it at the space.
  if (gains.some(({ detail }) => /^[a-z]:program$/i.test(detail)))
    return say` The shell cannot find its Windows path, which has a space and no quotes.`;
  if (gains.length > 0) return say` It now ${effectsInWords(gains)}.`;
  return changeOfVariables(was, now) ?? changeOfCommands(was, now, scripts);
}

/** One line of a script starts the program in one variable, as `"$TOOL" "$@"` does. Only its arguments differ. */
function isSameStart(was: Effect, now: Effect): boolean {
  const [before, after] = [was, now].map(
    ({ kind, detail, step }) =>
      kind === "evaluates" && !isInLineOrTask(step) && /^\$\{?\w+\}? /.exec(detail)?.[0].concat(step.text),
  );
  return !!before && before === after;
}

/** `FILE=$(jq -r .path);` keeps a value for the line itself, and gives no program a setting. */
const KEEPS_OUTPUT = /(?<!export +)\b(\w{1,40})="?\$\([^()]{0,500}\)"? *(?=[;&|\n])/g;

/** The variables that the line and its tasks set for their programs, as `NAME=value`. */
function assignmentsOf({ line, reach }: WalkedLine): string[] {
  const text = [line, ...reach.files.flatMap(({ task }) => task?.expanded ?? [])].join("\n");
  const isOwn = (name: string): boolean => isPlainSwitch(name, "") && !/\bexport\b|\bset -\w*a/.test(text);
  const settings = text.replace(KEEPS_OUTPUT, (whole, name) => (isOwn(name) ? "" : whole));
  return settings.match(/(?<![\w-])[A-Z_]{2,40}=\S*/g) ?? [];
}

function changeOfVariables(was: WalkedLine, now: WalkedLine): Prose | undefined {
  const [before, after] = [assignmentsOf(was), assignmentsOf(now)];
  const set = after.find((it) => !before.includes(it));
  if (set) return say` It now sets ${assignedName(set)}.`;
  const lost = before
    .map(assignedName)
    .find((name) => name !== "PATH" && !isPlainSwitch(name, "") && !after.map(assignedName).includes(name));
  return lost ? say` It no longer sets ${lost}, and the check cannot tell whether that was a limit.` : undefined;
}

/** Each new command must be one whose effects tell all, or an old one with other arguments. */
function changeOfCommands(was: WalkedLine, now: WalkedLine, scripts: Scripts): Prose | undefined {
  const [before, after] = [commandsOf(was, "base", scripts), commandsOf(now, "head", scripts)];
  const { dependencies } = scripts.manifestAt("base", was.folder);
  const known = new Set(before.map(String));
  const knownPaths = new Set(before.flatMap(outsidePathsIn));
  const sends = now.reach.effects.some(({ kind }) => kind === "network");
  // A line that keeps none of its commands is a new one, and may do no more than read.
  const isEdit = once(() => after.some((words) => before.some((it) => commandEdit(it, words).type !== "other code")));
  for (const words of after.filter((it) => !known.has(String(it)))) {
    const { name, only, runs, isHarmless } = describeCommand(words);
    // The walk has read code that is written out, and found nothing gained.
    if (runs.length > 0 && runs.every(({ kind }) => kind === "code")) continue;
    const onlyReads = runs.length === 0 && (only === "reads" || name === "exit");
    const path = outsidePathsIn(words).find((it) => !knownPaths.has(it));
    if (onlyReads && !(path && sends)) continue;
    const edits = before.map((it) => commandEdit(movedInside(it, words, now.reach), words, dependencies));
    if (edits.some(({ type }) => type === "same code" || type === "new pin")) continue;
    const risk = edits.map(riskOf).find((it) => it.length > 0);
    if (risk) return risk;
    if (runs.length > 0 || !isHarmless || !isEdit()) return say` That is another program or script than before.`;
    if (path) return riskOf({ type: "outside path", what: path });
  }
  return undefined;
}

/**
 * `before`, as if its script from outside had been the one of that name that `after` starts in the repository.
 * The walk has read that one, so the move is judged like an edit to it.
 */
function movedInside(before: string[], after: string[], { files, gaps }: Reach): string[] {
  const scriptOf = (words: string[]): string =>
    describeCommand(words).runs.findLast(({ kind }) => kind === "file")?.text ?? "";
  const [was, now] = [scriptOf(before), scriptOf(after)];
  const isRead = gaps.length === 0 && files.some(({ path, language }) => language && nameOf(path) === nameOf(now));
  const hasMoved = isRead && nameOf(was) === nameOf(now) && outsidePathsIn([was]).length > 0;
  return hasMoved ? before.map((word) => (word === was ? now : word)) : before;
}
