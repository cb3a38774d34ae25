// Edits to a plugin's programs and to workflows, which Claude Code runs because of where they lie.
import type { Config } from "../../../../config/types";
import { gainedEffects, type Reach, walk } from "../../../../reach";
import type { Change } from "../../../change";
import type { FileEdit } from "../tree-edits";

/** `formerFile` is where the base keeps it, if that is elsewhere. */
export type MovedEdit = FileEdit & { formerFile?: string };

/** The edits after which a script can do nothing new, as far as its code shows. */
export async function routineAmong(edits: MovedEdit[], { base, head }: Change): Promise<MovedEdit[]> {
  const kept = edits.filter(({ before, after }) => before && after);
  const reachesOf = (config: Config, fileOf: (edit: MovedEdit) => string): Promise<Reach[]> =>
    walk(
      config,
      kept.map((edit) => ({ command: [`./${fileOf(edit)}`], folder: "" })),
    );
  const [before, after] = await Promise.all([
    reachesOf(base, ({ file, formerFile = file }) => formerFile),
    reachesOf(head, ({ file }) => file),
  ]);
  return kept.filter((_edit, index) => {
    const reach = after[index];
    return reach?.files[0]?.language && reach.gaps.length === 0 && gainedEffects(before[index], reach).length === 0;
  });
}

/** The options of `agent(…)` that say what a subagent may do, and "" for a call that names no agent. */
function subagentsOf(code = ""): string[] {
  const options = code.match(/\b(agentType|permissionMode|(allowed|disallowed)?[tT]ools)["']?\s*[:,}][^,}\n]*/g) ?? [];
  const untyped = (code.match(/\bagent\(/g) ?? []).length > options.filter((it) => it.startsWith("agentType")).length;
  return [...options.map((option) => option.replace(/[\s"'`]/g, "")), ...(untyped ? [""] : [])];
}

/** A workflow's prompts are prose, like a skill's. What it can do lies in its code and in the subagents that it starts. */
export async function areRoutineWorkflows(edits: MovedEdit[], change: Change): Promise<boolean> {
  if (edits.length === 0 || (await routineAmong(edits, change)).length < edits.length) return false;
  const [before, after] = await Promise.all([
    change.base.snapshot.read(edits.map(({ file, formerFile = file }) => formerFile)),
    change.head.snapshot.read(edits.map(({ file }) => file)),
  ]);
  return edits.every(({ file, formerFile = file }) => {
    const known = subagentsOf(before.get(formerFile));
    return subagentsOf(after.get(file)).every((subagent) => known.includes(subagent));
  });
}
