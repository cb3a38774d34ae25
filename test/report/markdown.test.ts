import fc from "fast-check";
import { expect, test } from "vitest";
import { listed, say } from "../../src/base/prose";
import { COMMENT_BYTES, failureMarkdown, markdownReport } from "../../src/report/markdown";
import { inlineComment } from "../../src/report/markdown/finding";
import { outcomeOf, widening } from "../support/findings";

const repositoryUrl = "https://github.com/acme/shop";
const comment = (outcome, maxBytes = COMMENT_BYTES) => markdownReport(outcome, { maxBytes, repositoryUrl });
const many = (count, rest) => Array.from({ length: count }, (_, i) => widening(`tool${i}`, rest));
const make = widening("make");

test.each([
  [outcomeOf([]), "unchanged"],
  [outcomeOf([widening("a", { direction: "narrowed" })]), "nothing widened, 1 narrowed"],
  [outcomeOf([make, widening("a", { direction: "review" })]), "1 widened, 1 to review, approval needed"],
  [outcomeOf([widening("a", { kind: "forbidden" })]), "1 widened, forbidden"],
  [outcomeOf([make], { "fail-on": "never" }), "1 widened, not blocking"],
  [outcomeOf([make], {}, [{ by: "octocat", findings: new Set([make.id]) }]), "1 widened, approved"],
])("title %#", (outcome, title) => {
  expect(comment(outcome).split("\n")[0]).toBe(`### Claude Code permissions: ${title}`);
});

test("says who can approve, what else passes, and what was compared", () => {
  const text = comment(outcomeOf([make], { approvers: ["acme/security"] }));
  for (const part of [
    "approving review from `@acme/security`",
    "/permdiff accept",
    make.id,
    "`aaaaaaa`",
    "Claude Code 2.",
  ]) {
    expect(text).toContain(part);
  }
});

test("offers no approval or waiver for what is forbidden", () => {
  expect(comment(outcomeOf([widening("a", { kind: "forbidden" })]))).not.toMatch(/approving review|waiver/);
});

test.each([
  ["2027-06-30", "Waived until 2027-06-30: `Release agent`"],
  ["2026-06-30", "waiver expired on 2026-06-30"],
])("shows a waiver until %s", (expires, expected) => {
  expect(comment(outcomeOf([make], { waivers: [{ id: make.id, reason: "Release agent", expires }] }))).toContain(
    expected,
  );
});

test.each(["medium", "critical"])("a skipped approval and its %s cause share a row", (severity) => {
  const cause = widening("git", { severity });
  const text = comment(outcomeOf([widening("git push", { kind: "approval-bypass", cause: cause.id }), cause]));
  const [rows, waivable] = text.split("Other ways to pass");
  expect(rows).toContain("Bash(git push x)");
  expect(rows).not.toContain("Bash(git x)");
  expect(waivable.includes(cause.id)).toBe(severity === "critical");
});

test("blocking findings that differ only in their rule share a row, and each keeps its id", () => {
  const findings = [...many(3), widening("other", { file: "app/.claude/settings.json" })];
  const [rows, waivable] = comment(outcomeOf(findings)).split("Other ways to pass");
  expect(rows).toContain("`Bash(tool0 *)` is allowed.\\\n  Likewise `Bash(tool1 *)` and `Bash(tool2 *)`.\n");
  expect(rows).toContain("Bash(other x)");
  for (const { id } of findings) expect(waivable).toContain(id);
});

test("after a further push, what blocks is open and what was approved is folded", () => {
  const approvals = [{ by: "octocat", findings: new Set([make.id]) }];
  const text = comment(outcomeOf([make, widening("later")], {}, approvals));
  expect(text).toMatch(/later x.*<summary>Already approved.*`octocat`.*make x/s);
});

test("links a removed line to the base, and a Markdown file to its source", () => {
  const removal = widening("a", { side: "base", file: ".claude/agents/a (b).md" });
  expect(comment(outcomeOf([removal]))).toContain(
    `(${repositoryUrl}/blob/${"a".repeat(40)}/.claude/agents/a%20%28b%29.md?plain=1#L4)`,
  );
});

