// Everything that a tool call can show. It asks about every principal (principals.ts), shares work between equal
// questions (questions.ts), searches each cause (cause.ts), and only then folds repeats (repeats.ts).
import { Failure } from "../../../base/failure";
import { say } from "../../../base/prose";
import { Model } from "../../../claude/model";
import { MissingObject } from "../../../source/snapshot";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import { arrivalFindings, readOnlyBreaches } from "./agent-tools";
import { CallFindings } from "./findings";
import { hiddenGrantFindings } from "./namesakes";
import { agentTerms, type Principal, type PrincipalPair, Principals, pairOf, sessionsOf } from "./principals";
import { skillStartFindings } from "./skill-starts";

export async function callFindings(change: Change, { withNarrowings = true } = {}): Promise<Finding[]> {
  try {
    const findings = await search(change, withNarrowings);
    const hasInvalidFile = [...change.base.settings, ...change.head.settings].some(({ fault }) => fault);
    return hasInvalidFile ? (await import("./voided")).withVoidedFiles(change, findings) : findings;
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof MissingObject) throw error;
    const { snapshot, settings } = change.head;
    const place = { file: settings[0]?.document.file ?? ".claude", line: 1 };
    const message = say`This change is too large to analyse: ${error.reason}. Split it up.`;
    // No approval clears what `forbid` could not check.
    const kind = change.policyOptions.forbid.length > 0 ? "forbidden" : "undecided";
    return [finding({ kind, direction: "review", severity: "critical", message, identity: [snapshot.name], ...place })];
  }
}

/** Agents whose files say the same, before and after, are one question. */
const agentQuestion = ({ agent, was, cwd, mode }: Principal): string | undefined =>
  agent?.head && (agent.base || was)
    ? [cwd, mode, agent.base ? agentTerms(agent.base) : was, agentTerms(agent.head)].join("\0")
    : undefined;

async function search(change: Change, withNarrowings: boolean): Promise<Finding[]> {
  const models = { base: new Model(change.base), head: new Model(change.head) };
  const calls = new CallFindings(change, models);
  const principals = new Principals(change, models);
  const findings = [arrivalFindings(change, models), readOnlyBreaches(change, models), await calls.approvedEdits()];
  const edited: PrincipalPair[] = [];
  const quiet = new Set<string | undefined>();

  async function ask(principal: Principal): Promise<void> {
    const pair = pairOf(models, principal);
    if (!pair) return;
    const found = await calls.widenings(pair);
    findings.push(found);
    if (found.length === 0 && pair.isUnedited) quiet.add(agentQuestion(principal) ?? "");
    // Having less than the one that it is compared with is no narrowing for a new principal.
    const isNew = pair.was !== undefined && !(pair.agent ?? pair.skill)?.base;
    const asWritten = pair.formerLaunch && pairOf(models, { ...principal, formerLaunch: undefined });
    if (!isNew && !pair.isUnedited) edited.push(asWritten ?? pair);
  }
  const sessions = sessionsOf(change, models);
  for (const session of sessions) {
    for (const principal of principals.in(session)) {
      if (!calls.questions.followsHost(principal) && !quiet.has(agentQuestion(principal))) await ask(principal);
    }
  }
  for (const principal of principals.launches(sessions)) await ask(principal);
  findings.push(await skillStartFindings(change, models, calls), hiddenGrantFindings(change, models.head));
  // Narrowings come last, since they share the work limit.
  for (const pair of withNarrowings ? edited : []) findings.push(await calls.narrowings(pair));
  return findings.flat();
}
