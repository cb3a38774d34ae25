import { describe, expect, it, vi } from "vitest";
import { surfaceFindings } from "../../../src/analyses/diff/surface";
import { agent, json, skill } from "../../support/files";
import { changeOf, findingsOf, guard, hook, project, servers, table } from "./cases";

const edit = (config, file) => [
  { ...config, [file]: "1" },
  { ...config, [file]: "2" },
];
const onStop = (command, more = {}) => hook("Stop", command, undefined, more);
const RUNS = "widened high script";
const tasks = (scripts, version = "1") => ({
  ...onStop("npm run -s lint"),
  "package.json": json({ version, scripts }),
});

describe("a script that is edited", () => {
  it.each([
    ['"$CLAUDE_PROJECT_DIR"/tools/a.sh', "tools/a.sh"],
    ["python3 -u ${CLAUDE_PROJECT_DIR:-.}/tools/a.py --fast", "tools/a.py"],
    ['bash "$(git rev-parse --show-toplevel)/道具 箱/a"', "道具 箱/a"],
    ["cd tools && ./a", "tools/a"],
    ["uv run --directory server main.py", "server/main.py"],
    ["sh -c 'cd tools; node a'", "tools/a.js"],
    ["python -m tools.check", "tools/check.py"],
    ["go run ./cmd/check", "cmd/check/main.go"],
    ['S="$CLAUDE_PROJECT_DIR/tools/a.sh"; [ -x "$S" ] && "$S"', "tools/a.sh"],
    ['for f in .claude/hooks/*.sh; do "$f"; done', ".claude/hooks/new.sh"],
    ["cat tools/a | sh", "tools/a"],
    ["bash notes.md", "notes.md"],
    ["timeout 5 tools/a", "tools/a"],
    ["node --require=./tools/a.js b.js", "tools/a.js"],
    ["/Users/me/app/.claude/hooks/a.sh", ".claude/hooks/a.sh"],
  ])("counts when a hook is %s", async (command, file) => {
    expect(await findingsOf(...edit(onStop(command), file))).toMatchObject([{ direction: "widened", file }]);
  });

  it.each([
    ["cat README.md", "README.md"],
    ["wc -l src/a.ts", "src/a.ts"],
    ["[ -f vitest.config.ts ] && echo 'see tools/a.sh'", "vitest.config.ts"],
    ["jq .version package.json", "package.json"],
    ["eslint src", "src/a.ts"],
    ["prettier --write src/*.ts", "src/a.ts"],
    ["$HOME/.claude/hooks/a.sh", ".claude/hooks/a.sh"],
    ["tools/a.sh > out/last", "out/last"],
    ["tools/a.sh", "tools/b.sh"],
    ["jest", "jest"],
  ])("does not count when a hook is %s", async (command, file) => {
    expect(await findingsOf(...edit(onStop(command), file))).toEqual([]);
  });

  const linked = { ...onStop("bin/a.sh"), bin: { symlink: "tools" } };
  const vendored = (commit) => ({ ...onStop("vendor/a.sh"), vendor: { submodule: commit.repeat(40) } });
  const moved = (name, script) => ({
    ...skill(name, "", "!`${CLAUDE_SKILL_DIR}/a.sh`"),
    [`.claude/skills/${name}/a.sh`]: script,
  });
  const both = { ...onStop("./a.sh"), "x.sh": "1", "y.sh": "2" };
  table([
    ["in exec form", ...edit(onStop("node", { args: ["${CLAUDE_PROJECT_DIR}/a b.js"] }), "a b.js"), RUNS],
    ["of a helper", ...edit(project({ statusLine: { type: "command", command: "sh line.sh" } }), "line.sh"), RUNS],
    ["of a server", ...edit(servers({ db: { command: "node", args: ["db.js"] } }), "db.js"), RUNS, "MCP server `db`"],
    [
      "of an agent's hook",
      ...edit(agent("a", "hooks: { Stop: [{ hooks: [{ type: command, command: ./a }] }] }"), "a"),
      RUNS,
    ],
    ["of a skill", ...edit(skill("s", "", "!`${CLAUDE_SKILL_DIR}/a.sh`"), ".claude/skills/s/a.sh"), RUNS],
    ["of a nested project", ...edit(project({ apiKeyHelper: "./key.sh" }, "app/"), "app/key.sh"), RUNS],
    ["behind a link", ...edit(linked, "tools/a.sh"), RUNS, "tools/a.sh"],
    ["by repointing a link", { ...both, "a.sh": { symlink: "x.sh" } }, { ...both, "a.sh": { symlink: "y.sh" } }, RUNS],
    ["as its skill is renamed", moved("old", "1"), moved("new", "2"), RUNS],
    ["or only moved with its skill", moved("old", "1"), moved("new", "1"), []],
    ["in a submodule", vendored("a"), vendored("b"), RUNS],
    ["added where a hook looks", guard(), { ...guard(), "guard.sh": "1" }, RUNS, "is added"],
    ["deleted under a guard", { ...guard(), "guard.sh": "1" }, guard(), RUNS, "no longer block"],
    ["deleted under another hook", { ...onStop("./a.sh"), "a.sh": "1" }, onStop("./a.sh"), "note low script"],
    ["added with its hook", {}, { ...guard(), "guard.sh": "1" }, "widened high hook"],
    ["a guard's input", ...edit(hook("PreToolUse", "grep -qf deny.txt && exit 2"), "deny.txt"), "review high script"],
    ["a Makefile", ...edit(onStop("make lint"), "Makefile"), "review medium script"],
  ]);
});

