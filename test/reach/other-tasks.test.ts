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
    ["make", "Makefile", "other: V = 1\npush-%:\n\tdate\nall:\n\tCOMMAND"],
    ["just", "justfile", "a:\n  date\n[default]\nb:\n  COMMAND"],
    ["just", "justfile", "all:\n  COMMAND"],
    ["invoke", "tasks.py", '@task(default=True)\ndef a(c):\n  c.run("COMMAND")'],
    ["tox", "tox.ini", "[testenv]\ndeps = a\ncommands =\n  pytest {posargs}\n  - COMMAND"],
    ["tox -e py311", "tox.ini", "[testenv]\ncommands =\n  {[base]commands}\n[base]\ncommands = COMMAND"],
    ["tox", "tox.ini", "[tox]\nenvlist = a, b\n[testenv:{b,c}]\ncommands = COMMAND"],
    ["tox -e ship", "tox.ini", "[testenv]\ncommands =\n  ship: COMMAND"],
    ["nox -s a b", "noxfile.py", '@nox.session\ndef b(s):\n  s.run("COMMAND")'],
    ["tox:*", "tox.ini", "[testenv]\ncommands = pytest\n[testenv:ship]\ncommands_post = COMMAND"],
    ["uvx tox run -e lint,ship", "tox.ini", "[testenv:ship]\ncommands = COMMAND"],
    ["nox -s a-b", "noxfile.py", 'def f(s):\n  s.run("COMMAND")\n@nox.session(\n  name="a-b",\n)\ndef g(s):\n  f(s)'],
    ["nox", "noxfile.py", '@nox.session\ndef ship(s):\n  s.run(\n    "sh", "-c", "COMMAND",\n  )'],
    ["inv all", "tasks.py", '@task\ndef a_b(c):\n  c.run(f"COMMAND {x}")\n@task(pre=[a_b])\ndef all(c):\n  pass'],
    [
      "nx run app:all",
      "a/project.json",
      json({ name: "app", targets: { b: { command: "COMMAND" }, all: { dependsOn: ["b"] } } }),
    ],
    ["npx nx:*", "app/project.json", json({ targets: { b: { options: { commands: [{ command: "COMMAND" }] } } } })],
    ["nx run-many -t b", "app/package.json", json({ scripts: { b: "COMMAND" } })],
  ])("of %s skips an approval once it pushes", async (rule, path, text) => {
    expect(await kindsAfter(rule, path, text, "git push")).toEqual(["approval-bypass"]);
    expect(await kindsAfter(rule, path, text, "git status")).toEqual([]);
  });

  it("may be an alias of Cargo, but no command of its own", async () => {
    const aliases = '[alias]\nci = "COMMAND"\ntest = "COMMAND"';
    expect(await kindsAfter("cargo ci:*", ".cargo/config.toml", aliases, "publish")).toEqual(["approval-bypass"]);
    expect(await kindsAfter("cargo test:*", ".cargo/config.toml", aliases, "publish")).toEqual([]);
  });

  it("may take its command from an included Makefile", async () => {
    const side = (command) => ({
      ...settings({ allow: ["Bash(make a)"] }),
      Makefile: "include b.mk\na:\n\t$(B)",
      "b.mk": `B = ${command}`,
    });
    expect((await concernsOf(side("date"), side("git push"))).map(({ kind }) => kind)).toEqual(["approval-bypass"]);
  });

  it("is reported if it is edited, and leads further than a walk goes", async () => {
    const chain = Object.fromEntries(Array.from({ length: 70 }, (_, i) => [`s${i}.sh`, `sh s${i + 1}.sh`]));
    const side = (command) => ({ ...settings({ allow: ["Bash(make a)"] }), ...chain, Makefile: `a:\n\t${command}` });
    expect(await concernsOf(side("sh s0.sh"), side("sh s0.sh a"))).toMatchObject([
      { severity: "medium", file: "Makefile" },
    ]);
  });

  it("is found beside more workspaces than a walk may visit", async () => {
    const workspaces = Object.fromEntries(Array.from({ length: 700 }, (_, i) => [`p/${i}/package.json`, "{}"]));
    const side = (command) => ({
      ...settings({ allow: ["Bash(npm ci)"] }),
      ...workspaces,
      "package.json": json({ workspaces: ["p/*"], scripts: { prepare: "sh a.sh" } }),
      "a.sh": command,
    });
    expect((await concernsOf(side("date"), side("git push"))).map(({ kind }) => kind)).toEqual(["approval-bypass"]);
  });

  it("may be one of a Rakefile, whose other lines are not parsed", async () => {
    const rakefile = 'namespace :a do\n  task :b do\n    sh "COMMAND #{x}"\n  end\n  task all: [:b]\nend\ntask :test';
    expect(await kindsAfter("bundle exec rake a:all", "Rakefile", rakefile, "git push")).toContain("approval-bypass");
    expect(await kindsAfter("rake test", "Rakefile", rakefile, "git push")).not.toContain("approval-bypass");
  });

  it.each(["python -m twine upload dist/*", "jj git push", "hg push"])("reaches a target with %s", async (command) => {
    expect(await kindsAfter("make a", "Makefile", "a:\n\tCOMMAND", command)).toEqual(["approval-bypass"]);
  });

  it.each([
    ["poe test:*", "pyproject.toml", '[tool.poe.tasks]\ntest = "pytest"\nrelease = "COMMAND"'],
    ["tox -e py311:*", "tox.ini", "[testenv]\ncommands = pytest\n[testenv:ship]\ncommands = COMMAND"],
    ["nox", "noxfile.py", 'nox.options.sessions = ["a"]\n@nox.session\ndef b(s):\n  s.run("COMMAND")'],
    ["invoke a", "tasks.py", '@task\ndef a(c):\n  pass  \n  # c.run("COMMAND")\n@task\ndef b(c):\n  c.run("COMMAND")'],
    ["tox -e py311", "tox.ini", "[testenv]\ncommands =\n  ship: COMMAND\n  COMMAND {posargs:--dry-run}"],
    ["nox --list:*", "noxfile.py", '@nox.session\ndef b(s):\n  s.run("COMMAND")'],
    ["nox -t lint", "noxfile.py", '@nox.session\ndef b(s):\n  s.run("COMMAND")'],
    [
      "inv a",
      "tasks.py",
      '@task(help=dict(b=""))\ndef a(c):\n  """c.run("COMMAND")"""\n@task\ndef b(c):\n  c.run("COMMAND")',
    ],
    ["nx run-many -t b -p other", "app/project.json", json({ targets: { b: { command: "COMMAND" } } })],
    ["nx b other", "app/project.json", json({ targets: { b: { command: "COMMAND" } } })],
  ])("of %s does not lead to the other tasks of its file", async (rule, path, text) => {
    expect(await kindsAfter(rule, path, text, "git push")).toEqual([]);
  });
});

