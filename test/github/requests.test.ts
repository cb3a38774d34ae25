import { expect } from "vitest";
import { agent, skill } from "../support/files";
import { allowing, many, POLICY, SAFE, scenario } from "../support/github/scene";

const IN_ROUNDS = { inRounds: true };
const sources = (count, text) =>
  many(count, (index) => ({ [`src/m${index}.ts`]: `export const n${index} = ${text};` }));
const configuration = {
  ...SAFE,
  ...many(5, (index) => ({ ...agent(`agent-${index}`, "tools: Read"), ...skill(`skill-${index}`) })),
  [POLICY]: "fail-on: high\n",
};

scenario("a small change takes at most 6 rounds and 8 requests, with its comments", async ({ stage }) => {
  const head = { ...allowing("Edit(/infra/**)", "Bash(make *)"), ...agent("agent-0", "tools: Read, Write") };
  const { pull, check, comments } = await stage({ shared: configuration, head });
  const { rounds, requests } = await check(IN_ROUNDS);
  expect([comments().length, pull.inline.length > 0]).toEqual([1, true]);
  expect(rounds.flat()).toEqual(requests);
  expect(rounds.length, rounds.join("\n")).toBeLessThanOrEqual(6);
  expect(requests.length).toBeLessThanOrEqual(8);
});

scenario.for([
  ["prose", { "notes.md": "Less" }, { "notes.md": "More" }, 4, 4],
  ["3 source files", sources(3, 1), sources(3, 2), 4, 4],
  ["200 source files", sources(200, 1), sources(200, 2), 8, 4],
  // Only ten requests are under way at a time.
  ["5,000 source files", sources(5000, 1), sources(5000, 2), 45, 7],
])("a change to %s alone takes few requests and rounds", async ([, base, head, most, mostRounds], { stage }) => {
  const { check, comments } = await stage({ shared: configuration, base, head, checked: false });
  const { passed, rounds, requests } = await check(IN_ROUNDS);
  expect([passed, comments()]).toEqual([true, []]);
  expect(requests.length, rounds.join("\n")).toBeLessThanOrEqual(most);
  expect(rounds.length).toBeLessThanOrEqual(mostRounds);
});

const agents = (tools) => many(300, (index) => agent(`agent-${index}`, `tools: ${tools}`));

scenario(
  "at most 8 when the configuration is left alone, even with a policy, links and no test merge",
  async ({ stage }) => {
    const linked = {
      ".claude/agents/linked.md": { symlink: "../../team/a.md" },
      "team/a.md": agent("a")[".claude/agents/a.md"],
    };
    const shared = { ...SAFE, ...linked, ...agent("scout"), [POLICY]: "fail-on: medium\n" };
    const { hub, hosted, pull, check, comments } = await stage({ shared, base: {}, head: { "notes.md": "More" } });
    const usual = await check();
    expect([usual.passed, comments()]).toEqual([true, []]);
    expect(usual.requests.length).toBeLessThanOrEqual(5);
    expect(new Set(hub.blobsRead).size).toBe(hub.blobsRead.length);
    hosted.push("main", { ...shared, "other.md": "More" });
    pull.testMerge = null;
    expect((await check()).requests.length).toBeLessThanOrEqual(8);
  },
);

scenario("at most 25 when 300 agents change, and when that is approved", async ({ stage }) => {
  const { pull, check, reviewed } = await stage({ base: agents("Read"), head: agents("Read, Write") });
  const blocked = await check();
  pull.review("maintainer");
  const approved = await reviewed();
  expect([blocked.passed, approved.passed]).toEqual([false, true]);
  expect(Math.max(blocked.requests.length, approved.requests.length)).toBeLessThanOrEqual(25);
});
