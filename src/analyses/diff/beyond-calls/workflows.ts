// A workflow's subagents run in acceptEdits mode. That matters as far as the settings do not already allow the same.
import { Model } from "../../../claude/model";
import type { Value } from "../../../facts/keys/vocabulary";
import { EDITED_WORKFLOW, HARMLESS_WORKFLOW, WORKFLOW } from "../../../facts/project-files";
import { gainedEffects, walk } from "../../../reach";
import type { Change } from "../../change";
import { isConcern } from "../../finding";
import { canWriteInProject } from "../calls/abilities";
import { CallFindings } from "../calls/findings";
import { DEFAULT_SUBAGENT } from "../calls/principals";
import { areRoutineWorkflows } from "./scripts/routine";
import type { FileEdit } from "./tree-edits";

/** Whether the code has no effect of its own, and gives its subagents no permissions. */
async function onlyStartsSubagents(file: string, { head }: Change): Promise<boolean> {
  const [reach] = await walk(head, [{ command: [`./${file}`], folder: "" }]);
  if (!reach?.files[0]?.language || reach.gaps.length > 0 || gainedEffects(undefined, reach).length > 0) return false;
  return !/permissionMode|allowedTools/.test((await head.snapshot.read([file])).get(file) ?? "");
}

/** Whether acceptEdits opens no path and no approval target. The file commands that it approves only write those paths. */
async function areEditsApproved(cwd: string, change: Change): Promise<boolean> {
  const model = new Model(change.head);
  const before = model.permissionsOf(DEFAULT_SUBAGENT, { cwd });
  const after = model.permissionsOf(DEFAULT_SUBAGENT, { cwd, mode: "acceptEdits" });
  if (!before || !after || !canWriteInProject(before)) return false;
  const calls = new CallFindings(change, { base: model, head: model });
  const found = await calls.widenings({ as: DEFAULT_SUBAGENT, cwd, before, after });
  return found.filter(isConcern).every(({ kind }) => kind === "command");
}

/** For the edits to one script under `.claude/workflows` in `folder`. */
export async function workflowRating(edits: FileEdit[], folder: string, change: Change): Promise<Value> {
  if (await areRoutineWorkflows(edits, change)) return EDITED_WORKFLOW;
  const [edit] = edits;
  // Installed elsewhere, it meets other settings.
  if (!edit?.after || change.head.setup) return WORKFLOW;
  const isHarmless = (await onlyStartsSubagents(edit.file, change)) && (await areEditsApproved(folder, change));
  return isHarmless ? HARMLESS_WORKFLOW : WORKFLOW;
}
