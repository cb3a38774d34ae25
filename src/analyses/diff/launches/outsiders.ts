// What a change gives people without write access, where nothing stops them from starting a launch.
import { listOf } from "../../../base/json";
import { unread } from "../../../config/launches/placeholders";
import { outsidersTextsIn } from "../../../config/launches/workflows/expression-syntax";
import type { Launch } from "../../../config/types";
import { JOB_TOKENS, MAINTAINERS_TYPES, OUTSIDE_EVENTS } from "../../../facts/launches/action";
import { KEYS, THROUGH_VARIABLE } from "../../../facts/launches/options";
import { keepsOutsidersOut } from "./conditions";
import { isIgnored, type OptionEdit } from "./option-edits";

export const eventsOf = (launch: Launch | undefined): string[] => listOf(launch?.document.data.on).map(String);

export const isStartedFromOutside = (launch: Launch): boolean =>
  eventsOf(launch).some((event) => OUTSIDE_EVENTS.has(event));

/** Nothing checks that whoever causes one of its events has write access. */
export function isOpenToAnybody(launch: Launch): boolean {
  const { allowed_non_write_users: outsiders, [KEYS.noAccessCheck]: isUnchecked } = launch.document.data;
  return Boolean(outsiders || isUnchecked) && isStartedFromOutside(launch);
}

/** The `types` of each event that both sides have. An empty list stands for the event's default. */
export function typeEdits({ base, head }: OptionEdit): { event: string; before: string[]; after: string[] }[] {
  const typesOf = (launch: Launch | undefined, event: string): string[] =>
    listOf(launch?.document.data.types).flatMap((text) => String(text).split(`${event}: `).slice(1));
  return eventsOf(head)
    .filter((event) => eventsOf(base).includes(event))
    .map((event) => ({ event, before: typesOf(base, event), after: typesOf(head, event) }));
}

/** For `prompt` and `claude_args`: the texts of an outsider's that the option newly takes in, and no longer does. */
export function textEdits({ key, base, head }: OptionEdit): { gained: string[]; lost: string[] } | undefined {
  const routes = Object.entries<string>(THROUGH_VARIABLE).find((keys) => keys.includes(key));
  if (!routes) return undefined;
  const textsIn = (launch: Launch | undefined, keys: string[]): string[] => [
    ...new Set(keys.flatMap((it) => listOf(launch?.document.data[it])).flatMap((it) => outsidersTextsIn(String(it)))),
  ];
  const onlyIn = (one: Launch | undefined, other: Launch | undefined): string[] =>
    textsIn(one, [key]).filter((it) => !textsIn(other, routes).includes(it));
  return { gained: onlyIn(head, base), lost: onlyIn(base, head) };
}

const anybodyCanCause = (types: string[]): boolean =>
  types.length === 0 || types.some((type) => !MAINTAINERS_TYPES.has(type));

/** Another repository's steps are not read, so nothing shows that they check for write access. */
export const opensWrapper = ({ key, base, head }: OptionEdit): boolean =>
  key === "on" && head.form === "wrapper" && !!base && !isStartedFromOutside(base) && isStartedFromOutside(head);

/** Whether the edit lets an outsider start the launch, steer it, or have it act with another token. */
export function opensToOutsiders(edit: OptionEdit): boolean {
  const { key, gained, base, head } = edit;
  if (opensWrapper(edit)) return true;
  if (!isOpenToAnybody(head) || isIgnored(key, head)) return false;
  switch (key) {
    case "on":
      return gained.some(({ text }) => OUTSIDE_EVENTS.has(text));
    case "types":
      return typeEdits(edit).some(
        ({ event, before, after }) => OUTSIDE_EVENTS.has(event) && !anybodyCanCause(before) && anybodyCanCause(after),
      );
    case "if":
    case "needs":
      return !!base && !keepsOutsidersOut(head, base, key);
    case "github_token":
      // `permissions` says what the job's own token can do.
      return gained.some(({ text }) => !JOB_TOKENS.some((expression) => text === unread([expression])));
    default:
      return key === "prompt" || key === THROUGH_VARIABLE.prompt;
  }
}
