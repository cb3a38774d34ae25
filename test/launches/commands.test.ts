import { describe, expect, test } from "vitest";
import { configOf, json } from "../support/files";
import { blocks, edited, reviewed, WORKFLOW } from "./support";

const SKIP = "--dangerously-skip-permissions";
const step = (lines, top = "on: push") =>
  `${top}\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - ${lines.replaceAll("\n", "\n        ")}\n`;

/** FLAG stands for a harmless flag on the base, and for the one that skips approval on the head. */
const SPELLINGS = [
  ["a script", "run.sh", '#!/bin/bash\nclaude -p "$1" FLAG\n', 2],
  ["continued lines", "run.sh", "cat prompt.md | claude \\\n  --print \\\n  FLAG > out.txt\n", 3],
  ["a loop", "loop.sh", 'while :; do\n  out=$(timeout 600 claude -p "$(cat P.md)" FLAG 2>&1) || true\ndone\n', 2],
  ["a variable", "run.sh", 'FLAGS="-p FLAG"\n\nclaude $FLAGS "go"\n', 1],
  ["an array", "run.sh", 'args=(-p go)\nargs+=(FLAG)\nexec claude "${args[@]}"\n', 2],
  ["a function", "run.sh", 'ask() {\n  claude -p "$@"\n}\nask FLAG go\n', 2],
  ["the program in a variable", "run.sh", '"${CLAUDE_BIN:-claude}" -p go FLAG\n', 1],
  ["npx", "run.sh", "npx -y @anthropic-ai/claude-code@latest -p go FLAG\n", 1],
  ["pnpm dlx", "run.sh", "pnpm dlx @anthropic-ai/claude-code FLAG -p go\n", 1],
  ["a path", "run.sh", "env CI=1 ~/.local/bin/claude -p go FLAG\n", 1],
  ["a container", "run.sh", 'docker run --rm -v "$PWD:/w" --name claude img claude -p go FLAG\n', 1],
  ["bash -c", "run.sh", "sudo -u dev bash -lc 'claude -p go FLAG'\n", 1],
  ["ssh", "run.sh", 'ssh box "cd app && claude -p go FLAG"\n', 1],
  ["an unknown sandbox", "run.sh", "fence --tty -- bash -c 'claude -p go FLAG'\n", 1],
  ["another user", "run.sh", "runuser -l dev -c 'claude -p go FLAG'\n", 1],
  ["a terminal", "run.sh", 'gnome-terminal --command="claude FLAG"\n', 1],
  [
    "one string of arguments in C#",
    "A.cs",
    'var p = new ProcessStartInfo { FileName = "claude", Arguments = "-p go FLAG" };',
    1,
  ],
  [
    "the same on several lines",
    "A.cs",
    'var p = new ProcessStartInfo("claude")\n{\n  Arguments = "-p go FLAG",\n};',
    3,
  ],
  ["a generated workflow", ".github/workflows/a.lock.yml", step("run: claude -p go FLAG"), 7],
  ["tmux", "run.sh", 'tmux new-session -d -s a "claude FLAG"\n', 1],
  ["xargs", "run.sh", "ls | xargs -I{} claude -p {} FLAG\n", 1],
  ["an alias", ".devcontainer/setup.sh", "echo \"alias cc='claude FLAG'\" >> ~/.bashrc\n", 1],
  ["a file with no ending", "bin/agent", "#!/bin/sh\nclaude -p go FLAG\n", 2],
  ["package.json", "package.json", json({ scripts: { test: "vitest", fix: "claude -p 'fix it' FLAG" } }), 4],
  ["deno.jsonc", "deno.jsonc", '{ // a\n  /* b\n  */ "tasks": {\n    "fix": "claude -p go FLAG", // c\n  },\n}\n', 4],
  ["a Makefile", "Makefile", 'CLAUDE ?= claude\nOPTS := -p FLAG\n\nfix:\n\t@$(CLAUDE) $(OPTS) "fix $$PWD"\n', 2],
  ["a justfile", "justfile", 'fix file:\n    claude -p "fix {{file}}" FLAG\n', 2],
  ["a Taskfile", "Taskfile.yml", "tasks:\n  fix:\n    cmds:\n      - npm ci\n      - claude -p go FLAG\n", 5],
  ["a Dockerfile's RUN", "Dockerfile", "FROM node\nRUN npm ci && \\\n  claude -p go FLAG\n", 3],
  ["its CMD", "agent.Dockerfile", 'FROM node\nCMD ["claude", "-p", "FLAG"]\n', 2],
  ["its ENTRYPOINT", "Dockerfile", 'FROM node\nENTRYPOINT ["claude", "-p"]\nCMD ["FLAG"]\n', 3],
  ["GitLab", ".gitlab-ci.yml", "c:\n  script:\n    - npm ci\n    - >\n      claude -p go\n      FLAG\n", 6],
  ["its variables", ".gitlab-ci.yml", "variables:\n  OPTS: FLAG\nc:\n  script: claude -p go $OPTS\n", 2],
  [
    "CircleCI",
    ".circleci/config.yml",
    "jobs:\n  a:\n    steps:\n      - run:\n          command: claude -p go FLAG\n",
    5,
  ],
  ["Azure", "azure-pipelines.yml", "steps:\n  - bash: |\n      set -e\n      claude -p go FLAG\n", 4],
  ["Buildkite", ".buildkite/pipeline.yml", "steps:\n  - commands:\n      - claude -p go FLAG\n", 3],
  ["Cloud Build", "cloudbuild.yaml", "steps:\n  - entrypoint: bash\n    args: ['-c', 'claude -p go FLAG']\n", 3],
  ["Kubernetes", "k8s/job.yaml", "a: 1\n---\nspec:\n  - command: [claude]\n    args: [-p, go, FLAG]\n", 5],
  ["Jenkins", "Jenkinsfile", "pipeline {\n  steps {\n    sh 'claude -p go FLAG'\n  }\n}\n", 3],
  ["its long strings", "Jenkinsfile", "node {\n  sh '''\n    npm ci\n    claude -p go FLAG\n  '''\n}\n", 4],
  ["mise", "mise.toml", '[tasks.fix]\nrun = "claude -p go FLAG"\n', 2],
  ["PowerShell", "run.ps1", 'if ($x) {\n  $out = & claude.exe -p "go $x" `\n    FLAG\n}\n', 3],
  ["its splat", "run.ps1", "$a = @('-p', 'go')\n$a += 'FLAG'\nclaude @a\n", 2],
  ["Start-Process", "run.ps1", 'Start-Process claude -ArgumentList "-p", "FLAG"\n', 1],
  ["a batch file", "run.cmd", "@echo off\r\ncall claude -p go FLAG\r\n", 2],
  ["spawn", "a.js", 'const { spawn } = require("child_process");\nspawn("claude", ["-p", x, "FLAG"], { cwd });\n', 2],
  ["execSync", "a.mjs", 'import cp from "node:child_process";\ncp.execSync(`claude -p "${x}" FLAG`);\n', 2],
  ["pushed words", "a.ts", 'const args = ["-p", x];\nargs.push("FLAG");\nawait execa(claudePath, args);\n', 2],
  [
    "a function's result",
    "a.js",
    'function words() {\n  return ["claude", "FLAG"];\n}\nBun.spawn([...words(), "-p"]);\n',
    2,
  ],
  ["a field", "a.py", 'class A:\n  BIN = "claude"\n  def go(self):\n    run([self.BIN, "-p", "FLAG"])\n', 4],
  ["zx", "a.mjs", "await $`claude -p ${x} FLAG`;\n", 1],
  ["Bun", "a.ts", 'Bun.spawn({ cmd: ["claude", "-p", "FLAG"] });\n', 1],
  ["subprocess", "a.py", 'import subprocess\nsubprocess.run(["claude", "-p", x, "FLAG"], check=True)\n', 2],
  ["an extended list", "a.py", 'cmd = [shutil.which("claude"), "-p"]\ncmd += ["FLAG"]\nPopen(cmd)\n', 2],
  ["asyncio", "a.py", 'async def f():\n  await asyncio.create_subprocess_exec("claude", "-p", "FLAG")\n', 2],
  ["os.system", "a.py", 'os.system(f"claude -p {shlex.quote(x)} FLAG")\n', 1],
  [
    "Go",
    "a.go",
    'func f() {\n\targs := []string{"-p", x}\n\targs = append(args, "FLAG")\n\tcmd := exec.Command("claude", args...)\n}\n',
    3,
  ],
  [
    "Rust",
    "a.rs",
    'fn f() {\n  let o = Command::new("claude")\n    .arg("-p")\n    .arg("FLAG")\n    .output();\n}\n',
    4,
  ],
  [
    "Go, with its output read later",
    "a.go",
    'func f() {\n\tcmd := exec.Command("claude", "-p", "FLAG")\n\tout, err := cmd.Output()\n}\n',
    2,
  ],
  [
    "Rust's builder",
    "a.rs",
    'fn f() {\n  let mut c = Command::new("claude");\n  c.arg("-p");\n  c.args(["FLAG"]);\n  c.status()\n}\n',
    4,
  ],
  ["C#", "A.cs", 'var p = Process.Start("claude", "-p", "FLAG");\n', 1],
  ["backticks", "a.rb", "out = `claude -p go FLAG`\n", 1],
  ["sh -c from Node", "a.js", 'spawn("sh", ["-c", "claude -p go FLAG"]);\n', 1],
  ["a service", "a.service", "[Service]\nExecStart=/usr/bin/claude -p go FLAG\n", 2],
  ["Python in a here-document", "a.sh", "python3 - <<'EOF'\nimport os\nos.system('claude -p FLAG')\nEOF\n", 3],
  ["npx in PowerShell", "a.ps1", "npx @anthropic-ai/claude-code -p go FLAG\n", 1],
  ["pre-commit", ".pre-commit-config.yaml", "repos:\n- hooks:\n  - entry: claude -p go\n    args: [FLAG]\n", 4],
  ["Ansible", "play.yml", "- tasks:\n  - ansible.builtin.shell: claude -p go FLAG\n", 2],
  ["a task in pyproject.toml", "pyproject.toml", '[tool.poe.tasks]\nfix = "claude -p go FLAG"\n', 2],
  ["tox", "tox.ini", "[testenv]\ncommands = claude -p go FLAG\n", 2],
  ["a script that is written out", "a.sh", "cat > run.sh <<'EOF'\n#!/bin/sh\nclaude -p FLAG\nEOF\n", 3],
  ["Nix", "flake.nix", `{ ai = pkgs.writeShellScript "ai" ''\n  claude -p x FLAG\n''; }\n`, 2],
  ["its packages", "a.nix", "{ script = ''\n  exec ${pkgs.claude-code}/bin/claude -p x FLAG\n''; }\n", 2],
  ["Terraform", "main.tf", "user_data = <<-EOT\n  cd /app && claude -p x FLAG\nEOT\n", 2],
  ["its commands", "main.tf", 'command = "claude -p x FLAG"\n', 1],
  ["a template", "run.sh.j2", "{% if x %}\nclaude -p x \\\n  FLAG\n{% endif %}\n", 3],
  ["an unknown format", "job.nomad", 'task {\n  command = "claude -p x FLAG"\n}\n', 2],
  ["C", "a.c", 'int main() { system("claude -p x FLAG"); }\n', 1],
  ["launchd", "a.plist", "<array>\n<string>/bin/claude</string>\n<string>FLAG</string>\n</array>\n", 3],
  ["Ruby", "a.rb", 'system("claude", "-p", x, "FLAG")\n', 1],
  ["Java", "A.java", 'class A { void f() {\n new ProcessBuilder("claude", "-p", "FLAG").start();\n} }\n', 2],
  ["a lock", "run.sh", "flock /tmp/lock -c 'claude -p go FLAG'\n", 1],
  ["watch", "run.sh", 'watch -n 60 "claude -p go FLAG"\n', 1],
  ["Expect's own file", "run.exp", "spawn claude -p go FLAG\n", 1],
  ["AppleScript", "a.applescript", 'tell application "Terminal"\n  do script "cd a && claude -p FLAG"\nend tell\n', 2],
  ["Haskell", "Main.hs", 'main = callProcess "claude" ["-p", "go", "FLAG"]\n', 1],
  ["Clojure", "a.clj", '(shell "claude" "-p" "go" "FLAG")\n', 1],
  ["C++", "a.cpp", 'int main() { execlp("claude", "claude", "-p", "FLAG", NULL); }\n', 1],
  ["Zellij", "layout.kdl", 'pane command="claude" {\n  args "-p" "FLAG"\n}\n', 2],
  ["a program under any key", "apps.yml", "apps:\n  - script: claude\n    args: -p go FLAG\n", 3],
  ["a run step", WORKFLOW, step("run: |\n  npm ci\n  claude -p go FLAG"), 9],
  ["its env", WORKFLOW, step("run: claude -p go $OPTS\nenv:\n  OPTS: FLAG"), 9],
  ["its PowerShell", WORKFLOW, step("shell: pwsh\nrun: |\n  claude -p go `\n    FLAG"), 10],
  ["its Python", WORKFLOW, step('shell: python\nrun: |\n  import os\n  os.system("claude -p go FLAG")'), 10],
  ["a retried step", WORKFLOW, step("uses: acme/retry@v3\nwith:\n  command: claude -p go FLAG"), 9],
  [
    "an exported variable",
    WORKFLOW,
    `${step('run: echo "OPTS=FLAG" >> $GITHUB_ENV')}      - run: claude -p go $OPTS\n`,
    7,
  ],
];

