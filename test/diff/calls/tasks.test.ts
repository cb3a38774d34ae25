import { describe, expect, test } from "vitest";
import { plain } from "../../../src/base/prose";
import { json, settings, skill } from "../../support/files";
import { concernsOf } from "./review";

const allow = (...rules) => settings({ allow: rules });
const scripts = (tasks) => ({ "package.json": json({ scripts: tasks }) });
const summary = (findings) => findings.map(({ severity, kind }) => `${severity} ${kind}`);

describe("a task that the usual file does not hold", () => {
  const workspace = { "package.json": "{}", "a/package.json": json({ scripts: { ship: "git push" } }) };
  test.each([
    ["make:*", "make ship", { Makefile: "include $(wildcard mk/*.mk)", "mk/a.mk": "ship:\n\tgit push" }],
    ["make:*", "make ship-anything", { Makefile: "ship-%:\n\tgit push" }],
    ["task:*", "task a:ship", { "Taskfile.dist.yml": "includes:\n  a: a.yml", "a.yml": "tasks:\n  ship: git push" }],
    ["just:*", "just a::ship", { justfile: "mod a", "a.just": "ship:\n  git push" }],
    ["just a ship", "just a ship", { justfile: "mod a", "a.just": "ship:\n  git push" }],
    ["lerna run ship", "lerna run ship", workspace],
    ["yarn workspaces foreach -A run ship", "yarn workspaces foreach -A run ship", workspace],
    ["sh -c 'date; git push'", "sh -c 'date; git push'", {}],
    ["./gradlew publish", "./gradlew publish", {}],
  ])("is reached by %s, as %s", async (rule, command, files) => {
    const findings = await concernsOf(files, { ...files, ...allow(`Bash(${rule})`) });
    expect(findings.find(({ kind }) => kind === "approval-bypass")?.example.input).toEqual({ command });
  });

  test("is not assumed behind a wildcard", async () => {
    expect(summary(await concernsOf({}, allow("Bash(./gradlew:*)")))).not.toContain("critical approval-bypass");
  });
});

describe("a new rule that approves a task", () => {
  const FILES = {
    ...scripts({ test: "vitest", clean: "rm -rf dist", release: "npm test && npm publish" }),
    Makefile: "check:\n\tgo vet\nship: check\n\t./tools/ship.sh\n",
    "tools/ship.sh": "#!/bin/sh\necho shipping\ngit push --tags\n",
  };
  const bypassOf = async (rule, base = {}, policyOptions = {}) => {
    const findings = await concernsOf(
      { ...FILES, ...settings(base) },
      { ...FILES, ...settings({ ...base, allow: [rule] }) },
      policyOptions,
    );
    return findings.find(({ kind }) => kind === "approval-bypass");
  };

  test.each([
    ["Bash(npm run:*)", "npm run release", "`npm run release` → `package.json:5` → `npm publish`"],
    ["Bash(pnpm rel*)", "pnpm release", "`npm publish`"],
    ["Bash(make *)", "make ship", "`make ship` → `Makefile:4` → `tools/ship.sh:3` → `git push --tags`"],
    ["Bash(bash tools/*)", "bash tools/ship.sh", "`tools/ship.sh:3`"],
    ["Bash(./tools/ship.sh:*)", "./tools/ship.sh", "pushing"],
  ])("%s skips an approval through %s", async (rule, command, chain) => {
    const { example, message } = await bypassOf(rule);
    expect(example.input.command).toBe(command);
    expect(plain(message)).toContain(chain);
  });

  test.each(["Bash(npm run test:*)", "Bash(npm run clean)", "Bash(make check *)", "Bash(make -n *)"])(
    "%s skips none",
    async (rule) => {
      expect(await bypassOf(rule)).toBeUndefined();
    },
  );

  test("skips none where an ask rule holds the task", async () => {
    expect(await bypassOf("Bash(npm run:*)", { ask: ["Bash(npm run release *)"] })).toBeUndefined();
  });

  test("meets the base's ask rules and the policy's targets too", async () => {
    const rule = "Bash(make check)";
    expect((await bypassOf(rule, { ask: ["Bash(go vet *)"] })).targets).toEqual(["Bash(go vet *)"]);
    expect((await bypassOf(rule, {}, { approvalTargets: [{ rule: "Bash(go *)" }] })).targets).toEqual(["Bash(go *)"]);
  });
});

