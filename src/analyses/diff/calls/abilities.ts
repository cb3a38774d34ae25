// What a principal could already do with no prompt. A grant that adds nothing to that is no new ability.

import { remember } from "../../../base/collections";
import { channelNamed } from "../../../claude/channels";
import { fixedStart, probesOf } from "../../../claude/command-effects";
import { setsOf } from "../../../claude/order";
import type { Permissions } from "../../../claude/permissions";
import type { Clause, Clauses } from "../../../claude/rule-list";
import { type Target, withoutExceptions } from "../../../claude/targets";
import { EVERYTHING, FILLER, type Pattern } from "../../../engine/patterns/pattern";
import { programName } from "../../../reach/programs";
import type { Witness } from "../../witness";
import type { Cause } from "./cause";

/** An approval target counts these as one call. */
const FILE_TOOLS = ["Write", "Edit"];

/** With the shell's redirects, they are one ability. */
const WAYS_TO_WRITE = [...FILE_TOOLS, "ShellWrite"];

const opens = (permissions: Permissions, tool: string, path: string): boolean =>
  permissions.ruling(tool, path).decision === "allow";

const anyCommand = new WeakMap<Permissions, Clause[]>();

/** The first clause that lets the principal run any command with no prompt. */
export function anyCommandClause(permissions: Permissions): Clause | undefined {
  const isOpen = ({ pattern }: Clause): boolean => probesOf(pattern).runs.some((probe) => permissions.allows(probe));
  return remember(anyCommand, permissions, () =>
    permissions
      .order(channelNamed("Bash"))
      .rows.filter(({ name, decision }) => decision === "allow" && name !== "harmless")
      .flatMap(({ sets }) => sets.flatMap(({ items }) => items.find(isOpen) ?? [])),
  )[0];
}

/** A rule's text up to its first wildcard, with the program under its name in the table. */
const plainStartOf = (rule: Pattern): string => (fixedStart(rule) ?? "").replace(/^\S+(?= )/, programName);

/** The rule that already allowed all of the cause's commands under another name of their program, with no exception. */
export function sameProgramClause({ pair, changed: [{ channel, clause, how }, ...others] }: Cause): Clause | undefined {
  if (how !== "added" || others.length > 0) return undefined;
  const order = pair.before.order(channel);
  const start = plainStartOf(clause.pattern);
  const covers = ({ pattern }: Clause): boolean =>
    pattern.sample === `${fixedStart(pattern)}${FILLER}` &&
    plainStartOf(pattern).endsWith(" ") &&
    start.startsWith(plainStartOf(pattern)) &&
    probesOf(pattern).runs.some((probe) => pair.before.allows(probe)) &&
    !setsOf(order, "deny", "ask").some((set) => set.meeting(pattern).length > 0);
  return setsOf(order, "allow").flatMap(({ items }) => items.find(covers) ?? [])[0];
}

const allowsAnyCommand = (permissions: Permissions): boolean => anyCommandClause(permissions) !== undefined;

/** Whether the principal can write the absolute `path` with no prompt, by any means. */
const canWritePath = (permissions: Permissions, path: string): boolean =>
  WAYS_TO_WRITE.some((name) => opens(permissions, name, path)) || allowsAnyCommand(permissions);

/** Any file of the project stands for the others. */
export const canWriteInProject = (permissions: Permissions): boolean =>
  canWritePath(permissions, permissions.resolvePath(FILLER));

/** The paths that rules or the mode open to one of `tools`, as far as they may meet `near`. */
function openPaths(permissions: Permissions, tools: readonly string[], near: Pattern): Pattern[] {
  const meeting = (sets: Clauses[]): Pattern[] =>
    sets.flatMap((set) => set.meeting(near).map(({ pattern }) => pattern));
  return tools.flatMap((tool) => {
    const channel = channelNamed(tool);
    const order = permissions.order(channel);
    const grants = order.rows.flatMap(({ name, decision, sets }) =>
      decision === "allow" && name !== "memory" ? sets : [],
    );
    const granted = permissions.has(channel) ? meeting(grants) : [];
    const guards = granted.length > 0 ? meeting(setsOf(order, "deny", "ask", "fence")) : [];
    return granted.map((pattern) => withoutExceptions(pattern, guards));
  });
}

/** Whether the call writes a path that Write or Edit could already write with no prompt. */
export const wasOpen = ({ changed, subject }: Witness, before: Permissions): boolean =>
  changed.channel.family === "write" && FILE_TOOLS.some((tool) => opens(before, tool, subject));

/** `target`, less the paths that Write or Edit could already write with no prompt. */
export function lessOpenPaths(target: Target, before: Permissions): Target {
  const patternsOn: Target["patternsOn"] = (channel, rule) => {
    const patterns = target.patternsOn(channel, rule);
    if (channel.family !== "write") return patterns;
    return patterns.map((pattern) => withoutExceptions(pattern, openPaths(before, FILE_TOOLS, pattern)));
  };
  return { ...target, patternsOn };
}

/** Whether every path that the cause opens could be written with no prompt before, in another way. */
export function opensNoNewPath(cause: Cause, rise: Witness): boolean {
  const { before } = cause.pair;
  if (!canWritePath(before, rise.subject)) return false;
  if (allowsAnyCommand(before)) return true;
  return cause.changed.every((changed) => {
    if (changed.channel.family !== "write") return true;
    const region = withoutExceptions(EVERYTHING, openPaths(before, WAYS_TO_WRITE, changed.clause.pattern));
    const { rise: other, isTooComplex } = cause.ask(changed, { region });
    return !other && !isTooComplex;
  });
}
