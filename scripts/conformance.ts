// Puts the recorded calls to a real release of Claude Code again, and says which decisions moved.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../src/base/collections";
import { plain } from "../src/base/prose";
import { install } from "../src/verify/install";
import { inParallel, play, releaseOf, requireJail } from "../src/verify/jail";

const USAGE = `Usage: npm run conformance -- [--release VERSION] [--only TEXT] [--write] [FILE...]

  --release  a version of Claude Code, or "latest" (the default)
  --only     only the recordings whose id contains TEXT
  --write    save the new decisions
  FILE       recordings to use instead of test/recordings/*.jsonl

Without --only or FILE, it also runs the tests of "verify" that need Claude Code.
Needs Linux and bubblewrap. Exit status: 0 nothing moved, 1 something moved, 2 could not record.`;

const RECORDINGS = "test/recordings";

/** Each principal gets a session of its own, because a skill's grants last to the end of one. */
async function recordAgain(recording, { claude, version }) {
  const calls = recording.calls.map(({ decision, detail, ...call }) => call);
  const runs = recording.execute ? "everything" : undefined;
  for (const [principal, own] of groupBy(calls, (call) => call.as ?? "main")) {
    const results = await play(claude, { ...recording, runs, principal, calls: own });
    for (const [index, { decision, detail }] of results.entries())
      Object.assign(own[index], { decision, ...(decision === "error" && { detail: JSON.stringify(detail) }) });
  }
  return { ...recording, version, calls };
}

function movesBetween(before, after) {
  return after.calls.flatMap(({ as = "main", tool, input, decision, detail }, index) => {
    const was = before.calls[index].decision;
    const call = `${as} ${tool} ${JSON.stringify(input)}`;
    return was === decision
      ? []
      : [`${JSON.stringify(before.id)}: ${call}: ${was} -> ${decision}${detail ? ` (${detail})` : ""}`];
  });
}

async function recordFile(file, engine, { only, write }) {
  const recordings = readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const chosen = [...recordings.entries()].filter(([, { id }]) => id.includes(only));
  const tally = { calls: 0, moved: 0 };
  await inParallel(chosen, async ([index, before]) => {
    const after = await recordAgain(before, engine);
    const moves = movesBetween(before, after);
    for (const move of moves) console.log(`${basename(file)} ${move}`);
    tally.calls += after.calls.length;
    tally.moved += moves.length;
    // A call that failed before any decision is not a recording.
    if (after.calls.every(({ decision }) => decision !== "error")) recordings[index] = after;
  });
  if (write) writeFileSync(file, recordings.map((recording) => `${JSON.stringify(recording)}\n`).join(""));
  return tally;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      release: { type: "string", default: "latest" },
      only: { type: "string", default: "" },
      write: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  if (values.help) return console.log(USAGE);
  const own = readdirSync(RECORDINGS).filter((name) => name.endsWith(".jsonl"));
  await requireJail();
  const claude = install(values.release, (words) => console.error(plain(words)));
  const engine = { claude, version: await releaseOf(claude) };
  let calls = 0;
  let moved = 0;
  for (const file of positionals.length > 0 ? positionals : own.map((name) => join(RECORDINGS, name))) {
    const tally = await recordFile(file, engine, values);
    calls += tally.calls;
    moved += tally.moved;
  }
  if (calls === 0) throw new Error(`No recording has "${values.only}" in its id.`);
  console.log(`Claude Code ${engine.version}: ${moved} of ${calls} decisions moved`);
  const isWhole = positionals.length === 0 && !values.only;
  const hasFailed = isWhole && spawnSync("npm", ["run", "test:verify"], { stdio: "inherit" }).status !== 0;
  process.exitCode = moved > 0 || hasFailed ? 1 : 0;
}

main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
