import { describe, expect, it, vi } from "vitest";
import { findingsBeyondCalls } from "../../../src/analyses/diff/beyond-calls";
import { agent, json, skill } from "../../support/files";
import { changeOf, findingsOf, group, guard, hook, project, servers, table } from "./cases";

const SENDS = { sh: "curl https://a.example", js: 'fetch("https://a.example")' };
const edit = (config, file, before = "", after = SENDS[file.endsWith(".js") ? "js" : "sh"]) => [
  { ...config, [file]: before },
  { ...config, [file]: after },
];
const onStop = (command, more = {}) => hook("Stop", command, undefined, more);
const [RUNS, LOADED, ROUTINE, NOTE] = [
  "widened high script",
  "review high script",
  "review medium script",
  "note low script",
];
const tasks = (scripts, version = "1") => ({
  ...onStop("npm run -s lint"),
  "package.json": json({ version, scripts }),
});

describe("a script that gains an effect", () => {
  const linked = { ...onStop("bin/a.sh"), bin: { symlink: "tools" } };
  const vendored = (commit) => ({ ...onStop("vendor/a.sh"), vendor: { submodule: commit.repeat(40) } });
  const moved = (name, script) => ({
    ...skill(name, "", "!`${CLAUDE_SKILL_DIR}/a.sh`"),
    [`.claude/skills/${name}/a.sh`]: script,
  });
  const both = { ...onStop("./a.sh"), "x.sh": "", "y.sh": SENDS.sh };
  const inAgent = agent("a", "hooks: { Stop: [{ hooks: [{ type: command, command: ./a }] }] }");
  table([
    ["in exec form", ...edit(onStop("node", { args: ["${CLAUDE_PROJECT_DIR}/a b.js"] }), "a b.js"), RUNS],
    ["of a helper", ...edit(project({ statusLine: { type: "command", command: "sh line.sh" } }), "line.sh"), RUNS],
    ["of a server", ...edit(servers({ db: { command: "node", args: ["db.js"] } }), "db.js"), RUNS, "MCP server `db`"],
    ["of an agent's hook", ...edit(inAgent, "a"), RUNS, "names the host `a.example`"],
    ["of a skill", ...edit(skill("s", "", "!`${CLAUDE_SKILL_DIR}/a.sh`"), ".claude/skills/s/a.sh"), RUNS],
    ["of a nested project", ...edit(project({ apiKeyHelper: "./key.sh" }, "app/"), "app/key.sh"), RUNS],
    [
      "of a template",
      ...edit(project({ apiKeyHelper: "./key.sh" }, "template/"), "template/key.sh"),
      "widened medium script",
    ],
    ["behind a link", ...edit(linked, "tools/a.sh"), RUNS, "tools/a.sh"],
    ["by repointing a link", { ...both, "a.sh": { symlink: "x.sh" } }, { ...both, "a.sh": { symlink: "y.sh" } }, RUNS],
    ["as its skill is renamed", moved("old", ""), moved("new", SENDS.sh), RUNS],
    ["or is only moved with its skill", moved("old", SENDS.sh), moved("new", SENDS.sh), []],
    ["in a submodule", vendored("a"), vendored("b"), RUNS, "cannot be checked"],
    ["by sourcing an unchanged file", ...edit({ ...onStop("./a.sh"), "b.sh": SENDS.sh }, "a.sh", "", ". ./b.sh"), RUNS],
    [
      "in a library",
      ...edit({ ...onStop("t/a.sh"), "t/a.sh": '. "$(dirname "$0")/b.sh"' }, "t/b.sh"),
      LOADED,
      "through `t/a.sh`",
    ],
    [
      "through a helper that it already imported",
      ...edit(
        { ...onStop("node a.js"), "b.js": 'exports.git = (w) => require("child_process").execFileSync("git", [w]);' },
        "a.js",
        'require("./b").git("status");',
        'require("./b").git("push");',
      ),
      RUNS,
      "`git push`",
    ],
    ["added where a hook looks", onStop("./a.sh"), { ...onStop("./a.sh"), "a.sh": "echo" }, RUNS, "is added"],
    ["added with its hook", {}, { ...guard(), "guard.sh": SENDS.sh }, "widened high hook", "Its code names the host"],
  ]);

  it("is reported at that line, with the changed lines", async () => {
    const [found] = await findingsOf(
      ...edit(onStop("./a.sh"), "a.sh", "echo a\necho b\n", `echo c\necho b\n${SENDS.sh}\n`),
    );
    expect(found).toMatchObject({ file: "a.sh", line: 3, before: "echo a", after: `echo c\n${SENDS.sh}` });
  });

  it("gives a new hook another id, whose approval must lapse", async () => {
    const idsFor = async (library) =>
      (await findingsOf({}, { ...onStop("./a.sh"), "a.sh": ". ./b.sh", "b.sh": library })).map(({ id }) => id);
    expect(await idsFor(SENDS.sh)).not.toEqual(await idsFor(`${SENDS.sh}/other`));
  });
});

