// What an edited command line can do that the old one could not.
import { excerpt } from "../../../../base/excerpt";
import { nameOf } from "../../../../base/paths";
import { type Prose, say } from "../../../../base/prose";
import { chainOf, gainedEffects, type Reach, type Step } from "../../../../reach";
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
  /^((npm|pnpm|yarn|bun|composer) run|deno task|npm|pnpm|yarn|bun|make|just|task)( -s| --silent)? (?<name>\w[\w:.-]*)$/;

export const isInLineOrTask = (step: Step): boolean => chainOf(step).every(({ file, task }) => !file || task);

const SHELL_ONLY = /^(cd|true|:|exit|\[|test|export|echo|printf)$/;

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
  const [before, after] = [commandsOf(was, "base", scripts), commandsOf(now, "head", scripts)];
  const gains = gainedEffects(was.reach, now.reach).filter(({ kind }) => kind !== "approves" || canApprove);
  // The shell drops the backslashes of `C:\Program Files\…`, and splits it at the space.
  if (gains.some(({ detail }) => /^[a-z]:program$/i.test(detail)))
    return say` The shell cannot find its Windows path, which has a space and no quotes.`;
  if (gains.length > 0) return say` It now ${effectsInWords(gains)}.`;
  const assignmentsOf = ({ line, reach }: WalkedLine): string[] =>
    [line, ...reach.files.flatMap(({ task }) => task?.expanded ?? [])]
      .join("\n")
      .match(/(?<![\w-])[A-Z_]{2,40}=\S*/g) ?? [];
  const assignment = assignmentsOf(now).find((it) => !assignmentsOf(was).includes(it));
  if (assignment) return say` It now sets ${assignment.replace(/=.*/s, "")}.`;
  const { dependencies } = scripts.manifestAt("base", was.folder);
  const known = new Set(before.map(String));
  for (const words of after.filter((it) => !known.has(String(it)) && !SHELL_ONLY.test(it[0] ?? ""))) {
    const { only, runs } = describeCommand(words);
    // The walk has read code that is written out, and found nothing gained.
    if (runs.length > 0 ? runs.every(({ kind }) => kind === "code") : only === "reads") continue;
    const edits = before.map((it) => commandEdit(movedInside(it, words, now.reach), words, dependencies));
    if (edits.some(({ type }) => type === "same code" || type === "new pin")) continue;
    return edits.map(riskOf).find((risk) => risk.length > 0) ?? say` That is another program or script than before.`;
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
