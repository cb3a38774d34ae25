import { differences, merged, worstFirst } from "../../src/analyses/diff/compare";

/** Everything that differs between two configurations, worst first. */
export const compare = async (base, head, policyOptions) =>
  worstFirst(merged(await differences(base, head, policyOptions)));
