// Edits to the files that hooks, helpers, servers and skills run. A new command's own finding covers its script.
import { distinctBy, groupBy } from "../../../../base/collections";
import { ours, say } from "../../../../base/prose";
import { PROSE_FILE } from "../../../../facts/scripts";
import type { Change } from "../../../change";
import { asNote, type Finding, finding } from "../../../finding";
import { type FileEdit, siteOfEdit, verbOf, versionOf } from "../tree-edits";
import { runnersOf, type Scripts, type Use } from "./invocations";
import { libraryFindings } from "./libraries";
import { followTasks } from "./tasks";

export async function scriptFindings({ base, head }: Change, scripts: Scripts): Promise<Finding[]> {
  const runners = runnersOf(head);
  if (runners.length === 0 || scripts.edits.paths().length === 0) return [];
  const tasks = await followTasks(scripts.usesOf(runners), scripts);
  const uses = scripts.usesOf([...runners, ...tasks.runners]);
  const former = scripts.usesOf([...runnersOf(base), ...tasks.runners]);
  const paths = new Set(former.map(({ path }) => path));
  const commands = new Set(former.map(({ runner }) => String(runner.command)));
  const blobs = new Set([...paths].map((path) => versionOf(base.snapshot.entries.get(path))));
  // A skill that moves keeps its command, which then names a file in another place.
  const wasRun = ({ path, runner }: Use, { after }: FileEdit): boolean =>
    paths.has(path) || (commands.has(String(runner.command)) && !blobs.has(after));
  const edited = distinctBy(uses, ({ role, path }) => `${role}\0${path}`).flatMap((use) =>
    scripts.editsTo(use).map((edit) => ({ use, edit })),
  );
  const kept = edited.filter(
    ({ use, edit }) =>
      use.role !== "tasks" && wasRun(use, edit) && !(use.role === "code folder" && PROSE_FILE.test(edit.file)),
  );
  const covered = new Set([...edited.map(({ edit }) => edit.file), ...runners.map(({ file }) => file)]);
  const distinct = distinctBy(kept, ({ edit }) => edit.file);
  const edits = (some: typeof kept): FileEdit[] => some.map(({ edit }) => edit);
  return [
    ...[...groupBy(distinct, ({ use }) => use)].map(([use, [first, ...others]]) =>
      editFinding(use, first.edit, edits(others)),
    ),
    ...tasks.findings,
    ...(await libraryFindings(head, uses, covered, scripts)),
  ];
}

/** `others` are further files of a folder that is run as a whole. */
function editFinding({ role, runner: { title, isGuard } }: Use, edit: FileEdit, others: FileEdit[]): Finding {
  const edited = say`${edit.file} is ${ours(verbOf(edit))}${others.length > 0 ? say` along with ${others.length} more` : []}`;
  const identity = [[edit, ...others].map(({ file, after }) => [file, after]), !!isGuard];
  const common = { ...siteOfEdit(edit), kind: "script" as const, identity };
  const isGone = !edit.after && role !== "code folder";
  if (isGone && !isGuard) {
    return finding({ ...common, ...asNote(say`${edited}, though ${title} names it.`) });
  }
  if (role === "input" || role === "recipes") {
    const message = say`${edited}, and ${title} ${role === "input" ? say`reads it` : say`runs a task from it`}.`;
    return finding({ ...common, direction: "review", severity: isGuard ? "high" : "medium", message });
  }
  const message = !isGone
    ? say`${edited}, and ${title} runs it with no prompt.${isGuard ? say` It may now block less.` : []}`
    : say`${edited}, so ${title} that runs it can no longer block anything.`;
  return finding({ ...common, direction: "widened", severity: "high", message });
}
