// test/cases/changes.jsonl: Claude Code confirmed each `widened` case; the others are model-labelled.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { review } from "../../../src/pipeline/review";
import { snapshotOf } from "../../support/files";

const VERDICTS = { widened: ["widened"], flagged: ["widened", "review"], quiet: ["narrowed", "unchanged"] };
const cases = readFileSync("test/cases/changes.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$expect: $id", async ({ base, head, kind, blocks, ...labels }) => {
  const outcome = await review({ tip: snapshotOf(base), base: snapshotOf(base), head: snapshotOf(head) });
  const widenings = outcome.findings.filter(({ direction }) => direction === "widened");
  expect(VERDICTS[labels.expect]).toContain(outcome.verdict);
  if (labels.expect === "widened") expect(widenings.some(({ example }) => example)).toBe(true);
  if (kind) expect(widenings.map((finding) => finding.kind)).toContain(kind);
  if (blocks !== undefined) expect(outcome.blocks).toBe(blocks);
});
