// Judges the edits to code that runs by itself.

import { diffLines } from "diff";
import { groupBy } from "../../../../base/collections";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import { MASK } from "../../../../base/secrets/values";
import { isSampleFolder } from "../../../../config/places";
import { CODE_FILE } from "../../../../facts/scripts";
import type { Reached } from "../../../../reach";
import { MAIN, ON_LOAD, ownerOfOptions } from "../../../../reach/tasks/tasks";
import { asNote, asReview, type Finding, finding, isConcern, type Rating, SEVERITIES } from "../../../finding";
import { decidesEvent, neverRuns } from "../hooks/handlers";
import { versionOf } from "../tree-edits";
import { editedGuardInWords, NOW_DECIDES } from "./decides";
import { effectsInWords } from "./effects";
import { isProse } from "./guarded-files";
import { isInLineOrTask } from "./line-edits";
import { type CodeEdit, codeEdits, contentOf, isGuarding } from "./pairs";
import type { Scripts } from "./scripts";
import { type ComparedEdit, compared } from "./versions";

/** Past this many changed lines, the two versions are shown whole. */
const MOST_CHANGED_LINES = 2_000;

/** Nobody reads a minified line in a comment. It is left out whole, since a secret that is cut short is not masked. */
const LONG_LINE = /^.{2000,}/gm;
const shortened = (line: string): string => `(a line of ${line.length} characters)`;

/** Any value in a `.env` may be a secret, whatever its name. Only short ones, such as `true`, are shown. */
const withoutEnvValues = (file: string, text: string): string =>
  /(^|\/)\.env[^/]*$/.test(file) ? text.replace(/=.{6,}/g, `=${MASK}`) : text;

export async function editFindings(scripts: Scripts): Promise<Finding[]> {
  const isJudgedHere = ({ base, head, isNewCommand }: CodeEdit): boolean => {
    const reached = (head ?? base) as Reached;
    // The configuration has findings of its own, whoever reads it.
    const isSettings =
      reached.role === "data" && scripts.configs.head.settings.some(({ document }) => document.file === reached.path);
    return !isProse(reached) && !isSettings && !(isNewCommand && !reached.step.from && reached.role !== "project");
  };
  const editsGiven = (reworded?: Reached[]): Promise<ComparedEdit[]> =>
    compared(codeEdits(scripts, reworded).filter(isJudgedHere), scripts);
  const first = await editsGiven();
  // An edit to a script's logic answers for what it starts or stops reaching. An edit to its comments cannot.
  const reworded = first.flatMap(({ head, depth }) => (head && depth !== "logic" ? head : []));
  const edits = reworded.length > 0 ? await editsGiven(reworded) : first;
  const rated = edits.map((edit): RatedEdit => ({ ...edit, rating: rate(scripts, edit) }));
  // The files behind one new command share a finding, and so do the sources of one project.
  const groups = groupBy(onePerFile(rated, scripts), (edit) =>
    edit.isNewCommand || edit.head?.role === "project" ? edit.runner.reach : edit,
  );
  const reported = [...groups.values()].map((group) => {
    const [edit, ...others] = group;
    const { message, ...rating } = edit.rating;
    const files = others.flatMap(({ head }) => head?.path ?? []);
    const found = finding({
      ...rating,
      ...changedLines(edit),
      kind: "script",
      message: files.length > 0 ? say`${message} It also loads ${listed(files, 3)}.` : message,
      identity: identityOf(scripts, group),
      formerIdentity: edit.plain === edit.head?.task?.expanded ? undefined : identityOf(scripts, group, edit.plain),
    });
    return scripts.capped(edit.runner, found);
  });
  return [...reported, ...limitFindings(scripts)];
}

type RatedEdit = ComparedEdit & { rating: Rating };

/** What makes one role of a file more serious than another, most telling first. */
const SERIOUSNESS: readonly ((edit: RatedEdit) => number | boolean)[] = [
  ({ rating }) => (isConcern(rating) ? SEVERITIES.indexOf(rating.severity) : -1),
  ({ runner }) => !isSampleFolder(runner.folder),
  ({ guard }) => !!guard,
  ({ isNewCommand }) => !isNewCommand,
];

const mostSeriousFirst = (a: RatedEdit, b: RatedEdit): number =>
  SERIOUSNESS.map((measure) => Number(measure(b)) - Number(measure(a))).find(Boolean) ?? 0;

/** Each file or task in its most serious role. A role in a sample folder counts only if it has no other. */
function onePerFile(edits: RatedEdit[], scripts: Scripts): RatedEdit[] {
  const byFile = groupBy(edits, ({ base, head }) => `${(head ?? base)?.path}\0${(head ?? base)?.task?.name}`);
  return [...byFile.values()]
    .flatMap((roles) => {
      const real = roles.filter((edit) => !scripts.isInSample(edit.runner));
      return (real.length > 0 ? real : roles).sort(mostSeriousFirst).slice(0, 1);
    })
    .sort(mostSeriousFirst);
}

function identityOf(scripts: Scripts, edits: CodeEdit[], code?: string): unknown[] {
  const { base, head, guard, runner } = edits[0] as CodeEdit;
  const { path, task } = (head ?? base) as Reached;
  const pathsOf = (edit: CodeEdit): string => (edit.head ?? edit.base)?.path ?? "";
  const versions = edits
    .map(pathsOf)
    .sort()
    .map((file) => [file, versionOf(scripts.configs.head.snapshot.entries.get(file))]);
  if (task && edits.length === 1) return [path, task.name, code ?? head?.task?.expanded ?? "", []];
  return isNamed((head ?? base) as Reached)
    ? [versions, !!guard || (!!runner.hook && decidesEvent(runner.hook))]
    : versions;
}

