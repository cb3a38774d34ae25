import { describe, expect } from "vitest";
import { agent } from "../support/files";
import { execute } from "../support/github/runner";
import { queueRun } from "../support/github/runs";
import { allowing, BLOCKED, many, SAFE, scenario, unanswered, WIDE, WIDER } from "../support/github/scene";
import { BOT } from "../support/github/server";

const CREATE = /^POST .*\/comments$/;

describe("an API that falters", () => {
  scenario.for([
    ["5xx on a tree", { when: /trees/, status: 502 }],
    ["5xx on a query", { when: /graphql/, status: 502 }],
    ["a query that gets no reply", { when: /graphql/, cut: 0 }],
    ["a request that stalls", { when: /trees/, stall: 0 }],
    ["a reply that stalls half-way", { when: /graphql/, stall: 9 }],
    [
      "a comment that is a null node",
      { when: /Pull/, times: 9, change: (data) => data.repository.pullRequest.comments?.nodes.push(null) },
    ],
    ["a list that breaks off", { when: /files$/, cut: 9 }],
    ["a lost reply to a new comment", { when: CREATE, cut: 0 }],
    ["5xx on a comment that was not made", { when: CREATE, status: 502 }],
    ["5xx on a comment that was made", { when: CREATE, status: 502, applied: true }],
    [
      "a secondary rate limit",
      {
        when: CREATE,
        status: 403,
        message: "You have exceeded a secondary rate limit.",
        headers: { "retry-after": 1 },
      },
    ],
  ])("gives the answer and one comment after %s", async ([, fault], { stage }) => {
    const { hub, pull, check, comments } = await stage();
    hub.faults.push(fault);
    expect(await check()).toMatchObject(BLOCKED);
    expect(fault.seen).toBeGreaterThan(0);
    expect(pull.inline).toHaveLength(1);
    expect(comments()).toEqual([expect.stringContaining("infra")]);
  });

  scenario("fails when 5xx lasts, and does not leave the old comment standing", async ({ stage }) => {
    const { hub, pull, check, comments } = await stage();
    pull.comment(BOT, "<!-- claude-permdiff -->\nAll is well");
    hub.faults.push({ when: /trees/, status: 503, times: Infinity });
    expect(await check()).toMatchObject(unanswered("once GitHub answers"));
    expect(comments()).toEqual([expect.stringContaining("could not analyse")]);
  });

  scenario.for([
    ["REST", /trees/, "RATE_LIMITED", false],
    ["GraphQL", /graphql/, "RATE_LIMITED", false],
    ["GraphQL, in its other words", /graphql/, "RATE_LIMIT", false],
    ["Enterprise Server's GraphQL", /Objects/, "RATE_LIMITED", true],
  ])("waits for a rate limit that lifts soon, on %s", async ([, when, limited, enterprise], { stage }) => {
    const { hub, check } = await stage({ enterprise });
    hub.faults.push({ when, limited });
    expect(await check()).toMatchObject({ ...BLOCKED, log: expect.stringMatching(/Waiting [1-9]\d+ s/) });
  });

  scenario.for(["rest", "graphql"])("fails on a %s rate limit that lasts", async (api, { stage }) => {
    const { hub, check } = await stage();
    hub.allowance[api] = 0;
    expect(await check()).toMatchObject(unanswered("rate limit"));
  });

  scenario("fails when every request stalls", async ({ stage }) => {
    const { hub, check } = await stage();
    hub.faults.push({ when: /./, stall: 0, times: Infinity });
    expect(await check()).toMatchObject(unanswered("once GitHub answers"));
  });

  scenario.for([
    ["with 502", (hub) => Object.assign(hub.limits, { objects: 12 })],
    [
      "with an error",
      (hub) =>
        hub.faults.push({
          when: /Objects/,
          times: 2,
          errors: [{ type: "RESOURCE_LIMITS_EXCEEDED", message: "Too much" }],
        }),
    ],
  ])("splits a batch of blobs that GitHub gives up on %s", async ([, giveUp], { stage }) => {
    const agents = (tools) => many(20, (index) => agent(`agent-${index}`, `tools: ${tools}`));
    const { hub, check } = await stage({ base: agents("Read"), head: agents("Read, Write") });
    giveUp(hub);
    const result = await check({ inputs: { comment: "false" } });
    expect(result).toMatchObject(BLOCKED);
    expect(result.requests.length).toBeLessThan(12);
  });

  scenario("does not ask for a diff to learn the merge base", async ({ stage }) => {
    const { hub, pull, check } = await stage();
    hub.limits.diffFiles = 0;
    pull.testMerge = null;
    expect(await check()).toMatchObject(BLOCKED);
  });

  scenario("counts no approval when a review is a null node, which may have taken it back", async ({ stage }) => {
    const { hub, pull, check } = await stage();
    pull.review("maintainer");
    hub.faults.push({
      when: /Pull/,
      times: 9,
      change: (data) => data.repository.pullRequest.reviews?.nodes.push(null),
    });
    expect(await check()).toMatchObject({ ...BLOCKED, summary: expect.stringContaining("GitHub left out") });
  });

  scenario("keeps the main comment when the comments on lines are refused", async ({ stage }) => {
    const { hub, check, comments } = await stage();
    hub.faults.push({ when: /^POST .*reviews$/, status: 422, message: "Line could not be resolved" });
    expect(await check()).toMatchObject({ ...BLOCKED, summary: expect.stringContaining("could not be resolved") });
    expect(comments()).toEqual([expect.stringContaining("infra")]);
  });

  scenario("names the permission that the token lacks", async ({ stage }) => {
    const { hub, check } = await stage();
    hub.tokens.narrow = { login: BOT, permissions: ["contents: read"] };
    expect(await check({ token: "narrow" })).toMatchObject(unanswered("pull-requests: read"));
  });
});

