// test/cases/places.jsonl is model-labelled.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { review } from "../../src/pipeline/review";
import { snapshotOf } from "../support/files";

const VERDICTS = { flagged: /widened|review/, quiet: /narrowed|unchanged/, open: /./ };
const cases = readFileSync("test/cases/places.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$id", async (change) => {
  const [base, head] = [snapshotOf(change.base), snapshotOf(change.head)];
  const { verdict, blocks } = await review({ tip: base, base, head });
  expect(verdict).toMatch(VERDICTS[change.expect]);
  if ("blocks" in change) expect(blocks).toBe(change.blocks);
});