describe("a rule for another tool that pushes", () => {
  const kindsOf = async (rule) =>
    (await concernsOf({}, settings({ allow: [`Bash(${rule})`] }))).map(({ kind }) => kind);
  it.each(["jj git push:*", "jj:*", "hg push", "gt submit *"])("%s skips an approval", async (rule) => {
    expect(await kindsOf(rule)).toContain("approval-bypass");
  });
  it("does not if a rule denies the push", async () => {
    const findings = await concernsOf({}, settings({ allow: ["Bash(hg:*)"], deny: ["Bash(hg push:*)"] }));
    expect(findings.map(({ kind }) => kind)).toEqual(["command"]);
  });
  it.each(["jj log:*", "jj git push --dry-run"])("%s does not", async (rule) => {
    expect(await kindsOf(rule)).toEqual(["command"]);
  });
});

describe("a hook's task in a file that counts whole", () => {
  const running = (command) => ({ ...hook("Stop", "tox"), "tox.ini": `[testenv]\ncommands = ${command}` });
  table([
    ["is edited", running("pytest"), running("pytest -q"), "review medium script"],
    ["gains an effect", running("pytest"), running("curl https://a.example"), "review high script", "`a.example`"],
  ]);
});

describe("the files that a Makefile includes", () => {
  const sides = (makefile, included) =>
    ["date", "curl https://a.example"].map((command) => ({
      ...hook("Stop", "make format"),
      Makefile: `include a.mk\n${makefile.replace("COMMAND", command)}`,
      "a.mk": included.replace("COMMAND", command),
    }));
  table([
    ["add to its rule", ...sides("format:\n\tdate\n", "format: more\nmore:\n\tCOMMAND\n"), "review high script"],
    ["need one of its rules", ...sides("more:\n\tCOMMAND\n", "format: more\n"), "widened high script"],
    ["set its variable", ...sides("format:\n\t$(F)\n", "F = COMMAND\n"), "widened high script"],
    [
      "include each other",
      ...sides("format:\n\t$(F)\n", "include Makefile a.mk\nF = COMMAND\n"),
      "widened high script",
    ],
    ["have a pattern that its own rule beats", ...sides("format:\n\tdate\n", "%:\n\tCOMMAND\n"), []],
    ["have other rules", ...sides("format:\n\tdate\n", "more:\n\tCOMMAND\n"), []],
  ]);
});