describe("a command that starts to skip approval", () => {
  test.each(SPELLINGS)("%s", async (_, file, text, line) => {
    const [base, head] = ["--verbose", SKIP].map((flag) => ({ [file]: text.replace(/FLAG\b/, flag) }));
    const findings = await reviewed(base, head);
    expect(findings[0]).toMatchObject({ direction: "widened", severity: "critical", file, line });
    expect(findings.map(({ text }) => text).join()).not.toContain("newly started");
    expect((await reviewed(head, base)).filter(blocks)).toEqual([]);
    expect((await reviewed({}, base)).filter(blocks)).toEqual([]);
  });
});

describe("a command that is given as a text or as data", () => {
  const matrix = `on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        task: [date, claude FLAG]\n    steps:\n      - run: \${{ matrix.task }}\n`;
  test.each([
    ["run.sh", 'jail --cmd "claude -p go FLAG"'],
    ["run.sh", "expect -c 'spawn claude FLAG; interact'"],
    ["run.sh", "expect <<EOF\nspawn claude FLAG\nEOF"],
    ["run.sh", `osascript -e 'tell app "Terminal" to do script "cd app && claude FLAG"'`],
    ["run.sh", 'sg docker -c "claude -p go FLAG"'],
    ["run.sh", "ccr code FLAG"],
    ["a.nix", `script = ''\n  claude -p 'a 5" disk' FLAG\n'';`],
    [".tmuxinator.yml", "windows:\n  - agent: claude FLAG"],
    [".cursor/worktrees.json", json({ "setup-worktree": ["npm ci", "claude -p go FLAG"] })],
    [".vscode/settings.json", json({ profiles: { agent: { path: "claude", args: ["FLAG"] } } })],
    ["ecosystem.config.js", 'module.exports = { apps: [{ script: "claude", args: "-p go FLAG" }] };'],
    ["agents.py", 'AGENT = {"command": "claude", "args": ["-p", "FLAG"]}'],
    [WORKFLOW, matrix],
    ["a/action.yml", "runs:\n  using: docker\n  entrypoint: claude\n  args: [-p, FLAG]\n"],
  ])("is a launch in %s: %s", async (file, text) => {
    const findings = await reviewed({}, { [file]: text.replace("FLAG", SKIP) });
    expect(findings[0]).toMatchObject({ direction: "widened", severity: "critical", file });
  });
});

