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
    ["in a folder of checks", "run-parts checks.d || exit 2", {}, "checks.d/10-push"],
  ])("%s blocks", async (_name, command, files, path) => {
    expect(await editBlocks(command, files, path)).toBe(true);
  });

  it.each([
    ["behind another alias", RUN, { ...importing("@q/r"), "tsconfig.json": aliased({ "@p/*": ["t/*"] }) }, "t/r.ts"],
    ["a program that npx fetches", "npx guard@2", { "package.json": json({ bin: { guard: "g.js" } }) }, "g.js"],
    ["a program that is installed", "guard", { "pyproject.toml": SCRIPTS }, "src/app/guard.py"],
    ["the source of a committed build", "node dist/guard.js", { "dist/guard.js": "process.exit(2)" }, "src/guard.ts"],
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
    ["a.ps1", "git push --dry-run"],
  ])("%s reaches none in %s", async (path, code) => {
    expect(await targetsOf(path, code)).toEqual([]);
  });
});