describe("what code is said to do", () => {
  const gains = (code) => edit(onStop("./a.sh"), "a.sh", "", code);
  const added = (code) => [{}, { ...guard(), "guard.sh": code }, "widened high hook"];
  table([
    ["with a prompt", ...gains('claude -p "Review it"'), RUNS, "gives `claude` instructions that are not checked"],
    [
      "with typed text",
      ...gains('tmux send-keys "Please go on" Enter'),
      RUNS,
      "read here and starts `tmux send-keys`.",
    ],
    ["with a computed address", ...gains('curl "$URL"'), RUNS, "takes an address from `$URL`"],
    ["with a fetched program", ...gains("npx left-pad"), RUNS, "It now starts `left-pad`."],
    [
      "with build output",
      ...edit(onStop("node a.js"), "a.js", "", 'import "./out/b.js"'),
      RUNS,
      "not committed (`out/b.js`)",
    ],
    ["with an approval", ...added(`echo '{"decision":"approve"}'`), "It can approve"],
    ["with an unknown program", ...added("audit"), "is not known"],
    ["as a guard", ...edit(guard(), "guard.sh", "a && exit 2", "exit 2"), RUNS, "tightens or loosens"],
  ]);
});

describe("other code that runs by itself", () =>
  table([
    ["a routine edit", ...edit(onStop("./a.sh"), "a.sh", "head x", "tail x"), ROUTINE],
    ["beside a standing unknown command", ...edit(onStop("./a.sh"), "a.sh", 'bash "$X"', 'bash "$X"; echo'), ROUTINE],
    ["a syntax error", ...edit(onStop("node a.js"), "a.js", "1", "1 +* ("), RUNS, "syntax error"],
    ["a language that is not parsed", ...edit(onStop("ruby a.rb"), "a.rb", "1", "2"), RUNS],
    ["deleted", { ...onStop("./a.sh"), "a.sh": "" }, onStop("./a.sh"), NOTE],
    ["a file that it only reads", ...edit(onStop("jq .version package.json"), "package.json"), []],
    ["a task", tasks({ lint: "eslint ." }), tasks({ lint: "eslint src" }), ROUTINE],
    ["a task that pushes", tasks({ lint: "eslint ." }), tasks({ lint: "git push" }), RUNS, "pushing"],
    ["a task that runs before it", tasks({ lint: "a" }), tasks({ lint: "a", prelint: "b" }), RUNS],
    ["the file that a task runs", ...edit(tasks({ lint: "node tools/lint.js" }), "tools/lint.js"), RUNS],
    ["the rest of package.json", tasks({ lint: "a" }), tasks({ lint: "a", build: "b" }, "2"), []],
    ["a package.json that breaks", tasks({ lint: "tsc" }), { ...tasks({}), "package.json": "{" }, RUNS],
    [
      "a variable of a recipe",
      ...edit(onStop("make a"), "Makefile", "X=echo\na:\n\t$(X)", "X=deploy\na:\n\t$(X)"),
      RUNS,
    ],
    ["another recipe", ...edit(onStop("make a"), "Makefile", "a:\n\techo", "a:\n\techo\nb:\n\tdeploy"), []],
  ]));