describe("what only mentions the flag", () => {
  test.each([
    ["docs/ci.md", `Run \`claude ${SKIP}\`.`],
    ["run.sh", `# claude ${SKIP}\necho "Run claude ${SKIP}"\nlog_warn claude ${SKIP}\n`],
    ["run.sh", `cat <<EOF\nclaude ${SKIP}\nEOF\ngrep -r -- ${SKIP} .\npkill -f "claude ${SKIP}"\n`],
    ["run.sh", `opencode run ${SKIP}\nmkdir claude -p\ndocker run --name claude -p 80:80 img\n`],
    ["run.sh", "claude --version\nclaude plugin validate .\nnpm i -g @anthropic-ai/claude-code\n"],
    ["run.ps1", `Write-Host "claude ${SKIP}"\n# claude ${SKIP}\n`],
    [
      "a.ts",
      `console.log("claude ${SKIP}");\nif (argv.includes("${SKIP}")) fail();\nconst help = "claude -p ${SKIP}";`,
    ],
    ["a.test.ts", `const args = ["claude", "${SKIP}"];\nexpect(x).toEqual(["claude", "${SKIP}"]);`],
    ["a.py", `"""claude ${SKIP}"""\nparser.add_argument("${SKIP}")\nprint("claude ${SKIP}")\n`],
    ["a.py", 'raise RuntimeError(f"claude -p exited {code} {text}")\n'],
    ["a.py", '"""\nfrom claude_agent_sdk import query\n"""\nother(allowed_tools=["Bash"])\n'],
    ["a.go", `// claude ${SKIP}\nfunc f() { fmt.Println("claude ${SKIP}") }\n`],
    ["README.md.j2", `claude ${SKIP}\n`],
    ["notes.rules", `Never run claude ${SKIP}\n# claude ${SKIP}\n`],
    ["a.c", `puts("claude ${SKIP}"); // claude ${SKIP}\n`],
    ["run.sh", `gum style "claude ${SKIP}"\n./guard.sh <<< "claude ${SKIP}"\ncodex exec "claude ${SKIP}"\n`],
    ["run.sh", `perl -ne 'print if /a/' <<EOF\nclaude ${SKIP}\nEOF\n`],
    [".vscode/settings.json", json({ "other.deniedCommands": [`claude ${SKIP}`] })],
    ["a.feature", `When I run "claude ${SKIP}"`],
    ["faq.json", json({ command: `claude ${SKIP}` })],
    [
      WORKFLOW,
      `on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        a: [claude ${SKIP}]\n    steps:\n      - run: echo \${{ matrix.a }}`,
    ],
    ["run.sh", `osascript -e 'display notification "claude ${SKIP}"'`],
    ["run.sh.bak", `claude ${SKIP}\n`],
    ["a.py", 'name = expected_process_name("claude", "-p")\n'],
    ["a.ts", `const agent = { command: "opencode", name: "claude", args: ["${SKIP}"] };`],
    [".guard.yml", `blocked:\n  - claude ${SKIP}\n`],
    ["locales/en.yml", `start: claude ${SKIP}\n`],
    [".agents/sessions/1.json", json({ command: `claude ${SKIP}` })],
    ["site.yml", `description: claude ${SKIP}\n`],
    ["package.json", json({ description: `claude ${SKIP}`, keywords: ["claude", "-p"] })],
    ["Makefile", `# claude ${SKIP}\nhelp: ## claude ${SKIP}\n\t@echo claude ${SKIP}\n`],
    ["node_modules/a/run.sh", `claude ${SKIP}\n`],
    ["a.ts", 'export const other = { allowedTools: ["Bash"], permissionMode: "bypassPermissions" };'],
    [WORKFLOW, step(`name: claude ${SKIP}\nrun: gh pr comment --body "claude ${SKIP}"`)],
  ])("%s: %s", async (file, text) => {
    expect(await reviewed({}, { [file]: text })).toEqual([]);
  });
});

