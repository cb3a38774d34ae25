import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { matcherOf } from "../../../src/analyses/diff/beyond-calls/hooks/matchers";

const recordings = readFileSync("test/recordings/hooks.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

// Each recorded hook blocks whatever it sees.
test.each(recordings)("$id catches what Claude Code ran it on", ({ files, calls }) => {
  const [{ matcher }] = JSON.parse(files[".claude/settings.json"]).hooks.PreToolUse;
  const expected = calls.map(({ decision }) => (matcher.includes("(?!") ? undefined : decision === "deny"));
  expect(calls.map(({ tool }) => matcherOf(matcher).catches(tool))).toEqual(expected);
});
