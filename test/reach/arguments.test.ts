import { expect, it } from "vitest";
import { reachOf } from "./support";

const kindsOf = async (command, files) => (await reachOf(command, files)).effects.map(({ kind }) => kind);

it.each([
  ["a.js", 'const [cmd, ...args] = process.argv.slice(2); require("child_process").spawn(cmd, args)'],
  ["a.py", "import subprocess, sys\nsubprocess.run(sys.argv[1:])"],
  ["a.py", "import subprocess, sys\nsubprocess.run(sys.argv[3:])"],
  ["a.py", "import subprocess\nargs = parser.parse_args()\nsubprocess.run(args.command)"],
])("%s runs its arguments: %s", async (path, code) => {
  expect(await kindsOf(`./${path} "$@"`, { [path]: code })).toContain("arguments");
});

it("runs what a slice of known arguments names", async () => {
  const files = { "a.py": "import subprocess, sys\nsubprocess.run(sys.argv[1:])" };
  expect(await kindsOf("python3 a.py git push", files)).toContain("target");
});

it("reads a deno.jsonc with comments and a last comma", async () => {
  const files = { "deno.jsonc": '{ // a\n "tasks": { /* b */ "t": "curl https://a.example/*", }, }' };
  expect(await kindsOf("deno task t", files)).toContain("host");
});

it.each([
  ["a.py", 'import subprocess, sys\ncmd = ["ruff"]\ncmd += sys.argv[1:]\nsubprocess.run(cmd)', []],
  ["a.js", 'let c = "git log "; c += process.argv[2]; require("child_process").execSync(c)', []],
  ["a.js", 'let c = ""; c += process.argv[2]; require("child_process").execSync(c)', ["arguments"]],
])("%s appends its arguments: %s", async (path, code, expected) => {
  expect(await kindsOf(`./${path} "$@"`, { [path]: code })).toEqual(expected);
});

it("counts a command without what is appended only sometimes", async () => {
  const code = 'import os\ncmd = "git push"\nif a:\n    cmd += " --dry-run"\nos.system(cmd)';
  expect(await kindsOf("python3 a.py", { "a.py": code })).toContain("target");
});
