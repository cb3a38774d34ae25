// The sets of calls that need no person, each under the principal that brings it.
import { remember } from "../../base/collections";
import type { Channel } from "../../claude/channels";
import { RANK } from "../../claude/decision";
import type { Step } from "../../claude/order";
import type { Permissions } from "../../claude/permissions";
import type { Clause, Clauses } from "../../claude/rule-list";
import type { Declared } from "../../config/document";
import { DEFAULT_AGENT } from "../../facts/tools";
import type { Principal } from "./principals";

interface Grant extends Principal {
  channel: Channel;
  step: Step;
  set: Clauses;
}

/** Nobody gets more from the settings' rules than these do, when nothing limits their tools. */
const standsForAll = ({ who, permissions: { actor } }: Principal): boolean =>
  (who.as === "main" || who.as === `agent:${DEFAULT_AGENT}`) && !actor.limits.only && !actor.limits.never?.length;

/** What the main thread has does not come again for the agents and skills that inherit it. */
export function* grantsOf(principals: Principal[], channels: readonly Channel[]): Generator<Grant> {
  const inherited = new Map<string, Set<Clauses>>();
  for (const principal of principals.toSorted((a, b) => Number(standsForAll(b)) - Number(standsForAll(a)))) {
    const { who, permissions } = principal;
    for (const channel of channels.filter((each) => permissions.has(each))) {
      for (const step of permissions.steps(channel).filter(({ decision }) => RANK[decision] >= RANK.classifier)) {
        const known = remember(inherited, `${who.cwd}\0${channel.name}\0${step.name}`, () => new Set<Clauses>());
        for (const set of step.sets.filter((each) => !known.has(each))) {
          if (standsForAll(principal)) known.add(set);
          yield { ...principal, channel, step, set };
        }
      }
    }
  }
}

/** The line behind a grant. What Claude Code allows by itself has none. */
export const lineBehind = ({ source }: Clause, step: Step, { actor }: Permissions): Declared<string> | undefined =>
  step.name === "mode" || step.decision === "classifier" ? (source ?? actor.mode) : source;
