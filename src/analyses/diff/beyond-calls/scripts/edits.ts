// Judges the edits to code that runs by itself.

import { posix } from "node:path";
import { diffLines } from "diff";
import { groupBy, remember } from "../../../../base/collections";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import { CODE_FILE, HOOK_FOLDER, PROSE_FILE } from "../../../../facts/scripts";
import { chainOf, type Reached } from "../../../../reach";
import { isSameCode, isSameLogic } from "../../../../reach/layout";
import { asNote, type Finding, finding, isConcern, type Rating, SEVERITIES } from "../../../finding";
import { cappedAt, isSampleFolder } from "../../sample-folders";
import { decidesEvent } from "../hooks/handlers";
import { versionOf } from "../tree-edits";
import { effectsInWords } from "./effects";
import { type CodeEdit, codeEdits, contentOf } from "./pairs";
import type { Scripts } from "./scripts";

/** Past this many changed lines, the two versions are shown whole. */
const MOST_CHANGED_LINES = 2_000;

export async function editFindings(scripts: Scripts): Promise<Finding[]> {
  const isProse = ({ role, path }: Reached): boolean =>
    role === "data" && PROSE_FILE.test(path) && !HOOK_FOLDER.test(path);
  const edits = codeEdits(scripts).filter(({ base, head, isNewCommand }) => {
    const reached = (head ?? base) as Reached;
    // The configuration has findings of its own, whoever reads it.
    const isSettings =
      reached.role === "data" && scripts.configs.head.settings.some(({ document }) => document.file === reached.path);
    return !isProse(reached) && !isSettings && !(isNewCommand && !reached.step.from);
  });
  const { base, head } = scripts.configs;
  const [before, after] = await Promise.all([
    base.snapshot.read(edits.flatMap((edit) => (edit.base ?? edit.head)?.path ?? [])),
    head.snapshot.read(edits.flatMap((edit) => edit.head?.path ?? [])),
  ]);
  const sameCode = new Map<string, Promise<boolean>>();
  const findings = await Promise.all(
    edits.map(async (edit) => {
      const was =
        edit.base?.task?.text ?? (edit.head?.task ? undefined : before.get((edit.base ?? edit.head)?.path ?? ""));
      const now = edit.head && (edit.head.task?.text ?? after.get(edit.head.path));
      const compare = async (): Promise<boolean> =>
        !!edit.base &&
        !!edit.head &&
        was !== undefined &&
        now !== undefined &&
        edit.base.language === edit.head.language &&
        (edit.head.task
          ? isSameCode({ ...edit.head, language: "shell" }, edit.base.task?.expanded ?? "", edit.head.task.expanded)
          : was === now || isSameCode(edit.head, was, now));
      const isLayout = await remember(
        sameCode,
        JSON.stringify([edit.base?.path, edit.head?.path, edit.head?.task?.name, edit.head?.language]),
        compare,
      );
      const isWording = !isLayout && (await isReworded(scripts, edit, was, now));
      return { edit, was, now, ...rate(scripts, edit, isLayout ? "layout" : isWording ? "wording" : "logic") };
    }),
  );

  // A file gets one finding, for its most serious role. So do all the files behind one new command.
  const weightOf = (it: (typeof findings)[number]): number =>
    (isConcern(it) ? SEVERITIES.indexOf(it.severity) + 1 : 0) * 8 +
    (isSampleFolder(it.edit.runner.folder) ? 0 : 4) +
    (it.edit.guard ? 2 : 0) +
    (it.edit.isNewCommand ? 0 : 1);
  const placeOf = ({ base: was, head: now }: CodeEdit): string => `${(now ?? was)?.path}\0${(now ?? was)?.task?.name}`;
  const byPlace = [...groupBy(findings, ({ edit }) => placeOf(edit)).values()].map((all) => {
    const isSample = !head.setup && all.every(({ edit }) => isSampleFolder(edit.runner.folder));
    const serious = isSample ? all : all.filter(({ edit }) => head.setup || !isSampleFolder(edit.runner.folder));
    return { ...serious.reduce((a, b) => (weightOf(b) > weightOf(a) ? b : a)), isSample };
  });
  const groups = groupBy(
    byPlace.sort((a, b) => weightOf(b) - weightOf(a)),
    ({ edit }) => (edit.isNewCommand ? edit.runner.reach : edit),
  );
  const reported = [...groups.values()].map((group) => {
    const [{ edit, was, now, isSample, message, ...rating }, ...others] = group;
    const files = others.flatMap((other) => other.edit.head?.path ?? []);
    const found = finding({
      ...rating,
      ...changedLines(edit, was, now),
      kind: "script",
      message: files.length > 0 ? say`${message} It also loads ${listed(files, 3)}.` : message,
      identity: identityOf(
        scripts,
        group.map((it) => it.edit),
      ),
    });
    return isSample ? cappedAt(edit.runner.folder, found) : found;
  });
  return [...reported, ...limitFindings(scripts)];
}