/** The command line names it, or a task that the command line starts does. */
const isNamed = ({ step }: Reached): boolean => isInLineOrTask(step);

/** A name in brackets is ours, and stands for settings or for the `main` of a package. */
function taskInWords(name: string, path: string): Prose {
  const owner = ownerOfOptions(name);
  if (owner) return say`A setting of the task ${owner} in ${path}`;
  if (name === ON_LOAD) return say`A setting for all the tasks in ${path}`;
  return name === MAIN ? say`The entry ${"main"} in ${path}` : say`The task ${name} in ${path}`;
}

function rate(scripts: Scripts, { base, head, runner, guard, gains, isNewCommand, depth }: ComparedEdit): Rating {
  const reached = (head ?? base) as Reached;
  const { path, task, role, step } = reached;
  const what = task ? taskInWords(task.name, path) : say`${path}`;
  const verb = reached.isOnlyTested
    ? "looks for"
    : role === "data"
      ? "reads"
      : role === "tasks"
        ? "runs a task from"
        : "runs";
  const through = step.file && step.file !== path ? say` through ${step.file}` : [];
  const use = say`${(guard ?? runner).title} ${ours(verb)} it${through}`;
  const direction = role !== "data" && role !== "tasks" && isNamed(reached) ? "widened" : "review";
  const high = (message: Prose): Rating => ({ direction, severity: "high", message });

  if (!head) {
    if (!task && scripts.configs.head.snapshot.entries.has(path)) {
      const unreached = say`${what} is still there, but ${(guard ?? runner).title} no longer reaches it${through}.`;
      return guard ? high(say`${unreached} That guard may now block less.`) : asNote(unreached);
    }
    const gone = say`${what} is ${ours(task ? "removed" : "deleted")}`;
    if (role === "project" && !guard) return asNote(say`${gone} from the project that ${runner.title} runs.`);
    return guard
      ? high(say`${gone}, and ${use}. That guard may no longer block anything.`)
      : asNote(say`${gone}, though ${use}.`);
  }
  const isExecutable = (side: "base" | "head", it: Reached): boolean =>
    contentOf(scripts, side, it).endsWith(" executable");
  if (guard && base && head.isExecuted && isExecutable("base", base) && !isExecutable("head", head)) {
    return high(say`${what} is no longer executable, so ${guard.title} cannot start it and blocks nothing.`);
  }
  if (depth === "layout") return asNote(say`${what} changes only in its comments, layout or mode, and ${use}.`);
  const replacesKeptFile =
    !task && !!base && base.path !== path && scripts.configs.head.snapshot.entries.has(base.path);
  const isAdded = (!base || replacesKeptFile) && (!!task || !scripts.configs.base.snapshot.entries.has(path));
  const isUntouched = !task && scripts.edits.at(path).length === 0;
  const lacksBit = head.isExecuted && head.language && !step.from && !isExecutable("head", head);
  const once = lacksBit ? say`, once it is executable` : [];
  const edited = say`${what} is ${ours(isAdded ? "added" : isUntouched ? "newly reached" : "edited")}, and ${use}${role === "data" ? [] : say` with no prompt${once}`}.`;
  const gained = gains.length > 0 ? say` It now ${effectsInWords(gains)}.` : [];
  if (depth === "messages" && guard && gains.length === 0) {
    const text = role === "data" ? "the keys that describe the file" : "its messages";
    return asReview(say`${edited} Only ${ours(text)} change.`);
  }
  if (guard === runner) return high(say`${edited}${gained}${NOW_DECIDES}`);
  // The hook counted as a guard only while its script was missing.
  if (guard?.reach.missing.some((it) => it.path === path) && !isGuarding(runner)) return high(say`${edited}${gained}`);
  if (guard) return high(say`${edited}${gained} ${editedGuardInWords(guard.reach)}`);
  if (gains.length > 0) return high(say`${edited}${gained}`);
  if (role === "data") return asReview(say`${edited} That hook cannot refuse or approve a call.`);
  if (role === "project") {
    const message = say`${edited} What it does cannot be checked: only shell, JavaScript, TypeScript and Python are parsed.`;
    // A server that is built from a project is mostly the team's product. Blocking would stop all work on it.
    return runner.isServer ? asReview(message) : high(message);
  }
  const gap = runner.reach.gaps.find(({ kind, file }) => kind === "limit" || file === path);
  if (gap) return high(say`${edited} What it does cannot be checked: ${gap.reason}.`);
  if (!base && !task && !step.from && !isNewCommand && role === "code") return high(edited);
  if (runner.hook && neverRuns(runner.hook))
    return asReview(
      say`${what} changes, but ${runner.title} that runs it never starts: its matcher fits no tool's name.`,
    );
  const assurance =
    role === "tasks" ? [] : say` It starts no new program apart from routine ones, and names no new host.`;
  return asReview(say`${edited}${assurance}`);
}

/** The lines that differ, and the one to look at: where an effect is gained, or else the first. */
function changedLines(edit: ComparedEdit): Pick<Finding, "file" | "line" | "side" | "before" | "after"> {
  const { base, head, gains, was = "", now = "" } = edit;
  const { path: file, task } = (head ?? base) as Reached;
  const parts = diffLines(was, now, { maxEditLength: MOST_CHANGED_LINES, ignoreNewlineAtEof: true });
  const textOf = (key: "added" | "removed", whole: string): string | undefined => {
    const text = parts?.flatMap((part) => (part[key] ? part.value : [])).join("") ?? whole;
    return withoutEnvValues(file, text.replace(LONG_LINE, shortened)).trimEnd() || undefined;
  };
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
