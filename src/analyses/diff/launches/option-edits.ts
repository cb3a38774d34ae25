// What a change does to one option: the items that it gains and loses.
import { isRecord } from "../../../base/json";
import { type Declared, declaredAt, itemsOf, membersOf } from "../../../config/document";
import { isUnread, withDigest } from "../../../config/launches/placeholders";
import type { Launch } from "../../../config/types";
import {
  APP_WRITE,
  DEFAULT_PERMISSIONS,
  FULL_ACTION_INPUTS,
  INPUTS,
  JOB_SETTINGS,
} from "../../../facts/launches/action";
import { isHarmless, KEYS, OPTIONS, type OptionFact, UNKNOWN_OPTION } from "../../../facts/launches/options";

export interface Item {
  text: string;
  declared: Declared<unknown>;
}

export interface OptionEdit {
  base: Launch | undefined;
  head: Launch;
  key: string;
  fact: OptionFact;
  before: Item[];
  after: Item[];
  gained: Item[];
  lost: Item[];
  /** The value cannot be read, and only code far from it changed. */
  isFar: boolean;
  /** What the token could do by default is set outside the repository. */
  wasDefault: boolean;
}

export const takesInputs = ({ form }: Launch): boolean => form === "action" || form === "wrapper";

export const factOf = (key: string): OptionFact =>
  [OPTIONS, INPUTS, JOB_SETTINGS].find((table) => Object.hasOwn(table, key))?.[key] ?? UNKNOWN_OPTION;

/** Whether it is an input of the full action, given to the base action. A fork may have added it. */
export const isIgnored = (key: string, launch: Launch | undefined): boolean =>
  FULL_ACTION_INPUTS.has(key) &&
  launch?.form === "action" &&
  !!launch.document.data[KEYS.noAccessCheck] &&
  !launch.document.data.uses;

const IGNORED = {
  severity: "medium",
  highItems: undefined,
  effect: "has no effect, as the base action has no such input",
} as const;

/** An option as a set of items, whatever their order. What is off or empty has none. */
function leavesOf(declared: Declared<unknown>, isList: boolean, prefix = ""): Item[] {
  const { value } = declared;
  if (Array.isArray(value)) return itemsOf(declared).flatMap((item) => leavesOf(item, isList, prefix));
  if (isRecord(value)) {
    const members = membersOf(declared).filter(([key]) => !isHarmless(key));
    return members.flatMap(([key, member]) => leavesOf(member, isList, `${prefix}${key}: `));
  }
  const texts = String(value ?? "").split(isList ? /[,\n]/ : "\0");
  return texts.flatMap((text) => (/^(false)?$/i.test(text.trim()) ? [] : { text: prefix + text.trim(), declared }));
}

function itemsIn(launch: Launch | undefined, key: string, fact: OptionFact): Map<string, Item> {
  if (!launch) return new Map();
  const declared = declaredAt(launch.document, key);
  const value = declared.value ?? (takesInputs(launch) ? fact.unset : undefined);
  const leaves = leavesOf({ ...declared, value }, fact.widens !== "changing");
  const counts = new Map<string, number>();
  const items = new Map<string, Item>();
  for (const item of leaves.filter(({ text }) => !fact.isModelled || isUnread(text))) {
    // Two hooks on one tool are two checks, and losing either widens. A grant that is listed twice is one grant.
    counts.set(item.text, fact.widens === "losing" ? (counts.get(item.text) ?? 0) + 1 : 1);
    items.set(`${counts.get(item.text)} ${withDigest("exact", item.text)}`, item);
  }
  return items;
}

const onlyIn = (one: Map<string, Item>, other: Map<string, Item>): Item[] =>
  [...one].flatMap(([id, item]) => (other.has(id) ? [] : item));

/** The gained scopes of the job's token that Claude already had, through the Claude App's token. */
export const heldThroughApp = ({ key, gained, base }: OptionEdit): Item[] =>
  key === "permissions" && base?.document.data[KEYS.appToken] ? gained.filter(({ text }) => APP_WRITE.test(text)) : [];

export function optionEdit(key: string, base: Launch | undefined, head: Launch): OptionEdit {
  const fact = isIgnored(key, head) ? { ...factOf(key), ...IGNORED } : factOf(key);
  const takesEffect = isIgnored(key, base) && !isIgnored(key, head);
  const [before, after] = [itemsIn(takesEffect ? undefined : base, key, fact), itemsIn(head, key, fact)];
  const [gained, lost] = [onlyIn(after, before), onlyIn(before, after)];
  const [nearAfter, nearBefore] = [gained, lost].map((items) =>
    items
      .map(({ text }) => withDigest("nearest", text))
      .sort()
      .join("\n"),
  );
  return {
    base,
    head,
    key,
    fact,
    before: [...before.values()],
    after: [...after.values()],
    gained,
    lost,
    isFar: nearAfter === nearBefore,
    wasDefault: lost.some(({ text }) => text === DEFAULT_PERMISSIONS),
  };
}
