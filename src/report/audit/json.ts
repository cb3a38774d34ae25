import type { Standing } from "../../analyses/audit/cross-check";
import type { Entry } from "../../analyses/audit/entries";
import { callerOf, type Who } from "../../analyses/audit/principals";
import type { RuledCall } from "../../analyses/audit/searcher";
import { type Audit, auditCounts } from "../../analyses/audit/summary";
import { distinctBy } from "../../base/collections";
import { isPortable } from "../../claude/channels";
import { type Place, placeOf } from "../../config/document";
import { jsonPieces, plainText } from "../escape";
import { findingJson, HEADER } from "../json";
import type { Ability } from "./can";
import { installedFor } from "./wording";

/** A principal that starts in a folder is written `main@folder`. What it needs first follows in brackets. */
export function whoText(who: Who): string {
  const { as, cwd, mode, setup } = who;
  if (!cwd && !mode && !setup) return as;
  const installed = installedFor(who);
  const needs = [mode && `${mode} mode`, installed && `with ${installed}`].filter(Boolean).join(", ");
  return `${as}${cwd && `@${cwd}`}${needs && ` (${needs})`}`;
}

const callJson = ({ call, chain, ruling: { decision, step, source } }: RuledCall, [who]: Who[]): object => ({
  decision,
  step,
  source: source && { text: source.value, ...placeOf(source) },
  chain: chain && plainText(chain),
  example: who && isPortable(call) ? { ...callerOf(who), ...call } : undefined,
});

const answerJson = ({ heldBy, unattended, highest, guarded, hooks, approvedBy, principals }: Standing): object => ({
  heldBy,
  unattended,
  ...(highest && callJson(highest, principals)),
  partlyHeld: guarded && callJson(guarded, principals),
  approvedBy: approvedBy && placeOf(approvedBy.handler),
  hooks: hooks.map(({ event, handler }) => ({ event, ...placeOf(handler) })),
  principals: principals.map(whoText),
});

export const abilityJson = ({ answers, ...rest }: Ability): object => ({ ...rest, answers: answers.map(answerJson) });

export type InventoryRow = Pick<Entry, "kind" | "name" | "detail" | "owner"> & Pick<Place, "file" | "line">;

/** In the order of files and lines, so that two inventories can be compared line by line. */
export function inventoryRows(entries: readonly Entry[]): InventoryRow[] {
  const rows = entries.map(({ kind, name, detail, owner, place }) => ({ kind, name, detail, owner, ...place() }));
  return distinctBy(rows, (row) => Object.values(row).join("\0")).sort((a, b) =>
    a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
  );
}

export const auditJson = (audit: Audit): Iterable<string> =>
  jsonPieces({
    ...HEADER,
    ref: audit.ref,
    blocks: audit.blocks,
    counts: auditCounts(audit),
    notices: audit.notices.map(plainText),
    findings: audit.findings.map(findingJson),
    targets: audit.targets.map(({ target: { name, reason }, origin, answers }) => ({
      name,
      reason,
      origin,
      answers: answers.map(answerJson),
    })),
    subagents: audit.subagents.map(({ as, cwd, setup, place, routeToWriting, ...rest }) => ({
      ...callerOf({ as, cwd, setup }),
      ...place,
      readOnly: !routeToWriting,
      routeToWriting: routeToWriting && plainText(routeToWriting),
      ...rest,
    })),
    writable: audit.writable.map((row) => ({
      anywhere: row.isAnywhere,
      ...callJson(row, row.principals),
      principals: row.principals.map(whoText),
    })),
    automatic: audit.entries.flatMap(({ kind, place, automatic }) =>
      automatic ? [{ kind, ...place(), what: plainText(automatic) }] : [],
    ),
    inventory: inventoryRows(audit.entries),
  });
