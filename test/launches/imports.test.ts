import { describe, expect, test } from "vitest";
import { loadChangedConfigs } from "../../src/config/load";
import { Snapshot } from "../../src/source/snapshot";
import { snapshotOf } from "../support/files";
import { blocks, edited, python, reviewed, script, WORKFLOW } from "./support";

test("options that are only logged start nothing", async () => {
  const given = (callee) => python("", `${callee}("config", {"allowed_tools": ["Bash"]})`);
  expect(await reviewed(python(""), given("sentry_sdk.set_context"))).toEqual([]);
  expect(await reviewed(python(""), given("agent.debug"))).not.toEqual([]);
});

const LIST = '["Read", "Grep"]';

describe("with no policy, a constant changes in another file", () => {
  test.each([
    [
      "a named import",
      script("allowedTools: T", 'import { T } from "./t.js";'),
      "src/t.ts",
      `export const T = ${LIST};`,
    ],
    [
      "a name with dots",
      script("allowedTools: T", 'import { T } from "./t.config";'),
      "src/t.config.ts",
      `export const T = ${LIST};`,
    ],
    [
      "a workspace",
      script("allowedTools: T", 'import { T } from "@acme/t";'),
      "packages/t/src/index.ts",
      `export const T = ${LIST};`,
    ],
    ["a Python package", python("allowed_tools=T", "from . import T"), "src/__init__.py", `T = ${LIST}`],
    ["a default", script("allowedTools: T", 'import T from "../t";'), "t.js", `export default ${LIST};`],
    ["a namespace", script("allowedTools: c.T", 'import * as c from "@/t";'), "src/t.ts", `export const T = ${LIST};`],
    [
      "require",
      script("allowedTools: T", 'const { T } = require("./t");'),
      "src/t.cjs",
      `module.exports = { T: ${LIST} };`,
    ],
    ["JSON", script("allowedTools: c.tools", 'import c from "./t.json";'), "src/t.json", `{ "tools": ${LIST} }`],
    [
      "a folder's index",
      { ...script("...O", 'import { O } from "./lib";'), "src/lib/index.ts": 'export * from "./o";' },
      "src/lib/o.ts",
      `export const O = { allowedTools: ${LIST} };`,
    ],
    [
      "a function",
      script("...make(prompt)", 'import { make } from "./t";'),
      "src/t.ts",
      `export function make(model) { return { model, allowedTools: ${LIST} }; }`,
    ],
    ["Python", python("allowed_tools=T", "from .t import T"), "src/t.py", `T = ${LIST}`],
    ["a Python module", python("allowed_tools=t.T", "from app import t"), "app/t.py", `T = ${LIST}`],
    [
      "a command's list",
      { "a.js": 'import { T } from "./t";\nspawn("claude", ["-p", "--allowedTools", T.join(",")]);' },
      "t.js",
      `export const T = ${LIST};`,
    ],
    [
      "a caller of a wrapper",
      script("...prompt"),
      "src/b.ts",
      `import { run } from "./agent";\nrun({ allowedTools: ${LIST} });`,
    ],
  ])("%s", async (_, user, file, text) => {
    const base = { ...user, [file]: text };
    const head = edited(base, '"Grep"', '"Bash"');
    expect((await reviewed(base, head))[0]).toMatchObject({ direction: "widened", severity: "critical", file });
    expect((await reviewed(head, base)).filter(blocks)).toEqual([]);
  });

  test("a list of denies is emptied", async () => {
    const base = {
      ...script('allowedTools: ["Bash"], disallowedTools: D', 'import { D } from "./d";'),
      "src/d.ts": 'export const D = ["Bash"];',
    };
    expect(
      (await reviewed(base, edited({ "src/d.ts": base["src/d.ts"], ...base }, '["Bash"]', "[]")))[0],
    ).toMatchObject({ severity: "critical" });
  });

  test("an imported callback is edited", async () => {
    const base = {
      ...script("canUseTool", 'import { canUseTool } from "./c";'),
      "src/c.ts": 'export const canUseTool = (t) => t !== "Bash";\nexport const n = 1;',
    };
    expect(await reviewed(base, edited(base, "!==", "==="))).toMatchObject([{ kind: "launch", direction: "review" }]);
    expect(await reviewed(base, edited(base, "n = 1", "n = 2"))).toEqual([]);
  });

  test.each([
    ["the value", "pick(user)", "pick(admin)", "high"],
    ["a tool that it may hold", '"Read"', '"Bash"', "high"],
    ["distant code", "port: 1", "port: 2", "medium"],
  ])("an edit to %s, where the value cannot be read", async (_, from, to, severity) => {
    const before = 'const config = { port: 1 }; const roles = ["Read"]; const user = load(config, roles);';
    const base = script("allowedTools: pick(user)", before);
    expect(await reviewed(base, edited(base, from, to))).toMatchObject([{ direction: "review", severity }]);
  });

  test("an edit to another member of the object that holds the value is far from it", async () => {
    const before = "const o = load(); o.effort = pick(1); o.tools = pick(2);";
    const base = script("allowedTools: o.tools", before);
    expect(await reviewed(base, edited(base, "(1)", "(3)"))).toMatchObject([{ severity: "medium" }]);
    expect(await reviewed(base, edited(base, "(2)", "(3)"))).toMatchObject([{ severity: "high" }]);
  });

  test("files that import each other come to an end", async () => {
    const files = {
      ...script("allowedTools: A", 'import { A } from "./a";'),
      "src/a.ts": 'import { B } from "./b"; export const A = [...B];',
      "src/b.ts": 'import { A } from "./a"; export const B = [...A];',
    };
    expect((await reviewed({}, files)).map(({ kind }) => kind)).toEqual(["launch", "launch"]);
  });
});

