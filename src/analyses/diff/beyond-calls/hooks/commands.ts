// A hook whose command is edited: is it the same code in another spelling, the same code with other arguments, or other code?
import { excerpt } from "../../../../base/excerpt";
import { canonical, without } from "../../../../base/json";
import { ours, type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { gainedEffects, type Reach, type Reached } from "../../../../reach";
import { commandEdit, describeCommand } from "../../../../reach/programs";
import { effectsInWords } from "../scripts/effects";
import type { Scripts, Side } from "../scripts/scripts";
import { namedBy, PROJECT, runsSameFiles, type Spelling } from "../scripts/spelling";
import { actionOf, commandLineOf, mayApprove } from "./handlers";

export type WalkedHook = Hook & { reach?: Reach };

/** Past this many on one event or in one skill, edited commands are not compared with each other. */
export const MOST_COMPARED = 100;

const otherFieldsOf = (hook: Hook): string =>
  canonical(without(JSON.parse(actionOf(hook)), (key) => key === "command" || key === "args"));

export function isRespelled(was: WalkedHook, now: WalkedHook, scripts: Scripts): boolean {
  const spelling = (hook: WalkedHook): Spelling => ({
    line: commandLineOf(hook),
    file: hook.handler.document.file,
    reach: hook.reach,
  });
  return otherFieldsOf(was) === otherFieldsOf(now) && runsSameFiles(spelling(was), spelling(now), scripts);
}

/** Why a command may fail to start, which lets the call through. */
function faultsOf(hook: WalkedHook, side: Side, { configs }: Scripts): Set<string> {
  const files = hook.reach ? namedBy(hook.reach) : [];
  const lacksBit = ({ path, isExecuted }: Reached): boolean =>
    isExecuted && !configs[side].snapshot.entries.get(path)?.isExecutable;
  const isAnchored = new RegExp(PROJECT).test(commandLineOf(hook).replaceAll("$PWD", ""));
  return new Set([
    ...(files.some(lacksBit) ? ["its script is not executable"] : []),
    ...(files.some(({ isRelative }) => isRelative) || (files.length === 0 && !isAnchored)
      ? ["its path is relative, and is not found once Claude has changed folder"]
      : []),
  ]);
}

export const newFaultOf = (was: WalkedHook, now: WalkedHook, scripts: Scripts): Prose | undefined =>
  [...faultsOf(now, "head", scripts)].filter((fault) => !faultsOf(was, "base", scripts).has(fault)).map(ours)[0];

const RISKS = {
  "lost pin": "no longer pins",
  "new host": "names the host",
  "new target": "skips approval for",
  "outside path": "is given the outside path",
  "lifted limit": "is given",
  "lost option": "is no longer given",
} as const;

const SHELL_ONLY = /^(cd|true|:|exit|\[|test|export|echo|printf)$/;

/** What the edited command can do that the old one could not. `undefined` if it runs the same code to the same effect. */
export function gainOf(was: WalkedHook, now: WalkedHook): Prose | undefined {
  if (!was.reach || !now.reach || otherFieldsOf(was) !== otherFieldsOf(now)) return [];
  const [before, after] = [commandLineOf(was), commandLineOf(now)];
  return gainOfLine({ line: before, reach: was.reach }, { line: after, reach: now.reach }, mayApprove(now));
}

export interface WalkedLine {
  line: string;
  reach: Reach;
}

export function gainOfLine(was: WalkedLine, now: WalkedLine, canApprove = false): Prose | undefined {
  const gains = gainedEffects(was.reach, now.reach).filter(({ kind }) => kind !== "approves" || canApprove);
  if (gains.length > 0) return say` It now ${effectsInWords(gains)}.`;
  const [before = [], after = []] = [was.reach, now.reach].map(({ commands }) =>
    commands.filter(({ step }) => !step.from).map(({ words }) => words),
  );
  const known = new Set(before.map(String));
  const assignmentsOf = ({ line }: WalkedLine): string[] => line.match(/(?<![\w-])[A-Z_]{2,40}=\S*/g) ?? [];
  if (assignmentsOf(now).some((it) => !assignmentsOf(was).includes(it))) return [];
  for (const words of after.filter((it) => !known.has(String(it)) && !SHELL_ONLY.test(it[0] ?? ""))) {
    const { name, only, runs } = describeCommand(words);
    // The walk has read code that is written out, and found nothing gained.
    if ((only === "reads" && runs.length === 0) || (runs.length > 0 && runs.every(({ kind }) => kind === "code")))
      continue;
    const edits = before.filter((it) => describeCommand(it).name === name).map((it) => commandEdit(it, words));
    if (edits.some(({ type }) => type === "same code" || type === "new pin")) continue;
    const risk = edits.find((edit) => "what" in edit);
    return risk && "what" in risk ? say` It ${ours(RISKS[risk.type])} ${excerpt(risk.what)}.` : [];
  }
  return undefined;
}
