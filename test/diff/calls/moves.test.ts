import { expect, test } from "vitest";
import { settings } from "../../support/files";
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
