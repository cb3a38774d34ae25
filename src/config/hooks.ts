import { isRecord } from "../base/json";
import { type Prose, say } from "../base/prose";
import { HOOK_EVENTS } from "../facts/hook-events";
import { isComment } from "../facts/keys/vocabulary";
import { CLEANED_LISTS, GUARD_EVENTS, HOOK_HANDLER, hookGroup } from "../facts/schema/hooks";
import { anything, both, listOf, mapBy, onlyIf, type SchemaError, type Shape, shape } from "../facts/schema/shape";
import { asText, below, type Declared, isMap, itemsOf, membersOf } from "./document";
import { schemaErrorText } from "./faults";
import type { Dropped, Hook } from "./types";

/** Each handler under a `hooks` key that Claude Code loads. The others join `dropped`. */
export function readHooks(hooks: Declared<unknown>, dropped: Dropped[] = []): Hook[] {
  return membersOf(hooks).flatMap(([event, groups]) => {
    const drop = (at: Declared<unknown>, why: Prose, advice?: Prose): never[] => {
      dropped.push({ at, what: say`this ${event} hook`, why, advice });
      return [];
    };
    if (isComment(event) || groups.value === null) return [];
    if (!HOOK_EVENTS.has(event)) return drop(groups, say`no event has that name`);
    if (!Array.isArray(groups.value)) return drop(groups, say`an event takes a list`);
    return itemsOf(groups).flatMap((group) => {
      const schemaError = hookGroup(anything)(group.value);
      if (schemaError)
        return drop(group, schemaErrorText(schemaError), say`Write it as ${'{ "hooks": [{ "type": … }] }'}.`);
      const matcher = asText(below(group, "matcher"));
      return itemsOf(below(group, "hooks")).flatMap((handler) => {
        const schemaError = HOOK_HANDLER(handler.value);
        if (schemaError) return drop(handler, schemaErrorText(schemaError));
        return isMap(handler) ? [{ event, matcher, handler }] : [];
      });
    });
  });
}

/** A guard that is malformed or misplaced, for which Claude Code applies nothing of the file that holds it. */
export function hooksError(data: Record<string, unknown>, freeFormKeys: readonly string[]): SchemaError | undefined {
  return mapBy((key) => {
    if (key === "hooks") return hooksShape;
    if (freeFormKeys.includes(key)) return undefined;
    const search = { groups: !HOOK_EVENTS.has(key), except: freeFormKeys, path: key };
    return shape(MISPLACED, (value) => !isGuardEntry([key, value]) && !hidesGuard(value, search));
  })(data);
}

const MISPLACED = 'free of hooks, which belong directly under "hooks" and a known event';

const hooksShape: Shape = (hooks) => {
  const isUnkeyed = Array.isArray(hooks) ? hooks.some(isRecord) || hooks.flat(64).some(isGuardOrGroup) : isGroup(hooks);
  if (isUnkeyed) return { path: [], wants: "an object whose keys are events" };
  return isRecord(hooks) ? mapBy(eventShape)(hooks) : undefined;
};

function eventShape(event: string): Shape {
  const hidesNone = shape(MISPLACED, (value) => !hidesGuard(value, { groups: false }));
  if (GUARD_EVENTS.includes(event))
    return onlyIf((groups) => groups !== null, listOf(both(hookGroup(HOOK_HANDLER), hidesNone)));
  if (HOOK_EVENTS.has(event)) return (groups) => (Array.isArray(groups) ? listOf(hidesNone) : hidesNone)(groups);
  return shape(MISPLACED, (value) => !hidesGuard(value, { groups: !Array.isArray(value) }));
}

const isGuardEntry = ([key, value]: [string, unknown]): boolean =>
  GUARD_EVENTS.includes(key) && value !== null && !(Array.isArray(value) && value.length === 0);

const isGuard = (value: unknown): boolean => isRecord(value) && Object.entries(value).some(isGuardEntry);
const isGuardOrGroup = (value: unknown): boolean => isGuard(value) || isGroup(value);

/** Whether it looks like `{ matcher, hooks }`. */
function isGroup(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const hasMatcher = "matcher" in value;
  if (!hasMatcher && Object.keys(value).some((key) => HOOK_EVENTS.has(key))) return false;
  if (Array.isArray(value.hooks)) return value.hooks.length > 0;
  return isRecord(value.hooks) && (hasMatcher || typeof value.hooks.type === "string");
}

interface Search {
  /** Whether a group counts, since under no event it could be meant as a guard. */
  groups: boolean;
  except?: readonly string[];
  isHandler?: boolean;
  path?: string;
}

/** Claude Code looks three levels down, and not inside a handler. */
function hidesGuard(value: unknown, search: Search, levels = 3): boolean {
  if (search.groups ? isGuardOrGroup(value) : isGuard(value)) return true;
  if (levels === 0) return false;
  if (Array.isArray(value)) return value.some((item) => hidesGuard(item, search, levels - 1));
  if (!isRecord(value) || (search.isHandler && typeof value.type === "string")) return false;
  return Object.entries(value).some(([key, child]) => {
    const groups = search.groups && !HOOK_EVENTS.has(key);
    const isHandler = key === "hooks" && Array.isArray(child);
    const path = `${search.path}.${key}`;
    if (search.except?.includes(key) || CLEANED_LISTS.test(path)) return false;
    return hidesGuard(child, { ...search, groups, isHandler, path }, levels - 1);
  });
}
