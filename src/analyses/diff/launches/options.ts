import { isRecord } from "../../../base/json";
import { listed, ours, type Prose, say } from "../../../base/prose";
import { type Declared, declaredAt, itemsOf, membersOf, placeOf } from "../../../config/document";
import { isPython } from "../../../config/launches/sdk";
import { isUnread, REST } from "../../../config/launches/value";
import type { Launch } from "../../../config/types";
import { DEFAULT_PERMISSIONS, EVERYTHING, INPUTS, OUTSIDE_EVENTS, SURROUNDINGS } from "../../../facts/launches/action";
import { isHarmless, OPTIONS, type OptionFact, UNKNOWN_OPTION } from "../../../facts/launches/options";
import type { Direction, Draft, Severity } from "../../finding";

/** A finding, less what the launch decides. */
export type Observation = Pick<
  Draft,
  "direction" | "severity" | "message" | "identity" | "file" | "line" | "side" | "fix"
>;

interface Item {
  text: string;
  declared: Declared<unknown>;
}

const factOf = (key: string): OptionFact =>
  [OPTIONS, INPUTS, SURROUNDINGS].find((table) => Object.hasOwn(table, key))?.[key] ?? UNKNOWN_OPTION;

/** The option's name as its author would write it. */
export function spelled({ kind, document }: Launch, key: string): Prose {
  if (key === REST) return ours(kind === "sdk" ? "A part of the options" : "A part of `claude_args`");
  if (key === "base action") return ours("The base action");
  if (key === "checkout") return ours("A checkout of the pull request's head");
  if (key === "# comment") return ours("A `#` comment within a line of `claude_args`");
  if (!/^[a-z]+$/i.test(key) || !Object.hasOwn(OPTIONS, key) || key === "env")
    return say`${key.replace(/ input$|^with\./, "")}`;
  const words = key.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
  return say`${kind === "workflow" ? `--${words.join("-")}` : isPython(document.file) ? words.join("_") : key}`;
}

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
  const value = declared.value ?? (launch.kind === "workflow" ? fact.unset : undefined);
  const leaves = leavesOf({ ...declared, value }, fact.widens !== "changing");
  const counts = new Map<string, number>();
  const items = new Map<string, Item>();
  for (const item of leaves.filter(({ text }) => !fact.isModelled || isUnread(text))) {
    // A second guard counts, where a second grant adds nothing.
    counts.set(item.text, fact.widens === "losing" ? (counts.get(item.text) ?? 0) + 1 : 1);
    items.set(`${counts.get(item.text)} ${item.text}`, item);
  }
  return items;
}

const onlyIn = (one: Map<string, Item>, other: Map<string, Item>): Item[] =>
  [...one].flatMap(([id, item]) => (other.has(id) ? [] : item));

function isOpenToAnybody({ document }: Launch): boolean {
  const { on, allowed_non_write_users: outsiders, "base action": isBase } = document.data;
  return Boolean(outsiders || isBase) && [on].flat().some((event) => OUTSIDE_EVENTS.has(String(event)));
}

/** What the change to one option means, if no call shows it. */
export function compareOption(key: string, base: Launch | undefined, head: Launch): Observation | undefined {
  const fact = factOf(key);
  const [before, after] = [itemsIn(base, key, fact), itemsIn(head, key, fact)];
  const [gained, lost] = [onlyIn(after, before), onlyIn(before, after)];
  const [looser, tighter] = fact.widens === "losing" ? [lost, gained] : [gained, lost];
  const isCovered = tighter.some(({ text }) => EVERYTHING.includes(text));
  const cannotTell = [...gained, ...looser].some(({ text }) => isUnread(text));
  // What the token could do by default is set outside the repository.
  const wasUnknown = lost.some(({ text }) => text === DEFAULT_PERMISSIONS);
  const cause = (fact.widens === "losing" && !cannotTell ? lost[0] : undefined) ?? gained[0] ?? lost[0];
  if (!cause) return undefined;

  const widens = fact.isCondition ? lost.length > 0 : fact.widens === "changing" || (looser.length > 0 && !isCovered);
  const isCertain = fact.widens !== "changing" && !wasUnknown;
  const direction: Direction = cannotTell || (widens && !isCertain) ? "review" : widens ? "widened" : "narrowed";
  const isGrave =
    !wasUnknown && (gained.some(({ text }) => fact.grave?.test(text)) || (fact.isGate && isOpenToAnybody(head)));
  const severity: Severity = direction === "narrowed" ? "low" : isGrave ? "high" : fact.severity;

  const names = (items: Item[]): Prose => listed(items.map(({ text }) => text));
  const changes = [gained.length > 0 && say`gains ${names(gained)}`, lost.length > 0 && say`loses ${names(lost)}`];
  const verb = ours(before.size === 0 ? "is new" : after.size === 0 ? "is gone" : "changed");
  const isNamed = fact.isPublic && ![...gained, ...lost].some(({ text }) => isUnread(text));
  const what = isNamed ? listed(changes.filter((it) => it !== false)) : fact.isModelled ? ours("changed") : verb;
  const doubt = ours(
    cannotTell && (fact.isModelled || fact.widens !== "changing")
      ? " Its value cannot be read without running it."
      : "",
  );
  return {
    ...placeOf(cause.declared),
    side: gained.includes(cause) ? "head" : "base",
    direction,
    severity,
    message: say`${spelled(head, key)} ${what}. It ${ours(fact.effect)}.${doubt}`,
    identity: [key, ...[gained, lost].map((items) => items.map(({ text }) => text).sort())],
    ...(fact.isModelled &&
      cannotTell && { fix: { advice: say`Write it as a literal, or as a constant in the same file.` } }),
  };
}
