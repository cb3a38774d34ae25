import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { agent, settings } from "../support/files";
import { Repository, scratchFolder } from "../support/repository";

const BASE = {
  ...settings({ deny: ["Read(.env)"] }),
  ...agent("scout", "tools: Read"),
  ".gitignore": "*.local.json\n",
};
const WIDER = { ...BASE, ...settings({ allow: ["Bash(git *)"], deny: ["Read(.env)"] }) };

function checkedOut() {
  const repository = new Repository();
  repository.commit("main", BASE);
  repository.commit("feature", WIDER, "main");
  repository.git("reset", "-q", "--hard");
  return repository;
}

function write({ folder }, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

const verdictOf = (repository, args = [], options = {}) =>
  JSON.parse(repository.run(["diff", "--format", "json", ...args], options).stdout).verdict;

describe("diff", () => {
  const repository = checkedOut();

  test.each([
    ["text", /critical.*\n?.*settings\.json:4/s],
    ["markdown", /^### Claude Code permissions/],
    ["json", /"verdict": ?"widened"/],
    ["sarif", /"version": ?"2\.1\.0"/],
  ])("prints %s, and exits 1 when it blocks", (format, expected) => {
    const { status, stdout } = repository.run(["diff", "--head", "feature", "--format", format]);
    expect(stdout).toMatch(expected);
    expect(status).toBe(1);
  });

  test("compares from the merge base, and reads the policy at the base's tip", () => {
    const moved = checkedOut();
    moved.commit(
      "main",
      { ...settings({ deny: ["Bash"] }), ".github/claude-permdiff.yml": "fail-on: never\n" },
      "main",
    );
    const { status, stdout } = moved.run(["diff", "--head", "feature", "--format", "json"]);
    expect(JSON.parse(stdout).findings.map(({ kind }) => kind)).toEqual(["approval-bypass", "command"]);
    expect(status).toBe(0);
  });

  test("reads the working tree as it would be committed, from any folder", () => {
    const dirty = checkedOut();
    write(dirty, { ".claude/settings.local.json": '{"permissions":{"allow":["Bash"]}}', "docs/a b.md": "" });
    expect(verdictOf(dirty)).toBe("unchanged");
    write(dirty, { "conf/é.md": agent("scout")[".claude/agents/scout.md"] });
    rmSync(join(dirty.folder, ".claude/agents/scout.md"));
    expect(verdictOf(dirty)).toBe("unchanged");
    symlinkSync("../../conf/é.md", join(dirty.folder, ".claude/agents/scout.md"));
    expect(verdictOf(dirty, [], { cwd: join(dirty.folder, "docs") })).toBe("widened");
  });

  test("a blob past the limit blocks", () => {
    const huge = checkedOut();
    huge.commit("feature", { ...BASE, ".claude/settings.json": " ".repeat(5 << 20) }, "main");
    const { status, stdout } = huge.run(["diff", "--head", "feature"]);
    expect(stdout).toContain("unreadable");
    expect(status).toBe(1);
  });

  test("a shallow clone is told how to deepen", () => {
    const [origin, folder] = [checkedOut(), scratchFolder()];
    origin.commit("feature", BASE, "feature");
    execFileSync("git", ["clone", "-q", "--depth=1", "--no-single-branch", `file://${origin.folder}`, folder]);
    const { status, stderr } = repository.run(["diff", "--head", "origin/feature"], { cwd: folder });
    expect(stderr).toContain("git fetch --unshallow");
    expect(status).toBe(2);
  });

  test.each([
    [["diff", "--base", "nope"], "`nope` names no commit"],
    [["diff", "--base=--all"], "names no commit"],
    [["diff", "--format", "xml"], "`text`, `markdown`, `json` and `sarif`"],
    [["diff", "--policy", "missing.yml"], "Could not read `missing.yml`"],
    [["diff", "--wat"], "--help"],
    [["explain"], "Give one call"],
    [["explain", "bash(ls)"], "No tool is called `bash`"],
    [[], "Start with a command"],
  ])("%j exits 2 and names the cure", (args, message) => {
    const { status, stderr } = repository.run(args);
    expect(stderr).toContain(message);
    expect(status).toBe(2);
  });

  test("outside a repository it says so", () => {
    expect(repository.run(["diff"], { cwd: scratchFolder() }).stderr).toContain("inside a git repository");
  });
});

describe("explain", () => {
  const repository = checkedOut();

  test.each([
    [["Read(.env)"], /deny.*settings\.json:4/s],
    [["--ref", "feature", "Bash(git push && ls)"], /allow.*Bash\(git \*\)/s],
    [["--as", "agent:scout", "Write(a)"], /absent/],
    [["--as", "agent:scuot", "Write(a)"], /does not load.*agent:scout/s],
    [["WebFetch(docs.python.org)"], /allow/],
  ])("%j", (args, expected) => {
    expect(repository.run(["explain", ...args]).stdout).toMatch(expected);
  });

  test("answers JSON Lines in order, and names a bad line", () => {
    const input = '{"tool":"Read","input":{"file_path":".env"}}\r\n\n{"tool":"WebSearch"}\n';
    const { stdout } = repository.run(["explain", "--calls", "-"], { input });
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { decision: "deny", step: "deny", file: ".claude/settings.json", line: 4 },
      { decision: "ask", step: "prompt" },
    ]);
    expect(repository.run(["explain", "--calls", "-"], { input: `${input}{` }).stderr).toContain("Line 4");
  });
});

test("--help has examples, and --version both versions", () => {
  const repository = new Repository();
  expect(repository.run(["diff", "--help"]).stdout).toContain("Examples");
  expect(repository.run(["--version"]).stdout).toMatch(new RegExp(`${version}.*Claude Code 2\\.1\\.\\d+`));
});
