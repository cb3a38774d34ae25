import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editsOf, isConcern, suggestionOf } from "../../src/analyses/finding";
import { plain } from "../../src/base/prose";
import { edited } from "../../src/pipeline/edited";
import { applyFixes } from "../../src/pipeline/fix";
import { review } from "../../src/pipeline/review";
import { loadPolicy } from "../../src/policy/load";
import { check } from "../diff/calls/draws";
import { agent, settings, skill, snapshotOf } from "../support/files";

const SETTINGS = ".claude/settings.json";
const SKILL = ".claude/skills/s/SKILL.md";
const policy = (text) => ({ ".github/claude-permdiff.yml": text });
const reviewOf = (base, head) => review({ tip: base, base, head });
const outcomeOf = (head, base = {}) => reviewOf(snapshotOf(base), snapshotOf({ ...base, ...head }));
const adviceOf = async (...args) =>
  (await outcomeOf(...args)).findings.flatMap(({ fix }) => (fix ? plain(fix.advice) : [])).join("\n");

async function fixed(head, base = {}) {
  const before = snapshotOf(base);
  const { snapshot, remaining } = await applyFixes(before, snapshotOf({ ...base, ...head }), await loadPolicy(before));
  const contents = await snapshot.bytes(Object.keys(head));
  return { remaining, bytes: (file) => contents.get(file), text: (file) => contents.get(file).toString() };
}

describe("a blocking rule", () => {
  test.each([
    ["Bash(git *)", "Add `Bash(git push *)` and `Bash(git * push*)` to `ask`."],
    ["Bash(gh pr:*)", "Add `Bash(gh pr merge *)` and `Bash(gh pr * merge*)` to `ask`."],
    ["Bash(gh api *)", "Add `Bash(gh api* -X*)`, `Bash(gh api* --method*)`, "],
    ["Bash(docker compose *)", "`Bash(docker compose exec *)`"],
    ["Bash(timeout *)", "Remove it."],
    ['Bash(node -e ":*)', "Remove it. It approves whatever follows its open quote."],
    ["Bash(python3:*)", "Allow `Bash(python3 -m pytest *)`"],
    ["Bash(.venv/bin/python *)", "Allow `Bash(.venv/bin/python -m pytest *)`"],
    ["Read(~/**)", "Add `Read(~/.ssh/**)`, "],
    ["Bash", "Remove it. Commands that only read need no rule"],
  ])("%s", async (rule, advice) => {
    expect(await adviceOf(settings({ allow: [rule] }))).toContain(advice);
    expect((await fixed(settings({ allow: [rule] }))).remaining).toEqual([]);
  });

  test.each(["Bash(git push *)", "Edit(/docs/**)"])("%s has no narrower form that passes", async (rule) => {
    expect(await adviceOf(settings({ allow: [rule] }))).toBe("");
  });

  test("is held against the policy's own targets", async () => {
    const base = policy("approval-targets: [{ rule: Bash(mk deploy *) }]");
    expect(await adviceOf(settings({ allow: ["Bash(mk *)"] }), base)).toContain("Add `Bash(mk deploy *)` to `ask`");
  });

  test("in a skill keeps the commands that the skill's text names, but for those that block", async () => {
    const body =
      "Run `git status`, `Read` it, then:\n```sh\nMake sure\ncontinue\ngit commit -m x && git push\nnpm test\n```";
    const { text, remaining } = await fixed(skill("s", "allowed-tools: Bash", body));
    expect([text(SKILL).split("\n")[3], remaining]).toEqual([
      "allowed-tools: Bash(git commit *), Bash(npm test *)",
      [],
    ]);
  });

  test.each([
    ["another language", "```yaml\n- run: npm ci && npm test\n```"],
    ["a table", "| Test | `npm test` |"],
    ["a file's name", "Read `src/app.ts`.\n```\nsrc/lib.ts  # helpers\n```"],
    ["a warning", "Never run `npm test`."],
    ["a block under a warning", "**Wrong:**\n\n```sh\nnpm test\n```"],
    ["a line under a warning", "```sh\n# Bad\nnpm test\n\n# Good\ngit commit\n```"],
    ["a quoted block", "````md\n```sh\nnpm test\n```\n````"],
  ])("in a skill takes no command from %s", async (_, text) => {
    const advice = await adviceOf(skill("s", "allowed-tools: Bash", `${text}\nThen run \`git commit\`.`));
    expect(advice).toContain("Allow `Bash(git commit *)` in its place.");
  });

  test("in a skill that names no narrower command gets limits", async () => {
    const { text } = await fixed(skill("s", "allowed-tools: Bash(gh api *)"));
    expect(text(SKILL)).toMatch(/\ndisallowed-tools: Bash\(gh api\* -X\*\), .*\nallowed-tools: Bash\(gh api \*\)\n/);
  });

  test("that is in many skills is fixed in each", async () => {
    const { text } = await fixed({
      ...skill("s", "allowed-tools: Read Bash"),
      ...skill("t", "allowed-tools: Read Bash"),
    });
    expect(text(".claude/skills/t/SKILL.md")).toContain("allowed-tools: Read\n");
  });
});

