import { createHash } from "node:crypto";
import { type Standing, type Summary, summaryOf, worstFirst } from "../analyses/audit/summary";
import type { Finding } from "../analyses/finding";
import { Failure } from "../base/failure";
import { digestOf } from "../base/json";
import { listed, say } from "../base/prose";
import { connect, reasonOf } from "../github/client";
import { type Listed, listRepositories, visitRepositories } from "../github/organisation";
import { auditOf } from "../pipeline/audit";
import { loadPolicy } from "../policy/load";
import type { PolicyText } from "../policy/types";
import { organisationJson } from "../report/audit/json";
import { pageMarkdown } from "../report/audit/markdown";
import { organisationPage } from "../report/audit/organisation";
import { pageText } from "../report/audit/text";
import { wantsColour } from "../report/colour";
import { sarifReport } from "../report/sarif";
import { Snapshot } from "../source/snapshot";
import { type Answer, type Format, progress } from "./options";

interface Request {
  org: string;
  shard?: string;
  format: Format;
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

/** One run holds them all, so each path starts with its repository. */
const placedFindings = (standing: Standing): Finding[] =>
  ("summary" in standing ? standing.summary.findings : []).map((finding) => ({
    ...finding,
    id: digestOf([standing.name, finding.id]),
    file: `${standing.name}/${finding.file}`,
  }));

export async function auditOrganisation({ org, shard, format, policy }: Request): Promise<Answer> {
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

  const visit = async (snapshot: Snapshot): Promise<Summary> =>
    summaryOf(await auditOf(snapshot, await loadPolicy(snapshot, { organisation: policy })));
  const standings: Standing[] = [];
  for await (const { repository, ...outcome } of visitRepositories(github, repositories, visit)) {
    const name = `${repository.owner}/${repository.repo}`;
    standings.push("failure" in outcome ? { name, ...outcome } : { name, summary: outcome.result });
    progress(
      say`${standings.length}/${repositories.length} ${name}${"failure" in outcome ? say` failed: ${outcome.failure}` : []}`,
    );
  }
  standings.sort(worstFirst);
  const render = {
    text: () => pageText(organisationPage(standings), wantsColour(process.stdout)),
    markdown: () => pageMarkdown(organisationPage(standings)),
    json: () => organisationJson(standings),
    sarif: () => sarifReport(standings.flatMap(placedFindings)),
  };
  const output = render[format]();
  const failed = standings.filter((standing) => "failure" in standing).map(({ name }) => name);
  if (failed.length === 0)
    return { output, blocks: standings.some((each) => "summary" in each && each.summary.blocks) };
  process.stdout.write(output);
  throw new Failure(say`The report is incomplete: ${listed(failed)} could not be audited.`);
}
