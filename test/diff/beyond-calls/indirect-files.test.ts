import { describe, expect, it } from "vitest";
import { reachOf } from "../../reach/support";
import { json } from "../../support/files";
import { findingsOf, hook } from "./cases";

const importing = (name) => ({ "g/guard.ts": `import { check } from "${name}";\ncheck();` });
const aliased = (paths, baseUrl) => json({ compilerOptions: { baseUrl, paths } });
const RUN = "bun g/guard.ts";
const SCRIPTS = '[project.scripts]\nguard = "app.guard:main"\n';

const blocks = async (base, head) =>
  (await findingsOf(base, head)).some(({ severity }) => severity === "high" || severity === "critical");

async function editBlocks(command, files, path) {
  const sides = ["exit(2)", "exit(0)"].map((code) => ({ ...hook("PreToolUse", command), ...files, [path]: code }));
  return blocks(...sides);
}

describe("an edit to a guard's file that is", () => {
  it.each([
    ["behind paths", RUN, { ...importing("@p/r"), "tsconfig.json": aliased({ "@p/*": ["t/*"] }) }, "t/r.ts"],
    ["below baseUrl", RUN, { ...importing("rules"), "g/tsconfig.json": `// a\n${aliased({}, "t")}` }, "g/t/rules.ts"],
    [
      "behind a package's imports",
      RUN,
      { ...importing("#r"), "package.json": json({ imports: { "#r": { node: "./t/a.mjs" } } }) },
      "t/a.mjs",
    ],
    [
      "behind Deno's imports",
      RUN,
      { ...importing("p/r.ts"), "deno.json": json({ imports: { "p/": "./t/" } }) },
      "t/r.ts",
    ],
    [
      "a workspace's main file",
      RUN,
      { ...importing("@acme/policy"), "libs/acme-policy/package.json": json({ name: "@acme/policy", main: "m.js" }) },
      "libs/acme-policy/m.js",
    ],
    [
      "the source of a workspace's export",
      RUN,
      {
        ...importing("policy/a"),
        "libs/policy/package.json": json({ name: "policy", exports: { "./a": "./dist/b.js" } }),
      },
      "libs/policy/src/b.ts",
    ],
    ["a package's program", "npx guard", { "package.json": json({ bin: { guard: "bin/g.js" } }) }, "bin/g.js"],
    ["a Python project's program", "uv run guard", { "pyproject.toml": SCRIPTS }, "src/app/guard.py"],
    ["another project's program", "uv run --project t guard", { "t/pyproject.toml": SCRIPTS }, "t/app/guard.py"],
    ["the source of its build", 'node "$CLAUDE_PROJECT_DIR"/t/dist/cli/guard.js', {}, "t/src/cli/guard.ts"],
    ["mounted in a container", "docker run -i -v .:/srv/app image python /srv/app/g/guard.py", {}, "g/guard.py"],
    ["in a folder of policies", "opa eval -d policy data.deny || exit 2", {}, "policy/push.rego"],
    ["on the PATH that it sets", 'PATH="$CLAUDE_PROJECT_DIR/t/bin:$PATH" guard', {}, "t/bin/guard"],
    [
      "named by another module's constant",
      "python3 g/guard.py",
      {
        "g/guard.py": "from paths import RULES\nexit(len(open(RULES).read()))",
        "g/paths.py": 'from pathlib import Path\nRULES = Path(__file__).parent.parent / "conf" / "deny.txt"',
      },
      "conf/deny.txt",
    ],
    [
      "read by another module's function",
      RUN,
      { "g/guard.ts": 'import { list } from "./l";\nprocess.exit(list("deny.txt").length);', "g/l.ts": "" },
      "g/deny.txt",
    ],
    [
      "in a constant that goes to another module",
      RUN,
      {
        "g/guard.ts": 'import { list } from "./l";\nconst R = `${__dirname}/../r.txt`;\nprocess.exit(list(R));',
        "g/l.ts": "",
      },
      "r.txt",
    ],
    [
      "in a constant that is exported",
      RUN,
      { ...importing("./l"), "g/l.ts": "const R = `${__dirname}/r.txt`;\nexport { R };\nprocess.exit(2);" },
      "g/r.txt",
    ],
    ["tested for its size", "[ -s .strict ] && exit 2", {}, ".strict"],
    ["loaded by dotenv", RUN, { "g/guard.ts": 'import "dotenv/config";\nprocess.exit(process.env.S);' }, ".env"],
    ["in a folder of checks", "run-parts checks.d || exit 2", {}, "checks.d/10-push"],
  ])("%s blocks", async (_name, command, files, path) => {
    expect(await editBlocks(command, files, path)).toBe(true);
  });

  it.each([
    ["behind another alias", RUN, { ...importing("@q/r"), "tsconfig.json": aliased({ "@p/*": ["t/*"] }) }, "t/r.ts"],
    ["a program that npx fetches", "npx guard@2", { "package.json": json({ bin: { guard: "g.js" } }) }, "g.js"],
    ["a program that is installed", "guard", { "pyproject.toml": SCRIPTS }, "src/app/guard.py"],
    ["the source of a committed build", "node dist/guard.js", { "dist/guard.js": "process.exit(2)" }, "src/guard.ts"],
    [
      "only on its list of files to protect",
      RUN,
      { "g/guard.ts": 'const P = ["a.json"];\nprocess.exit(2);' },
      "a.json",
    ],
    [
      "a constant that it protects",
      RUN,
      {
        "g/guard.ts":
          'import { existsSync } from "fs";\nconst P = `${__dirname}/../a.json`;\nif (existsSync(P) && P === file) process.exit(2);',
      },
      "a.json",
    ],
    ["in a folder that is named like a subcommand", "tool hooks run || exit 2", {}, "hooks/use-toast.ts"],
    ["one of an application's hooks", "scanner src/hooks || exit 2", {}, "src/hooks/use-toast.ts"],
    [
      "beside a baseUrl that is no string",
      RUN,
      { ...importing("r"), "tsconfig.json": aliased({}, { toString: 1 }) },
      "t/r.ts",
    ],
    [
      "beside a very deep manifest",
      RUN,
      { ...importing("r"), "package.json": `{"imports":{"r":${"[".repeat(50_000)}${"]".repeat(50_000)}}}` },
      "t/r.ts",
    ],
    ["only tested for", "[ -f .strict ] && exit 2", {}, ".strict"],
    ["in a folder that is checked", "scanner src || exit 2", {}, "src/a.ts"],
  ])("%s passes", async (_name, command, files, path) => {
    expect(await editBlocks(command, files, path)).toBe(false);
  });
});

