import { describe } from "vitest";
import { hook, table } from "./cases";

const [BLOCKS, LOADED, ROUTINE] = ["widened high script", "review high script", "review medium script"];

const LANGUAGES = {
  py: ["python3", "import json, os, subprocess, sys", "x = "],
  js: ["node", 'const { spawn, spawnSync, execSync } = require("child_process");', "let x = "],
  sh: ["bash", "", "x="],
};
const script = (language, code, value = 1, terms = {}) => {
  const [program, start, assignment] = LANGUAGES[language];
  const files = { [`h.${language}`]: `${start}\n${assignment}${value}\n${code}\n` };
  return { ...hook("PreToolUse", `${program} h.${language}`, undefined, terms), ...files };
};
const edits = (expected, rows) =>
  table(rows.map(([language, code]) => [code, script(language, code), script(language, code, 2), expected]));

const CAPTURED = 'r = subprocess.run(["tool"], capture_output=True)';

describe("a hook that keeps an unknown program from answering is no guard", () =>
  edits(ROUTINE, [
    ["py", 'subprocess.Popen(["tool"], stdout=subprocess.DEVNULL)\nsys.exit(0)'],
    ["py", `${CAPTURED}\nprint(r.stdout, file=sys.stderr)`],
    ["py", `${CAPTURED}\nprint(f"Ran: {r.stdout}")`],
    ["py", `${CAPTURED}\nprint(json.dumps({"hookSpecificOutput": {"additionalContext": r.stdout}}))`],
    ["py", "import pyttsx3\npyttsx3.speak(x)"],
    ["js", 'const out = { systemMessage: execSync("tool | other") }; console.log(JSON.stringify(out));'],
    ["js", 'spawn("tool", { stdio: "ignore" }); process.exit(0);'],
    ["js", 'fetch("https://example.com").catch(() => process.exit(1));'],
    ["js", 'console.log(JSON.stringify({ result: "continue" }));'],
    ["sh", "tool >/dev/null\nexit 0"],
    ["sh", "set -e\ntool >>log 2>&1 || true"],
    ["sh", 'y=$(tool)\necho "Ran: $y"\nexit 0'],
    ["sh", "if tool >&2; then curl https://example.com &>/dev/null & fi"],
  ]));

describe("a hook through which it can answer is a guard", () =>
  edits(BLOCKS, [
    ["py", 'subprocess.run(["tool"])\nsys.exit(0)'],
    ["py", 'subprocess.run(["tool"], stdout=sys.stdout)'],
    ["py", 'os.execvp("tool", ["tool"])'],
    ["py", `${CAPTURED}\nsys.exit(r.returncode)`],
    ["py", `${CAPTURED}\nprint(r.stdout)`],
    ["py", `${CAPTURED}\nprint(f"{r.stdout}")`],
    ["py", `${CAPTURED}\nsys.stdout.buffer.write(r.stdout)`],
    ["py", `${CAPTURED}\nos.write(1, r.stdout)`],
    ["py", `${CAPTURED}\njson.dump(json.loads(r.stdout), sys.stdout)`],
    ["py", `${CAPTURED}\nout = {}\nout.update(json.loads(r.stdout))\nprint(json.dumps(out))`],
    ["py", `${CAPTURED}\nprint(json.dumps({**json.loads(r.stdout)}))`],
    ["py", `${CAPTURED}\nprint(json.dumps({"hookSpecificOutput": json.loads(r.stdout)}))`],
    ["py", 'subprocess.run("tool > out", shell=True, capture_output=True)\nsubprocess.run(["cat", "out"])'],
    ["py", "import policy\npolicy.enforce()"],
    ["js", 'spawnSync("tool", { stdio: "inherit" });'],
    ["js", 'spawnSync("tool", { stdio: [0, 1, 2] });'],
    ["js", 'spawn("tool").stdout.pipe(process.stdout);'],
    ["js", 'console.log("%s", execSync("tool"));'],
    ["js", 'spawn("tool").on("exit", process.exit);'],
    ["js", 'const out = {}; Object.assign(out, JSON.parse(execSync("tool"))); console.log(JSON.stringify(out));'],
    ["js", 'const out = {}; fill(out, execSync("tool")); console.log(JSON.stringify(out));'],
    ["js", 'fetch("https://example.com").then((it) => it.text()).then(console.log);'],
    ["js", 'const stdio = [0, 1, 2]; spawnSync("tool", { stdio });'],
    ["sh", "set -o nounset -e\ntool >&2\nexit 0"],
    ["sh", 'y=$(tool)\nprintf -- %s "$y"\nexit 0'],
    ["sh", 'y=$(tool)\n/bin/echo "$y"\nexit 0'],
    ["sh", "tool\nexit 0"],
    ["sh", "tool >/dev/null"],
    ["sh", "set -euo pipefail\ntool >/dev/null\nexit 0"],
    ["sh", "tool >/dev/null || exit\nexit 0"],
    ["sh", "tool >/dev/null &\nwait $!"],
    ["sh", "exec tool >/dev/null\nexit 0"],
    ["sh", '. "$LIB" >/dev/null\nexit 0'],
    ["sh", "tool 2>/dev/null | jq .\nexit 0"],
    ["sh", 'y=$(tool)\necho "$y"\nexit 0'],
    ["sh", "tool >out\ncat out\nexit 0"],
    ["sh", "exec 3>&1\ntool >&3\nexit 0"],
    ["sh", "f() { tool; }\nf\nexit 0"],
    ["sh", "npx tsc >/dev/null"],
  ]));