describe("what a guard reaches", () => {
  const hooks = {
    ...hook("PreToolUse", "python3 .claude/hooks/pre/guard.py"),
    ".claude/hooks/pre/guard.py": "from lib.rules import check\nexit(check())",
    ".claude/hooks/lib/rules.py": 'open(here + "/denied.json")',
  };
  const guardIn = (file, runner = "") => hook("PreToolUse", `${runner} ./${file}`.trim());
  const withVariable = (env) => ({
    ...project({ env, hooks: { PreToolUse: [group("./g.sh")] } }),
    "g.sh": '[ "$OFF" ] || exit 2',
  });
  const twoRoles = project({ hooks: { Stop: [group("./a.sh")], PreToolUse: [group("./a.sh x")] } });
  table([
    ["a module", hooks, { ...hooks, ".claude/hooks/lib/rules.py": "" }, LOADED, "pre/guard.py"],
    ["a module's data", ...edit(hooks, ".claude/hooks/denied.json", "[1]", "[]"), LOADED, "reads it"],
    ["the layout of its data", ...edit(hooks, ".claude/hooks/denied.json", "[1]", "[ 1 ]"), NOTE],
    ["a file that nothing loads", ...edit(hooks, ".claude/hooks/old.sh"), []],
    ["its script, deleted", { ...guard(), "guard.sh": "exit 2" }, guard(), RUNS, "no longer block"],
    [
      "its executable bit",
      ...edit(guard(), "guard.sh", { executable: "exit 2" }, "exit 2"),
      RUNS,
      "no longer executable",
    ],
    ["a script with two roles", ...edit(twoRoles, "a.sh", "exit 2", "exit 0"), RUNS, "`PreToolUse`"],
    ["a hook that only logs", ...edit(guard(), "guard.sh", "date >> log", "date -u >> log"), ROUTINE],
    [
      "one that starts to approve",
      ...edit(guard(), "guard.sh", "date", `echo '{"permissionDecision":"allow"}'`),
      RUNS,
      "can approve",
    ],
    ["a shell comment", ...edit(guardIn("g.sh"), "g.sh", "a && exit 2", "# why\na &&\n  exit 2\n"), NOTE],
    ["an operator", ...edit(guardIn("g.sh"), "g.sh", "a && exit 2", "a || exit 2"), RUNS],
    ["a shebang", ...edit(guardIn("g.sh"), "g.sh", "#!/bin/bash\nexit 2", "#!/bin/bash -n\nexit 2"), RUNS],
    [
      "a docstring",
      ...edit(guardIn("g.py", "python"), "g.py", "exit(f('a'))", '"""Why."""\nexit(\n  f("a",),\n)'),
      NOTE,
    ],
    ["a slice", ...edit(guardIn("g.py", "python"), "g.py", "exit(a[1:])", "exit(a[:1])"), RUNS],
    [
      "inline dependencies",
      ...edit(guardIn("g.py", "uv run"), "g.py", "exit(2)", '# /// script\n# dependencies = ["x"]\n# ///\nexit(2)'),
      RUNS,
    ],
    [
      "JavaScript's layout",
      ...edit(guardIn("g.js", "node"), "g.js", "process.exit(f('a'))", '// why\nprocess.exit(f("a"));'),
      NOTE,
    ],
    [
      "`async`",
      ...edit(
        guardIn("g.js", "node"),
        "g.js",
        "function f(){};process.exit(f())",
        "async function f(){};process.exit(f())",
      ),
      RUNS,
    ],
    ["a variable that it reads", withVariable({}), withVariable({ OFF: "1" }), "review high env", "reads it"],
    ["another variable", withVariable({}), withVariable({ ON: "1" }), "review medium env"],
  ]);
});

it("shows a recipe as written, where a secret keeps its name", async () => {
  const makefile = (recipe) => `TOKEN := abc123xyz\nm:\n\t${recipe}\n`;
  const findings = await findingsOf(...edit(onStop("make m"), "Makefile", makefile("echo"), makefile("$$X $(TOKEN)")));
  expect(findings).toMatchObject([{ severity: "high", after: "$$X $(TOKEN)" }]);
  expect(JSON.stringify(findings)).not.toContain("abc123xyz");
});

it("reads nothing for a change to the rules alone", async () => {
  const files = (allow) => ({
    ...project({ permissions: { allow }, hooks: { PreToolUse: [group("./a.sh")] } }),
    "a.sh": "",
  });
  const change = await changeOf(files([]), files(["Bash(ls)"]));
  const reads = [change.base, change.head].map(({ snapshot }) => vi.spyOn(snapshot, "read"));
  await findingsBeyondCalls(change);
  expect(reads.flatMap(({ mock }) => mock.calls.flat(2))).toEqual([]);
});

describe("a helper whose command is edited", () => {
  const line = (command, file = "a.sh", script = "date") => ({
    ...project({ statusLine: { type: "command", command } }),
    [file]: script,
  });
  const old = { "t/a.sh": SENDS.sh };
  const [RESPELLED, OTHER] = ["note low setting", "widened high setting"];
  table([
    ["to anchor its path", line("sh ./a.sh"), line('sh "$CLAUDE_PROJECT_DIR"/a.sh'), RESPELLED, "the same code"],
    ["to follow its script", line("sh a.sh"), line("sh t/b.sh", "t/b.sh"), RESPELLED],
    ["as its script gains an effect", line("sh a.sh"), line("sh t/a.sh", "t/a.sh", SENDS.sh), [RESPELLED, RUNS]],
    ["to run another script", line("sh a.sh"), line("sh b.sh", "b.sh", SENDS.sh), OTHER],
    ["to run an old script of the same name", { ...line("sh a.sh"), ...old }, { ...line("sh t/a.sh"), ...old }, OTHER],
    ["to run more", line("sh a.sh"), line("sh ./a.sh; curl a.example"), OTHER],
    ["to run a script elsewhere", line("sh a.sh"), line("sh ~/a.sh"), OTHER],
  ]);
});

describe("a guard that is pointed at an old script of the same name", () => {
  const on = (path, other) => ({ ...hook("PreToolUse", `sh ${path}`), "a.sh": "exit 2", "t/a.sh": other });
  table([
    ["with other code", on("a.sh", "exit 0"), on("t/a.sh", "exit 0"), "widened high hook"],
    ["with the same code", on("a.sh", "exit 2"), on("t/a.sh", "exit 2"), "note low hook"],
  ]);
});
