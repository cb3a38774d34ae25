import { describe, expect, it, vi } from "vitest";
import { chainOf, walk } from "../../src/reach";
import { snapshotOf } from "../support/files";
import { reachOf, tasks } from "./support";

const pathsOf = ({ files }) => files.map(({ path }) => path);

describe("a command line", () => {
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
    ["sh < tools/a", "tools/a"],
    ["bash notes.md", "notes.md"],
    ["timeout 5 tools/a", "tools/a"],
    ["node --require=./tools/a.js b.js", "tools/a.js"],
    ["/Users/me/app/.claude/hooks/a.sh", ".claude/hooks/a.sh"],
    ["npx -y tsx tools/a.ts", "tools/a.ts"],
    ["bun run tools/a.ts", "tools/a.ts"],
    ["pnpm tsx tools/a.ts", "tools/a.ts"],
    ['"$PYTHON" tools/a.py', "tools/a.py"],
    ["pwsh -NoProfile -File .claude\\hooks\\a.ps1", ".claude/hooks/a.ps1"],
    ['pwsh -Command "& ./tools/a.ps1"', "tools/a.ps1"],
    ["node -e \"require('./tools/a')\"", "tools/a.js"],
    ["awk -f tools/a.awk", "tools/a.awk"],
    [["node", "${CLAUDE_PROJECT_DIR}/a b.js"], "a b.js"],
  ])("%s runs %s", async (command, path) => {
    expect((await reachOf(command, { [path]: "" })).files).toMatchObject([{ path, role: "code" }]);
  });

  it.each([
    ["[ -f vitest.config.ts ] && echo 'see tools/a.sh'", "vitest.config.ts"],
    ["npx eslint src/a.ts", "src/a.ts"],
    ["prettier --write src/*.ts", "src/a.ts"],
    ["python -m pytest tests/test_a.py", "tests/test_a.py"],
    ["bash -n tools/a.sh", "tools/a.sh"],
    ["$HOME/.claude/hooks/a.sh", ".claude/hooks/a.sh"],
    ["tools/a.sh > out/last", "out/last"],
    ["jest", "jest"],
  ])("%s does not reach %s", async (command, path) => {
    expect((await reachOf(command, { [path]: "" })).files).toEqual([]);
  });
});

it.each(["a.css", "index.html"])("an imported %s is data, and not code", async (path) => {
  const { files, gaps } = await reachOf("bun s.ts", { "s.ts": `import "./${path}";`, [path]: ":root { <" });
  expect([files.at(-1), gaps]).toMatchObject([{ path, role: "data" }, []]);
});