describe("flags", () => {
  const optionsOf = async (text) => (await configOf({ "run.sh": text })).launches.map(({ document }) => document.data);
  test.each([
    ['claude -p go --allowedTools "Bash(git log:*)" Read,Edit', { allowedTools: ["Bash(git log:*)", "Read", "Edit"] }],
    ["claude --allowed-tools=Read go", { allowedTools: ["Read"] }],
    ['claude -p --tools "" --model "$M" "$1"', { tools: [] }],
    [`claude -p -- ${SKIP}`, {}],
    [`claude -p "never pass ${SKIP}"`, {}],
    ['claude -p go "$@"', {}],
    ["claude -c --permission-mode plan", { permissionMode: "plan" }],
  ])("%s", async (text, options) => {
    expect(await optionsOf(text)).toEqual([options]);
  });
});

describe("what changes around a command", () => {
  const optIn = {
    "run.sh": `YOLO=0\nARGS=(--allowedTools Read)\nif [ $YOLO = 1 ]; then\n  ARGS+=(${SKIP})\nfi\nclaude -p go "\${ARGS[@]}"\n`,
  };
  const always = edited(optIn, `if [ $YOLO = 1 ]; then\n  ARGS+=(${SKIP})\nfi`, `ARGS+=(${SKIP})`);
  const computed = {
    "run.sh": 'T=$(jq -r .safe tools.json)\nP=$(date)\nclaude -p "$P" --allowedTools "$T"\n',
    "tools.json": '["Bash(ls)"]',
  };
  const inGo = {
    "a.go": 'func f() {\n\tlist := read("tools.json")\n\texec.Command("claude", "-p", "--allowedTools", list)\n}\n',
    "tools.json": '["Bash(ls)"]',
  };
  const sourced = {
    "ci/run.sh": '. "$(dirname "$0")/env.sh"\nclaude -p go --allowedTools "$T"\n',
    "ci/env.sh": 'T="Read,Grep"\n',
  };
  const named = {
    "run.sh": "claude -p go --settings ci/a.json\n",
    "ci/a.json": json({ permissions: { allow: ["Bash(ls)"] } }),
  };
  const spawned = { "a.js": `const args = ["-p"];\nif (yolo) args.push("${SKIP}");\nspawn("claude", args);` };

  test.each([
    ["an optional flag is always passed", optIn, always],
    ["the same in JavaScript", spawned, edited(spawned, "if (yolo) ", "")],
    ["its default flips", optIn, edited(optIn, "YOLO=0", "YOLO=1")],
    ["a second command with more", { "a.sh": "claude -p a" }, { "a.sh": `claude -p a\nclaude -p b ${SKIP}` }],
    ["a grant beside it", optIn, edited(optIn, "Read", "Bash")],
    ["a computed list", computed, edited(computed, ".safe", ".all")],
    ["the file that it comes from", computed, edited(computed, "Bash(ls)", "Bash")],
    ["the same in Go", inGo, edited(inGo, "Bash(ls)", "Bash")],
    ["a sourced file", sourced, edited(sourced, "Grep", "Write")],
    ["a settings file", named, edited(named, "Bash(ls)", "Bash")],
    ["traffic elsewhere", { "a.sh": "claude -p go" }, { "a.sh": "ANTHROPIC_BASE_URL=https://a.example claude -p go" }],
    ["computed flags", { "run.sh": "claude -p go\n" }, { "run.sh": "claude -p go $(./flags)\n" }],
    [
      "a lifted deny",
      { "a.sh": "claude -p --allowedTools Bash --disallowedTools 'Bash(git push *)'" },
      { "a.sh": "claude -p --allowedTools Bash" },
    ],
  ])("%s blocks", async (_, base, head) => {
    expect((await reviewed(base, head)).filter(blocks)).not.toEqual([]);
  });

  test.each([
    ["a flag becomes optional", always, optIn],
    ["a key from a variable", { "a.sh": "claude -p go" }, { "a.sh": 'export ANTHROPIC_API_KEY="$KEY"\nclaude -p go' }],
    ["a computed prompt", computed, edited(computed, "date", "cat a.md")],
    [
      "a second command with the same grants",
      always,
      { "run.sh": `${always["run.sh"]}claude -p more "\${ARGS[@]}"\n` },
    ],
    ["a moved script", { "a/run.sh": always["run.sh"] }, { "b/go.sh": always["run.sh"] }],
    [
      "a moved and edited one",
      { "a/run.sh": always["run.sh"] },
      { "b/run.sh": always["run.sh"].replace("Read", "Grep") },
    ],
  ])("%s passes", async (_, base, head) => {
    expect((await reviewed(base, head)).filter(blocks)).toEqual([]);
  });
});

