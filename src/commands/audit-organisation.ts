// `audit --org`: every repository of an organisation.
import { worstFirst } from "../analyses/audit/summary";
import type { Finding } from "../analyses/finding";
import { Failure } from "../base/failure";
import { digestOf, sha256 } from "../base/json";
import { listed, say } from "../base/prose";
import { connect, reasonOf } from "../github/client";
import { type Listed, listRepositories, visitRepositories } from "../github/organisation";
import { abilityOf, auditOf } from "../pipeline/audit";
import { loadPolicy } from "../policy/load";
import type { Policy, PolicyText } from "../policy/types";
import { CAN_COLUMNS, canRows } from "../report/audit/can";
import { type CsvRow, csvText, INVENTORY_COLUMNS } from "../report/audit/csv";
import { abilityJson } from "../report/audit/json";
import {
  type Organisation,
  organisationCanPage,
  organisationPage,
  summaryJson,
  summaryOf,
} from "../report/audit/organisation";
import { jsonText, plainText } from "../report/escape";
import { HEADER } from "../report/json";
import { sarifReport } from "../report/sarif";
import { Snapshot } from "../source/snapshot";
import type { Can, Format } from "./audit";
import { type Answer, print, progress } from "./options";
import { type Forms, render } from "./render";

interface Request {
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
  return ({ repo }) => sha256(repo).digest().readUInt32BE() % count === index - 1;
}

async function visitOrganisation<T>(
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

const repositoriesJson = <T>({ results, failures }: Organisation<T>, jsonOf: (result: T) => object): object[] => [
  ...failures.map(({ name, failure }) => ({ name, failure: plainText(failure) })),
  ...results.map(jsonOf),
];

/** By name, so that two files can be compared. A repository that failed gets a row, or it would look empty. */
function repositoriesCsv<T>(found: Organisation<T>, columns: string[], rowsOf: (result: T) => CsvRow[]): string {
  const failed = found.failures.map(({ name, failure }) => ({ repository: name, failure: plainText(failure) }));
  const rows = found.results.flatMap((result) => rowsOf(result).map((row) => ({ repository: result.name, ...row })));
  return csvText(["repository", ...columns, "failure"], [...failed, ...rows]);
}

/** One SARIF run holds them all, so each path starts with its repository. */
const placedFindings = ({ name, findings }: { name: string; findings: Finding[] }): Finding[] =>
  findings.map((finding) => ({ ...finding, id: digestOf([name, finding.id]), file: `${name}/${finding.file}` }));

/** The output is printed even when it is incomplete. */
async function answerFor({ failures }: Organisation<unknown>, answer: Answer): Promise<Answer> {
  if (failures.length === 0) return answer;
  await print(answer);
  throw new Failure(say`The report is incomplete: ${listed(failures.map(({ name }) => name))} could not be audited.`);
}

export async function auditOrganisation(request: Request, format: Format, can?: Can): Promise<Answer> {
  if (can) {
    const found = await visitOrganisation(request, (snapshot, policy) => abilityOf(snapshot, policy, can.calls));
    const forms: Forms = {
      page: () => organisationCanPage(can.text, found),
      json: () => jsonText({ ...HEADER, call: can.text, repositories: repositoriesJson(found, abilityJson) }),
      csv: () => repositoriesCsv(found, CAN_COLUMNS, canRows),
    };
    return answerFor(found, { output: render(forms, format) });
  }
  const [showsEdits, withInventory] = [format === "json", format === "json" || format === "csv"];
  const found = await visitOrganisation(request, async (snapshot, policy) =>
    summaryOf(await auditOf(snapshot, policy, { showsEdits }), withInventory),
  );
  const ranked = { ...found, results: found.results.toSorted((a, b) => worstFirst(a.counts, b.counts)) };
  const forms: Forms = {
    page: () => organisationPage(ranked),
    json: () => jsonText({ ...HEADER, repositories: repositoriesJson(ranked, summaryJson) }),
    csv: () => repositoriesCsv(found, INVENTORY_COLUMNS, ({ inventory = [] }) => inventory),
    sarif: () => sarifReport(ranked.results.flatMap(placedFindings)),
  };
  return answerFor(found, { output: render(forms, format), blocks: found.results.some(({ blocks }) => blocks) });
}
