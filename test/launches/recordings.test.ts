// What Claude Code decided under command-line flags together with settings files.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Model } from "../../src/claude/model";
import { load, script, workflow } from "./support";

const USER_SETTINGS = "/home/dev/.claude/settings.json";
const recordings = readFileSync("test/recordings/launches.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function asStep(args, userSettings = "") {
  const words = args.map((word) => `'${word}'`).join(" ");
  return workflow(`claude_args: ${JSON.stringify(words)}\nsettings: ${JSON.stringify(userSettings)}`);
}

function asSdkCall(args) {
  const valueAfter = (index) => (args[index + 1]?.startsWith("--") ? null : (args[index + 1] ?? null));
  const flags = args.flatMap((word, index) => {
    const [, flag, value] = /^--([^=]+)(?:=(.*))?/.exec(word) ?? [];
    return flag ? [[flag, value ?? valueAfter(index)]] : [];
  });
  return script(`extraArgs: ${JSON.stringify(Object.fromEntries(flags))}`);
}

// The action cannot pass an empty value, and the SDK writes no user settings.
describe.each([
  ["workflow:claude/triage", asStep, ({ args }) => !args.includes("")],
  ["sdk:src/agent.ts#run", asSdkCall, ({ args, files }) => !files[USER_SETTINGS] || args.includes("")],
])("as %s", (as, wrap, canExpress) => {
  test.each(recordings.filter(canExpress))("$id", async ({ files, args, calls }) => {
    const { [USER_SETTINGS]: userSettings, ...project } = files;
    const model = new Model(await load({ ...project, ...wrap(args, userSettings) }));
    const decided = calls.map(({ tool, input }) => ({
      tool,
      input,
      decision: model.decide({ as, tool, input }).decision,
    }));
    expect(decided).toEqual(calls);
  });
});