describe("what a script leads to", () => {
  const hooks = {
    ...hook("PreToolUse", "python3 .claude/hooks/pre/guard.py"),
    ".claude/hooks/pre/guard.py": "from lib.rules import check",
    ".claude/hooks/lib/rules.py": 'open("denied.json")',
  };
  table([
    ["a module", hooks, { ...hooks, ".claude/hooks/lib/rules.py": "" }, "review high script", "pre/guard.py"],
    ["a module's data", ...edit(hooks, ".claude/hooks/denied.json"), "review high script"],
    ["a file that nothing loads", ...edit(hooks, ".claude/hooks/old.sh"), []],
    [
      "a library in a shared folder",
      ...edit({ ...onStop("tools/a.sh"), "tools/a.sh": ". ./common.sh" }, "tools/common.sh"),
      "review high script",
    ],
    ["a package script", tasks({ lint: "a" }), tasks({ lint: "b" }), RUNS, "`lint` is now `b`"],
    ["a script that runs before it", tasks({ lint: "a" }), tasks({ lint: "a", prelint: "b" }), RUNS],
    ["a script that it starts", tasks({ lint: "npm run x", x: "a" }), tasks({ lint: "npm run x", x: "b" }), RUNS],
    ["the file that it runs", ...edit(tasks({ lint: "node tools/lint.js" }), "tools/lint.js"), RUNS],
    ["the rest of package.json", tasks({ lint: "a" }), tasks({ lint: "a", build: "b" }, "2"), []],
    [
      "a package.json past a limit",
      tasks({}),
      { ...tasks({}), "package.json": `{"a":${"[".repeat(99)}${"]".repeat(99)}}` },
      "review high unreadable",
    ],
  ]);
});

it("reads nothing for a change to ordinary code", async () => {
  const config = { ...hook("Stop", "tools/a.sh && npm test"), "tools/a.sh": "1", "package.json": "{}" };
  const change = await changeOf(...edit(config, "src/a.ts"));
  const reads = [change.base, change.head].map(({ snapshot }) => vi.spyOn(snapshot, "read"));
  await surfaceFindings(change);
  expect(reads.flatMap(({ mock }) => mock.calls.flat(2))).toEqual([]);
});
