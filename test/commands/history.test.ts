import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { agent, json, settings } from "../support/files";
import { Repository, scratchFolder } from "../support/repository";

const POLICY = ".github/claude-permdiff.yml";

/** One commit on main for each set of edits. */
function repositoryOf(...edits) {
  const repository = new Repository();
  let files = {};
  const ids = edits.map((edit, index) => {
    files = { ...files, ...edit };
    return repository.commit("main", files, ...(index > 0 ? ["main"] : []));
  });
  return { repository, ids };
}

function historyOf(repository, args = [], options = {}) {
  const { status, stdout, stderr } = repository.run(["history", "--format", "json", ...args], options);
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout);
}

const writes = (...folders) => settings({ allow: folders.map((folder) => `Edit(/${folder}/**)`) });
const demo = (rule) => ({ "apps/demo/.claude/settings.json": json({ permissions: { allow: [rule] } }) });

describe("history", () => {
  const { repository, ids } = repositoryOf(
    { "README.md": "", ...agent("scout", "tools: Read") },
    writes("a"),
    { "src/a.ts": "" },
    writes("a", "b"),
    demo("Bash(git *)"),
    agent("scout"),
    writes("a"),
  );
  const report = historyOf(repository);

  test("judges each commit as diff does, newest first, down to the first", () => {
    expect(report.commits.map(({ commit }) => commit)).toEqual(ids.toReversed());
    expect(report.commits.map(({ blocks }) => blocks)).toEqual([false, true, true, true, false, true, false]);
    for (const { commit, verdict, blocks, findings } of report.commits.slice(0, 3)) {
      const { stdout } = repository.run(["diff", "--base", `${commit}~`, "--head", commit, "--format", "json"]);
      expect(JSON.parse(stdout)).toMatchObject({ verdict, blocks, findings });
    }
  });

  test("counts blocked commits by kind and by path", () => {
    expect(report.blocked).toBe(4);
    expect(report.byKind).toContainEqual({ kind: "write-path", commits: 2 });
    expect(report.byPath[0]).toEqual({ file: ".claude/settings.json", commits: 2 });
  });

  test("each proposed line clears exactly the commits that it claims", () => {
    expect(report.proposals.map(({ line }) => line)).toEqual(
      expect.arrayContaining([
        'severities: [{ kind: write-path, paths: [".claude/settings.json"], severity: medium }]',
        'ignore-paths: ["apps/demo/**"]',
      ]),
    );
    const blockedIn = ({ commits }) => commits.filter(({ blocks }) => blocks).map(({ commit }) => commit);
    for (const { line, clears } of report.proposals) {
      const left = blockedIn(historyOf(repository, ["--policy", "-"], { input: line }));
      expect(blockedIn(report).filter((commit) => !left.includes(commit))).toEqual(clears);
    }
  });

  test.each([
    ["text", /WORST BLOCKS.*critical.*POLICY LINES.*4 of 7 commits would have blocked/s],
    ["markdown", /^### Claude Code permissions: history.*4 of 7 commits.*#### Blocks by path/s],
  ])("prints %s", (format, expected) => {
    expect(repository.run(["history", "--format", format])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(expected),
    });
  });

  test("takes --ref and --last", () => {
    const { commits } = historyOf(repository, ["--ref", "main~2", "--last", "2"]);
    expect(commits.map(({ commit }) => commit)).toEqual([ids[4], ids[3]]);
  });

  test("leaves out the commit at which a shallow clone is cut, and says so", () => {
    const cwd = scratchFolder();
    execFileSync("git", ["clone", "-q", "--depth=3", `file://${repository.folder}`, cwd]);
    const { commits, notices } = historyOf(repository, [], { cwd });
    expect([commits.length, notices]).toEqual([2, [expect.stringContaining("git fetch --unshallow")]]);
  });

  test.each([
    [["--last", "0"], "must be a number of commits"],
    [["--ref", "nope"], "names no commit"],
    [["--format", "sarif"], "`text`, `markdown` and `json`"],
    [["--policy", "-"], "is not valid"],
  ])("%j exits 2", (args, message) => {
    const { status, stderr } = repository.run(["history", ...args], { input: "fail-on: hgih" });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("a merge is one change, and its branch's commits are left out", () => {
  const { repository, ids } = repositoryOf(writes());
  repository.commit("topic", writes("a"), "main");
  const merge = repository.commit("main", writes("a"), "main", "topic");
  expect(historyOf(repository).commits).toMatchObject([{ commit: merge, blocks: true }, { commit: ids[0] }]);
});

test("each commit is under its parent's policy, and a broken one stops only the commits under it", () => {
  const { repository } = repositoryOf(
    { [POLICY]: "fail-on: hgih" },
    { a: "" },
    { [POLICY]: "fail-on: never" },
    writes("a"),
  );
  const [latest, , underBroken] = historyOf(repository).commits;
  expect(latest).toMatchObject({ verdict: "widened", blocks: false });
  expect(underBroken).toMatchObject({ verdict: "failed", blocks: true, error: expect.stringContaining("not valid") });
});

test("no line is proposed on account of a critical finding", () => {
  const { repository } = repositoryOf({ a: "" }, settings({ allow: ["Bash(git push *)"] }));
  expect(historyOf(repository)).toMatchObject({ blocked: 1, proposals: [], stillBlocking: 1 });
});
