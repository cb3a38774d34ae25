import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { describe, expect, onTestFinished, test } from "vitest";
import { say } from "../../src/base/prose";
import { auditPage } from "../../src/report/audit/tables";
import { SUMMARY_BYTES } from "../../src/report/markdown";
import { pageMarkdown } from "../../src/report/page/markdown";
import { agent, settings } from "../support/files";
import { StandIn } from "../support/github/server";
import { Repository, scratchFolder } from "../support/repository";
import { audited, policy } from "./support";

const RISKY = {
  ...settings({ allow: ["Bash(git *)", "Bash(curl *)"], ask: ["Bash(git push *)"], deny: ["Write(.env)"] }),
  ...agent("reader", "tools: Read, Bash"),
};
const FORBID = 'forbid: ["Bash(curl *)"]';

function repositoryOf(files) {
  const repository = new Repository();
  repository.commit("main", { "README.md": "", ...files });
  return repository;
}

describe("audit", () => {
  const run = (files, ...args) => repositoryOf(files).run(["audit", "--ref", "main", ...args]);

  test("passes with no policy, and fails on a breach", () => {
    const { status, stdout } = run(RISKY);
    expect(status).toBe(0);
    expect(stdout).toContain("`Bash(git -C . push origin main)` is let through by `Bash(git *)`");
    expect(stdout).toMatch(/^Needs attention: 0 breaches of the policy; 1 of 14 approval targets can skip a person/m);
    expect(run({ ...RISKY, ...policy(FORBID) }).status).toBe(1);
  });

  test("writes JSON", () => {
    const report = JSON.parse(run({ ...RISKY, ...policy(FORBID) }, "--format", "json").stdout);
    expect(report).toMatchObject({ version: 1, blocks: true, counts: { breaches: 1, unheld: 1, traps: 1 } });
    expect(report.targets[0].answers[0]).toMatchObject({
      heldBy: "nothing",
      unattended: "runs",
      source: { text: "Bash(git *)", file: ".claude/settings.json", line: 4 },
      example: { as: "main", tool: "Bash", input: { command: "git -C . push origin main" } },
      principals: expect.arrayContaining(["main", "agent:reader"]),
    });
    expect(report.subagents[0]).toMatchObject({ as: "agent:reader", readOnly: false, foreground: ["Bash", "Read"] });
  });

  test("writes SARIF with one fingerprint for each result", () => {
    const twins = {
      ...agent("a", "tools: read"),
      ".claude/agents/b.md": agent("a", "tools: read")[".claude/agents/a.md"],
    };
    const log = JSON.parse(run({ ...RISKY, ...twins, ...policy(FORBID) }, "--format", "sarif").stdout);
    const prints = log.runs[0].results.map((result) => result.partialFingerprints.primaryLocationLineHash);
    expect([prints.length, new Set(prints).size]).toEqual([7, 7]);
  });

  test.for(["text", "markdown", "json", "sarif", "csv"])("shows no credential in %s", (format) => {
    const hooks = { Stop: [{ hooks: [{ type: "command", command: "API_TOKEN=hunter2 ./notify" }] }] };
    const allow = ["Bash(curl -u me:hunter2 *:*)", "Bash(git push https://me:hunter2@example.com/a)"];
    const { stdout } = run(settings({ allow }, { hooks, env: { A: "hunter2" } }), "--format", format);
    expect([stdout.includes(format === "csv" ? "grant" : "dead-rule"), stdout.includes("hunter2")]).toEqual([
      true,
      false,
    ]);
  });

  test("says who can make one call, or any call of a rule", () => {
    const can = (call) => JSON.parse(run(RISKY, "--can", call, "--format", "json").stdout).answers[0];
    expect(can("Bash(git push)")).toMatchObject({
      heldBy: "ask",
      principals: expect.arrayContaining(["agent:reader"]),
    });
    expect(can("Bash(git * push)")).toMatchObject({ heldBy: "nothing", source: { text: "Bash(git *)", line: 4 } });
  });

  test.for([
    ["--can", "bash"],
    ["--can", "Bash", "--format", "sarif"],
    ["--shard", "1/2"],
    ["--format", "xml"],
  ])("refuses %s", (args) => {
    expect(run({}, ...args).status).toBe(2);
  });
});

describe("Markdown", () => {
  test("keeps a repository's text inside its cell", async () => {
    const allow = ["Write(a|b\\|c`<img src=x>` @all [x](y))", "Write(a\n| b |)"];
    const html = micromark(pageMarkdown(auditPage(await audited(settings({ allow })))), {
      allowDangerousHtml: true,
      extensions: [gfm()],
      htmlExtensions: [gfmHtml()],
    });
    expect(html.split("<h4>Traps")[1].split("<h4>")[0].match(/<td>/g)).toHaveLength(2 * 3);
    expect(html.replace(/<code>.*?<\/code>/g, "")).not.toMatch(/img|@all|href/);
  });

  test("fits a job summary, and says what it left out", async () => {
    const row = { cells: [say`${"long/".repeat(50)}`], details: [] };
    const tables = [{ title: "Breaches", columns: ["Where", "What"], rows: Array(5000).fill(row) }];
    const text = pageMarkdown({ title: "audit", result: ["red", "Failed"], headline: [], tables, notices: [] });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(SUMMARY_BYTES);
    expect(text).toMatch(/\d+ more rows did not fit/);
  }, 30_000);
});

