import { type Prose, say } from "../base/prose";
import type { Approvers, Policy } from "../policy/types";
import { unless } from "./client";
import type { Pull } from "./pull";
import type { Review } from "./reviews";
import type { Run } from "./run";

export const isTeam = (approver: string): boolean => approver.includes("/");

async function isMember(run: Run, team: string, username: string): Promise<boolean> {
  const [org = "", team_slug = ""] = team.split("/");
  const reply = await run.teams?.teams
    .getMembershipForUserInOrg({ org, team_slug, username })
    .catch(unless(401, 403, 404));
  return reply?.data.state === "active";
}

async function belongs(run: Run, review: Review, login: string, approvers: Approvers): Promise<boolean> {
  if (approvers === "write-access") return review.authorCanPushToRepository;
  if (approvers.includes(login.toLowerCase())) return true;
  return (await Promise.all(approvers.filter(isTeam).map((team) => isMember(run, team, login)))).includes(true);
}

/** Whether this person may clear findings of their own making. */
export const maySelfApprove = (
  { selfApprovers }: Policy,
  pull: Pull,
  login: string | undefined,
  canPush: boolean,
): boolean =>
  selfApprovers === "write-access" ? canPush : selfApprovers === "owner" && login !== undefined && login === pull.owner;

function objectionToAcceptance(pull: Pull, policy: Policy, review: Review): Prose | undefined {
  if (review.editor && review.editor.login !== pull.author) return say`somebody else has edited it`;
  if (maySelfApprove(policy, pull, pull.author, review.authorCanPushToRepository)) return undefined;
  return policy.selfApprovers === "write-access"
    ? say`they have no write access`
    : say`the policy does not say \`self-approval: true\``;
}

/** Why this approval, or this acceptance by the author, does not count. Undefined if it does. */
export async function objectionTo(run: Run, pull: Pull, policy: Policy, review: Review): Promise<Prose | undefined> {
  if (review.author?.__typename !== "User") return say`only a person can approve`;
  const { login } = review.author;
  if (pull.hasGaps) return say`GitHub left out a review or an event that may have ended it, so run this again`;
  if (review.submittedAt <= (pull.retargetedAt ?? "")) return say`the base branch was changed after it`;
  if (review.state === "COMMENTED") return objectionToAcceptance(pull, policy, review);
  if (login === pull.author) return say`an author cannot approve their own change`;
  for (const approvers of policy.approvers) {
    if (await belongs(run, review, login, approvers)) continue;
    if (approvers === "write-access") return say`they have no write access`;
    if (!approvers.some(isTeam)) return say`they are not among the approvers`;
    return say`they are not a listed approver, or in a listed team that \`team-token\` can read`;
  }
  return undefined;
}
