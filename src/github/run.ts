import { type getInput, info } from "@actions/core";
import type { context } from "@actions/github";
import { Failure } from "../base/failure";
import { plain, say } from "../base/prose";
import { failOnOf, loadPolicy, type PolicySources } from "../policy/load";
import type { RunningJob } from "../policy/own-jobs";
import type { Policy, PolicyText } from "../policy/types";
import type { Snapshot } from "../source/snapshot";
import { connect, type GitHub, type RepositoryName, unless } from "./client";
import { Snapshots } from "./snapshots";

type Context = typeof context;
type Inputs = typeof getInput;

/** A token is needed that the workflow did not give. */
export class MissingSecret extends Failure {}

/** What every part of one run of the Action works with. */
export interface Run {
  context: Context;
  job: RunningJob;
  github: GitHub;
  /** Present when the workflow gave a token that can read teams. */
  teams?: GitHub;
  repository: RepositoryName;
  snapshots: Snapshots;
  mayComment: boolean;
  policyAt(tip: Snapshot, change?: PolicySources["change"]): Promise<Policy>;
}

const connectAs = ({ apiUrl }: Context, token: string): Promise<GitHub> =>
  connect({ token, url: apiUrl, patience: 300, onWait: (notice) => info(plain(notice)) });

async function organisationPolicy(github: GitHub, context: Context, input: Inputs): Promise<PolicyText | undefined> {
  const [text, name, token] = [input("policy", { trimWhitespace: false }), input("policy-from"), input("policy-token")];
  if (!name) return text.trim() ? { name: "policy input", text } : undefined;
  if (text.trim()) throw new Failure(say`Set \`policy\` or \`policy-from\`, not both.`);
  const [, owner, repo, path, ref] = /^([^/]+)\/([^/]+)\/([^@]+)(?:@(.+))?$/.exec(name) ?? [];
  if (!owner || !repo || !path) {
    throw new Failure(say`\`policy-from\` must look like \`OWNER/REPO/PATH\` or \`OWNER/REPO/PATH@REF\`, not ${name}.`);
  }
  const reader = token ? await connectAs(context, token) : github;
  const reply = await reader.repos.getContent({ owner, repo, path, ref }).catch(unless(401, 403, 404));
  if (reply && "content" in reply.data && reply.data.encoding === "base64") {
    const isHere = `${owner}/${repo}`.toLowerCase() === `${context.repo.owner}/${context.repo.repo}`.toLowerCase();
    return { name, text: Buffer.from(reply.data.content, "base64").toString(), path: isHere ? path : undefined };
  }
  const unread = say`The organisation's policy ${name} cannot be read. Check the name`;
  if (token) throw new Failure(say`${unread}, and that \`policy-token\` may read that repository's contents.`);
  throw new MissingSecret(
    say`${unread}. A private repository needs \`policy-token\`, and runs for forks and Dependabot get no such secret.`,
  );
}

function runningJob({ repo, job }: Context): RunningJob {
  const { GITHUB_ACTION_REPOSITORY: action, GITHUB_WORKFLOW_REF: ref = "" } = process.env;
  const [, owner, name, path] = /^([^/]+)\/([^/]+)\/([^@]+)@/.exec(ref) ?? [];
  return { action: action || undefined, workflow: owner === repo.owner && name === repo.repo ? path : undefined, job };
}

export async function startRun(context: Context, input: Inputs): Promise<Run> {
  const github = await connectAs(context, input("github-token"));
  const teamToken = input("team-token");
  const organisation = organisationPolicy(github, context, input);
  // Fetched beside the first query. A failure surfaces where the policy is needed.
  organisation.catch(() => {});
  if (!/^(?:true|false)$/i.test(input("comment"))) throw new Failure(say`\`comment\` must be \`true\` or \`false\`.`);
  return {
    context,
    job: runningJob(context),
    github,
    teams: teamToken ? await connectAs(context, teamToken) : undefined,
    repository: context.repo,
    snapshots: new Snapshots(github),
    mayComment: input("comment").toLowerCase() === "true",
    policyAt: async (tip, change) =>
      loadPolicy(tip, { organisation: await organisation, failOn: failOnOf(input("fail-on")), change }),
  };
}
