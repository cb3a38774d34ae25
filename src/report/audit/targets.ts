// The approval cross-check as a table.
import { type Answer, type Holder, needsNobody, type TargetRow } from "../../analyses/audit/cross-check";
import { titleOf } from "../../analyses/diff/surface/hooks/handlers";
import { groupBy } from "../../base/collections";
import { listed, ours, type Prose, say } from "../../base/prose";
import { placeOf } from "../../config/document";
import { placeName, type Row, sentences, shownCall, sourceOf, type Table, targetName, whoName } from "./page";

const HELD_BY: Record<Holder, string> = {
  nothing: "nothing",
  classifier: "a classifier",
  prompt: "default prompt",
  ask: "ask",
  deny: "deny",
  absent: "no such tool",
};

const UNATTENDED: Record<Answer["unattended"], string> = {
  runs: "runs",
  classifier: "may run",
  canUseTool: "canUseTool",
  refused: "refused",
};

function detailsOf(answer: Answer, target: string): Prose[] {
  const { holder, reach, guarded } = answer;
  if (!reach || holder === "absent") return [];
  const { ruling } = reach;
  const verb = ours(needsNobody(answer) ? "is let through by" : "is held by");
  const why = ruling.source ? say` ${verb} ${sourceOf(ruling)}` : say`: ${sourceOf(ruling)}`;
  const isOther = guarded && guarded.ruling.source?.value !== target;
  return sentences(
    (ruling.step !== "prompt" || guarded) && say`${shownCall(reach)}${why}.`,
    isOther && say`${sourceOf(guarded.ruling)} holds only some calls.`,
  );
}

function rowsOf({ target, answers }: TargetRow): Row[] {
  const shown = answers.filter(({ holder }) => holder !== "absent" || answers.length === 1);
  return shown.map((answer) => {
    const { holder, unattended, principals, hooks } = answer;
    const who =
      shown.length === 1 && principals.length > 3
        ? ours(answers.length === 1 ? "everybody" : "all with the tool")
        : listed(principals.map(whoName), 3);
    const heldBy = HELD_BY[holder] + (hooks.length > 0 ? " + hook" : "");
    const cells = [ours(heldBy), ours(UNATTENDED[unattended]), who];
    return { cells, details: detailsOf(answer, target.name), isAlarming: needsNobody(answer) };
  });
}

/** Targets with the same answers share their rows. */
export function targetTable(targets: TargetRow[]): Table {
  const all = targets.map((row) => ({ name: targetName(row.target), rows: rowsOf(row) }));
  const rows = [...groupBy(all, (each) => JSON.stringify(each.rows)).values()]
    .sort(([a], [b]) => Number(b.rows[0]?.isAlarming) - Number(a.rows[0]?.isAlarming))
    .flatMap((group) => {
      // A name may hold commas of its own.
      const names = group.flatMap(({ name }, index) => (index === 0 ? name : say`; ${name}`));
      return group[0].rows.map((row, index) => ({ ...row, cells: [index === 0 ? names : [], ...row.cells] }));
    });
  const hooks = [...new Set(targets.flatMap(({ answers }) => answers.flatMap((answer) => answer.hooks)))].map(
    (hook) => say`the ${titleOf(hook)} at ${placeName(placeOf(hook.handler))}`,
  );
  const notes = sentences(
    say`A row is about the call that gets furthest. Whoever lacks the tool is left out.`,
    say`In auto mode a classifier answers the default prompt. Only an ask rule always reaches a person.`,
    hooks.length > 0 && say`A hook may block or approve the call: ${listed(hooks)}.`,
  );
  return {
    title: "Approval targets",
    columns: ["Target", "Held by", "Unattended", "Who", "Why"],
    rows,
    isGrouped: true,
    notes,
  };
}
