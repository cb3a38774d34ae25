import { describe, expect, it } from "vitest";
import { reachOf } from "../../reach/support";
import { json } from "../../support/files";
import { findingsOf, hook, table } from "./cases";

const [RUNS, LOADED, ROUTINE] = ["widened high script", "review high script", "review medium script"];
const settings = (hooks) => ({
  ".claude/settings.json": json({
    hooks: Object.fromEntries(
      Object.entries(hooks).map(([event, [command, matcher]]) => [
        event,
        [{ matcher, hooks: [{ type: "command", command }] }],
      ]),
    ),
  }),
});
const detailsOf = async (wanted, command, files) =>
  (await reachOf(command, files)).effects.filter(({ kind }) => kind === wanted).map(({ detail }) => detail);

describe("a script that a guard's list names", () => {
  const listing = (dispatcher, name = "hooks/list.json") =>
    ["exit(2)", "exit(0)"].map((code) => ({
      ...hook("PreToolUse", "python3 hooks/run.py"),
      "hooks/run.py": `import json, runpy\nnames = json.load(open("${name}"))\n${dispatcher}`,
      [name]: json(["checks/push.py"]),
      "hooks/checks/push.py": code,
    }));
  table([
    ["where the guard starts a computed name", ...listing("for name in names: runpy.run_path(name)"), LOADED],
    ["where the guard only compares the names", ...listing("exit(len(names))"), []],
  ]);
});

describe("a refusal that is taken out", () => {
  const under = (matcher) =>
    ["exit 2", "exit 0"].map((code) => ({ ...settings({ PreToolUse: ["bash g.sh", matcher] }), "g.sh": code }));
  table([
    ["under a matcher with a lookahead", ...under("Bash(?!Output)"), RUNS],
    ["under a matcher that is a rule", ...under("Bash(git *)"), ROUTINE, "never starts"],
  ]);
});

describe("removing a committed script", () => {
  const files = { "tools/guard.sh": "exit 2", "tools/seen.txt": "" };
  it.each([
    "rm tools/guard.sh",
    'rm -f "$CLAUDE_PROJECT_DIR"/tools/*.sh',
    "cd tools && mv guard.sh guard.off",
    "git rm -q tools/guard.sh",
    "chmod -x tools/guard.sh",
    "chmod 644 tools/*",
    "chmod -R a-x tools",
    `node -e 'require("fs").unlinkSync("tools/guard.sh")'`,
    `node -e 'require("fs").chmodSync("tools/guard.sh", 0o644)'`,
    `python3 -c 'import os; os.chmod("tools/guard.sh", 0o644)'`,
    `python3 -c 'from pathlib import Path; Path("tools/guard.sh").unlink()'`,
  ])("is an effect of %s", async (command) => expect(await detailsOf("removes", command, files)).toHaveLength(1));
  it.each([
    "rm tools/seen.txt tools/other.sh",
    'rm -f "tools/$MARKER"',
    "mv new.sh tools",
    "chmod +x tools/guard.sh",
    "chmod -R 755 tools",
    `python3 -c 'import os; os.chmod("tools/guard.sh", 0o755)'`,
  ])("is no effect of %s", async (command) => expect(await detailsOf("removes", command, files)).toEqual([]));

  const stop = (line, code = "") => ({ ...files, ...hook("Stop", line), "s.sh": code });
  table([
    [
      "in a hook's line",
      stop("date"),
      stop("date; chmod -x tools/guard.sh"),
      "widened high hook",
      "deletes or disables",
    ],
    ["in a hook's script", stop("sh s.sh", "date"), stop("sh s.sh", "rm tools/guard.sh"), RUNS],
  ]);
});

describe("a launcher that a guard shares", () => {
  const launching = (guard, stop, more = {}) => ({
    ...settings({ PreToolUse: [`sh run.sh ${guard}`], Stop: [`sh run.sh ${stop}`] }),
    "run.sh": 'sh "hooks/$1.sh"',
    "hooks/guard.sh": "exit 2",
    "hooks/a.sh": "date",
    "hooks/b.sh": "git push",
    ...more,
  });
  it("is still reached when another hook changes", async () => {
    expect(JSON.stringify(await findingsOf(launching("guard", "a"), launching("guard", "b")))).not.toContain(
      "PreToolUse",
    );
  });
});

describe("the program that code starts", () => {
  it("may have a space in its Windows path", async () => {
    const files = {
      "a.js": String.raw`require("child_process").spawn("C:\\Program Files\\Git\\bash.exe", ["b.sh"])`,
      "b.sh": "deploy",
    };
    expect(await detailsOf("program", "node a.js", files)).toEqual(["deploy"]);
  });
  const adding = (other) => ({
    "a.py": `import subprocess\ndef player():\n  if x: return ["play"]\n  return ${other}\nsubprocess.run(player() + ["sound"])`,
  });
  it("is not what follows None", async () =>
    expect(await detailsOf("program", "python3 a.py", adding("None"))).toEqual(["play"]));
  it("is what follows an empty list", async () =>
    expect(await detailsOf("program", "python3 a.py", adding("[]"))).toContain("sound"));
  it("is the first word of each list in a list", async () => {
    const code = 'import subprocess\nfor it in [["a", "-q"], ["b"]]: subprocess.run(it + ["sound"])';
    expect(await detailsOf("program", "python3 a.py", { "a.py": code })).toEqual(["a", "b"]);
  });
  it("is routine where it prints a folder", async () =>
    expect(await detailsOf("program", "npm root -g; npm config set a b", {})).toEqual(["npm config"]));
});
