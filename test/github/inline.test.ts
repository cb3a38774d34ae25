import { expect } from "vitest";
import { agent, settings } from "../support/files";
import { allowing, SAFE, scenario, WIDER } from "../support/github/scene";

const SETTINGS = ".claude/settings.json";

scenario("comments on each cause once, however many pushes follow", async ({ stage }) => {
  const { pull, push, check } = await stage();
  await check();
  expect(pull.inline).toMatchObject([
    { path: SETTINGS, side: "RIGHT", line: 5, body: expect.stringContaining("infra") },
  ]);
  push(WIDER);
  await check();
  expect(pull.inline).toMatchObject([{ line: 5 }, { line: 6, body: expect.stringContaining("deploy") }]);
});

scenario("comments on the left side for a removal", async ({ stage }) => {
  const { pull, check } = await stage({
    base: agent("scout", "disallowedTools: Write\nmodel: haiku"),
    head: agent("scout", "model: haiku"),
  });
  await check();
  expect(pull.inline).toMatchObject([{ path: ".claude/agents/scout.md", side: "LEFT", line: 4 }]);
});

scenario("finds the line in the pull request's diff when the base has moved it", async ({ stage }) => {
  const rules = (deny, ...allow) => settings({ deny, ask: ["Bash(make)"], allow: ["Bash(npm test)", ...allow] });
  const { hosted, pull, check } = await stage({ base: rules([]), head: rules([], "Edit(/infra/**)") });
  hosted.push("main", rules(["Read(a)", "Read(b)", "Read(c)", "Read(d)", "Read(e)"]));
  const { report } = await check();
  expect(report.findings).toMatchObject([{ line: 15 }]);
  expect(pull.inline).toMatchObject([{ side: "RIGHT", line: 9 }]);
});

scenario("suggests the mechanical fix for a trap", async ({ stage }) => {
  const { pull, check } = await stage({ head: settings({ allow: ["Bash(npm test)"], deny: ["Write(/docs/**)"] }) });
  await check();
  expect(pull.inline).toMatchObject([
    { line: 7, body: expect.stringMatching(/```suggestion\n +"Edit\(\/docs\/\*\*\)"\n/) },
  ]);
});

scenario("offers a blocking finding's fix, and one click on it turns the check green", async ({ stage }) => {
  const head = allowing("Bash(git *)");
  const { pull, push, check } = await stage({ head });
  expect((await check()).passed).toBe(false);
  const { line, body } = pull.inline.find((comment) => comment.body.includes("```suggestion"));
  const lines = head[SETTINGS].split("\n").with(line - 1, /```suggestion\n(.*?)\n?```/s.exec(body)[1]);
  push({ [SETTINGS]: lines.join("\n") });
  expect([(await check()).passed, pull.inline]).toEqual([true, []]);
});

scenario("takes a comment away when its finding goes, and when it is approved", async ({ stage }) => {
  const { pull, push, check } = await stage({ head: WIDER });
  const foreign = { id: 0, by: "author", body: "<!-- claude-permdiff 0 -->\nMine", replies: [] };
  pull.inline.push(foreign);
  await check();
  push(allowing("Edit(/deploy/**)"));
  await check();
  expect(pull.inline).toMatchObject([foreign, { body: expect.stringContaining("deploy") }]);
  pull.review("maintainer");
  await check();
  expect(pull.inline).toEqual([foreign]);
});

scenario("keeps a thread that people have answered, and says there that it no longer blocks", async ({ stage }) => {
  const { pull, push, check } = await stage();
  await check();
  pull.inline[0].replies.push({ id: 0, by: "author", body: "Why?" });
  push(SAFE);
  await check();
  expect(pull.inline).toMatchObject([{ body: expect.stringMatching(/^[^⛔]*no longer[^⛔]*$/), replies: [{}] }]);
});

scenario("leaves the comments standing when there is no answer", async ({ stage }) => {
  const { pull, check } = await stage();
  await check();
  await check({ inputs: { policy: "fail-on: hihg" } });
  expect(pull.inline).toHaveLength(1);
});

scenario("two runs at once leave each comment once", async ({ stage }) => {
  const { hub, pull, check } = await stage();
  hub.faults.push({ when: /^POST .*reviews$/, before: () => check() });
  await check();
  expect(pull.inline).toHaveLength(1);
});

scenario("a run that is overtaken by a revert takes its comments back", async ({ stage }) => {
  const { hub, pull, push, check } = await stage();
  hub.faults.push({ when: /^POST .*reviews$/, before: () => push({ ...SAFE, "notes.md": "More" }) && check() });
  await check();
  expect(pull.inline).toEqual([]);
});

scenario("opens no thread when it only reports", async ({ stage }) => {
  const { pull, check } = await stage({ head: settings({ allow: ["Edit(/infra/**)"], deny: ["Write(/docs/**)"] }) });
  await check({ inputs: { "fail-on": "never" } });
  expect(pull.inline).toEqual([]);
});