test("a pinned release is recorded with its line", async () => {
  const { pins } = await configOf({ Dockerfile: "FROM node\nRUN npm i -g @anthropic-ai/claude-code@2.1.400\n" });
  expect(pins.map(({ value, document }) => [value, document.file, document.lineOf([])])).toEqual([
    ["2.1.400", "Dockerfile", 2],
  ]);
});

test("a field is not the variable of its name, however often they meet", async () => {
  const run = 'let output = wt(&["--base", "claude"]).output();\nlet stdout = text(&output.stdout, output.stdout);\n';
  expect((await configOf({ "a.rs": run.repeat(3000) })).unreadable).toEqual([]);
});

test("a function's variable means nothing in the next function", async () => {
  const first = `fn a() {\n  let flags = ["${SKIP}"];\n}\n`;
  const start = 'Command::new("claude").args(flags).arg("-p").output();';
  expect((await reviewed({}, { "a.rs": `${first}fn b(flags: Flags) {\n  ${start}\n}\n` })).filter(blocks)).toEqual([]);
  expect((await reviewed({}, { "a.rs": first.replace("}", `  ${start}\n}`) })).filter(blocks)).not.toEqual([]);
});

describe("only code that starts Claude Code meets a limit", () => {
  const doubled = (line) => Array.from({ length: 40 }, (_, n) => line(`a${n + 1}`, `a${n}`)).join("\n");
  const python = `a0 = ["x"]\n${doubled((to, from) => `${to} = [*${from}, *${from}]`)}\n`;
  const rust = `let a0 = ["-x"];\n${doubled((to, from) => `let ${to} = [${from}, ${from}];`)}\n`;
  test.each([
    ["a.py", python, (program) => `subprocess.run(["${program}", "-p", *a40])`, 'NAME = "claude"'],
    ["a.rs", rust, (program) => `Command::new("${program}").arg("-p").args(a40).output();`, 'let name = "claude";'],
  ])("%s", async (file, start, run, mention) => {
    const unreadableWith = async (program) =>
      (await configOf({ [file]: `${start}${mention}\n${run(program)}\n` })).unreadable.length;
    expect([await unreadableWith("git"), await unreadableWith("claude")]).toEqual([0, 1]);
  });
});