describe("a script", () => {
  it.each([
    ["a.sh", 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n. "$D/lib/b.sh"', "h/lib/b.sh"],
    ["a.sh", 'source "${0%/*}/../b.sh"', "b.sh"],
    ["a.sh", 'run() { python3 "$CLAUDE_PROJECT_DIR/h/$1.py"; }\nrun b', "h/b.py"],
    ["a.sh", 'grep -qFf "$(dirname "$0")/list.txt"', "h/list.txt"],
    ["a.sh", "while read -r p; do :; done < h/list", "h/list"],
    ["a.sh", "python3 - <<'PY'\nimport json\njson.load(open('h/rules.json'))\nPY", "h/rules.json"],
    ["a.js", 'const { x } = require("../lib/rules");', "lib/rules.js"],
    ["a.mjs", 'import "./b.mjs"', "h/b.mjs"],
    ["a.mjs", 'export * from "./lib"', "h/lib/index.js"],
    ["a.ts", 'const { x } = await import("./b.js")', "h/b.ts"],
    ["a.ts", 'import { x } from "@/rules"', "src/rules.ts"],
    ["a.js", 'const fs = require("fs"), p = require("path"); fs.readFileSync(p.join(__dirname, "r.json"))', "h/r.json"],
    ["a.mjs", 'import { readFile } from "node:fs/promises"; readFile(new URL("./r.txt", import.meta.url))', "h/r.txt"],
    ["a.js", 'require("child_process").spawnSync(process.execPath, [__dirname + "/b.js"])', "h/b.js"],
    ["a.py", "from lib.rules import check", "h/lib/rules.py"],
    ["a.py", "from lib import rules", "h/lib/rules.py"],
    ["a.py", "from .b import *", "h/b.py"],
    ["a.py", "import json", "h/json.py"],
    [
      "a.py",
      'import sys, os\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "x"))\nimport b',
      "x/b.py",
    ],
    ["a.py", 'from pathlib import Path\n(Path(__file__).resolve().parents[1] / "r.yml").read_text()', "r.yml"],
    ["a.py", 'import subprocess as s, sys\ndef run(c): s.run(c)\nrun([sys.executable, "t/b.py"])', "t/b.py"],
    ["a.rb", 'require_relative "lib/rules"', "h/lib/rules.rb"],
  ])("%s with %j reaches %s", async (name, code, path) => {
    expect(pathsOf(await reachOf(`h/${name}`, { [`h/${name}`]: code, [path]: "", "h/other.sh": "" }))).toEqual([
      `h/${name}`,
      path,
    ]);
  });

  it("follows the argument of a launcher", async () => {
    const files = { "h/run": 'exec bash "$(dirname "$0")/$1.sh"', "h/a.sh": "", "h/b.sh": "" };
    expect(pathsOf(await reachOf("h/run a", files))).toEqual(["h/run", "h/a.sh"]);
  });

  it("is read with its neighbours, in one round", async () => {
    const snapshot = snapshotOf({ "h/a.js": 'require("./b")', "h/b.js": 'require("./lib/c")', "h/lib/c.js": "" });
    const read = vi.spyOn(snapshot, "read");
    const [reach] = await walk({ snapshot, links: new Map() }, [{ command: "node h/a.js", folder: "" }]);
    expect([reach.files.length, read.mock.calls.length]).toEqual([3, 1]);
  });

  it("that starts itself ends, and a chain past the limit is a gap", async () => {
    expect((await reachOf("sh a", { a: "sh a" })).gaps).toEqual([]);
    expect((await reachOf("sh a x", { a: 'sh a "$1x"' })).gaps).toMatchObject([{ kind: "limit" }]);
  });
});

describe("a task", () => {
  const packageJson = {
    "package.json": tasks({
      test: "echo t",
      release: "npm test && npm publish",
      prerelease: "echo p",
      postinstall: "echo i",
    }),
  };
  const workspaces = {
    "a/package.json": tasks({ x: "echo a" }, { name: "@m/a" }),
    "b/package.json": tasks({ x: "echo b" }),
  };
  const make = {
    Makefile: "E := echo\nall: b\n\t@$(E) a\nb:\n\t$(MAKE) c\ninclude x.mk\nd:\n\techo d\n",
    "x.mk": "c:\n\t-echo c\n",
  };
  const just = {
    justfile:
      'w := "a"\nalias s := ship\nship env: build\n  @echo {{w}}\nbuild:\n  #!/bin/sh\n  echo b\nother:\n  echo o\n',
  };
  const taskfile = {
    "Taskfile.yml":
      "tasks:\n  a:\n    deps: [b]\n    cmds: [echo a, {task: c}]\n  b: echo b\n  c: [echo c]\n  d: echo d\n",
  };
  it.each([
    ["npm run -s release", packageJson, "pt"],
    ["yarn release", packageJson, "pt"],
    ["npm ci", packageJson, "i"],
    ["npm ci --ignore-scripts", packageJson, ""],
    ["bun test", packageJson, ""],
    ['npm run "$@"', packageJson, "ipt"],
    ["run-s 'te*'", packageJson, "t"],
    ["pnpm --filter @m/a x", workspaces, "a"],
    ["pnpm -r run x", workspaces, "ab"],
    ["npm --prefix b run x", workspaces, "b"],
    ["make", make, "ac"],
    ["make -j4 d", make, "d"],
    ["just s prod", just, "ab"],
    ["task a", taskfile, "abc"],
    ["deno task a", { "deno.json": '{"tasks":{"a":{"command":"echo a","dependencies":["b"]},"b":"echo b"}}' }, "ab"],
    ["deno task a", { "deno.jsonc": '{"tasks":{"a":"echo a"}}' }, "a"],
  ])("%s", async (command, files, printed) => {
    const { commands } = await reachOf(command, files);
    expect(
      commands
        .filter(({ words }) => words[0] === "echo")
        .map(({ words }) => words[1])
        .sort()
        .join(""),
    ).toBe(printed);
  });

  it("reads each file that a computed name fits in its own language", async () => {
    const { files, gaps } = await reachOf('bash hooks/"$1"', { "hooks/a.py": "def a(): pass", "hooks/b": "date" });
    expect(files.map(({ language }) => language)).toEqual(["python", "shell"]);
    expect(gaps).toEqual([]);
  });

  it("takes a list with none of its optional flags, and with all", async () => {
    const optional = ["a", "b", "c"].map((name) => `[ -n "$X" ] && args+=(--${name})`);
    const { commands } = await reachOf(["args=(push)", ...optional, 'git "${args[@]}"'].join("\n"));
    const lines = commands.map(({ words }) => words.join(" ")).filter((line) => line.startsWith("git"));
    expect(lines).toEqual(["git push --a --b --c", "git push"]);
  });

  it("finds the line of a task whose name has a colon", async () => {
    const text =
      "tasks:\n  ci:lint:\n    cmds:\n      - echo a\n      - echo b\n  ci:ship:\n    cmds:\n      - echo c\n";
    const { commands } = await reachOf("task ci:lint", { "Taskfile.yml": text });
    expect(commands.find(({ words }) => words[1] === "b").step.line).toBe(5);
  });

  it("gives the chain to a command", async () => {
    const { commands } = await reachOf("npm run release", packageJson);
    const chain = chainOf(commands.find(({ words }) => words[1] === "publish").step);
    expect(chain).toMatchObject([{ text: "npm run release" }, { file: "package.json", line: 4, text: "npm publish" }]);
  });
});
