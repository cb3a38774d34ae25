import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agent, json, settings, skill } from "../support/files";
import { Repository } from "../support/repository";

const SETTINGS = ".claude/settings.json";

function checkedOut(files, config = {}) {
  const repository = new Repository();
  const settings = { "user.name": "t", "user.email": "t@example.com", ...config };
  for (const [key, value] of Object.entries(settings)) repository.git("config", key, value);
  repository.commit("main", files);
  repository.git("reset", "-q", "--hard");
  return repository;
}

function write({ folder }, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(Buffer.from(join(folder, path), "latin1"), text);
  }
}

const diff = (repository, ...args) => JSON.parse(repository.run(["diff", "--format", "json", ...args]).stdout);

test("files whose names are not UTF-8 are judged, and kept apart", () => {
  const repository = checkedOut(settings({}));
  const [wide, harmless] = ["Bash(git push *)", "Read"].map((rule) =>
    Object.values(skill("a", `allowed-tools: ${rule}`)),
  );
  write(repository, { ".claude/commands/caf\xe8.md": wide[0], ".claude/commands/caf\xe9.md": harmless[0] });
  expect(diff(repository).blocks).toBe(true);
  repository.git("add", "--all");
  expect(diff(repository, "--staged").blocks).toBe(true);
  repository.git("commit", "-qm", "Add");
  expect(diff(repository, "--base", "HEAD~", "--head", "HEAD").blocks).toBe(true);
});

describe("while main is merged into a branch, with a conflict", () => {
  function inConflict() {
    const repository = checkedOut(settings({ deny: [] }));
    repository.commit("feature", settings({ deny: ["Read(a)"] }), "main");
    repository.commit("main", { ...settings({ deny: ["Read(.env)"] }), ...skill("a", "allowed-tools: Bash") }, "main");
    repository.git("checkout", "-qf", "feature");
    spawnSync("git", ["merge", "main"], { cwd: repository.folder });
    return repository;
  }

  test.each([[[]], [["--staged"]]])("diff %j asks for it to be resolved", (args) => {
    const { status, stderr } = inConflict().run(["diff", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`unresolved conflict in \`${SETTINGS}\``)]);
  });

  test("a resolution that drops main's deny is the one widening", () => {
    const repository = inConflict();
    repository.git("checkout", "-q", "--ours", SETTINGS);
    const widened = diff(repository).findings.filter(({ direction }) => direction === "widened");
    expect(widened).toMatchObject([{ file: SETTINGS, message: expect.stringContaining("Read(.env)") }]);
  });
});

test("without core.symlinks, a link's new target is followed", () => {
  const files = { "a.json": json({}), "b.json": json({ permissions: { allow: ["Bash"] } }) };
  const repository = checkedOut({ ...files, [SETTINGS]: { symlink: "../a.json" } }, { "core.symlinks": "false" });
  write(repository, { [SETTINGS]: "../b.json" });
  expect(diff(repository)).toMatchObject({ verdict: "widened", blocks: true });
});

test.each([
  ["false", false],
  ["true", true],
])("with core.fileMode %s, a guard's mode on disk counts: %s", (fileMode, blocks) => {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/guard.sh' }] }] };
  const files = { ...settings({}, { hooks }), "guard.sh": { executable: "#!/bin/sh\nexit 2\n" } };
  const repository = checkedOut(files, { "core.fileMode": fileMode });
  // The index has an edit that the disk takes back, so only the mode can differ from the base.
  write(repository, { "guard.sh": "edited" });
  repository.git("add", "guard.sh");
  write(repository, { "guard.sh": files["guard.sh"].executable });
  chmodSync(join(repository.folder, "guard.sh"), 0o644);
  expect(diff(repository).blocks).toBe(blocks);
});

test("a large untracked file is never hashed, and blocks only as configuration", () => {
  const repository = checkedOut(
    { ".gitattributes": "*.bin filter=spy\n" },
    { "filter.spy.clean": "echo %f >> .git/seen" },
  );
  write(repository, { "large.bin": "", "small.bin": "a" });
  truncateSync(join(repository.folder, "large.bin"), 5 << 20);
  expect(diff(repository).verdict).toBe("unchanged");
  expect(readFileSync(join(repository.folder, ".git/seen"), "utf8")).toBe("small.bin\n");
  write(repository, { [SETTINGS]: " ".repeat(5 << 20) });
  expect(diff(repository)).toMatchObject({ blocks: true, findings: [{ kind: "unreadable" }] });
});

test("a repository cloned into .claude counts as the submodule that git would add", () => {
  const repository = checkedOut({ "README.md": "" });
  const nested = join(repository.folder, ".claude");
  mkdirSync(nested);
  new Repository(nested).commit("main", { "settings.json": "{}" });
  expect(diff(repository).blocks).toBe(true);
});

test("blobs after one that is too large are still read", () => {
  const repository = checkedOut(agent("z", "tools: Read"));
  repository.commit("feature", { ...agent("a", "", " ".repeat(5 << 20)), ...agent("z", "tools: Read, Write") }, "main");
  const kinds = diff(repository, "--head", "feature").findings.map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining(["unreadable", "agent-tools"]));
});

test("a repository with SHA-256 ids is read", () => {
  const repository = new Repository();
  rmSync(join(repository.folder, ".git"), { recursive: true });
  repository.git("init", "-q", "-b", "main", "--object-format=sha256");
  repository.commit("main", settings({}));
  repository.commit("feature", settings({ allow: ["Bash"] }), "main");
  expect(diff(repository, "--head", "feature").blocks).toBe(true);
});

test.each([
  ["a bare repository", (it) => it.git("config", "core.bare", "true"), /must be run in a work tree/],
  ["a damaged index", (it) => write(it, { ".git/index": "short" }), /index file/],
  ["a filter that fails", (it) => write(it, { ".gitattributes": "* filter=broken\n" }), /filter.*broken/],
])("%s gets git's own cause", (_name, damage, cause) => {
  const repository = checkedOut(settings({}), { "filter.broken.clean": "false", "filter.broken.required": "true" });
  damage(repository);
  const { status, stderr } = repository.run(["diff"]);
  expect([status, stderr.includes("fsck")]).toEqual([2, false]);
  expect(stderr).toMatch(cause);
});

test("without git, it says to install it", () => {
  const { status, stderr } = checkedOut({ a: "" }).run(["diff"], { env: { PATH: "" } });
  expect([status, stderr]).toEqual([2, expect.stringContaining("Install it")]);
});
