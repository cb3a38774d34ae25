import { reaches } from "../analyses/finding";
import { canonical, isRecord, listOf, textOf } from "../base/json";
import { listed, type Prose, say } from "../base/prose";
import { covers } from "../claude/coverage";
import { approversOf, failOnAmong, forbiddenBy, isLater, isLooser, selfApproversOf } from "./combine";
import { globsBeyond } from "./globs";
import { type FailOn, type Forbidden, SELF_APPROVERS, type SeverityRule, type Terms, TREAT_AS } from "./types";

/** One key, and how it lets more through. */
interface Loosening {
  key: keyof Terms;
  /** What was added or removed. */
  values: unknown[];
  effect: Prose;
}

/** The rules of `before` that `after` does not cover or, where only new exceptions are the cause, those. */
function callsLost(before: Forbidden[], after: Forbidden[]): string[] {
  const beyond = (entries: Forbidden[], others: Forbidden[]): Forbidden[] => {
    const known = new Set(others.map(canonical));
    return entries.filter((entry) => !known.has(canonical(entry)));
  };
  const rulesOf = (entries: Forbidden[]): string[] => entries.map(({ rule }) => rule);
  const withoutExceptions = rulesOf(after.filter(({ except }) => !except?.length));
  return beyond(before, after).flatMap(({ rule, except = [] }) => {
    const isNew = (exception: string): boolean => !covers([...except, ...withoutExceptions], exception);
    if (covers([...rulesOf(after.filter((entry) => !entry.except?.some(isNew))), ...except], rule)) return [];
    const exceptions = beyond(after, before).flatMap((entry) => entry.except?.filter(isNew) ?? []);
    return exceptions.length > 0 && covers(rulesOf(after), rule) ? exceptions : [rule];
  });
}

const targetsOf = (terms: Terms): Forbidden[] => terms["approval-targets"]?.map(({ rule }) => ({ rule })) ?? [];

/** An entry sets a severity whatever it was, so one that does not block may lower, and one that blocks may raise. */
function severitiesLowered(before: Terms, after: Terms, was: FailOn, now: FailOn): string[] {
  const blocks = ({ severity }: SeverityRule, failOn: FailOn): boolean =>
    reaches(severity, failOn === "never" ? "critical" : failOn);
  const [earlier, later] = [before.severities ?? [], after.severities ?? []];
  const pathsBeyond = (entry: SeverityRule, others: SeverityRule[]): string[] => {
    const covered = others.flatMap(({ kind, paths = ["**"] }) => (kind === entry.kind ? paths : []));
    return globsBeyond(entry.paths ?? ["**"], covered).map((glob) => `${entry.kind} in ${glob}`);
  };
  const blocking = later.filter((entry) => blocks(entry, now));
  const noLongerRaised = earlier.flatMap((entry) => (blocks(entry, was) ? pathsBeyond(entry, blocking) : []));
  const newlyLowered = later.flatMap((entry) => {
    const asLow = earlier.filter(({ severity }) => reaches(entry.severity, severity));
    return pathsBeyond(entry, [...blocking, ...asLow]);
  });
  return [...new Set([...noLongerRaised, ...newlyLowered])];
}

/** Each scalar in a value, with the keys that lead to it. A list's entry is a whole. */
function leavesOf(value: unknown, path: string[] = []): string[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
  return listOf(value).map((item) => `${path.join(".")}: ${textOf(item)}`);
}

/** A managed deny hides a grant, and so does a managed allow that was there first. So every addition counts. */
function newManagedSettings(before: Terms, after: Terms): string[] {
  const known = new Set(leavesOf(before["managed-settings"]?.data));
  return leavesOf(after["managed-settings"]?.data).filter((leaf) => !known.has(leaf));
}

function newSelfApprovers(before: Terms, after: Terms): string[] {
  const was = selfApproversOf({ ...after, "self-approval": before["self-approval"] });
  const now = selfApproversOf(after);
  return SELF_APPROVERS.indexOf(now) > SELF_APPROVERS.indexOf(was) ? [now] : [];
}

function newApprovers(before: Terms, after: Terms): string[] {
  const [was, now] = [approversOf(before), approversOf(after)];
  if (now === "write-access") return was === now ? [] : ["anyone with write access"];
  // A name may be anybody's, so even a first list can let in somebody who has no write access.
  return now.filter((name) => was === "write-access" || !was.includes(name));
}

function newWaivers(before: Terms, after: Terms): string[] {
  const held = new Map(before.waivers?.map(({ id, expires }) => [id, expires]));
  const longer = after.waivers?.filter(({ id, expires }) => expires > (held.get(id) ?? "")) ?? [];
  return longer.map(({ id, expires }) => `${id} until ${expires}`);
}

/** Every way in which `after` lets through something that `before` does not. */
export function looseningsOf(before: Terms, after: Terms, input?: FailOn): Loosening[] {
  const [was, now] = [failOnAmong(before["fail-on"], input), failOnAmong(after["fail-on"], input)];
  const oldest = after["min-claude-version"];
  const lost = (key: "read-only-agents" | "sdk-files"): string[] => globsBeyond(before[key] ?? [], after[key] ?? []);

  const changes: Record<keyof Terms, [values: string[], effect: (values: Prose) => Prose]> = {
    "fail-on": [isLooser(now, was) ? [now] : [], (it) => say`\`fail-on\` goes from ${was} to ${it}`],
    approvers: [newApprovers(before, after), (them) => say`${them} can now approve`],
    "self-approval": [
      newSelfApprovers(before, after),
      () =>
        after["self-approval"]
          ? say`an author with write access can now accept their own findings`
          : say`the owner of a personal repository can now accept their own findings`,
    ],
    severities: [severitiesLowered(before, after, was, now), (them) => say`\`severities\` may let ${them} pass`],
    "approval-targets": [
      callsLost(targetsOf(before), [...targetsOf(after), ...forbiddenBy(after)]),
      (them) => say`\`approval-targets\` no longer covers ${them}`,
    ],
    forbid: [callsLost(forbiddenBy(before), forbiddenBy(after)), (them) => say`\`forbid\` no longer covers ${them}`],
    "read-only-agents": [lost("read-only-agents"), (them) => say`\`read-only-agents\` no longer covers ${them}`],
    "min-claude-version": [
      oldest && isLater(oldest, before["min-claude-version"]) ? [oldest] : [],
      (it) => say`what only releases before ${it} honour is no longer reported`,
    ],
    "ignore-paths": [
      globsBeyond(after["ignore-paths"] ?? [], before["ignore-paths"] ?? []),
      (them) => say`configuration in ${them} is no longer analysed`,
    ],
    "sdk-files": [lost("sdk-files"), (them) => say`Agent SDK code in ${them} is no longer analysed`],
    "treat-as": [
      TREAT_AS.flatMap((key) => globsBeyond(before["treat-as"]?.[key] ?? [], after["treat-as"]?.[key] ?? [])),
      (them) => say`\`treat-as\` no longer covers ${them}`,
    ],
    "managed-settings": [
      newManagedSettings(before, after),
      (them) => say`it assumes that the administrator deploys ${them}, which can hide a widening`,
    ],
    waivers: [newWaivers(before, after), (them) => say`it waives ${them}`],
  };
  return Object.entries(changes).flatMap(([key, [values, effect]]) =>
    values.length > 0 ? [{ key: key as keyof Terms, values: values.toSorted(), effect: effect(listed(values)) }] : [],
  );
}