describe("the file keeps its layout", () => {
  const ASKS = ['"Bash(mvn deploy *)"', '"Bash(mvn * deploy*)"'];
  test.each([
    [
      '{"permissions":{"allow":["Bash(mvn *)"]}}',
      `{"permissions":{"ask": [${ASKS.join(", ")}], "allow":["Bash(mvn *)"]}}`,
    ],
    [
      '{\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"Bash(mvn *)"\r\n\t\t]\r\n\t}\r\n}',
      `{\r\n\t"permissions": {\r\n\t\t"ask": [\r\n\t\t\t${ASKS.join(",\r\n\t\t\t")}\r\n\t\t],\r\n\t\t"allow": [\r\n\t\t\t"Bash(mvn *)"\r\n\t\t]\r\n\t}\r\n}`,
    ],
    [
      '\uFEFF{ "permissions": { "allow": ["Bash(mvn *)"],\n "ask": [] } }',
      `\uFEFF{ "permissions": { "allow": ["Bash(mvn *)"],\n "ask": [${ASKS.join(", ")}] } }`,
    ],
    ['{"permissions":{"allow":[\n "WebSearch",\n "Bash"\n]}}\n', '{"permissions":{"allow":[\n "WebSearch"\n]}}\n'],
  ])("%j", async (saved, expected) => {
    expect((await fixed({ [SETTINGS]: saved })).text(SETTINGS)).toBe(expected);
  });

  test.each([
    ["allowed-tools: Bash", ""],
    ['allowed-tools: "Bash, Grep"', 'allowed-tools: "Grep"\n'],
    ['allowed-tools: ["Grep", "Bash"]', 'allowed-tools: ["Grep"]\n'],
    ["allowed-tools:\n  - Bash\n  - Grep", "allowed-tools:\n  - Grep\n"],
    ["allowed-tools:\n- 'Bash(node *)'", "allowed-tools:\n- 'Bash(node --test *)'\n- 'Bash(node --check *)'\n"],
  ])("%j", async (lines, expected) => {
    expect((await fixed(skill("s", lines))).text(SKILL)).toBe(
      `---\nname: s\ndescription: Helps as s\n${expected}---\nDo s.\n`,
    );
  });

  test("and its encoding", async () => {
    const saved = (allow) => Buffer.from(`\uFEFF${settings({ allow })[SETTINGS]}`, "utf16le");
    expect((await fixed({ [SETTINGS]: saved(["Bash", "WebSearch"]) })).bytes(SETTINGS)).toEqual(saved(["WebSearch"]));
  });
});

test("a line that may hold a secret is in no report", async () => {
  const head = { [SETTINGS]: '{"env":{"A":"hunter2"},"permissions":{"allow":["Bash(git *)"]}}' };
  expect(JSON.stringify((await outcomeOf(head)).findings.map(({ fix }) => fix))).not.toContain("hunter2");
});

describe("a trap", () => {
  test("is fixed wherever it stands, though the change did not bring it in", async () => {
    const files = settings({ deny: ["Write(/db/**)"] });
    expect((await fixed(files, files)).text(SETTINGS)).toContain('"Edit(/db/**)"');
  });

  test("whose fix would widen is left alone, and gets no suggestion", async () => {
    const files = settings({ allow: ["Write(/db/**)"] });
    expect((await fixed(files)).text(SETTINGS)).toBe(files[SETTINGS]);
    expect((await outcomeOf(files)).findings.map(suggestionOf)).toEqual([undefined]);
  });

  test("in an agent is fixed too", async () => {
    expect((await fixed(agent("a", "allowed-tools: Read"))).text(".claude/agents/a.md")).toContain("\ntools: Read\n");
  });
});

test("every fix that is offered clears its finding, and widens nothing", () => {
  const wide = [
    "git",
    "git push",
    "gh",
    "gh pr",
    "npm",
    "npx",
    "python3",
    "docker",
    "kubectl",
    "sed",
    "rm",
    "uv run",
    "mk",
  ];
  const rules = [
    ...wide.flatMap((start) => [`Bash(${start} *)`, `Bash(${start}:*)`]),
    "Bash",
    "Read",
    "Read(~/**)",
    "Edit(/**)",
    "Write",
    "mcp__github",
  ];
  const some = (items, maxLength) => fc.uniqueArray(fc.constantFrom(...items), { maxLength });
  const guards = some(["Bash(git push *)", "Bash(npm publish:*)", "Bash(docker *)", "Read(~/.ssh/**)"], 2);
  const policies = fc.constantFrom("", "fail-on: critical", "forbid: [Bash(mk deploy *)]");
  return check(
    fc.asyncProperty(
      some(rules, 3),
      some(rules, 2),
      guards,
      guards,
      policies,
      async (allow, grants, ask, deny, text) => {
        const files = { ...policy(text), ...settings({ ask, deny }) };
        const base = snapshotOf(files);
        const head = snapshotOf({
          ...files,
          ...settings({ allow, ask, deny }),
          ...skill("s", `allowed-tools: ${grants.join(", ")}`, "`git add x`"),
        });
        for (const finding of (await reviewOf(base, head)).findings.filter((each) => each.rule && each.fix)) {
          expect(editsOf(finding)).not.toEqual([]);
          const after = await edited(head, editsOf(finding));
          const blocking = (await reviewOf(base, after)).findings.filter(
            ({ status, file }) => status === "blocking" && file === finding.file,
          );
          // Another rule of the change that this one covered is now judged on its own.
          const others = [...allow, ...grants].filter((rule) => rule !== finding.rule);
          expect(blocking.filter(({ rule }) => !others.includes(rule))).toEqual([]);
          expect(
            (await reviewOf(head, after)).findings.filter((each) => isConcern(each) && each.file === finding.file),
          ).toEqual([]);
        }
      },
    ),
    25,
  );
});