async function isReworded({ configs }: Scripts, edit: CodeEdit, was?: string, now?: string): Promise<boolean> {
  const { base, head, guard, runner } = edit;
  if (!guard || !base || !head || head.task || base.language !== head.language || !was || !now) return false;
  const readers = head.role === "data" ? runner.reach.files.filter(({ role }) => role !== "data") : [];
  const code = await configs.head.snapshot.read(readers.map(({ path }) => path));
  const naming = [...code].filter(
    ([path, text]) => path === head.step.file || text.includes(posix.basename(head.path)),
  );
  return isSameLogic(head, was, now, [runner.command, ...naming.map(([, text]) => text)].join("\n"));
}

function identityOf(scripts: Scripts, edits: CodeEdit[]): unknown[] {
  const { base, head, guard, runner } = edits[0] as CodeEdit;
  const { path, task } = (head ?? base) as Reached;
  const pathsOf = (edit: CodeEdit): string => (edit.head ?? edit.base)?.path ?? "";
  const versions = edits
    .map(pathsOf)
    .sort()
    .map((file) => [file, versionOf(scripts.configs.head.snapshot.entries.get(file))]);
  if (task && edits.length === 1) return [path, task.name, head?.task?.expanded ?? "", []];
  return isNamed((head ?? base) as Reached)
    ? [versions, !!guard || (!!runner.hook && decidesEvent(runner.hook))]
    : versions;
}

/** The command line names it, or a task that the command line starts does. */
const isNamed = ({ step }: Reached): boolean => chainOf(step).every(({ file, task }) => !file || task);

