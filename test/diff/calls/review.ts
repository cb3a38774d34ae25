import { compare } from "../../../src/analyses/diff/compare";
import { isConcern } from "../../../src/analyses/finding";
import { configOf } from "../../support/files";
import { NO_STANDARDS } from "../../support/findings";

export async function findingsOf(base, head, standards = {}) {
  const [before, after] = await Promise.all([base, head].map((files) => configOf(files)));
  return compare(before, after, { ...NO_STANDARDS, ...standards });
}

export const concernsOf = async (...args) => (await findingsOf(...args)).filter(isConcern);
