// released-waivers.jsonl holds changes, each with the ids of the findings that blocked in the released bundles.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { review } from "../../src/pipeline/review";
import { snapshotOf } from "../support/files";

const POLICY = ".github/claude-permdiff.yml";
const CASES = readFileSync("test/policy/released-waivers.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const named = (title) => CASES.find(({ id }) => id === title);

const sideOf = (files) =>
  snapshotOf(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, text.startsWith("#!") ? { executable: text } : text]),
    ),
  );

async function blocking({ base, head }, ids, expires = "2999-01-01") {
  const waivers = ids.map((id) => ({ id, reason: "Accepted", expires }));
  const tip = sideOf({ [POLICY]: `${base[POLICY] ?? ""}waivers: ${JSON.stringify(waivers)}\n` });
  const { findings } = await review({ tip, base: sideOf(base), head: sideOf(head) });
  return findings.filter(({ status }) => status === "blocking").map(({ kind, file }) => `${kind} ${file}`);
}

describe.each(CASES)("$id", (change) => {
  test("blocks with no waiver", async () => expect(await blocking(change, [])).not.toEqual([]));
  test.each(Object.keys(change.waivers))("passes with the waivers for %s", async (release) => {
    expect(await blocking(change, change.waivers[release])).toEqual([]);
  });
});

describe("a waiver for 1.0.0", () => {
  const withEdit = (title, file, edit) => {
    const { base, head, waivers } = named(title);
    return blocking({ base, head: { ...head, [file]: edit(head[file]) } }, waivers["1.0.0"]);
  };

  test("expires", async () => {
    const change = named("two libraries of a guard");
    expect(await blocking(change, change.waivers["1.0.0"], "2020-01-01")).toHaveLength(2);
  });

  test("lapses when one of its files changes again", async () => {
    expect(await withEdit("two libraries of a guard", ".claude/hooks/a.sh", () => "A=3\n")).toHaveLength(2);
  });

  test("covers no other file", async () => {
    const file = ".claude/hooks/guard.sh";
    const found = await withEdit("two libraries of a guard", file, (text) => text.replace("exit 2", "exit 0"));
    expect(found).toEqual([`script ${file}`]);
  });

  test("for a caller's value does not cover that caller's new trigger", async () => {
    const file = ".github/workflows/ci.yml";
    const found = await withEdit("a value from a caller", file, (text) => text.replace("push", "pull_request_target"));
    expect(found).toEqual([`launch ${file}`]);
  });

  test("for one entry does not cover another's program", async () => {
    const change = named("programs in two entries");
    expect(await blocking(change, change.waivers["1.0.0"].slice(1))).toEqual([
      "plugin .claude-plugin/marketplace.json",
    ]);
  });
});