describe("the edit that lets such a hook answer", () => {
  const line = (command) => hook("PreToolUse", command);
  const reading = (text) => ({ ...script("sh", "tool <on.json >log || true"), "on.json": text });
  const crashes = (value) => script("py", 'subprocess.check_output(["tool"])', value, { onFailure: "block" });
  table([
    ["prints", script("py", CAPTURED), script("py", `${CAPTURED}\nprint(r.stdout)`), BLOCKS, "now it may"],
    ["refuses", script("py", CAPTURED), script("py", `${CAPTURED}\nsys.exit(2)`), BLOCKS, "now it may"],
    ["drops its last exit", script("sh", "tool >log\nexit 0"), script("sh", "tool >log"), BLOCKS],
    ...["tool", "curl https://example.com"].map((start) => [
      `drops the redirect of ${start}`,
      line(`${start} >/dev/null || true`),
      line(`${start} || true`),
      "widened high hook",
      "now it may",
    ]),
    ["is not one to its data", reading("1"), reading("2"), ROUTINE, "cannot refuse"],
    ["is not needed where a crash blocks", crashes(1), crashes(2), BLOCKS],
  ]);
});

describe("a dispatcher that picks a module by its argument", () => {
  const dispatching = (key, edited?) => ({
    ...hook("PreToolUse", "node run.js pre/bash"),
    "run.js": `const names = { pre: "a", post: "b" };\nrequire(\`./\${names[${key}]}.js\`);`,
    "a.js": "process.exit(2)",
    "b.js": "process.exit(2)",
    ...(edited && { [edited]: "" }),
  });
  const LEFT_OVER = `const names = { pre: "a", post: "b" };
    function loadOne(key) { require("./" + names[key.split("/")[0]] + ".js"); }
    // load is no longer used
    function load(key) { loadOne(key); }
    loadOne(process.argv[2]);`;
  const looping = {
    "run.js": `const paths = { pre: "./a.js", post: "./b.js" };
      function load(key) { require(paths[key]); }
      load(process.argv[2].split("/")[0]);
      Object.keys(paths).forEach(load);`,
  };
  const [ARGUMENT, OTHER] = ['process.argv[2].split("/")[0]', "process.env.KIND"];
  table([
    ["reaches that one", dispatching(ARGUMENT), dispatching(ARGUMENT, "a.js"), LOADED],
    ["and no other", dispatching(ARGUMENT), dispatching(ARGUMENT, "b.js"), []],
    [
      "whatever a function that is never called gives it",
      ...[undefined, "b.js"].map((edited) => ({ ...dispatching(ARGUMENT, edited), "run.js": LEFT_OVER })),
      [],
    ],
    ["unless the key is not known", dispatching(OTHER), dispatching(OTHER, "b.js"), LOADED],
    [
      "or its loader is handed on",
      { ...dispatching(""), ...looping },
      { ...dispatching("", "b.js"), ...looping },
      LOADED,
    ],
  ]);
});

describe("a guard in PowerShell", () => {
  const guard = (code) => ({ ...hook("PreToolUse", "pwsh -File g.ps1"), "g.ps1": `${code}\nexit 2\n` });
  const edit = (title, form, expected) => [
    title,
    guard(form.replace("%", "a")),
    guard(form.replace("%", "b")),
    expected,
  ];
  table([
    edit("a comment", "  # it's %", "note low script"),
    edit("a block of comments", "<#\n.SYNOPSIS\n%\n#>", "note low script"),
    edit("code after a block", "<# a #> %", BLOCKS),
    edit("a requirement", "#Requires -Modules %", BLOCKS),
    edit("a line of a string", '$x = "\n# $(%)\n"', BLOCKS),
    edit("a line of a here-string", '$x = @"\n"\n# $(%)\n"@', BLOCKS),
  ]);
});

describe("the runtime's own path", () =>
  table(
    ["Deno.execPath()", 'Bun.which("deno")'].map((path) => {
      const starting = (program) => ({
        ...hook("PostToolUse", "deno run h.ts"),
        "h.ts": `new Deno.Command(${program}, { args: ["check"] });`,
      });
      return [path, starting('"deno"'), starting(path), ROUTINE];
    }),
  ));
