// test/cases: Claude Code confirmed each call in a `proof`. The other labels are model-labelled.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { review } from "../../src/pipeline/review";
import { snapshotOf } from "../support/files";

const VERDICTS = {
  widened: ["widened"],
  flagged: ["widened", "review"],
  quiet: ["narrowed", "unchanged"],
  open: ["widened", "review", "narrowed", "unchanged"],
};

/** A file is its text, which is executable if it starts with `#!`, or `{ text, executable }`, `{ base64 }` or a link. */
function contentOf(file) {
  if (file.base64) return Buffer.from(file.base64, "base64");
  const text = file.text ?? file;
  return (file.executable ?? file.startsWith?.("#!")) ? { executable: text } : text;
}

const sideOf = (files) =>
  snapshotOf(Object.fromEntries(Object.entries(files).map(([path, file]) => [path, contentOf(file)])));

describe.each(readdirSync("test/cases"))("%s", (name) => {
  const cases = readFileSync(`test/cases/${name}`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  test.each(cases)("$expect: $id", async ({ base, head, kind, blocks, lacks = [], ...labels }) => {
    const outcome = await review({ tip: sideOf(base), base: sideOf(base), head: sideOf(head) });
    const kinds = outcome.findings.map((finding) => finding.kind);
    expect(VERDICTS[labels.expect]).toContain(outcome.verdict);
    if (labels.expect === "widened")
      expect(outcome.findings.some(({ direction, example }) => direction === "widened" && example)).toBe(true);
    if (kind) expect(kinds).toContain(kind);
    expect(kinds.filter((each) => lacks.includes(each))).toEqual([]);
    if (blocks !== undefined) expect(outcome.blocks).toBe(blocks);
  });
});
