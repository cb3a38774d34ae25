import { isConcern } from "../../../src/analyses/finding";
import { compare } from "../../support/compare";
import { configOf } from "../../support/files";
import { NO_POLICY_OPTIONS } from "../../support/findings";

export async function findingsOf(base, head, policyOptions = {}) {
  const [before, after] = await Promise.all([base, head].map((files) => configOf(files)));
  return compare(before, after, { ...NO_POLICY_OPTIONS, ...policyOptions });
}

export const concernsOf = async (...args) => (await findingsOf(...args)).filter(isConcern);
