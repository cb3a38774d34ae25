// Who gets how far with each approval target, as a table.
import { type HeldBy, needsNobody, type Standing, type TargetRow } from "../../analyses/audit/cross-check";
import type { RuledCall } from "../../analyses/audit/searcher";
import { titleOf } from "../../analyses/diff/beyond-calls/hooks/handlers";
import { groupBy } from "../../base/collections";
import { joinedBy, listed, ours, type Prose, say } from "../../base/prose";
import { placeOf } from "../../config/document";
import type { Hook } from "../../config/types";
import { type Row, sentences, type Table } from "../page";
import { placeName } from "../wording";
import { shownCall, sourceOf, targetName, whoName } from "./wording";

const HELD_BY: Record<HeldBy, string> = {
  nothing: "nothing",
  classifier: "a classifier",
  prompt: "default prompt",
  ask: "ask",
  deny: "deny",
  absent: "no such tool",
};

const UNATTENDED: Record<Standing["unattended"], string> = {
  runs: "runs",
  classifier: "may run",
  canUseTool: "canUseTool",
  refused: "refused",
};

export const ANSWER_COLUMNS = ["Held by", "Unattended", "Who", "Why"];

const hookName = (hook: Hook): Prose => say`the ${titleOf(hook)} at ${placeName(placeOf(hook.handler))}`;

const holdsItself = (call: RuledCall | undefined, target: string): boolean =>
  call?.ruling.step === "ask" && call.ruling.source?.value === target;

/** The default prompt needs no example. Neither does a missing tool, or an ask rule that is its own target. */
const needsExample = ({ heldBy, highest, guarded }: Standing, target: string): boolean =>
  heldBy !== "absent" && (highest?.ruling.step !== "prompt" || !!guarded) && !holdsItself(highest, target);

function detailsOf(answer: Standing, target: string): Prose[] {
  const { highest, guarded, approvedBy } = answer;
  if (approvedBy) return [say`Unless it refuses, ${hookName(approvedBy)} approves the call.`];
  if (!highest || !needsExample(answer, target)) return [];
  const { ruling } = highest;
  const verb = ours(needsNobody(answer) ? "is let through by" : "is held by");
  const why = ruling.source ? say` ${verb} ${sourceOf(ruling)}` : say`: ${sourceOf(ruling)}`;
  const isOther = guarded && guarded.ruling.source?.value !== target;
  return sentences(
    say`${shownCall(highest)}${why}.`,
    highest.chain && say`It leads there through ${highest.chain}.`,
    isOther && say`${sourceOf(guarded.ruling)} holds only some calls.`,
  );
}

const withTheTool = (answers: Standing[]): Standing[] =>
  answers.filter(({ heldBy }) => heldBy !== "absent" || answers.length === 1);

/** `most` is how many principals a row names. */
export function answerRows(answers: Standing[], target: string, most = 3): Row[] {
  const shown = withTheTool(answers);
  return shown.map((answer) => {
    const { heldBy, unattended, principals, hooks, approvedBy } = answer;
    const who =
      shown.length === 1 && principals.length > most && !principals.some(({ setup }) => setup)
        ? ours(answers.length === 1 ? "everybody" : "all with the tool")
        : listed(principals.map(whoName), most);
    const label = HELD_BY[heldBy] + (hooks.length > 0 && !approvedBy ? " + hook" : "");
    const cells = [ours(label), ours(UNATTENDED[unattended]), who];
    return { cells, details: detailsOf(answer, target), isAlarming: needsNobody(answer) };
  });
}

export function hookNote(answers: Standing[]): Prose | undefined {
  const hooks = [...new Set(answers.flatMap(({ hooks: seeing, approvedBy }) => (approvedBy ? [] : seeing)))];
  return hooks.length > 0 ? say`A hook may block or approve the call: ${listed(hooks.map(hookName))}.` : undefined;
}

/** Targets whose answers have equal keys share their rows. One rule that lets many through is shown once. */
function keyOf({ target, answers }: TargetRow): string {
  const causeOf = (call?: RuledCall): unknown =>
    holdsItself(call, target.name) ? "itself" : call && [call.ruling.step, call.ruling.source?.value, call.chain];
  const shown = withTheTool(answers);
  return JSON.stringify(
    shown.map(({ heldBy, unattended, principals, hooks, highest, guarded }) => [
      [heldBy, unattended, hooks.length, causeOf(highest), causeOf(guarded)],
      shown.length > 1 || principals.length <= 3 ? [principals.length, principals.slice(0, 3)] : answers.length,
    ]),
  );
}

export function targetTable(title: string, targets: TargetRow[], notes: Prose[]): Table {
  const rows = [...groupBy(targets, keyOf).values()].flatMap((group) => {
    const names = group.map(({ target }) => targetName(target));
    const [{ answers, target }] = group;
    return answerRows(answers, target.name).map((row, index) => ({
      ...row,
      // A name may hold commas of its own.
      cells: [index === 0 ? joinedBy("; ", names) : [], ...row.cells],
    }));
  });
  const hooks = hookNote(targets.flatMap(({ answers }) => answers));
  return { title, columns: ["Target", ...ANSWER_COLUMNS], rows, isGrouped: true, notes: sentences(...notes, hooks) };
}
