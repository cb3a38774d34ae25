import { describe, expect } from "vitest";
import { settings } from "../support/files";
import { allowing, BLOCKED, many, SAFE, scenario, unanswered, WIDE } from "../support/github/scene";

describe("the test merge", () => {
  const rules = (ask, ...allow) =>
    settings({ ask, deny: ["Read(.env)", "Read(.npmrc)"], allow: ["Bash(npm test)", ...allow] });
  const HELD = { base: rules(["Edit(/infra/**)"]), head: rules(["Edit(/infra/**)"], "Edit(/infra/**)") };

  scenario.for(["current", "stale", "missing"])(
    "when %s, a rule that the base has since dropped holds nothing",
    async (state, { stage }) => {
      const { hosted, pull, check } = await stage(HELD);
      pull.testMerge = { stale: hosted.git.merge(hosted.tip(), pull.head), missing: null }[state];
      hosted.push("main", rules([]));
      const { report } = await check({ inputs: { comment: "false" } });
      expect(report.findings).toMatchObject([{ kind: "write-path", direction: "widened" }]);
    },
  );

  scenario.for(["current", "missing"])(
    "when %s, a guard that loses its executable bit is seen",
    async (state, { stage }) => {
      const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "./guard.sh" }] }] };
      const guarded = { ...settings({}, { hooks }), "guard.sh": { executable: "exit 2\n" } };
      const { hosted, pull, check } = await stage({ base: guarded, head: { ...guarded, "guard.sh": "exit 2\n" } });
      hosted.push("main", { ...guarded, "notes.md": "More" });
      if (state === "missing") pull.testMerge = null;
      const { report } = await check({ inputs: { comment: "false" } });
      expect(report.findings).toMatchObject([{ kind: "script", status: "blocking" }, { kind: "broken-guard" }]);
    },
  );

  const draft = (files) => ({ "draft.json": files[".claude/settings.json"] });

  scenario.for(["current", "missing"])(
    "when %s, an edit follows a file that the base has renamed",
    async (state, { stage }) => {
      const { hosted, pull, check } = await stage({ base: draft(SAFE), head: draft(WIDE) });
      hosted.push("main", SAFE);
      if (state === "missing") pull.testMerge = null;
      const { report } = await check({ inputs: { comment: "false" } });
      expect(report.findings).toMatchObject([
        { kind: "write-path", file: ".claude/settings.json", status: "blocking" },
      ]);
    },
  );

  scenario("without one, it fails when GitHub does not list what became of an edited file", async ({ stage }) => {
    const { hosted, pull, check } = await stage({ base: draft(SAFE), head: draft(WIDE) });
    hosted.push("main", { ...SAFE, ...many(300, (index) => ({ [`.a/${index}`]: `${index}` })) });
    pull.testMerge = null;
    expect(await check()).toMatchObject(unanswered("Update the branch"));
  });

  scenario("one of an earlier push is not used", async ({ stage }) => {
    const { hosted, pull, push, check } = await stage({ head: SAFE });
    pull.testMerge = hosted.git.merge(hosted.tip(), pull.head);
    push(WIDE);
    expect(await check()).toMatchObject(BLOCKED);
  });

  scenario("without one, the base's own changes are not laid at the pull request's door", async ({ stage }) => {
    const { hosted, pull, check } = await stage({ base: WIDE, head: { ...WIDE, "notes.md": "More" } });
    hosted.push("main", SAFE);
    pull.testMerge = null;
    expect((await check()).outputs.verdict).toBe("unchanged");
  });

  scenario("with conflicts, the head is held against the merge base", async ({ stage }) => {
    const { hosted, check } = await stage();
    hosted.push("main", allowing("Bash(npm run lint)"));
    expect((await check({}, "pull_request_target")).report.findings).toMatchObject([{ kind: "write-path" }]);
  });
});