describe("audit --org", () => {
  async function organisation(repositories) {
    const hub = await StandIn.start({ checked: false });
    onTestFinished(() => hub.stop());
    for (const [name, repository] of Object.entries(repositories)) hub.host(`acme/${name}`, repository);
    const file = join(scratchFolder(), "policy.yml");
    writeFileSync(file, FORBID);
    const command = [join(process.env.PERMDIFF_DIST, "cli.js"), "audit", "--org", "acme", "--policy", file];
    const run = (args, env) =>
      new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
        execFile(process.execPath, [...command, ...args], { env: { ...hub.env, ...env } }, (error, stdout, stderr) =>
          resolve({ status: error?.code ?? 0, stdout, stderr }),
        ),
      );
    return { hub, run };
  }
  const namesIn = ({ stdout }) => JSON.parse(stdout).repositories.map(({ name }) => name);

  test("refuses --ref", async () => {
    const { run } = await organisation({ app: repositoryOf({}) });
    expect((await run(["--ref", "main"])).status).toBe(2);
  });

  test("ranks the worst first, and goes on past a repository that fails", async () => {
    const { run } = await organisation({
      clean: repositoryOf({}),
      pushes: repositoryOf(settings({ allow: ["Bash(git *)"] })),
      risky: repositoryOf(RISKY),
      wrong: repositoryOf(policy("fail-on: sometimes")),
    });
    const { status, stdout, stderr } = await run([], {});
    expect(stdout.match(/acme\/\w+/g)).toEqual(["acme/wrong", "acme/risky", "acme/pushes"]);
    expect(stdout).toContain(
      "4 repositories: 1 in breach of the policy, 2 where an approval target can skip a person, 1 failed",
    );
    expect(stderr).toMatch(/^1\/4 `acme\/clean`\n.*4\/4 `acme\/wrong` failed/s);
    expect(status).toBe(2);
  }, 30_000);

  test("puts each repository in one shard, with one REST request each", async () => {
    const risky = repositoryOf(RISKY);
    const names = Array.from({ length: 12 }, (_, index) => `app-${index}`);
    const { hub, run } = await organisation(Object.fromEntries(names.map((name) => [name, risky])));
    const shards = await Promise.all(["1/2", "2/2"].map((shard) => run(["--shard", shard, "--format", "json"], {})));
    expect(shards.map(({ status }) => status)).toEqual([1, 1]);
    expect(shards.flatMap(namesIn).sort()).toEqual(names.map((name) => `acme/${name}`).sort());
    expect(hub.requests.filter((request) => request.startsWith("GET"))).toHaveLength(12);
  }, 30_000);

  test("lists every repository's inventory, and who can make a call", async () => {
    const servers = { ".mcp.json": '{"mcpServers": {"db": {"command": "npx", "args": ["db-server"]}}}' };
    const { run } = await organisation({
      a: repositoryOf(servers),
      b: repositoryOf(settings({ allow: ["Bash(git *)"] })),
      wrong: repositoryOf(policy("fail-on: sometimes")),
    });
    const [csv, json, can] = await Promise.all(
      [
        ["--format", "csv"],
        ["--format", "json"],
        ["--can", "Bash(git push)"],
      ].map((args) => run(args, {})),
    );
    expect(csv.stdout.split("\r\n").slice(0, 4)).toEqual([
      "repository,kind,name,detail,owner,file,line,failure",
      expect.stringMatching(/^"acme\/wrong",,,,,,,"The policy/),
      '"acme/a","mcp-server","db","npx db-server",,".mcp.json",1,',
      '"acme/b","grant","Bash(git *)",,,".claude/settings.json",4,',
    ]);
    const inventories = JSON.parse(json.stdout).repositories.map(({ inventory }) => inventory?.[0].name);
    expect(inventories).toEqual([undefined, "Bash(git *)", "db"]);
    expect(can.stdout.match(/acme\/\w+/g)).toEqual(["acme/wrong", "acme/b"]);
    expect([csv.status, can.status]).toEqual([2, 2]);
  });

  test.for([
    [["--shard", "3/2"], {}, "must be I/N"],
    [[], { GITHUB_TOKEN: "" }, "Set `GH_TOKEN`"],
    [[], { GITHUB_TOKEN: "wrong" }, "Bad credentials"],
  ])("says what is wrong with %j %j", async ([args, env, words]) => {
    const { status, stderr } = await (await organisation({ app: repositoryOf({}) })).run(args, env);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});