describe("what a change reads", () => {
  async function readsOf(base, head) {
    const reads = [];
    const watched = (files) => {
      const inner = snapshotOf(files);
      const snapshot = new Snapshot(inner.name, inner.entries, undefined);
      snapshot.bytes = (paths) => {
        reads.push(paths);
        return inner.bytes(paths);
      };
      return snapshot;
    };
    const [, [config]] = await loadChangedConfigs(watched(base), watched(head), {});
    return { reads, config };
  }
  const sources = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/f${n}.ts`, text]));

  test("ordinary code leads to no other file, and is not parsed", async () => {
    const { reads, config } = await readsOf(script(""), { ...script(""), ...sources(40, "not ( code") });
    expect(new Set(reads.flat())).toEqual(new Set(Object.keys(sources(40, ""))));
    expect(config.unreadable).toEqual([]);
  });

  test("a launch that does not import an edited list is not parsed", async () => {
    const base = { ...script("broken ("), "src/t.ts": `export const T = ${LIST};` };
    expect((await readsOf(base, edited(base, "Grep", "Bash"))).config.unreadable).toEqual([]);
  });

  test.each([
    ["package.json", '{ "version": "1.2.3", "dependencies": { "a": "^1.2.3" } }'],
    ["pyproject.toml", 'version = "1.2.3"\ndependencies = ["a>=1.2.3,<2"]\n'],
  ])("new version numbers in %s lead to no script", async (file, text) => {
    const base = {
      [WORKFLOW]: "on: push\njobs:\n  a:\n    env: { ANTHROPIC_API_KEY: k }\n    steps: [{ run: node app/main.js }]",
      "app/main.js": "main();",
      [file]: text,
    };
    const readsWith = async (edit) => (await readsOf(base, { ...base, [file]: edit })).reads.flat();
    expect(await readsWith(text.replaceAll("1.2.3", "1.10.0"))).not.toContain("app/main.js");
    expect(await readsWith(text.replace("version", "main"))).toContain("app/main.js");
  });

  test("steps are followed into scripts only once a launch or its step changes", async () => {
    const base = {
      [WORKFLOW]: "on: push\njobs:\n  a:\n    env: { ANTHROPIC_API_KEY: k }\n    steps: [{ run: node app/main.js }]",
      "app/main.js": 'import "../src/agent";',
      ...script('allowedTools: ["Read"], model: "a"'),
    };
    expect((await readsOf(base, edited(base, '"a"', '"b"'))).config.launches).toMatchObject([{ jobs: [] }]);
    expect((await readsOf(base, edited(base, "Read", "Grep"))).config.launches).toMatchObject([{ jobs: ["claude/a"] }]);
    expect((await readsOf(base, edited(base, "[{", "[{ run: date }, {"))).reads.flat()).not.toContain("app/main.js");
    expect((await readsOf(base, edited(base, "push", "issues"))).config.launches).toMatchObject([
      { jobs: ["claude/a"] },
    ]);
  });

  test.each([
    ["an import", "node app/main.js", "app/main.js", "", 'import "../src/agent";'],
    [
      "a child process",
      "node app/main.js",
      "app/main.js",
      "",
      'require("child_process").execSync("node src/agent.ts");',
    ],
    ["a line of shell", "bash app/main.sh", "app/main.sh", "date\n", "date\nnode src/agent.ts\n"],
    [
      "a script of a package, beside a new version",
      "npm start",
      "package.json",
      '{ "version": "1.0.0", "scripts": { "start": "date" } }',
      '{ "version": "1.1.0", "scripts": { "start": "node src/agent.ts" } }',
    ],
    ["a task", "make", "Makefile", "all:\n\tdate\n", "all:\n\tnode src/agent.ts\n"],
  ])("%s that leads a job to an unchanged launch blocks", async (_name, run, file, before, after) => {
    const shared = {
      [WORKFLOW]: `on: issues\njobs:\n  a:\n    env: { ANTHROPIC_API_KEY: k }\n    steps: [{ run: ${run} }]`,
      ...script('allowedTools: ["Bash"]'),
    };
    expect((await reviewed({ ...shared, [file]: before }, { ...shared, [file]: after })).some(blocks)).toBe(true);
    expect(await reviewed({ ...shared, [file]: after }, { ...shared, [file]: `${after}\n` })).toEqual([]);
  });

  test("5,000 files are read in batches, and the last is not skipped", async () => {
    const { reads, config } = await readsOf({}, { ...sources(5_000, "export {};"), "z.sh": "claude -p go" });
    expect(Math.max(...reads.map(({ length }) => length))).toBeLessThanOrEqual(1_000);
    expect(config.launches).toMatchObject([{ name: "z.sh" }]);
  });
});
