// Holds the model against what Claude Code really decided. `npm run conformance` records the decisions again.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { RANK } from "../../src/claude/decision";
import { modelOf } from "../support/files";
import { DELIBERATE_DIFFERENCES } from "./differences";

const FOLDER = new URL("../recordings/", import.meta.url);

const subjectOf = ({ tool, input }) => input.command ?? `${tool} ${Object.values(input).join(" ")}`.trim();
const isInRepository = (path) => !/^(\/|~\/|\.\.\/)/.test(path);

for (const name of readdirSync(FOLDER).filter((name) => name.endsWith(".jsonl"))) {
  const recordings = readFileSync(new URL(name, FOLDER), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    // Launches, which have arguments, have a test of their own. The model never runs a hook.
    .filter(({ args, execute }) => !args && !execute);

  describe.skipIf(recordings.length === 0)(name, () => {
    test.for(recordings.map((recording) => [recording.id, recording]))(
      "%s",
      async ([id, { files, cwd, background, calls }]) => {
        const own = Object.entries(files).filter(([path]) => isInRepository(path));
        const model = await modelOf(Object.fromEntries(own));
        const differing = calls.filter(
          ({ decision, ...call }) => RANK[model.decide({ ...call, cwd, background }).decision] !== RANK[decision],
        );
        const deliberate = DELIBERATE_DIFFERENCES.flatMap(({ calls }) => calls[id] ?? []);
        expect(differing.map(subjectOf).sort()).toEqual(deliberate.sort());
      },
    );
  });
}
