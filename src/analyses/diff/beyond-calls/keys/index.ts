// Compares two sets of documents key by key, as a table in src/facts says.
import { recordOf } from "../../../../base/json";
import { ours, say } from "../../../../base/prose";
import { below, type Declared, type Document, declaredAt, type KeyPath } from "../../../../config/document";
import type { Layer } from "../../../../config/types";
import {
  type Group,
  IGNORED,
  isComment,
  isHonoured,
  type KeyFact,
  type Risk,
  UNKNOWN,
} from "../../../../facts/keys/vocabulary";
import { type Finding, finding } from "../../../finding";
import type { Kind } from "../../../kinds";
import { type ValueEdit, valueEdits } from "./value-edits";

/** One key's values on each side, the one that overrides the others last. */
export interface KeyValues {
  base: Declared<unknown>[];
  head: Declared<unknown>[];
}

/** The settings, definition or plugin whose keys are compared. */
export interface KeyOwner {
  kind: Kind;
  /** Where the keys apply, such as a folder. It joins the id, so that an approval does not cover the same edit elsewhere. */
  reach: unknown;
  principal?: string;
  /** By default, every document counts as a project's. */
  layerOf?: (document: Document) => Layer | undefined;
  /** The edited files that a command runs. */
  scriptsOf?: (command: Declared<unknown>) => unknown;
  /** All that changes in an edited command, if it runs the same code. */
  editOfCommand?: (was: Declared<unknown>, now: Declared<unknown>) => "spelling" | "arguments" | undefined;
}

export const keyValuesOf = (base: readonly Document[], head: readonly Document[]): KeyValues => ({
  base: base.map((document) => declaredAt(document)),
  head: head.map((document) => declaredAt(document)),
});

const filtered = (
  { base, head }: KeyValues,
  pick: (values: Declared<unknown>[]) => Declared<unknown>[],
): KeyValues => ({
  base: pick(base),
  head: pick(head),
});

/** The values at a path. Several paths are other spellings of one key. */
export const valuesAt = (keyValues: KeyValues, ...paths: string[][]): KeyValues =>
  filtered(keyValues, (values) =>
    values
      .flatMap((parent) => paths.map((path) => below(parent, ...path)))
      .filter(({ value }) => value !== undefined && value !== null),
  );

export const keysIn = ({ base, head }: KeyValues): Set<string> =>
  new Set([...head, ...base].flatMap(({ value }) => Object.keys(recordOf(value))));

/** What happened to one key, and the table's entry for it. */
type KeyEdit = ValueEdit & { fact: Risk; path: KeyPath; keyValues: KeyValues };

export function keyEdits(fact: KeyFact, keyValues: KeyValues, keyOwner: KeyOwner): KeyEdit[] {
  if (!fact) return [];
  if (fact.leastLayer) {
    const counts = ({ document }: Declared<unknown>): boolean =>
      isHonoured(fact, keyOwner.layerOf?.(document) ?? "project");
    const where = (wanted: boolean): KeyValues =>
      filtered(keyValues, (values) => values.filter((it) => counts(it) === wanted));
    return [
      ...keyEdits({ ...fact, leastLayer: undefined }, where(true), keyOwner),
      ...keyEdits(fact.otherwise ?? IGNORED, where(false), keyOwner),
    ];
  }
  if (fact.shape === "group") return groupEdits(fact, keyValues, keyOwner);
  const path = (keyValues.head[0] ?? keyValues.base[0])?.path;
  return path
    ? valueEdits(fact, keyValues, path.join("."), keyOwner).map((edit) => ({ ...edit, fact, path, keyValues }))
    : [];
}

function groupEdits({ keys, other }: Group, keyValues: KeyValues, keyOwner: KeyOwner): KeyEdit[] {
  return [...keysIn(keyValues)].flatMap((name) => {
    const values = valuesAt(keyValues, [name]);
    if (Object.hasOwn(keys, name)) return keyEdits(keys[name] ?? null, values, keyOwner);
    const fact = other ? other(name, (values.head.at(-1) ?? values.base.at(-1))?.value) : UNKNOWN;
    return fact?.shape === "value" && fact.kind === UNKNOWN.kind && isComment(name)
      ? []
      : keyEdits(fact, values, keyOwner);
  });
}

/** The value in force as JSON, inside its keys, since reports mask a value by its name. Lists join across files. */
function written(path: KeyPath, values: Declared<unknown>[]): string | undefined {
  const last = values.at(-1)?.value;
  const value = Array.isArray(last) ? values.flatMap((each) => each.value) : last;
  return last === undefined ? undefined : JSON.stringify(path.reduceRight((inner, key) => ({ [key]: inner }), value));
}

export const keyFindings = (table: KeyFact, all: KeyValues, keyOwner: KeyOwner): Finding[] =>
  keyEdits(table, all, keyOwner).map(({ fact, path, keyValues, direction, site, edit, identity, severity }) => {
    const isMild = direction === "narrowed" || direction === "note";
    const mayBeSecret = "whenSet" in fact && !("shows" in fact);
    const isExplained = !isMild || ("whenSet" in fact && fact.whenSet === "note");
    return finding({
      ...site,
      kind: fact.kind ?? keyOwner.kind,
      direction,
      severity: isMild ? "low" : (severity ?? fact.severity),
      principal: keyOwner.principal,
      message: isExplained ? say`${edit}. ${ours(fact.effect)}.` : say`${edit}.`,
      ...(!mayBeSecret && { before: written(path, keyValues.base), after: written(path, keyValues.head) }),
      identity: [keyOwner.reach, path, identity],
    });
  });
