// Release 1.0.0 split some edits into other findings than we do. This matches the waivers for those with today's.
// An id is a digest, so the ids that 1.0.0 would give are made again, and looked for among the waivers.
import type { Finding } from "../../analyses/finding";
import { groupBy } from "../../base/collections";
import { entryMatches } from "./entries";
import { launchMatches } from "./launches";
import type { Review } from "./match";
import { scriptMatches } from "./scripts";

export async function withFormerIds(review: Review): Promise<Finding[]> {
  const matches = [...(await scriptMatches(review)), ...entryMatches(review), ...(await launchMatches(review))];
  const pairs = matches.flatMap(({ waiver, ids }) => ids.map((id) => ({ waiver, id })));
  const byId = groupBy(pairs, ({ id }) => id);
  return review.findings.map((each) => {
    const waivers = byId.get(each.id)?.map(({ waiver }) => waiver);
    return waivers ? { ...each, formerIds: [...(each.formerIds ?? []), ...waivers] } : each;
  });
}
