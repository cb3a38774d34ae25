// Pairs each command, and each file or task that it reaches, with its former self.
import { posix } from "node:path";
import { distinctBy, groupBy } from "../../../../base/collections";
import { chainOf, type Effect, gainedEffects, type Reached, type Step } from "../../../../reach";
import { type Pair, pairBy } from "../../../pairs";
import { isLiveGuard, mayApprove } from "../hooks/handlers";
import { versionOf } from "../tree-edits";
import { canDecide, reliesOnOthers } from "./decides";
import { signatureOf } from "./invocations";
import { isInLineOrTask } from "./line-edits";
import type { Scripts, Side, Walked } from "./scripts";

/** A file or a task that differs, as one command sees it. */
export interface CodeEdit extends Pair<Reached> {
  runner: Walked;
  /** The command has no former self, and so has a finding of its own. */
  isNewCommand: boolean;
  /** The former command if it was a guard, or this one if the edit makes it a guard. */
  guard?: Walked;
  gains: Effect[];
}

const keyOf = (path = "", task = ""): string => `${path}\0${task}`;
const keyOfFile = ({ path, task }: Reached): string => keyOf(path, task?.name);
const keyOfStep = ({ file, task }: Step): string => keyOf(file, task);

/** The step that asks for a file or a task. A line that only includes another file of tasks is passed over. */
const callerOf = (step: Step): Step => (step.prefix !== undefined && step.from ? callerOf(step.from) : step);

export const contentOf = ({ configs }: Scripts, side: Side, { path, task, isOnlyTested }: Reached): string =>
  isOnlyTested ? path : (task?.expanded ?? versionOf(configs[side].snapshot.entries.get(path)) ?? "");

/** By place, then by the line that names it, then by content and by name. A server's own script may change all of these. */
export function pairFiles(scripts: Scripts, before: Reached[], after: Reached[], isServer = false): Pair<Reached>[] {
  const former = new Set(before);
  const evidence: ((reached: Reached) => string)[] = [
    keyOfFile,
    (it) => (it.task ? "" : scripts.configs[former.has(it) ? "base" : "head"].snapshot.idOf(it.path)),
    ({ step, task }) => (task ? "" : `${step.file}\0${step.text}`),
    ({ path, task }) => keyOf(posix.basename(path), task?.name),
    ({ path, task }) => (task ? "" : scripts.formerPathOf(path)),
    (it) => (isServer && scripts.isOnlyOn(former.has(it) ? "base" : "head", it) ? "script" : ""),
  ];
  return pairBy(before, after, evidence, ({ role }) => String(role === "data"));
}

/** `reworded` are edited files whose logic is known to be the same. */
export function codeEdits(scripts: Scripts, reworded: Reached[] = []): CodeEdit[] {
  const namedBy = ({ reach }: Walked): Reached[] =>
    reach.files.filter(({ step, role }) => !step.from && role !== "data" && role !== "project");
  const evidence: ((runner: Walked, side: Side) => string[])[] = [
    ({ command, file, hook }) => [JSON.stringify([command, file, hook?.event])],
    (runner, side) => {
      const command = runner.isServer && scripts.withoutScriptName(side, runner);
      return command ? [`${runner.folder} ${runner.owner} ${command}`] : [];
    },
    (runner) => namedBy(runner).map(keyOfFile),
    ({ command, owner }) => [JSON.stringify([command, owner])],
    (runner, side) => namedBy(runner).map((named) => contentOf(scripts, side, named)),
    (runner) => namedBy(runner).map(({ path }) => `${runner.owner} ${posix.basename(path)}`),
    (runner) => namedBy(runner).map(({ path, task }) => keyOf(scripts.formerPathOf(path), task?.name)),
    ({ command, folder }) => [JSON.stringify([command, folder])],
    // A task may give way to the command that it ran.
    ({ reach, owner }) =>
      reach.files.flatMap(({ role, step, path }) =>
        role === "code" && isInLineOrTask(step) ? `${owner} ${path}` : [],
      ),
  ];
  const indexes = evidence.map((keysOf) =>
    groupBy(
      scripts.walked.base.flatMap((runner) => keysOf(runner, "base").map((key) => ({ key, runner }))),
      ({ key }) => key,
    ),
  );
  const formersOf = (runner: Walked): Walked[] => {
    for (const [index, keysOf] of evidence.entries()) {
      const found = keysOf(runner, "head").flatMap((key) => indexes[index]?.get(key) ?? []);
      if (found.length > 0) return found.map((it) => it.runner);
    }
    return [];
  };
  // One script on many events, or in many agents, is judged once for each role.
  const roles = [...groupBy(scripts.walked.head, ({ reach }) => reach).values()].flatMap((same) => [
    ...groupBy(same, ({ hook }) => hook && `${hook.event}${isLiveGuard(hook)}`).values(),
  ]);
  const unchanged = new Set(scripts.walked.head.map(signatureOf));
  const sameLogic = new Set(reworded.map(keyOfFile));
  return roles.flatMap((same) => {
    const alike = [...new Set(same.flatMap(formersOf))];
    // A command that is still there is its own former self, and not that of another which shares its launcher.
    const formers = alike.filter(
      (it) => same.some(({ command }) => String(command) === String(it.command)) || !unchanged.has(signatureOf(it)),
    );
    return editsOf(scripts, same[0], formers, alike, sameLogic);
  });
}

