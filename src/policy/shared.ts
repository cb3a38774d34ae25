// An organisation keeps the policy for all its repositories as a file in one of them.
import { WORKFLOW_FILE } from "../facts/launches/mentions";
import { changedPaths } from "../source/changed-paths";
import type { Snapshot } from "../source/snapshot";
import { matcherOf } from "./globs";
import { policyFileAt } from "./load";
import type { Policy } from "./types";

/** What a workflow sets `policy-from` to, without its ref. */
async function policiesNamedIn([file, text]: [string, string]): Promise<string[]> {
  if (!/policy-from/i.test(text)) return [];
  const { inputsOf, parseWorkflow, stepsOf } = await import("../config/launches/workflow-file");
  const steps = stepsOf(await parseWorkflow(file, text));
  return steps.flatMap((step) => inputsOf(step).get("policy-from")?.text.replace(/@.*/s, "").trim() ?? []);
}

/** Those of `files` that a workflow names. It may mean another repository, so each must also read as a policy. */
async function namedByWorkflows(base: Snapshot, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const workflows = await base.read([...base.entries.keys()].filter((path) => WORKFLOW_FILE.test(path)));
  const names = (await Promise.all([...workflows].map(policiesNamedIn))).flat();
  const named = files.filter((file) => names.some((name) => name.endsWith(`/${file}`)));
  const policies = await Promise.all(named.map((file) => policyFileAt(base, file)));
  return policies.flatMap(({ file, faults }) => (faults.length === 0 ? [file] : []));
}

/** The changed files that are the policy of other repositories. */
export async function changedSharedPolicies(base: Snapshot, head: Snapshot, policy: Policy): Promise<string[]> {
  const changed = changedPaths(base, head);
  const isDeclared = matcherOf(policy.terms["treat-as"].policy);
  const declared = changed.filter((path) => path === policy.organisationFile || isDeclared(path));
  const yaml = changed.filter((path) => /\.ya?ml$/.test(path) && base.entries.has(path) && !WORKFLOW_FILE.test(path));
  return [...new Set([...declared, ...(await namedByWorkflows(base, yaml))])];
}
