// Does Claude Code read this at all? The loaders say what they drop, and the tables of keys say the rest.

import { ours, say } from "../../base/prose";
import { type Declared, type Document, declaredAt, membersOf, placeAt } from "../../config/document";
import type { Dropped, Layer } from "../../config/types";
import { AGENT_KEYS, SKILL_KEYS } from "../../facts/keys/frontmatter";
import { SANDBOX, SETTINGS } from "../../facts/keys/settings";
import { type Group, IGNORED, isComment, isHonoured, type KeyFact, UNKNOWN } from "../../facts/keys/vocabulary";
import { MODELLED_RELEASE } from "../../facts/release";
import { SOUNDS_LIKE_A_LIMIT } from "../../facts/traps";
import type { Trap } from "./trap";

const nameOf = ({ path }: Declared<unknown>): string => path.join(".");

export const droppedTraps = (dropped: readonly Dropped[]): Trap[] =>
  dropped.map(({ at, what, why, advice = say`Repair it or remove it.` }) => ({
    kind: "not-read",
    ...placeAt(at, ...at.path),
    key: nameOf(at),
    about: at.path.filter((key) => typeof key === "string").join("."),
    message: say`Claude Code ignores ${what}: ${why}.`,
    advice,
  }));

export const unknownKey = (at: Declared<unknown>, name = nameOf(at)): Dropped => ({
  at,
  what: say`${name}`,
  why: say`release ${ours(MODELLED_RELEASE)} has no such key here`,
  advice: say`Remove it. Only ${"deny"} and ${"ask"} rules, tool lists and hooks limit what Claude does.`,
});

const HONOURED_IN: Record<Layer, string> = {
  project: "",
  local: "`settings.local.json`, a person's own settings and managed settings",
  user: "a person's own settings and managed settings",
  managed: "managed settings",
};

function unreadIn({ keys, other }: Group, map: Declared<unknown>, layer: Layer): Dropped[] {
  return membersOf(map).flatMap(([key, at]): Dropped[] => {
    const fact = Object.hasOwn(keys, key) ? keys[key] : other ? other(key, at.value) : UNKNOWN;
    if (!fact || at.value === null) return [];
    if (fact === UNKNOWN) return isComment(key) ? [] : [unknownKey(at)];
    if (isHonoured(fact, layer)) return fact.shape === "group" ? unreadIn(fact, at, layer) : [];
    if (fact.otherwise) return [];
    const why =
      fact === IGNORED
        ? say`it does not read this from a file of this kind`
        : say`it counts only in ${ours(HONOURED_IN[fact.leastLayer ?? "project"])}`;
    const advice = key === "mcpServers" ? say`Move the servers to ${".mcp.json"}.` : say`Move it or remove it.`;
    return [{ at, what: say`${nameOf(at)}`, why, advice }];
  });
}

/** The loader reports on `hooks`. */
export function unreadSettings(document: Document, layer: Layer): Dropped[] {
  const table: Group = { ...SETTINGS, keys: { ...SETTINGS.keys, sandbox: SANDBOX, hooks: null } };
  return unreadIn(table, declaredAt(document), layer);
}

const hasNoEffect = (fact?: KeyFact): boolean => fact?.shape === "value" && fact.whenSet === "note";

/** Other tools keep their own keys in the same frontmatter, so only those that seem to limit Claude are named. */
export function unreadFrontmatter(type: "agent" | "skill", document: Document): Dropped[] {
  const { keys } = { agent: AGENT_KEYS, skill: SKILL_KEYS }[type].edited;
  return membersOf(declaredAt(document))
    .filter(([key, { value }]) => value !== null && (!Object.hasOwn(keys, key) || hasNoEffect(keys[key])))
    .filter(([key]) => SOUNDS_LIKE_A_LIMIT.test(key))
    .map(([, at]) => unknownKey(at));
}