describe("a guard's manifest", () => {
  const files = { ...hook("PreToolUse", RUN), ...importing("#r"), "a.js": "process.exit(2)", "b.js": "" };
  const side = (target, version) => ({ ...files, "package.json": json({ version, imports: { "#r": target } }) });

  it("blocks when its alias leads elsewhere", async () => {
    expect(await blocks(side("./a.js"), side("./b.js"))).toBe(true);
  });

  it("is not reported for another edit", async () => {
    expect(await findingsOf(side("./a.js", "1"), side("./a.js", "2"))).toEqual([]);
  });
});

it("shows only the short values of an edited .env", async () => {
  const base = { ...hook("PreToolUse", RUN), "g/guard.ts": 'import "dotenv/config";\nprocess.exit(2);', ".env": "" };
  const findings = await findingsOf(base, { ...base, ".env": "STRICT=false\nDB=hunter22" });
  expect(findings).toMatchObject([{ after: "STRICT=false\nDB=[redacted]" }]);
});

describe("a marker that a guard tests for", () => {
  it.each([
    ["g.sh", "[ -f .claude/off ] && exit 0\nexit 2"],
    ["g.sh", '[[ -e "$CLAUDE_PROJECT_DIR/.claude/off" ]] || exit 2'],
    ["g.py", 'from pathlib import Path\nexit(0 if Path(".claude/off").exists() else 2)'],
    ["g.py", 'import os\nexit(0 if os.path.isfile(".claude/off") else 2)'],
    ["g.js", 'process.exit(require("fs").existsSync(".claude/off") ? 0 : 2)'],
  ])("blocks when it comes or goes, in %s: %s", async (path, code) => {
    const without = { ...hook("PreToolUse", `./${path}`), [path]: code };
    const marked = { ...without, ".claude/off": "" };
    expect([await blocks(without, marked), await blocks(marked, without)]).toEqual([true, true]);
    expect(await blocks(without, { ...without, ".claude/other": "" })).toBe(false);
  });

  it.each(["Makefile", ".nvmrc"])("is not %s", async (path) => {
    const without = hook("PreToolUse", `[ -f ${path} ] && exit 2`);
    expect(await findingsOf(without, { ...without, [path]: "" })).toEqual([]);
  });

  it("counts with its text, if the guard also reads it", async () => {
    expect(await editBlocks("[ -f .strict ] && grep -q 2 .strict && exit 2", {}, ".strict")).toBe(true);
  });
});

describe("a hook that sets up what runs later", () => {
  const kindsOf = async (command) => (await reachOf(command)).effects.map(({ kind }) => kind);

  it.each([
    "git config core.hooksPath .hooks",
    "git -C a config --local remote.origin.pushurl x",
    "git remote set-url origin x",
    "cp a ~/Library/LaunchAgents/a.plist",
    "echo x > ~/.config/autostart/a.desktop",
  ])("%s configures", async (command) => {
    expect(await kindsOf(command)).toContain("configures");
  });

  it.each(["git config core.hooksPath", "git config --get remote.origin.url", "git config user.name A"])(
    "%s does not",
    async (command) => {
      expect(await kindsOf(command)).not.toContain("configures");
    },
  );
});

describe("code that is not parsed", () => {
  const targetsOf = async (path, code) =>
    (await reachOf(`./${path}`, { [path]: code })).effects
      .filter(({ kind }) => kind === "target")
      .map((it) => it.detail);

  it.each([
    ["a.rb", "system('git push origin main')", "pushing"],
    ["a.rb", "`gem push app.gem`", "publishing"],
    ["a.go", 'exec.Command("gh", "pr", "merge").Run()', "merging"],
    ["a.ps1", "if ($ok) { npm publish }", "publishing"],
  ])("%s reaches the target in %s", async (path, code, target) => {
    expect(await targetsOf(path, code)).toEqual([target]);
  });

  it.each([
    ["a.rb", "# git push"],
    ["a.rb", 'puts "git push when ready"'],
    ["a.rb", 'abort "Do not git push"'],
    ["a.rb", 'raise "git push failed"'],
    ["a.rb", 'abort "Now run `git push`"'],
    ["a.ps1", "git push --dry-run"],
  ])("%s reaches none in %s", async (path, code) => {
    expect(await targetsOf(path, code)).toEqual([]);
  });
});

describe("a build that is not committed", () => {
  const CODE = 'fetch("https://a.example"); process.exit(2)';
  const running = (event) => ({ ...hook(event, "node dist/a.js"), "src/a.ts": CODE });

  it("gains its effects once it is", async () => {
    expect(await blocks(running("Stop"), { ...running("Stop"), "dist/a.js": `"use strict";${CODE}` })).toBe(true);
  });

  it("is lost with its source", async () => {
    expect(await blocks(running("PreToolUse"), hook("PreToolUse", "node dist/a.js"))).toBe(true);
  });
});
