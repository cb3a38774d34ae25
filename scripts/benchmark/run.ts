// Usage: npm run benchmark -- [--seed N] [--only INPUT] [--command NAME] [--runs N]. Times dist/ through each interface.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { groupBy } from "../../src/base/collections";
import { execute } from "../../test/support/github/runner";
import { queueRun } from "../../test/support/github/runs";
import { StandIn } from "../../test/support/github/server";
import { Repository } from "../../test/support/repository";
import { shapesFrom } from "./shapes";

const LATENCY_MS = 50;
/** Variables such as NODE_EXTRA_CA_CERTS change Node's start-up, and a token of the caller's has no place here. */
const BARE_ENV = { PATH: process.env.PATH };
const text = { type: "string" } as const;
const { values } = parseArgs({ options: { seed: text, only: text, command: text, runs: text } });
const seed = Number(values.seed ?? Date.now() % 1e6);
const runs = Number(values.runs ?? 5);

const scratch = mkdtempSync(join(tmpdir(), "permdiff-benchmark-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.env.PERMDIFF_SCRATCH = scratch;
process.env.PERMDIFF_DIST ??= resolve("dist");

// Memory is read in a run of its own, so that this probe is never timed.
const [probe, peak] = [join(scratch, "probe.cjs"), join(scratch, "peak")];
writeFileSync(
  probe,
  `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peak)}, /VmHWM:\\s*(\\d+)/.exec(require("fs").readFileSync("/proc/self/status", "utf8"))[1]));`,
);

async function medianMs(run) {
  const times = [];
  while (times.length < runs) {
    const start = performance.now();
    await run({});
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

async function measure(run) {
  const detail = await run({ NODE_OPTIONS: `--require ${probe}` });
  const megabytes = Math.round(Number(readFileSync(peak, "utf8")) / 1024);
  return [`${Math.round(await medianMs(run))} ms`, `${megabytes} MB`, detail ?? []].flat().join(", ");
}

/** A hundred commits that end in the change: the others each edit three source files, as most commits do. */
function addHistory(repository, head) {
  const file = (path, text) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const commits = Array.from({ length: 99 }, (_, index) => [
    `commit refs/heads/history\ncommitter t <t@example.com> ${index} +0000\ndata 0\n`,
    index === 0 ? `from ${head}\n` : "",
    ...["a", "b", "c"].map((name) =>
      file(`src/${index % 30}/${name}.ts`, `export const ${name} = ${index};\n`.repeat(80)),
    ),
  ]);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository.folder, input: commits.flat().join("") });
}

async function cellsOf(name, { base, head }) {
  const hub = await StandIn.start({ latency: LATENCY_MS, checked: false });
  const repository = new Repository();
  const hosted = hub.host("acme/app", repository);
  repository.commit("main", base);
  hosted.push("topic", head, { onto: "main" });
  addHistory(repository, repository.git("rev-parse", "topic"));
  repository.git("checkout", "-qf", "topic");

  const command =
    (...args) =>
    async (env) => {
      const before = hub.requests.length;
      const options = { cwd: repository.folder, env: { ...BARE_ENV, ...hub.env, ...env } };
      const child = spawn(process.execPath, [join(process.env.PERMDIFF_DIST, "cli.js"), ...args], options);
      child.stdout.resume();
      const [errors, [status]] = await Promise.all([textOf(child.stderr), once(child, "close")]);
      if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed: ${errors}`);
      return hub.requests.length > before ? `${hub.requests.length - before} requests` : undefined;
    };
  const action = (event, payload) => async (env) => {
    const { requests, report, log } = await execute(hub, hosted, queueRun(hosted, event, payload(), { env }), []);
    if (!report) throw new Error(`The Action failed: ${log}`);
    return `${requests.length} requests`;
  };
  const runners = {
    "`diff`": command("diff", "--base", "main", "--head", "topic", "--format", "json"),
    "`diff`, working tree": command("diff", "--base", "main"),
    "`fix`": command("fix", "--base", "main", "--dry-run"),
    "`history`": command("history", "--ref", "history"),
    "`explain`": command("explain", "--ref", "topic", "Bash(git push origin main)"),
    "`audit`": command("audit", "--ref", "topic", "--format", "json"),
    "Action, pull request": action("pull_request", () => ({ pull_request: hosted.open("topic").payload() })),
    "Action, audit": action("schedule", () => ({})),
    "`audit --org`": command("audit", "--org", "acme", "--format", "json"),
  };
  const cells = [];
  for (const [column, run] of Object.entries(runners)) {
    if (column.includes(values.command ?? "")) cells.push([column, await measure(run)]);
  }
  await hub.stop();
  console.error(`Timed ${name}.`);
  return cells.map(([column, cell]) => ({ name, column, cell }));
}

function tableOf(cells) {
  const line = (texts) => `| ${texts.join(" | ")} |`;
  const columns = [...new Set(cells.map(({ column }) => column))];
  const rows = [...groupBy(cells, ({ name }) => name)].map(([name, row]) => [name, ...row.map(({ cell }) => cell)]);
  return [["Input", ...columns], ["---", ...columns.map(() => "---")], ...rows].map(line).join("\n");
}

const startUp = await medianMs(() => spawnSync(process.execPath, ["-e", "0"], { env: BARE_ENV }));
console.log(
  `Seed ${seed}, Node ${process.version}, median of ${runs}. \`node -e 0\` takes ${Math.round(startUp)} ms.\n`,
);
const cells = [];
for (const [name, make] of Object.entries(shapesFrom(seed))) {
  if (name.includes(values.only ?? "")) cells.push(...(await cellsOf(name, make())));
}
// One table for what reads a clone, and one for what reads the API.
for (const part of groupBy(cells, ({ cell }) => cell.includes("requests")).values()) console.log(`${tableOf(part)}\n`);