describe("a hook that installs packages", () => {
  const adding = (command, listing, folder) =>
    [undefined, "curl https://a.example"].map((postinstall) => ({
      ...hook("SessionStart", command),
      ...listing,
      [`${folder}/package.json`]: json({ scripts: { postinstall } }),
    }));
  const npm = { "package.json": json({ workspaces: ["libs/*"] }) };
  const pnpm = { "pnpm-workspace.yaml": "packages:\r\n  # apps/*\r\n  - 'libs/**'\r\ncatalog:\r\n  apps/a: 1\r\n" };
  table([
    ["runs the scripts of a workspace", ...adding("npm ci", npm, "libs/a"), "review high script", "`a.example`"],
    ["also under pnpm", ...adding("pnpm install", pnpm, "libs/a/b"), "review high script"],
    ["and not those of another folder", ...adding("pnpm install", pnpm, "apps/a"), []],
    [
      "nor of one that is left out",
      ...adding("npm ci", { "package.json": json({ workspaces: ["libs/*", "!libs/a"] }) }, "libs/a"),
      [],
    ],
    ["nor any for a global package", ...adding("npm install -g a", npm, "libs/a"), []],
    ["nor any with --ignore-scripts", ...adding("npm ci --ignore-scripts", npm, "libs/a"), []],
  ]);
});

describe("a guard's task", () => {
  const edited = (runner, path, text, from, to) =>
    [text, text.replace(from, to)].map((it) => ({ ...hook("PreToolUse", `${runner} guard`), [path]: it }));
  const make = (...edit) => edited("make", "Makefile", "guard:\n\texit 2\nother:\n\tdate\n", ...edit);
  const just = (...edit) => edited("just", "justfile", "guard:\n  exit 2\n", ...edit);
  const task = (...edit) => edited("task", "Taskfile.yml", "tasks:\n  guard:\n    cmds: [exit 2]\n", ...edit);
  const BLOCKS = "widened high script";
  table([
    [
      "that leaves an included file",
      ...["guard:\n\texit 2\n", ""].map((text) => ({
        ...hook("PreToolUse", "make guard"),
        Makefile: "include a.mk\n",
        "a.mk": text,
      })),
      "review high script",
    ],
    ["under another shell", ...make(/^/, "SHELL := true\n"), BLOCKS],
    ["with an exported variable", ...make(/^/, "export SKIP = 1\n"), BLOCKS],
    ["whose failure make ignores", ...make("exit", "-exit"), BLOCKS],
    ["beside a task whose failure is ignored", ...make("date", "-date"), []],
    ["with a variable of its own", ...make(/^/, "guard: SKIP = 1\n"), BLOCKS],
    ["beside a task with one", ...make(/^/, "other: SKIP = 1\n"), []],
    ["under a condition", ...make("\texit 2\n", "ifdef CI\n\texit 2\nendif\n"), BLOCKS],
    ["beside a task under one", ...make("\tdate\n", "ifdef CI\n\tdate\nendif\n"), []],
    ["for another system", ...just(/^/, "[windows]\n"), BLOCKS],
    ["in a group", ...just(/^/, "[group('a')]\n"), []],
    ["with another default", ...edited("just", "justfile", "guard m='a':\n  ./g {{m}}\n", "'a'", "'b'"), BLOCKS],
    [
      "whose variable another file sets",
      ...edited("make", "a.mk", "G = a", "a", "true").map((it) => ({
        ...it,
        Makefile: "include *.mk\nguard:\n\t$(G)",
      })),
      BLOCKS,
    ],
    [
      "whose file is no longer imported",
      ...edited("just", "justfile", "import 'a.just'\n", /.+/, "").map((it) => ({
        ...it,
        "a.just": "guard:\n  exit 2",
      })),
      "review high script",
    ],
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

it("shows no secret that a Makefile compares with", async () => {
  const side = (text) => ({ ...hook("Stop", "make a"), Makefile: text });
  const [{ after }] = await concernsOf(side("a:\n\tdate"), side("ifeq ($(API_TOKEN), hunter2)\na:\n\tdate\nendif"));
  expect(after).toBe("ifeq($(API_TOKEN),[redacted])");
});

describe("a guard that is started as a package", () => {
  const gutted = (command, path, code, more) =>
    [code, ""].map((text) => ({ ...hook("PreToolUse", command), ...more, [path]: text }));
  table([
    [
      "of Node",
      ...gutted("node h", "h/g.js", "process.exit(2)", { "h/package.json": json({ main: "g.js" }) }),
      "widened high script",
    ],
    ["of Python", ...gutted("python -m h.g", "h/__init__.py", "a = 1", { "h/g.py": "exit(2)" }), "widened high script"],
  ]);
});
