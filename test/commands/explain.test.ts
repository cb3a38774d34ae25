import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json } from "../support/files";
import { Repository } from "../support/repository";

const repository = new Repository();
repository.commit("main", {
  ".claude/settings.json": json({ permissions: { defaultMode: "plan", allow: ["Bash(tee *)", "Edit(f)"] } }),
  "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
  "kit/skills/ship/SKILL.md": "---\nallowed-tools: Bash(make *)\n---\n",
});
const explain = (args, input?) => repository.run(["explain", "--ref", "main", ...args], { input });
const decisions = (args, ...calls) =>
  explain([...args, "--calls", "-"], calls.map((call) => JSON.stringify(call)).join("\n"))
    .stdout.trim()
    .split("\n")
    .map((line) => JSON.parse(line).decision);

test("names the rule that a pipeline needs, not its harmless first command", () => {
  expect(explain(["--mode", "default", "Bash(echo x | tee f)"]).stdout).toMatch(
    /^allow.*default mode.*Bash\(tee \*\)/s,
  );
});

test("--mode holds for each line that has no mode of its own", () => {
  const write = { tool: "Write", input: { file_path: "a" } };
  expect(decisions(["--mode", "acceptEdits"], write, { ...write, mode: "dontAsk" })).toEqual(["allow", "deny"]);
  expect(explain(["--mode", "yolo", "Read(a)"]).stderr).toContain("There is no mode `yolo`");
});

test("a line with a plugin is decided in an empty project that has it", () => {
  const [make, tee] = ["make x", "tee f"].map((command) => ({ tool: "Bash", input: { command }, mode: "default" }));
  const calls = [{ ...make, as: "skill:kit:ship", plugin: "kit" }, { ...tee, plugin: "kit/" }, tee];
  expect(decisions([], ...calls)).toEqual(["allow", "ask", "allow"]);
  expect(explain(["--plugin", "kot", "Read(a)"]).stderr).toContain("There is no plugin");
});

test("--policy brings its managed settings", () => {
  const policy = join(repository.folder, "policy.yml");
  writeFileSync(policy, 'managed-settings: { permissions: { deny: ["Bash(tee *)"] } }');
  expect(explain(["--policy", policy, "Bash(tee f)"]).stdout).toMatch(/^deny/);
});

test.each([
  ["ls && make x", "No rule allows the part `make x`"],
  ["echo x | tee /etc/x", "`Bash(tee *)` matches `tee /etc/x`, but a path"],
  ["echo x > /etc/x", "without its redirect: `/etc/x`"],
])("says what makes %j ask", (command, note) => {
  expect(explain(["--mode", "default", `Bash(${command})`]).stdout).toContain(note);
});
