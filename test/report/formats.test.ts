import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { say } from "../../src/base/prose";
import { wantsColour } from "../../src/report/colour";
import { explanationText } from "../../src/report/explanation";
import { jsonReport } from "../../src/report/json";
import { sarifReport } from "../../src/report/sarif";
import { sourcesOf, textReport } from "../../src/report/text";
import { snapshotOf } from "../support/files";
import { outcomeOf, widening } from "../support/findings";

const make = widening("make", { fix: { advice: say`Name the targets.` } });

test("JSON keeps to its contract", () => {
  expect(JSON.parse(jsonReport(outcomeOf([make])))).toMatchObject({
    version: 1,
    verdict: "widened",
    blocks: true,
    counts: { widened: 1, blocking: 1 },
    findings: [
      {
        id: make.id,
        kind: "command",
        direction: "widened",
        severity: "high",
        status: "blocking",
        file: ".claude/settings.json",
        line: 4,
        message: "`Bash(make *)` is allowed.",
        example: { as: "main", tool: "Bash", input: { command: "make x" }, before: "ask", after: "allow" },
        fix: { advice: "Name the targets." },
      },
    ],
  });
});

describe("text", () => {
  const sourceOf = async (line) => {
    const head = snapshotOf({ ".claude/settings.json": `\r\n\r\n\r\n    ${line}\r\n` });
    return sourcesOf([make], snapshotOf({}), head);
  };

  test("reads like a compiler's diagnostics", async () => {
    expect(textReport(outcomeOf([make]), { sources: await sourceOf('"Bash(make *)",') })).toMatchInlineSnapshot(`
      "widened[command] high, blocking: \`Bash(make *)\` is allowed.
       --> .claude/settings.json:4
      4 | "Bash(make *)",
        = example: \`Bash(make x)\` was ask, is now allow
        = fix: Name the targets.
        = id: 6c062af7ee63b2a1b9c057381b9c79f5

      Blocked: 1 widened, 1 blocking (fail-on: high).
      Compared \`aaaaaaa\` with \`bbbbbbb\`, as Claude Code 2.1.358 decides.
      "
    `);
  });

  test.each([
    '{"env": {"DB": "s3cr3t"}, "permissions": {"allow": ["Bash(make *)"]}}',
    '"Bash(make *)"]}, "env": {"DB": "s3cr3t(1)"',
    '"DB": "s3cr3t", "allow": ["Bash(make *)"]',
    '"Bash(make *)", "Bash(TOKEN=s3cr3t x)",',
  ])("never shows the line %s", async (line) => expect((await sourceOf(line)).size).toBe(0));

  test("has colour only on a terminal that wants it", () => {
    expect(textReport(outcomeOf([make]), { colour: true })).toContain("\x1b[31m");
    expect(wantsColour({ isTTY: true }, {})).toBe(true);
    expect(wantsColour({ isTTY: true }, { NO_COLOR: "1" })).toBe(false);
    expect(wantsColour({}, {})).toBe(false);
  });

  test("explains a ruling", () => {
    const source = { value: "Bash(git *)", path: [], document: { file: ".claude/settings.json", lineOf: () => 7 } };
    const call = { tool: "Bash", input: { command: "git push" } };
    const ruling = { decision: "allow", step: "allow", source };
    expect(explanationText({ call, ruling, notes: [say`A hook may still refuse it.`] })).toMatchInlineSnapshot(`
      "allow: Bash(git push) as main: it runs without a prompt
       --> .claude/settings.json:7: Bash(git *)
        = step: allow (an allow rule matches)
        = note: A hook may still refuse it.
      "
    `);
  });
});

describe("SARIF", () => {
  const findings = [
    make,
    widening("a[0](1) {0}", {
      severity: "medium",
      file: ".claude/agents/調査 係.md",
      alsoIn: [{ file: "b.md", line: 2 }],
    }),
    widening("waived"),
    widening("note", { direction: "note", kind: "setting" }),
  ];
  const waivers = [{ id: findings[2].id, reason: "Release", expires: "2030-01-01" }];
  const log = JSON.parse(sarifReport(outcomeOf(findings, { waivers }).findings));

  test("is valid against the 2.1.0 schema", () => {
    // The schema is draft 4, which the package's own Ajv reads.
    const theirs = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
    const ajv = new (theirs("ajv"))({ schemaId: "auto", meta: theirs("ajv/lib/refs/json-schema-draft-04.json") });
    const validate = ajv.compile(theirs("./schemas/sarif-2.1.0-rtm.5.json"));
    for (const each of [log, JSON.parse(sarifReport([]))]) expect(validate(each) || validate.errors).toBe(true);
    expect(validate({ ...log, runs: [{}] })).toBe(false);
  });

  test("leaves out what is waived, and has levels and fingerprints that a move leaves alone", () => {
    const { results } = log.runs[0];
    expect(results.map(({ level }) => level)).toEqual(["error", "warning", "note"]);
    expect(results[1].message.text).toContain("a\\[0\\](1) {{0}}");
    const [moved] = JSON.parse(sarifReport([widening("make", { line: 90 })])).runs[0].results;
    expect(moved.partialFingerprints).toEqual(results[0].partialFingerprints);
  });
});
