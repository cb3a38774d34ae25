// Keys that Claude Code passes over: misspelt, misplaced, or newer than a release in use.
import { ours, say } from "../../base/prose";
import { type Declared, type Document, declaredAt, membersOf, type Place, placeAt } from "../../config/document";
import { HOOK_EVENTS } from "../../facts/hook-events";
import { AGENT_KEYS, SKILL_KEYS } from "../../facts/keys/frontmatter";
import { SETTINGS } from "../../facts/keys/settings";
import { isComment } from "../../facts/keys/vocabulary";
import { mayPredate } from "../../facts/release";
import { BORROWED_KEYS, KEY_SINCE, WEIGHTY_KEYS } from "../../facts/traps";
import { meantBy, swap } from "./suggestions";
import { type Context, type Trap, widening } from "./trap";

type FileType = keyof typeof KEY_SINCE;

const FRONTMATTER = { agent: AGENT_KEYS, skill: SKILL_KEYS };

const placeOfKey = (declared: Declared<unknown>): Place => placeAt(declared, ...declared.path);

/**
 * The keys of `map` that resemble one of `widensByKey`. Those in `known` are spelled right, unless they name a tool list.
 * `mixedUp` is what another type of file calls the `own` key.
 */
function misspeltKeys(
  map: Declared<unknown>,
  widensByKey: Readonly<Record<string, boolean>>,
  known: object = {},
  [mixedUp, own]: readonly string[] = [],
): Trap[] {
  const members = new Map(membersOf(map));
  return [...members].flatMap(([key, declared]): Trap[] => {
    const isRead = Object.hasOwn(known, key) && !/^(?:(?:dis)?allowed[-_]tools|allowedTools|tools)$/.test(key);
    if (isRead || Object.hasOwn(widensByKey, key) || isComment(key)) return [];
    const nearest = meantBy(key, [...Object.keys(widensByKey), mixedUp ?? ""].filter(Boolean));
    const meant = nearest === mixedUp ? own : nearest;
    if (meant === undefined) return [];
    const isTaken = members.has(meant);
    const effect = meant === "tools" && !isTaken ? say`, so the agent gets every tool` : [];
    const grants = meant === "allowed-tools" ? say` It approves tools and limits none.` : [];
    const fix = isTaken ? say`Merge it into ${meant}.` : say`Write ${meant}.`;
    return [
      {
        kind: "misspelt-key",
        ...placeOfKey(declared),
        about: declared.path.join("."),
        key: declared.path.join("."),
        message: say`Claude Code does not read ${key} here${effect}.`,
        advice: say`${fix}${grants}${widening(widensByKey[meant] === true)}`,
        edit: isTaken ? undefined : swap(key, meant),
      },
    ];
  });
}

/** The lists belong under `permissions`. */
const strayLists = (document: Document): Trap[] =>
  Object.entries({ ...WEIGHTY_KEYS.permissions, allowedTools: true, disallowedTools: false })
    .filter(([key]) => Object.hasOwn(document.data, key))
    .map(([key, widens]) => ({
      kind: "misspelt-key",
      ...placeOfKey(declaredAt(document, key)),
      about: key,
      key,
      message: say`Claude Code does not read ${key} at the top of a settings file.`,
      advice: say`Move it to ${`permissions.${{ allowedTools: "allow", disallowedTools: "deny" }[key] ?? key}`}.${widening(widens)}`,
    }));

function newerKeys(type: FileType, document: Document, oldest: string | undefined): Trap[] {
  return Object.entries(KEY_SINCE[type]).flatMap(([key, since]): Trap[] => {
    const declared = declaredAt(document, ...key.split("."));
    if (!declared.value || oldest === undefined || !mayPredate(since, oldest)) return [];
    const message = say`Claude Code ignores ${key} before ${ours(since)}, and the policy permits ${oldest}.`;
    const advice = say`Move everybody to ${ours(since)} or later, and raise ${"min-claude-version"}.`;
    return [{ kind: "newer-key", ...placeOfKey(declared), about: key, message, advice }];
  });
}

export function keyTraps(type: FileType, document: Document, { policyOptions }: Context): Trap[] {
  const events = Object.fromEntries([...HOOK_EVENTS.keys()].map((event) => [event, true]));
  const top = declaredAt(document);
  const misspelt =
    type === "settings"
      ? [
          ...misspeltKeys(top, WEIGHTY_KEYS.settings, SETTINGS.keys),
          ...misspeltKeys(declaredAt(document, "permissions"), WEIGHTY_KEYS.permissions),
          ...strayLists(document),
        ]
      : misspeltKeys(top, WEIGHTY_KEYS[type], FRONTMATTER[type].added.keys, BORROWED_KEYS[type]);
  const inHooks = misspeltKeys(declaredAt(document, "hooks"), events);
  return [...misspelt, ...inHooks, ...newerKeys(type, document, policyOptions.oldestRelease)];
}
