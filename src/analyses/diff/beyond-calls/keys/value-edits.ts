// Which way one key's value moved, for each shape of key.
import { excerpt, originOf } from "../../../../base/excerpt";
import { canonical, textOf } from "../../../../base/json";
import { listed, type Prose, say } from "../../../../base/prose";
import { type Declared, itemsOf } from "../../../../config/document";
import type { Ceiling, List, Switch, Value } from "../../../../facts/keys/vocabulary";
import { type Direction, type Severity, type Site, siteOf } from "../../../finding";
import type { KeyOwner, KeyValues } from ".";
import { uncovered } from "./entries";

export interface ValueEdit {
  direction: Direction;
  site: Site;
  /** What was done to the key, as a sentence without its full stop. */
  edit: Prose;
  identity: unknown;
  /** In place of the table's, when the edit is milder than the worst. */
  severity?: Severity;
}

export function valueEdits(
  fact: Switch | List | Value | Ceiling,
  keyValues: KeyValues,
  key: string,
  keyOwner: KeyOwner,
): ValueEdit[] {
  switch (fact.shape) {
    case "switch":
      return switchEdits(fact, keyValues, key, keyOwner);
    case "value":
      return plainEdits(fact, keyValues, key, keyOwner);
    case "ceiling":
      return ceilingEdits(keyValues, key);
    default:
      return listEdits(fact, keyValues, key);
  }
}

/** The place in `fact.order` of the value that takes effect, or -1 for a value that is not there. */
function rankOf(fact: Switch, values: Declared<unknown>[]): { rank: number; by?: Declared<unknown> } {
  const rank = (value: unknown): number => fact.order.map(String).indexOf(textOf(value).toLowerCase());
  const byDefault = rank(fact.unset);
  const counted = fact.onlyTightens ? values.filter(({ value }) => rank(value) !== byDefault) : values;
  const by = (fact.onlyTightens ? counted.toSorted((a, b) => rank(b.value) - rank(a.value)) : counted).at(-1);
  return { rank: by ? rank(by.value) : byDefault, by };
}

function switchEdits(fact: Switch, keyValues: KeyValues, key: string, { kind, layerOf }: KeyOwner): ValueEdit[] {
  const [before, after] = [rankOf(fact, keyValues.base), rankOf(fact, keyValues.head)];
  if (canonical(before.by?.value) === canonical(after.by?.value)) return [];
  const written = after.by ?? keyValues.head.at(-1);
  const site = siteOf(written, before.by);
  const identity = [before.rank, after.by?.value];
  const shown = ({ rank }: typeof before): string => String(fact.order[rank] ?? "…");
  if (after.rank < 0) return [{ direction: "review", site, identity, edit: say`${key} has an unfamiliar value` }];
  const edit = written ? say`${key} is now ${shown(after)}` : say`${key} is no longer ${shown(before)}`;
  if (before.rank < 0) return [{ direction: "review", site, identity, edit }];
  if (after.rank < before.rank && fact.mayGuard) {
    return [{ direction: "review", site, identity, edit: say`${edit}, and by its name it may have blocked calls` }];
  }
  if (after.rank !== before.rank) {
    return [{ direction: after.rank > before.rank ? "widened" : "narrowed", site, identity, edit }];
  }
  if ((before.by && after.by) || kind === "frontmatter") return [];
  if (before.by && before.rank === 0 && layerOf?.(before.by.document) === "managed") {
    const edit = say`${key} is no longer held at ${shown(before)}, so any repository or person can change it`;
    return [{ direction: "widened", site, identity, edit }];
  }
  // Only the default came or went, but a project's value overrides each person's own.
  if (!after.by || after.rank === 0) return [{ direction: "note", site, identity, edit }];
  const overrides = say`${edit}, which overrides anybody who chose otherwise`;
  return [{ direction: "widened", severity: "low", site, identity, edit: overrides }];
}

function plainEdits(
  fact: Value,
  { base, head }: KeyValues,
  key: string,
  { scriptsOf, editOfCommand }: KeyOwner,
): ValueEdit[] {
  // Lists and maps merge across files, so no one layer stands for them.
  const merged = (values: Declared<unknown>[]): string =>
    typeof values.at(-1)?.value === "object"
      ? canonical(values.map(({ value }) => value))
      : textOf(values.at(-1)?.value);
  if (merged(base) === merged(head) && base.length > 0 === head.length > 0) return [];
  const [before, after] = [base.at(-1), head.at(-1)];
  const site = siteOf(after, before);
  if (!after) return [{ direction: fact.whenRemoved, site, identity: null, edit: say`${key} is removed` }];
  const shown = fact.shows === "origin" ? originOf(after.value) : fact.shows && excerpt(after.value);
  const edit = shown ? say`${key} is now ${shown}` : before ? say`${key} is changed` : say`${key} is set`;
  const identity = [merged(head), fact.shows === "command" ? scriptsOf?.(after) : null];
  const changes = fact.shows === "command" && before && editOfCommand?.(before, after);
  if (changes === "arguments")
    return [{ direction: "review", severity: "medium", site, identity, edit: say`${edit}, which runs the same code` }];
  if (changes === "spelling")
    return [{ direction: "note", site, identity, edit: say`${key} runs the same code, in another place or spelling` }];
  return [{ direction: (!before && fact.whenAdded) || fact.whenSet, site, identity, edit }];
}

function ceilingEdits({ base, head }: KeyValues, key: string): ValueEdit[] {
  const limit = (values: Declared<unknown>[]): number => {
    const number = Number(textOf(values.at(-1)?.value));
    return Number.isInteger(number) && number > 0 ? number : Number.POSITIVE_INFINITY;
  };
  const [before, after] = [limit(base), limit(head)];
  if (before === after) return [];
  const edit = Number.isFinite(after)
    ? say`${key} is now ${after}${Number.isFinite(before) ? say`, and was ${before}` : []}`
    : say`${key} is no longer ${before}`;
  const site = siteOf(head.at(-1), base.at(-1));
  return [{ direction: after > before ? "widened" : "narrowed", site, identity: after, edit }];
}

function listEdits(fact: List, keyValues: KeyValues, key: string): ValueEdit[] {
  const [before, after] = [keyValues.base.at(-1), keyValues.head.at(-1)];
  if (fact.shape === "allowlist" && !(before && after)) {
    const edit = after ? say`${key} is set` : say`${key} is removed, and with it the limit`;
    return [{ direction: after ? "narrowed" : "widened", site: siteOf(after, before), identity: null, edit }];
  }
  const [base, head] = [keyValues.base.flatMap(entriesOf), keyValues.head.flatMap(entriesOf)];
  const editOf = (entries: Declared<unknown>[], isAdded: boolean): ValueEdit[] => {
    if (entries.length === 0) return [];
    const names = listed(entries.map(({ value }) => excerpt(value)));
    return [
      {
        direction: isAdded === (fact.shape === "guards") ? "narrowed" : "widened",
        site: isAdded ? siteOf(entries[0]) : siteOf(undefined, entries[0]),
        identity: entries.map(({ value }) => canonical(value)).sort(),
        edit: isAdded ? say`${key} gains ${names}` : say`${key} loses ${names}`,
      },
    ];
  };
  return [...editOf(uncovered(head, base, fact.entries), true), ...editOf(uncovered(base, head, fact.entries), false)];
}

/** Where a list is expected, a string with commas stands for one. */
const entriesOf = (list: Declared<unknown>): Declared<unknown>[] =>
  Array.isArray(list.value)
    ? itemsOf(list)
    : textOf(list.value)
        .split(",")
        .map((entry) => ({ ...list, value: entry.trim() }));
