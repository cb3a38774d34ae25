// The sets of calls that need no person, each under the principal that brings it.
import type { Channel } from "../../claude/channels";
import type { Order, Step } from "../../claude/order";
import type { Permissions } from "../../claude/permissions";
import type { Clause, Clauses } from "../../claude/rule-list";
import type { Declared } from "../../config/document";
import { DEFAULT_AGENT } from "../../facts/tools";
import { NEEDS_NOBODY } from "../witness";
import type { Principal } from "./principals";

interface Grant extends Principal {
  channel: Channel;
  step: Step;
  set: Clauses;
}

/**
 * What a principal only inherits is left out, so that it is not listed twice. An agent inherits a table that the main
 * thread or the default subagent has too. A skill inherits all but its own rules.
 */
export function* grantsOf(principals: Principal[], channels: readonly Channel[]): Generator<Grant> {
  const asked = new Set<Order>();
  const isHost = ({ who }: Principal): number => Number(who.as === "main" || who.as === `agent:${DEFAULT_AGENT}`);
  for (const principal of principals.toSorted((a, b) => isHost(b) - isHost(a))) {
    const { who, permissions } = principal;
    for (const channel of channels) {
      const own = who.as.startsWith("skill:") && !principal.isForked ? permissions.ownClauses(channel) : undefined;
      if (own?.length === 0 || !permissions.has(channel)) continue;
      const order = permissions.order(channel);
      if (asked.has(order)) continue;
      if (isHost(principal)) asked.add(order);
      for (const step of order.rows.filter(({ level }) => level >= NEEDS_NOBODY)) {
        for (const set of step.sets.filter((each) => own?.includes(each) ?? true))
          yield { ...principal, channel, step, set };
      }
    }
  }
}

/** The line behind a grant. What Claude Code allows by itself has none. */
export const lineBehind = ({ source }: Clause, step: Step, { actor }: Permissions): Declared<string> | undefined =>
  step.name === "mode" || step.decision === "classifier" ? (source ?? actor.mode) : source;
