// Runs the bundled Action as a runner would, against the stand-in.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { scratchFolder } from "../repository";
import { finish } from "./runs";

export const manifest = parse(readFileSync("action.yml", "utf8"));

export const PRELOAD = ["--require", resolve("test/support/github/preload.cjs")];

export function inputsOf(hub, run) {
  const defaults = Object.entries(manifest.inputs).map(([name, input]) => [name, input.default ?? ""]);
  return { ...Object.fromEntries(defaults), "github-token": run.token ?? hub.env.GITHUB_TOKEN, ...run.inputs };
}

export const payloadOf = (run) => ({ repository: { default_branch: "main" }, ...run.payload });

/** Carries out a queued run. A second attempt gets the first one's payload, as on GitHub. */
export async function execute(hub, hosted, run, nodeOptions = PRELOAD) {
  const folder = scratchFolder();
  const file = (name, content = "") => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const env = {
    ...hub.env,
    ...Object.fromEntries(
      Object.entries(inputsOf(hub, run)).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]),
    ),
    GITHUB_REPOSITORY: hosted.name,
    GITHUB_EVENT_NAME: run.event,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(payloadOf(run))),
    GITHUB_RUN_ID: String(run.id),
    GITHUB_SHA: run.head_sha,
    GITHUB_OUTPUT: file("output"),
    GITHUB_STEP_SUMMARY: file("summary.md"),
    RUNNER_TEMP: folder,
    ...(run.inRounds && { REPORT_WAITING: "1" }),
    ...run.env,
  };
  run.status = "in_progress";
  const before = hub.requests.length;
  const args = [...nodeOptions, join(process.env.PERMDIFF_DIST, "action.js")];
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe", "ipc"] });
  hub.onStall = () => child.send("time is up");
  const rounds = run.inRounds && hub.answerInRounds(child);
  const [log, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  finish(run, status === 0);

  const written = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  const report = outputs["json-report"] && JSON.parse(readFileSync(outputs["json-report"], "utf8"));
  const summary = readFileSync(env.GITHUB_STEP_SUMMARY, "utf8");
  return {
    run,
    passed: status === 0,
    log: log + errors,
    summary,
    outputs,
    report,
    requests: hub.requests.slice(before),
    rounds,
  };
}
