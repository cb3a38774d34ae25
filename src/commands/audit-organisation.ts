// Visits every repository of an organisation.
import { createHash } from "node:crypto";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { connect, reasonOf } from "../github/client";
import { type Listed, listRepositories, visitRepositories } from "../github/organisation";
import { loadPolicy } from "../policy/load";
import type { Policy, PolicyText } from "../policy/types";
import type { Organisation } from "../report/audit/organisation";
import { Snapshot } from "../source/snapshot";
import { progress } from "./options";

export interface Request {
  org: string;
  shard?: string;
  /** The organisation's, which each repository's own can only tighten. */
  policy?: PolicyText;
}

/** A rate limit lifts within the hour. */
const PATIENCE = 3600;

/** By a hash of the name, so that a repository created between two jobs moves no other to another shard. */
function shardOf(text = "1/1"): (repository: Listed) => boolean {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index < 1 || index > count)
    throw new Failure(say`${"--shard"} must be I/N with I from 1 to N, such as ${"2/4"}, not ${text}.`);
  return ({ repo }) => createHash("sha256").update(repo).digest().readUInt32BE() % count === index - 1;
}

export async function visitOrganisation<T>(
  { org, shard, policy }: Request,
  inspect: (snapshot: Snapshot, policy: Policy) => Promise<T>,
): Promise<Organisation<T>> {
  const isMine = shardOf(shard);
  const { GH_TOKEN, GITHUB_TOKEN, GITHUB_API_URL: url } = process.env;
  const token = GH_TOKEN || GITHUB_TOKEN;
  if (!token)
    throw new Failure(say`Set ${"GH_TOKEN"} or ${"GITHUB_TOKEN"} to a token that can read the repositories' contents.`);
  // A broken policy is refused once, before any request.
  await loadPolicy(new Snapshot("", new Map(), { read: async () => new Map() }), { organisation: policy });

  const github = await connect({ token, url, patience: PATIENCE, onWait: progress });
  const all = await listRepositories(github, org).catch((error) => Promise.reject(new Failure(reasonOf(error))));
  if (all.length === 0)
    throw new Failure(say`The token sees no repository in ${org} that is neither archived nor empty.`);
  const repositories = all.filter(isMine);

  const visit = async (snapshot: Snapshot): Promise<T> =>
    inspect(snapshot, await loadPolicy(snapshot, { organisation: policy }));
  const { results, failures }: Organisation<T> = { results: [], failures: [] };
  for await (const { repository, ...outcome } of visitRepositories(github, repositories, visit)) {
    const name = `${repository.owner}/${repository.repo}`;
    if ("failure" in outcome) failures.push({ name, ...outcome });
    else results.push({ name, ...outcome.result });
    const failure = "failure" in outcome ? say` failed: ${outcome.failure}` : [];
    progress(say`${results.length + failures.length}/${repositories.length} ${name}${failure}`);
  }
  return { results, failures };
}
