import { listed, type Prose, say } from "../base/prose";
import { covers } from "../claude/coverage";
import { approversOf, failOnAmong, isLater, isLooser } from "./combine";
import { globsBeyond } from "./globs";
import type { FailOn, Terms } from "./types";

/** One key, and how it lets more through. */
interface Loosening {
  key: keyof Terms;
  /** What was added or removed. */
  values: unknown[];
  effect: Prose;
}

function rulesBeyond(rules: string[], others: string[]): string[] {
  const known = new Set(others);
  return rules.filter((rule) => !known.has(rule) && !covers(others, rule));
}

const targetsOf = (terms: Terms): string[] => terms["approval-targets"]?.map(({ rule }) => rule) ?? [];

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
    "approval-targets": [
      rulesBeyond(targetsOf(before), [...targetsOf(after), ...(after.forbid ?? [])]),
      (them) => say`\`approval-targets\` no longer covers ${them}`,
    ],
    forbid: [rulesBeyond(before.forbid ?? [], after.forbid ?? []), (them) => say`\`forbid\` no longer covers ${them}`],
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
    waivers: [newWaivers(before, after), (them) => say`it waives ${them}`],
  };
  return Object.entries(changes).flatMap(([key, [values, effect]]) =>
    values.length > 0 ? [{ key: key as keyof Terms, values: values.toSorted(), effect: effect(listed(values)) }] : [],
  );
}
