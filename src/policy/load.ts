import { Failure } from "../base/failure";
import { listed, type Prose, say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import { combine } from "./combine";
import { emptyPolicy, FAIL_ON, type FailOn, type Policy, type PolicyFile, type PolicyText, type Terms } from "./types";

export const POLICY_FILE = ".github/claude-permdiff.yml";
const SPELLINGS = [POLICY_FILE, ".github/claude-permdiff.yaml"];

export interface PolicySources {
  organisation?: PolicyText;
  /** Read in place of the repository's own. */
  replacement?: PolicyText;
  failOn?: FailOn;
  /** The change under review. It may go ahead under a broken policy only if it repairs it. */
  change?: { base: Snapshot; head: Snapshot };
}

/** The `fail-on` input, which is empty when it is not set. */
export function failOnOf(input: string): FailOn | undefined {
  const failOn = FAIL_ON.find((choice) => choice === input);
  if (failOn || input === "") return failOn;
  throw new Failure(say`\`fail-on\` must be one of ${listed(FAIL_ON)}, not ${input}.`);
}

// Most repositories have no policy, and so never load its reader.
const parsePolicy = async (file: string, text: string): Promise<PolicyFile> =>
  (await import("./parse")).parsePolicy(file, text);

/** Changes exactly when the policy does. */
export const policyIdOf = ({ entries }: Snapshot): string => JSON.stringify(SPELLINGS.map((path) => entries.get(path)));

export async function policyFileAt(snapshot: Snapshot, file: string): Promise<PolicyFile> {
  if (!snapshot.entries.has(file)) return emptyPolicy(file);
  const isFile = snapshot.hasFile(file);
  const text = isFile ? (await snapshot.read([file])).get(file) : undefined;
  if (text === undefined) return emptyPolicy(file, isFile ? say`it is too large` : say`it must be a file, not a link`);
  return parsePolicy(file, text);
}

/** The repository's own policy. */
export async function policyIn(snapshot: Snapshot): Promise<PolicyFile> {
  const [file = POLICY_FILE, second] = SPELLINGS.filter((path) => snapshot.entries.has(path));
  const policy = await policyFileAt(snapshot, file);
  if (second) policy.faults.push({ line: 1, reason: say`${second} exists as well, and there can be only one` });
  return policy;
}

/** The first few faults, as sentences. */
export const faultsOf = ({ faults }: PolicyFile): Prose =>
  faults.slice(0, 3).flatMap(({ line, reason }) => say` Line ${line}: ${reason}.`);

export async function validTerms({ name, text }: PolicyText): Promise<Terms> {
  const policy = await parsePolicy(name, text);
  if (policy.faults.length > 0) throw new Failure(say`The policy ${name} is not valid.${faultsOf(policy)}`);
  return policy.terms;
}

/** The policy in force. `tip` is the base branch's, so that a change cannot loosen its own check. */
export async function loadPolicy(tip: Snapshot, sources: PolicySources = {}): Promise<Policy> {
  const { replacement, failOn, change } = sources;
  const organisation = sources.organisation && (await validTerms(sources.organisation));
  const inForce = (terms: Terms): Policy => ({
    ...combine(organisation, terms, failOn),
    organisationFile: sources.organisation?.path,
  });
  if (replacement) return inForce(await validTerms(replacement));

  const own = await policyIn(tip);
  const policy = inForce(own.terms);
  if (own.faults.length === 0) return policy;

  const broken = say`The policy ${own.file}${change ? say` on the base branch` : say``} is not valid.${faultsOf(own)}`;
  const edited = change && policyIdOf(change.base) !== policyIdOf(change.head) && (await policyIn(change.head));
  if (!edited) throw new Failure(change ? say`${broken} A pull request that only repairs it can pass.` : broken);
  if (edited.faults.length > 0) throw new Failure(say`${broken} This change does not repair it.${faultsOf(edited)}`);
  return { ...policy, repairs: broken };
}