test("neither a flood nor huge strings push out a blocking finding", () => {
  const huge = "日`\u202e".repeat(3000);
  const bulky = { file: huge, message: listed(Array(50).fill(huge), 50) };
  const findings = [...many(5000, { severity: "low" }), ...many(100, bulky), widening("last")];
  const text = comment(outcomeOf(findings));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(COMMENT_BYTES);
  expect(text).toContain("Bash(last x)");
  expect(text).toMatch(/\d+ more did not fit, none of them blocking/);
});

test("counts the blocking findings that cannot fit", () => {
  expect(comment(outcomeOf(many(3000)))).toMatch(/(\d+) more did not fit, \1 of them blocking/);
});

test("always fits its budget", () => {
  const finding = fc.record({
    kind: fc.constantFrom("command", "write-path", "approval-bypass", "forbidden", "policy", "agent-tools"),
    direction: fc.constantFrom("widened", "review", "narrowed", "note"),
    severity: fc.constantFrom("low", "critical"),
    file: fc.string({ unit: "binary", maxLength: 200, size: "max" }),
  });
  fc.assert(
    fc.property(
      fc.array(finding, { maxLength: 120, size: "max" }),
      fc.integer({ min: 4000, max: 30_000 }),
      (all, most) => {
        const outcome = outcomeOf(all.map((rest, i) => widening(`t${i}`, rest)));
        expect(Buffer.byteLength(comment(outcome, most))).toBeLessThanOrEqual(most);
      },
    ),
    { seed: 11, numRuns: 60 },
  );
});

test("an inline comment suggests a mechanical fix, but not on a removed line", () => {
  const fix = { advice: say`Use Edit.`, replacement: '  "Edit(docs/**)",' };
  const [added, removed] = outcomeOf([widening("a", { fix }), widening("b", { fix, side: "base" })]).findings;
  expect(inlineComment(added)).toMatch(/Use Edit.\n\n```suggestion\n {2}"Edit\(docs\/\*\*\)",\n```$/);
  expect(inlineComment(removed)).not.toContain("suggestion");
});

test("a failure says why", () => {
  expect(failureMarkdown(say`${"a.yml"} is broken.`)).toMatch(/could not analyse\n\n.*`a.yml` is broken/);
});

test("an example says all that is needed to repeat it", () => {
  const setup = {
    cwd: "app",
    mode: "default",
    plugin: "kit",
    managed: "m.json",
    installs: { from: "dot", to: "~/.claude" },
  };
  const example = { ...make.example, ...setup, input: { command: "make", dangerouslyDisableSandbox: true } };
  expect(comment(outcomeOf([widening("make", { example })]))).toContain(
    "`Bash(make)` with `dangerouslyDisableSandbox: true`, in `app`, in `default` mode, with the plugin `kit`, " +
      "with `m.json` as managed settings, with `dot` installed as `~/.claude`: ask → **allow**",
  );
});

test("a fix has its own line, and one with edits names the command that applies it", () => {
  const advice = say`Add ${"Bash(make deploy)"} to ask.`;
  const edits = [{ file: make.file, line: 2, text: '"ask": [\n"Bash(make deploy)",' }];
  const [plain, mechanical] = [{ advice }, { advice, edits }].map((fix) => outcomeOf([widening("make", { fix })]));
  expect(comment(plain)).toContain("\\\n  **Fix:** Add `Bash(make deploy)` to ask.");
  expect([plain, mechanical].map((outcome) => comment(outcome).includes("claude-permdiff fix"))).toEqual([false, true]);
  expect(inlineComment(mechanical.findings[0])).toContain(`suggestion\n${edits[0].text}\n`);
});

test("long diffs are folded, and give way before any finding does", () => {
  const after = Array.from({ length: 200 }, (_, i) => `echo a rather long line of the script, number ${i}`).join("\n");
  const text = comment(outcomeOf(many(40, { after })));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(COMMENT_BYTES);
  expect(text.match(/number 0\n/g)).toHaveLength(40);
  expect(text).toMatch(/<summary>188 more lines<\/summary>.*number 199.*188 more lines did not fit/s);
});

test("one sentence about several files is said once, and links to each", () => {
  const message = say`${"allowed_bots"} lets bots start the step.`;
  const findings = ["a.yml", "b.yml"].map((file) => widening(file, { file, message, example: undefined }));
  const [rows] = comment(outcomeOf(findings)).split("Other ways to pass");
  expect(rows.match(/lets bots/g)).toHaveLength(1);
  expect(rows).toMatch(/Likewise in \[`b.yml:4`\]\(https/);
});
