import { expect, test } from "vitest";
import { agent, settings, skill } from "../../support/files";
import { concernsOf } from "./review";

const adding = (ask, deny, more = {}) =>
  concernsOf({ ...settings({ deny }), ...more }, { ...settings({ deny, ask: [ask] }), ...more });

test.each([
  ["Bash(just db)", "Bash(sudo *)", "sudo just db"],
  ["Bash(just db:*)", "Bash(sudo:*)", "sudo just db"],
  ["Bash(just db)", "Bash(sudo just *)", "sudo just db"],
  ["Bash(just db)", "Bash(sudo -u *)", "sudo -u anything just db"],
  ["Bash(just db)", "Bash(timeout *)", "timeout anything just db"],
  ["Bash(just db)", "Bash(CI=*)", "CI=anything just db"],
  ["Bash(just db)", "Bash(/usr/bin/*)", "/usr/bin/just db"],
])("the ask rule %s gets past %s, once for all who inherit it", async (ask, deny, command) => {
  expect(await adding(ask, ["Bash(curl *)", deny], agent("a"))).toMatchObject([
    { kind: "command", severity: "medium", example: { as: "main", input: { command }, before: "deny", after: "ask" } },
  ]);
});

test.each([
  ["Bash(just db *)", ["Bash(sudo *)"]],
  ["Bash(just db)", ["Bash(sudo rm *)"]],
  ["Bash(just db)", ["Bash(sudo *)", "Bash(just db)"]],
])("the ask rule %s does not get past %j", async (ask, deny) => expect(await adding(ask, deny)).toEqual([]));

test("it gets past a skill's own limit", async () => {
  const found = await adding("Bash(just db)", [], skill("s", "disallowed-tools: Bash(sudo *)"));
  expect(found).toMatchObject([{ principal: "skill:s", example: { input: { command: "sudo just db" } } }]);
});

test("a rule that gets past a deny on the command itself is reported once", async () => {
  expect(await adding("Bash(just db)", ["Bash(sudo *)", "Bash(just *)"])).toMatchObject([{ severity: "high" }]);
});
