import { expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { ownWorkflowEdits } from "../../src/policy/own-workflow";
import { snapshotOf } from "../support/files";

const FILE = ".github/workflows/ci.yml";
const WORKFLOW = `name: CI
on: pull_request
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: make
  check:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: YOUR_ORG/claude-permdiff@v1
        with: { fail-on: high, token: a }
`;
const CALLER = `on: pull_request
jobs:
  check:
    uses: YOUR_ORG/claude-permdiff/.github/workflows/check.yml@v1
`;

const editsOf = async (before, head) => ownWorkflowEdits(snapshotOf({ [FILE]: before }), snapshotOf(head));
const edited = (from, to, text = WORKFLOW) => editsOf(text, { [FILE]: text.replace(from, to) });

test.each([
  ["fail-on: high", "fail-on: never", "step.with", "head", 14],
  [/ +with.*\n/, "", "step.with", "base", 14],
  ["@v1", "@v0", "step.uses", "head", 13],
  [/$/, "        if: false\n", "step.if", "head", 15],
  [/$/, "        continue-on-error: true\n", "step.continue-on-error", "head", 15],
  ["    needs", "    if: false\n    needs", "job.if", "head", 9],
  ["    needs", "    continue-on-error: true\n    needs", "job.continue-on-error", "head", 9],
  ["  build:\n", "  build:\n    if: false\n", "jobs.build.if", "head", 5],
  ["  check:", "  other:", "job.name", "head", 8],
  ["on: pull_request", "on: { pull_request: { paths: [a] } }", "`on`", "head", 2],
  ["jobs:", "env: { NODE_OPTIONS: -r ./a.js }\njobs:", "env.NODE_OPTIONS", "head", 3],
  ["uses: actions/checkout@v6", "run: ./prepare", "earlier steps", "head", 11],
  ["YOUR_ORG/claude-permdiff@v1", "other/action@v1", "is removed", "base", 13],
  ["jobs:", "jobs: [", "no longer valid", "base", 13],
])("%s to %j is critical", async (from, to, message, side, line) => {
  const findings = await edited(from, to);
  expect(findings).toMatchObject([{ severity: "critical", file: FILE, side, line }]);
  expect(plain(findings[0].message)).toContain(message);
});

test.each([
  ["name: CI", "# Builds and checks\nname: Build"],
  ["run: make", "run: make all"],
  ["checkout@v6", "checkout@v7"],
  ["on: pull_request", "on:\n  pull_request:"],
  ["on: pull_request", "on: [pull_request]"],
  ["{ fail-on: high, token: a }", "\n          token: 'a'\n          fail-on: high"],
  ["jobs:", "env: { CC: clang }\njobs:"],
  [/$/, "      - run: echo done\n  lint:\n    runs-on: ubuntu-latest\n"],
  [/\n/g, "\r\n"],
])("%s to %j is left alone", async (from, to) => expect(await edited(from, to)).toEqual([]));

test("a call of the reusable workflow is watched too", async () => {
  expect(await edited("@v1", "@main", CALLER)).toHaveLength(1);
});

test("deleting the file counts, and moving or adding it does not", async () => {
  expect(await editsOf(WORKFLOW, {})).toHaveLength(1);
  expect(await editsOf(WORKFLOW, { ".github/workflows/moved.yaml": WORKFLOW })).toEqual([]);
  expect(await editsOf("on: push", { [FILE]: WORKFLOW })).toEqual([]);
});

test("an approval of one edit does not cover another", async () => {
  const [[first], [second]] = await Promise.all([edited("high", "critical"), edited("high", "never")]);
  expect(first.id).not.toBe(second.id);
});

const COPY = WORKFLOW.replace("YOUR_ORG/claude-permdiff", "acme/guard");
const COPY_CALLER = CALLER.replace("YOUR_ORG/claude-permdiff", "acme/guard");
const switchedOff = (text, running) =>
  ownWorkflowEdits(
    snapshotOf({ [FILE]: text }),
    snapshotOf({ [FILE]: text.replace("on: pull_request", "on: workflow_dispatch") }),
    running,
  );

test.each([
  ["its job's id", COPY.replace("  check:", "  claude-permdiff:")],
  ["an input", COPY.replace("token: a", "policy-from: acme/policy/claude.yml")],
  ["a secret", `${COPY_CALLER}    secrets: { team-token: a }\n`],
  ["its command", COPY.replace(/uses: acme.*\n.*/, "run: npx claude-permdiff@1 diff")],
  ["the runner's name for it", COPY, { action: "Acme/guard" }],
  ["the job that is running", COPY.replace("acme/guard@v1", "./tools/guard"), { workflow: FILE, job: "check" }],
  ["the workflow that called it", COPY_CALLER, { workflow: FILE, job: "review" }],
])("a renamed copy is known by %s", async (_, text, running) => {
  expect(await switchedOff(text, running)).toMatchObject([{ kind: "own-workflow", severity: "critical" }]);
});

test("another action is not taken for a copy", async () => {
  expect(await switchedOff(COPY, { action: "acme/gua", workflow: "other.yml", job: "check" })).toEqual([]);
});
