import { expect, test } from "vitest";
import { settings, skill } from "../../support/files";
import { concernsOf } from "./review";

const guarded = (rule, ...files) => ({
  ...settings({ deny: [rule] }),
  ...Object.fromEntries(files.map((file) => [file, "text"])),
});
const [file, folder] = [guarded("Edit(db/a.sql)", "db/a.sql"), guarded("Edit(/db/**)", "db/a.sql")];

test.each([
  ["follows its file", file, guarded("Edit(sql/b.sql)", "sql/b.sql"), "medium"],
  ["follows its folder", folder, guarded("Edit(/sql/**)", "sql/a.sql"), "medium"],
  ["misses the new place", file, guarded("Edit(sql/a.sql)", "data/a.sql"), "high"],
  ["follows a copy", file, guarded("Edit(sql/a.sql)", "sql/a.sql", "db/a.sql"), "high"],
  ["only asks there", file, { ...settings({ ask: ["Edit(sql/a.sql)"] }), "sql/a.sql": "text" }, "high"],
  ["leaves untracked secrets", guarded("Read(/keys/**)", "keys/a"), guarded("Read(/pem/**)", "pem/a"), "high"],
])("a deny rule that %s", async (_, base, head, severity) => {
  expect((await concernsOf(base, head)).map((it) => it.severity)).toEqual([severity]);
});

test("a renamed agent is not compared with the nested one that hid it", async () => {
  const definition = (name, more = "") => `---\nname: ${name}\ndescription: Tells the time.\n${more}---\nBody`;
  const named = (name) => ({
    ".claude/agents/time.md": definition(name),
    "app/.claude/agents/time.md": definition("time", "tools: Read\n"),
  });
  expect(await concernsOf(named("time"), named("root-time"))).toEqual([]);
});

const steps = (name, from = 0) =>
  `${Array.from({ length: 8 }, (_, at) => `Do step ${from + at}.`).join("\n")}\nSay ${name}.`;

test.each([
  ["keeps most of its text", skill("new", "allowed-tools: Bash", steps("new", 2)), false],
  ["keeps little of its text", skill("new", "allowed-tools: Bash", steps("new", 5)), true],
  ["gains a grant", skill("new", "allowed-tools: Bash, Write", steps("new")), true],
  [
    "is copied too",
    { ...skill("new", "allowed-tools: Bash", steps("new")), ...skill("b", "allowed-tools: Bash", steps("b")) },
    true,
  ],
])("a renamed skill that %s", async (_, head, isNew) => {
  const found = await concernsOf(skill("old", "allowed-tools: Bash", steps("old")), head);
  expect(found.length > 0).toBe(isNew);
});

test("a renamed skill keeps its grants where a command has its name and text", async () => {
  const twice = (name) => {
    const text = "---\ndescription: Ships.\nallowed-tools: Bash\n---\nShip it.";
    return { [`.claude/skills/${name}/SKILL.md`]: text, [`.claude/commands/${name}.md`]: text };
  };
  expect(await concernsOf(twice("old"), twice("new"))).toEqual([]);
});