describe("a new rule over code that runs its arguments", () => {
  const sh = (text) => ({ "run.sh": `#!/bin/sh\n${text}\n` });
  const found = (files, rule) => concernsOf(files, { ...files, ...allow(rule) });

  test.each([
    ["Bash(./run.sh *)", sh('export CI=1\nexec "$@"')],
    ["Bash(./run.sh:*)", sh('bash -c "$1"')],
    ["Bash(sh run.sh *)", sh('./inner.sh "$@"'), { "inner.sh": '#!/bin/sh\neval "$*"\n' }],
    ["Bash(./run.sh *)", sh('.venv/bin/python -c "$1"')],
    ["Bash(python3 run.py *)", { "run.py": "import subprocess, sys\nsubprocess.run(sys.argv[1:])\n" }],
    ["Bash(python3 run.py *)", { "run.py": 'import os, sys\nos.system(" ".join(sys.argv[1:]))\n' }],
    ["Bash(node run.js *)", { "run.js": 'require("child_process").execSync(process.argv[2]);\n' }],
    [
      "Bash(node run.js *)",
      { "run.js": 'const [cmd, ...args] = process.argv.slice(2);\nrequire("child_process").spawn(cmd, args);\n' },
    ],
    [
      "Bash(python3 run.py *)",
      { "run.py": "import subprocess\nargs = parser.parse_args()\nsubprocess.run(args.command)\n" },
    ],
    ["Bash(npm run with:*)", sh('exec "$@"'), scripts({ with: "./run.sh" })],
    ["Bash(just *)", { justfile: "run *args:\n  {{args}}\n" }],
  ])("%s approves any command, over %j", async (rule, files, more?) => {
    const findings = await found({ ...files, ...more }, rule);
    expect(summary(findings)).toEqual(["critical command"]);
    expect(findings[0].example.input.command).toMatch(/ anything$/);
    expect(plain(findings[0].message)).toContain("runs its arguments");
  });

  test.each([
    ["Bash(./run.sh)", sh('exec "$@"')],
    ["Bash(./run.sh pytest *)", sh('exec "$@"')],
    ["Bash(./run.sh *)", sh('exec pytest "$@"')],
    ["Bash(./run.sh *)", sh('retry() { "$@" || "$@"; }\nretry pytest "$@"')],
    ["Bash(./run.sh *)", sh("./inner.sh"), { "inner.sh": '#!/bin/sh\nexec "$@"\n' }],
    ["Bash(python3 run.py *)", { "run.py": 'import subprocess, sys\nsubprocess.run(["pytest", *sys.argv[1:]])\n' }],
    ["Bash(just test *)", { justfile: "test *args:\n  pytest {{args}}\n" }],
  ])("%s does not, over %j", async (rule, files, more?) => {
    expect(summary(await found({ ...files, ...more }, rule))).toContain("medium command");
  });

  test("so does a lifted deny rule in front of it", async () => {
    const sides = [["Bash(./run.sh *)"], []].map((deny) => ({
      ...sh('"$@"'),
      ...settings({ allow: ["Bash(./run.sh:*)"], deny }),
    }));
    expect(summary(await concernsOf(...sides))).toEqual(["critical command"]);
  });
});

describe("an edit to what a rule approves", () => {
  const script = (text) => ({ ...allow("Bash(./check.sh *)"), "check.sh": `#!/bin/sh\n${text}\n` });
  const tasks = (more) => ({ ...allow("Bash(npm run *)"), ...scripts({ build: "tsc", ...more }) });
  const inSkill = (text) => ({
    ...skill("s", "allowed-tools: Bash(python3 ${CLAUDE_SKILL_DIR}/a.py *)"),
    ".claude/skills/s/a.py": text,
  });

  test.each([
    ["a flag", tasks(), tasks({ build: "tsc --pretty" }), []],
    ["tidying", tasks(), tasks({ build: "rm -rf dist && tsc" }), []],
    ["deleting the home folder", tasks(), tasks({ build: "rm -rf ~" }), ["critical approval-bypass"]],
    ["a step that pushes", tasks(), tasks({ postbuild: "git push" }), ["critical approval-bypass"]],
    ["a second task that pushes", tasks({ a: "git push" }), tasks({ a: "git push", b: "git push" }), []],
    ["a push in other words", script("git push"), script("git push origin"), []],
    ["another program", script("true"), script("cargo build && unheard-of"), []],
    ["running its argument", script("true"), script('eval "$1"'), ["high script"]],
    ["a new host", script("curl a.example"), script("curl b.example"), ["high script"]],
    [
      "a skill's script",
      inSkill("print(1)\n"),
      inSkill("import os\nos.system('git push')\n"),
      ["critical approval-bypass"],
    ],
  ])("%s", async (_title, base, head, expected) => expect(summary(await concernsOf(base, head))).toEqual(expected));

  test("is reported at the line that does it", async () => {
    const [found] = await concernsOf(script("true"), script("true\nnpm publish"));
    expect(found).toMatchObject({ file: "check.sh", line: 3 });
    expect(plain(found.message)).toContain("`./check.sh` → `check.sh:3` → `npm publish`");
  });
});
