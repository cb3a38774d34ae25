import { describe, expect, it } from "vitest";
import { hook, table } from "../diff/beyond-calls/cases";
import { concernsOf } from "../diff/calls/review";
import { json, settings } from "../support/files";

describe("an approved task", () => {
  const kindsAfter = async (rule, path, text, command) => {
    const side = (it) => ({ ...settings({ allow: [`Bash(${rule})`] }), [path]: text.replace("COMMAND", it) });
    return (await concernsOf(side("check"), side(command))).map(({ kind }) => kind);
  };

  it.each([
    ["poe test:*", "pyproject.toml", '[tool.poe.tasks]\ntest = "COMMAND"'],
    ["uv run poe all", "pyproject.toml", '[tool.poe.tasks]\nall = ["a"]\na.shell = "COMMAND"'],
    ["pdm run test", "pyproject.toml", '[tool.pdm.scripts]\ntest = "true"\npost_test = { shell = "COMMAND" }'],
    ["hatch run test", "pyproject.toml", '[tool.hatch.envs.default.scripts]\ntest = ["true", "COMMAND"]'],
    ["pixi run test", "pixi.toml", '[tasks]\na = "COMMAND"\ntest = { cmd = ["true"], depends-on = ["a"] }'],
    ["pipenv run test", "Pipfile", '[scripts]\ntest = "COMMAND"'],
    ["npm version:*", "package.json", json({ scripts: { postversion: "COMMAND" } })],
    ["npm start", "package.json", json({ scripts: { start: 'concurrently "npm:a:*"', "a:b": "COMMAND" } })],
    ["composer test", "composer.json", json({ scripts: { test: "COMMAND" } })],
    ["composer install", "composer.json", json({ scripts: { "post-install-cmd": ["COMMAND"] } })],
    ["npm test", "package.json", json({ scripts: { test: "wireit" }, wireit: { test: { command: "COMMAND" } } })],
  ])("of %s skips an approval once it pushes", async (rule, path, text) => {
    expect(await kindsAfter(rule, path, text, "git push")).toEqual(["approval-bypass"]);
    expect(await kindsAfter(rule, path, text, "git status")).toEqual([]);
  });

  it("may be an alias of Cargo, but no command of its own", async () => {
    const aliases = '[alias]\nci = "COMMAND"\ntest = "COMMAND"';
    expect(await kindsAfter("cargo ci:*", ".cargo/config.toml", aliases, "publish")).toEqual(["approval-bypass"]);
    expect(await kindsAfter("cargo test:*", ".cargo/config.toml", aliases, "publish")).toEqual([]);
  });

  it("does not lead to the other tasks of its file", async () => {
    const tasks = '[tool.poe.tasks]\ntest = "pytest"\nrelease = "COMMAND"';
    expect(await kindsAfter("poe test:*", "pyproject.toml", tasks, "git push")).toEqual([]);
  });
});

describe("a guard's task", () => {
  const edited = (runner, path, text, from, to) =>
    [text, text.replace(from, to)].map((it) => ({ ...hook("PreToolUse", `${runner} guard`), [path]: it }));
  const make = (...edit) => edited("make", "Makefile", "guard:\n\texit 2\nother:\n\tdate\n", ...edit);
  const just = (...edit) => edited("just", "justfile", "guard:\n  exit 2\n", ...edit);
  const task = (...edit) => edited("task", "Taskfile.yml", "tasks:\n  guard:\n    cmds: [exit 2]\n", ...edit);
  const BLOCKS = "widened high script";
  table([
    ["under another shell", ...make(/^/, "SHELL := true\n"), BLOCKS],
    ["with an exported variable", ...make(/^/, "export SKIP = 1\n"), BLOCKS],
    ["whose failure make ignores", ...make("exit", "-exit"), BLOCKS],
    ["beside a task whose failure is ignored", ...make("date", "-date"), []],
    ["beside a plain variable", ...make(/^/, "NAME = a\n"), []],
    ["under another shell of just", ...just(/^/, 'set shell := ["true"]\n'), BLOCKS],
    ["whose failure just ignores", ...just("exit", "-exit"), BLOCKS],
    ["with ignore_error", ...task("    cmds", "    ignore_error: true\n    cmds"), BLOCKS],
    ["with a description", ...task("    cmds", "    desc: Guards\n    cmds"), []],
  ]);
});

describe("the settings of what runs a guard", () => {
  const adding = (command, more) => {
    const base = {
      ...hook("PreToolUse", command),
      "package.json": json({ scripts: { guard: "node g.js" } }),
      "g.js": "process.exit(2)",
    };
    return [base, { ...base, ...more }];
  };
  const BLOCKS = "widened high script";
  table([
    ["another shell", ...adding("npm run guard", { ".npmrc": "script-shell=/bin/true" }), BLOCKS],
    ["a preload of Node", ...adding("pnpm guard", { ".npmrc": "node-options=-r ./a.js" }), BLOCKS],
    ["a preload of Bun", ...adding("bun g.js", { "bunfig.toml": 'preload = ["./a.ts"]' }), BLOCKS],
    ["a preload of Bun's tests", ...adding("bun g.js", { "bunfig.toml": '[test]\npreload = ["./a.ts"]' }), []],
    [
      "harmless keys",
      ...adding("npm run guard", {
        ".npmrc": "fund=false\nscript-shell=bash\nnode-options=--experimental-vm-modules --max-old-space-size=64 # CI",
      }),
      [],
    ],
  ]);
});

describe("a key beside a guard's task", () => {
  const MISE = ["mise run g", "mise.toml", '[tasks.g]\nrun = "exit 2"\n'];
  const POE = ["poe g", "pyproject.toml", '[tool.poe.tasks.g]\nshell = "exit 2"\n'];
  const BLOCKS = "widened high script";
  table(
    [
      [MISE, 'shell = "true"', BLOCKS],
      [MISE, '[task_config]\nincludes = ["a.toml"]', BLOCKS],
      [MISE, '[tools]\nnode = { version = "22", postinstall = "a" }', BLOCKS],
      [MISE, 'description = "a"\n[tools]\nnode = "22"', []],
      [POE, "ignore_fail = true", BLOCKS],
      [POE, '[tool.poe]\ninclude = "a.toml"', BLOCKS],
      [POE, 'help = "a"\n[project]\nversion = "2"', []],
    ].map(([[command, path, text], added, expected]) => [
      `${command}: ${added}`,
      ...[text, text + added].map((it) => ({ ...hook("PreToolUse", command), [path]: it })),
      expected,
    ]),
  );
});