describe("GitHub's limits", () => {
  scenario.for([
    ["deep", many(6, (a) => many(20, (b) => ({ [`p${a}/q${b}/file`]: `${a} ${b}` })))],
    ["wide", many(90, (a) => ({ [`p${a}/q/file`]: `${a}` }))],
  ])("finds what a truncated tree leaves out, in a %s repository", async ([, shared], { stage }) => {
    const nested = (files) => ({ "z/.claude/settings.json": files[".claude/settings.json"] });
    const { hub, check } = await stage({ shared, base: nested(SAFE), head: nested(WIDE) });
    hub.limits.treeEntries = 100;
    const { report, requests } = await check({ inputs: { comment: "false" } });
    expect(report.findings).toMatchObject([{ kind: "write-path", file: "z/.claude/settings.json" }]);
    expect(requests.length).toBeLessThan(20);
  });

  scenario("fails on a folder that GitHub cannot list", async ({ stage }) => {
    const { hub, check } = await stage({ shared: many(5, (index) => ({ [`file${index}`]: "" })) });
    hub.limits.treeEntries = 3;
    expect(await check()).toMatchObject(unanswered("more files in one folder"));
  });

  scenario.for([
    ["past GraphQL's cut", `${"#".repeat(600_000)}\n`],
    ["that GitHub takes for binary", "# \0\n"],
  ])("reads the whole of a file %s", async ([, filler], { stage }) => {
    const { check } = await stage({
      base: agent("scout", "tools: Read"),
      head: agent("scout", "tools: Read, Write", filler),
    });
    const { report, requests } = await check({ inputs: { comment: "false" } });
    expect(report.findings.map(({ kind }) => kind)).toContain("agent-tools");
    expect(requests.filter((line) => line.includes("/blobs/"))).toHaveLength(1);
  });

  scenario("reads the bytes of a UTF-16 file, even where GitHub's text of it is as long", async ({ stage }) => {
    const json = (filler) => JSON.stringify({ permissions: { allow: ["Edit(/infra/**)"] }, model: filler });
    // Each of these takes three bytes as UTF-8, and each character of the rest takes one.
    const text = json("設".repeat(json("").length + 2));
    const bytes = Buffer.from(`\ufeff${text}`, "utf16le");
    expect(bytes.length).toBe(Buffer.byteLength(text));
    const { check } = await stage({ base: {}, head: { ".claude/settings.json": bytes } });
    const { requests } = await check({ inputs: { comment: "false" } });
    expect(requests.filter((line) => line.includes("/blobs/"))).toHaveLength(1);
  });

  scenario("blocks on a file past the size limit without downloading it", async ({ stage }) => {
    const { hub, check } = await stage({ base: {}, head: { ".claude/settings.json": `{}${" ".repeat(5 << 20)}` } });
    const { passed, report, requests } = await check({ inputs: { comment: "false" } });
    expect([passed, report.findings[0].kind]).toEqual([false, "unreadable"]);
    expect([...hub.blobsRead, ...requests.filter((line) => line.includes("/blobs/"))]).toEqual([]);
  });

  scenario("shortens a comment that would be refused", async ({ stage }) => {
    const head = many(400, (index) => ({
      [`${"設定".repeat(20)}${index}/.claude/settings.json`]: allowing(`Edit(/infra${index}/**)`)[
        ".claude/settings.json"
      ],
    }));
    const { check, comments } = await stage({ base: {}, head });
    expect(await check()).toMatchObject(BLOCKED);
    expect(comments()).toEqual([expect.stringContaining("did not fit")]);
  });
});

describe("runs that overlap", () => {
  scenario("a run for an older commit answers for that commit, and leaves the comment alone", async ({ stage }) => {
    const { hub, hosted, pull, push, comments } = await stage();
    const older = queueRun(hosted, "pull_request", { pull_request: pull.payload() });
    push(SAFE);
    expect(await execute(hub, hosted, older)).toMatchObject(BLOCKED);
    expect(comments()).toEqual([]);
  });

  scenario.for([
    ["wider", WIDER, expect.stringContaining("deploy")],
    ["reverted", SAFE, expect.not.stringContaining("infra")],
  ])(
    "a run that is overtaken as it writes leaves one comment, on the %s commit",
    async ([, files, comment], { stage }) => {
      const { hub, push, check, comments } = await stage();
      hub.faults.push({ when: CREATE, before: () => push(files) && check() });
      expect(await check()).toMatchObject({ passed: false, outputs: { blocking: "1" } });
      expect(comments()).toEqual([comment]);
    },
  );

  scenario("a run does not end green when the approval is dismissed as it writes", async ({ stage }) => {
    const { hub, pull, check, comments } = await stage();
    const review = pull.review("colleague");
    hub.faults.push({ when: CREATE, before: () => Object.assign(review, { state: "DISMISSED" }) });
    expect(await check()).toMatchObject(BLOCKED);
    expect(comments()).toEqual([expect.not.stringContaining("colleague")]);
  });
});
