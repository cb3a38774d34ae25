import { describe, expect, test } from "vitest";
import { plain } from "../../../src/base/prose";
import { review } from "../../../src/pipeline/review";
import { json, snapshotOf } from "../../support/files";

const file = (...lines) => `---\ndescription: Helps\n${lines.join("\n")}\n---\nDo it.\n`;
const [BASH, HIDDEN] = ["allowed-tools: Bash", "disable-model-invocation: true"];
const [SKILL, COMMAND] = [".claude/skills/s/SKILL.md", ".claude/commands/s.md"];
const [PLUGIN_SKILL, PLUGIN_COMMAND] = ["kit/skills/s/SKILL.md", "kit/commands/s.md"];
const KIT = { "kit/.claude-plugin/plugin.json": json({ name: "kit" }) };

async function findingsOf(before, after) {
  const [base, head] = [before, after].map((files) => snapshotOf({ ...KIT, ...files }));
  return (await review({ tip: base, base, head })).findings;
}
const isSerious = ({ severity }) => severity === "high" || severity === "critical";

test.each([
  ["a command behind a skill", { [SKILL]: file() }, { [COMMAND]: file(BASH) }, false],
  ["a command beside a skill that waits for a path", { [SKILL]: file("paths: [a]") }, { [COMMAND]: file(BASH) }, true],
  ["a command behind a skill that Claude cannot start", { [SKILL]: file(HIDDEN) }, { [COMMAND]: file(BASH) }, true],
  ["a command with such a skill's grant", { [SKILL]: file(HIDDEN, BASH) }, { [COMMAND]: file(BASH) }, true],
  ["a plain command behind such a skill", { [SKILL]: file(HIDDEN, BASH) }, { [COMMAND]: file() }, false],
  ["a skill that only a person starts", { [COMMAND]: file() }, { [SKILL]: file(HIDDEN, BASH) }, true],
  ["a plugin's command beside its skill", { [PLUGIN_SKILL]: file() }, { [PLUGIN_COMMAND]: file(BASH) }, true],
  ["a plugin's skill behind its command", { [PLUGIN_COMMAND]: file() }, { [PLUGIN_SKILL]: file(BASH) }, false],
  ["the same with an alias", { [PLUGIN_COMMAND]: file() }, { [PLUGIN_SKILL]: file("name: t", BASH) }, true],
  [
    "a person's command for a plugin's skill",
    { [PLUGIN_SKILL]: file(BASH) },
    { [PLUGIN_COMMAND]: file(HIDDEN) },
    false,
  ],
])("adding %s", async (_, base, added, blocks) => {
  expect((await findingsOf(base, { ...base, ...added })).some(isSerious)).toBe(blocks);
});

test("a grant in a hidden file is a note", async () => {
  const base = { [PLUGIN_COMMAND]: file() };
  const findings = await findingsOf(base, { ...base, [PLUGIN_SKILL]: file(BASH) });
  expect(findings.map(({ direction, file }) => [direction, file])).toEqual([["note", PLUGIN_SKILL]]);
});

describe("deleting a copy that hid an unchanged command", () => {
  const COPY = `app/${COMMAND}`;
  const deleting = (copy, kept) => findingsOf({ ...kept, [copy]: file() }, kept);
  const app = (permissions = {}) => ({ "app/.claude/settings.json": json({ permissions }) });

  test("blames the copy, and blocks although the grant was usable in another folder", async () => {
    const findings = await deleting(COPY, { ...app(), [COMMAND]: file(BASH) });
    expect(new Set(findings.filter(isSerious).map((it) => `${it.side} ${it.file}`))).toEqual(new Set([`base ${COPY}`]));
    expect(plain(findings[0].message)).toContain(`This file no longer hides \`${COMMAND}\`, which has \`Bash\``);
  });

  test("blocks where nothing could start it", async () => {
    expect((await deleting(SKILL, { [COMMAND]: file(BASH) })).some(isSerious)).toBe(true);
  });
});

test("a plugin's agent that moves to a subfolder is not new", async () => {
  const agent = (text) => `---\nname: a\ndescription: ${text}\n---\n${text}`;
  expect(await findingsOf({ "kit/agents/a.md": agent("x") }, { "kit/agents/team/a.md": agent("y") })).toEqual([]);
});
