// Findings that come in addition to a cause's own: it skips an approval, breaks the policy, or is held back.
import { listed, ours, type Prose, say } from "../../../base/prose";
import { comparable } from "../../../claude/channels";
import type { Clause } from "../../../claude/rule-list";
import { builtInTargets, ruleTarget, type Target } from "../../../claude/targets";
import { matches, overlaps } from "../../../engine/patterns/pattern";
import type { Standards } from "../../change";
import { type Finding, finding } from "../../finding";
import { editOf } from "./causes";
import { exampleOf } from "./effects";
import type { Inquiry } from "./inquiry";
import type { Move } from "./proof";
import type { Shifts } from "./shifts";

interface Targets {
  approval: Target[];
  forbidden: Target[];
}

export const targetsOf = ({ approvalTargets, forbid }: Standards): Targets => ({
  approval: [...approvalTargets.map(({ rule, reason }) => ruleTarget(rule, reason)), ...builtInTargets()],
  forbidden: forbid.map(({ rule }) => ruleTarget(rule)),
});

interface Hit {
  key: string;
  words: Prose;
  move: Move;
}

function hitsOf(inquiry: Inquiry, targets: Target[]): Hit[] {
  // Skills list the read tools out of habit. The cause's own finding shows how far that reaches.
  const [{ clause, channel }] = inquiry.cause.shifts;
  const isHabit = inquiry.contest.skill !== undefined && clause.isWholeTool && channel.family === "read";
  return targets.flatMap((target) => {
    const move = inquiry.reaches(target, isHabit && target.isBuiltIn ? "read" : undefined);
    const reason = target.reason ? say` (${target.reason})` : [];
    const words = target.isBuiltIn ? ours(target.name) : say`calls that match ${target.name}${reason}`;
    return move ? [{ key: target.name, words, move }] : [];
  });
}

/** The base's own ask rules are targets too. Each that this cause gets past must be gone. */
function askHits(inquiry: Inquiry, shifts: Shifts): Hit[] {
  const { cause, contest } = inquiry;
  for (const shift of cause.shifts) {
    if (shift.isNew) continue;
    const lifted = [contest, contest.main ?? []]
      .flat()
      .flatMap((each) => shifts.indexed(each, false, shift.channel)?.meeting(shift.pattern) ?? []);
    for (const { pattern, clause, step } of lifted) {
      const move = step === "ask" && inquiry.prove(shift, { pattern, examples: [] });
      if (!move) continue;
      const rule = clause.source === cause.origin ? say`it` : (clause.source?.value ?? "");
      return [{ key: pattern.key, words: say`calls that match ${rule}`, move }];
    }
  }
  return [];
}

export function breachFindings(inquiry: Inquiry, cause: Finding, targets: Targets, shifts: Shifts): Finding[] {
  const report = (kind: "approval-bypass" | "forbidden", hits: Hit[], message: (what: Prose) => Prose): Finding[] => {
    const [first] = hits;
    if (!first) return [];
    const { file, line, side, principal, fix } = cause;
    const example = hits.map(({ move }) => exampleOf(move, inquiry.contest)).find(Boolean);
    const isAnyCommand = cause.kind === "command" && cause.severity === "critical";
    const what = listed(
      hits.map(({ words }) => words),
      isAnyCommand ? 3 : 6,
    );
    const edit = isAnyCommand ? cause.message : say`${editOf(inquiry.cause, inquiry.contest).words}.`;
    const identity = [cause.id, hits.map(({ key }) => key)];
    const common = { file, line, side, principal, fix, example, identity, cause: cause.id };
    return [
      finding({ kind, direction: "widened", severity: "critical", message: say`${edit} ${message(what)}`, ...common }),
    ];
  };
  const approvals = hitsOf(inquiry, targets.approval);
  return [
    ...report(
      "forbidden",
      hitsOf(inquiry, targets.forbidden),
      (what) => say`The policy forbids auto-approving ${what}.`,
    ),
    ...report("approval-bypass", approvals.length > 0 ? approvals : askHits(inquiry, shifts), (what) =>
      inquiry.contest.launch?.prompts === "canUseTool"
        ? say`${"canUseTool"} is no longer called before ${what}.`
        : say`No person is asked before ${what}.`,
    ),
  ];
}

/** An ask rule that overlaps a new allow rule, and wins. */
export function askThatHolds({ contest, cause }: Inquiry): Clause | undefined {
  const [{ channel, pattern, step, isNew }] = cause.shifts;
  if (step !== "allow" || !isNew) return undefined;
  const isHeldBy = ({ pattern: ask }: Clause): boolean =>
    // Nearly any two path rules share some far-fetched path, so for paths only the plain cases count.
    channel.subject === "path"
      ? matches(ask, comparable(channel, pattern.sample)) || matches(pattern, comparable(channel, ask.sample))
      : overlaps(ask, pattern);
  const asks = contest.after.steps(channel).filter(({ name }) => name === "ask");
  return asks.flatMap(({ sets }) => sets.flatMap((set) => set.meeting(pattern))).find(isHeldBy);
}