function rate(
  scripts: Scripts,
  { base, head, runner, guard, gains, isNewCommand }: CodeEdit,
  changes: "layout" | "wording" | "logic",
): Rating {
  const reached = (head ?? base) as Reached;
  const { path, task, role, step } = reached;
  const what = task ? say`The task ${task.name} in ${path}` : say`${path}`;
  const verb = role === "data" ? "reads" : role === "tasks" ? "runs a task from" : "runs";
  const through = step.file && step.file !== path ? say` through ${step.file}` : [];
  const use = say`${(guard ?? runner).title} ${ours(verb)} it${through}`;
  const direction = role !== "data" && role !== "tasks" && isNamed(reached) ? "widened" : "review";
  const high = (message: Prose): Rating => ({ direction, severity: "high", message });

  if (!head) {
    const gone = say`${what} is ${ours(task ? "removed" : "deleted")}`;
    return guard
      ? high(say`${gone}, and ${use}. That guard may no longer block anything.`)
      : asNote(say`${gone}, though ${use}.`);
  }
  const isExecutable = (side: "base" | "head", it: Reached): boolean =>
    contentOf(scripts, side, it).endsWith(" executable");
  if (guard && base && head.isExecuted && isExecutable("base", base) && !isExecutable("head", head)) {
    return high(say`${what} is no longer executable, so ${guard.title} cannot start it and blocks nothing.`);
  }
  if (changes === "layout") return asNote(say`${what} changes only in its comments, layout or mode, and ${use}.`);
  const isAdded = !base && (!!task || !scripts.configs.base.snapshot.entries.has(path));
  const edited = say`${what} is ${ours(isAdded ? "added" : "edited")}, and ${use}${role === "data" ? [] : say` with no prompt`}.`;
  const gained = gains.length > 0 ? say` It now ${effectsInWords(gains)}.` : [];
  if (changes === "wording" && gains.length === 0) {
    const text = role === "data" ? "the keys that describe the file" : "its messages";
    return { direction: "review", severity: "medium", message: say`${edited} Only ${ours(text)} change.` };
  }
  if (guard) return high(say`${edited} That guard may now block less.${gained}`);
  if (gains.length > 0) return high(say`${edited}${gained}`);
  const gap = runner.reach.gaps.find(({ kind, file }) => kind === "limit" || file === path);
  if (gap) return high(say`${edited} What it does cannot be checked: ${gap.reason}.`);
  if (!base && !task && !step.from && !isNewCommand && role === "code") return high(edited);
  const sequel = role === "tasks" ? [] : say` It starts no new program and names no new host.`;
  return { direction: "review", severity: "medium", message: say`${edited}${sequel}` };
}

/** The lines that differ, and the one to look at: where an effect is gained, or else the first. */
function changedLines(
  { base, head, gains }: CodeEdit,
  was = "",
  now = "",
): Pick<Finding, "file" | "line" | "side" | "before" | "after"> {
  const { path: file, task } = (head ?? base) as Reached;
  const parts = diffLines(was, now, { maxEditLength: MOST_CHANGED_LINES, ignoreNewlineAtEof: true });
  const textOf = (key: "added" | "removed", whole: string): string | undefined =>
    (parts?.flatMap((part) => (part[key] ? part.value : [])).join("") ?? whole).trimEnd() || undefined;
  let line = 1;
  const added: [from: number, to: number][] = [];
  for (const { added: isAdded, removed, count } of parts ?? []) {
    if (isAdded || removed) added.push([line, line + (isAdded ? count : 0)]);
    if (!removed) line += count;
  }
  const gain = gains.find(
    ({ step }) => step.file === file && (task || added.some(([from, to]) => step.line >= from && step.line < to)),
  );
  // Of a new file, the lines with an effect say more than its first lines do.
  const own = gains.filter(({ step }) => step.file === file);
  const first = Math.min(added[0]?.[0] ?? 1, Math.max(1, line - 1));
  return {
    file,
    line: gain?.step.line ?? task?.line ?? first,
    side: head ? "head" : "base",
    before: textOf("removed", was),
    after:
      !base && !task && own.length > 0
        ? [...new Set(own.map(({ step }) => step.text))].join("\n")
        : textOf("added", now),
  };
}

/** Past a limit the walk cannot tell which of the changed scripts a command reaches. */
function limitFindings({ walked, edits }: Scripts): Finding[] {
  return walked.head.flatMap(({ reach, title, file, command }) => {
    const gap = reach.gaps.find(({ kind }) => kind === "limit");
    const seen = new Set(gap && reach.files.map(({ path }) => path));
    const unseen = gap ? edits.paths().filter((path) => CODE_FILE.test(path) && !seen.has(path)) : [];
    if (!gap || unseen.length === 0) return [];
    const message = say`It is not known whether ${title} reaches ${listed(unseen, 3)}: ${gap.reason}.`;
    const site = { file: gap.file ?? file, line: gap.step.line };
    return finding({
      ...site,
      kind: "script",
      direction: "review",
      severity: "medium",
      message,
      identity: [command, unseen],
    });
  });
}