export const isGuarding = ({ hook, reach }: Walked): boolean => !!hook && isLiveGuard(hook) && canDecide(hook, reach);

/** `alike` are the former commands, and the others of the base that start the same script. */
function editsOf(
  scripts: Scripts,
  runner: Walked,
  formers: Walked[],
  alike: Walked[],
  sameLogic: Set<string>,
): CodeEdit[] {
  const { reach, hook } = runner;
  const reaches = [...new Set(alike.map((former) => former.reach))];
  const stillReached = new Set(reach.files.map(keyOfFile));
  const isReplaced = new Set(formers.map((former) => former.reach));
  // Code that was not read, and was kept from answering, may approve anything once it is let through.
  const guard =
    formers.find(isGuarding) ??
    (formers.some((it) => reliesOnOthers(it.reach)) && isGuarding(runner) ? runner : undefined);
  const isNearlyGuard = !!hook && isLiveGuard(hook) && formers.length > 0 && reliesOnOthers(reach);
  // Where a file counts as a whole, an edit to one of its tasks is no second finding.
  const wholeFiles = new Set(
    reach.files.flatMap(({ role, path }) => (role === "code" || role === "tasks" ? path : [])),
  );
  const counts = ({ role, path }: Reached): boolean =>
    role === "task" ? !wholeFiles.has(path) : role !== "data" || !!guard || isNearlyGuard;
  const before = distinctBy(
    reaches.flatMap((it) =>
      isReplaced.has(it) ? it.files : it.files.filter((file) => stillReached.has(keyOfFile(file))),
    ),
    (it) => it.role + keyOfFile(it),
  );
  const pairs = pairFiles(scripts, before.filter(counts), reach.files.filter(counts), runner.isServer);
  const isKept = ({ base, head }: Pair<Reached>): boolean =>
    !!base && !!head && contentOf(scripts, "base", base) === contentOf(scripts, "head", head);
  const keepsCommand = formers.some(({ command }) => String(command) === String(runner.command));
  const kept = new Set([
    ...(keepsCommand ? [keyOf(), ...reach.missing.map(({ path }) => keyOf(path))] : []),
    // The same logic can reach other files, when it moves or they come or go.
    ...pairs.flatMap(({ base, head }) =>
      base && head && (isKept({ base, head }) || sameLogic.has(keyOfFile(head))) ? [base, head].map(keyOfFile) : [],
    ),
  ]);
  // If a.sh newly starts an old b.sh, the finding is about a.sh. b.sh gets one only if it is edited too.
  const differs = ({ base, head }: Pair<Reached>): boolean => {
    if (base && head) return !isKept({ base, head });
    if (base) return kept.has(keyOfStep(callerOf(base.step)));
    return (
      !!head && (kept.has(keyOfStep(callerOf(head.step))) || (!head.task && scripts.edits.at(head.path).length > 0))
    );
  };
  const edits = pairs
    .filter(differs)
    .map((pair): CodeEdit => ({ ...pair, runner, guard, isNewCommand: alike.length === 0, gains: [] }));
  if (edits.length === 0) return [];

  const byKey = new Map(edits.flatMap((edit) => (edit.head ? [[keyOfFile(edit.head), edit] as const] : [])));
  // A build that was not committed may never have run, whatever its source did.
  const built = reaches.flatMap(({ missing }) => missing.flatMap(({ path }) => (byKey.has(keyOf(path)) ? path : [])));
  const didRun = ({ step }: Effect): boolean => !built.some((path) => chainOf(step).some(({ file }) => file === path));
  const known = { ...reach, effects: reaches.flatMap(({ effects }) => effects.filter(didRun)) };
  for (const effect of gainedEffects(known, reach)) {
    if (effect.kind === "approves" && !(hook && mayApprove(hook))) continue;
    const step = chainOf(effect.step).findLast((it) => byKey.has(keyOfStep(it)));
    const edit = step ? byKey.get(keyOfStep(step)) : keepsCommand ? [...byKey.values()][0] : undefined;
    edit?.gains.push(step ? { ...effect, step } : effect);
  }
  return edits;
}
