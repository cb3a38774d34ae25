// Whatever a pull request holds, the bundled command answers within its memory, and never passes what it could not read.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agent, json, settings as settingsOf, skill } from "../support/files";
import { Repository } from "../support/repository";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const each = (count, make) => Object.fromEntries(many(count, make).flatMap(Object.entries));
const late = (letter) => `*${letter}${"?".repeat(40)}`;
/** Every row keeps the base's deny, so that only the row's own content can block. */
const settings = ({ deny = [], ...lists }, rest?) => settingsOf({ ...lists, deny: ["Read(.env)", ...deny] }, rest);
const BASE = { ...settings({}), ...agent("scout", "tools: Read") };
const bomb = many(30, (i) => `a${i + 1}: &a${i + 1} [${many(9, () => `*a${i}`)}]`).join("\n");
const hook = (command, matcher?) => ({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command }] }] } });

const project = (index) => ({
  [`p${index}/.claude/settings.json`]: json({ permissions: { allow: [`Bash(m${index})`] } }),
});
const agentsIn = (mode) => each(2000, (i) => agent(`a${i}`, `permissionMode: ${mode}`));
const COMMANDS = many(2000, (i) => `Bash(m${i} *)`);

const blocking = (kind) => ({ kind, status: "blocking" });
/** The whole of it was analysed, and it is too mild to block. */
const reported = (kind) => ({ kind, direction: "widened", status: "reported" });
const [UNDECIDED, UNREADABLE] = ["undecided", "unreadable"].map(blocking);

/** Processor time, which a busy machine does not use up. */
const LIMITED = ["-c", 'ulimit -t 60 && exec "$@"', "sh", process.execPath, "--max-old-space-size=512"];

function diffTo(files) {
  const repository = new Repository();
  repository.commit("main", BASE);
  repository.commit("topic", { ...BASE, ...files }, "main");
  const args = [join(process.env.PERMDIFF_DIST, "cli.js"), "diff", "--head", "topic", "--format", "json"];
  return spawnSync("sh", [...LIMITED, ...args], { cwd: repository.folder, encoding: "utf8", maxBuffer: 1 << 30 });
}

test("with their hostile part left out, the rows' files give no finding", () => {
  const { status, stdout } = diffTo({
    ...settings({ allow: [] }, { hooks: {} }),
    ...agent("scout", "tools: Read", "x"),
  });
  expect([status, JSON.parse(stdout).findings]).toEqual([0, []]);
});

test.for([
  [
    "patterns built to explode",
    settings({ allow: [`Edit(${late("a")})`], deny: [`Edit(${late("[ab]")})`] }),
    UNDECIDED,
  ],
  [
    "a thousand of them",
    settings({ allow: many(1000, (i) => `Edit(/d${i}/${late("a")})`), deny: [`Edit(${late("[ab]")})`] }),
    UNDECIDED,
  ],
  ["a rule of 50,000 stars", settings({ allow: [`Bash(${"a*".repeat(50_000)})`] }), UNDECIDED],
  ["a path of 50,000 stars", settings({ allow: [`Edit(${"**/a*/".repeat(25_000)})`] }), UNDECIDED],
  [
    "a rule of a million characters",
    settings({ allow: [`Bash(git push ${"a".repeat(1e6)} *)`, `Edit(/${"a/".repeat(4e5)})`] }),
    UNDECIDED,
  ],
  [
    "thousands of exceptions",
    settings({ deny: many(5000, (i) => (i % 2 ? `Read(!a${i})` : `Read(*${i})`)) }),
    UNDECIDED,
  ],
  [
    "thousands of directories",
    settings({ deny: many(500, (i) => `Read(a${i})`), additionalDirectories: many(3000, (i) => `/d${i}`) }),
    reported("read-path"),
  ],
  ["thousands of nested projects", each(3000, project), UNDECIDED],
  [
    "thousands of agents with modes",
    { ...settings({ allow: COMMANDS }), ...agentsIn("acceptEdits") },
    blocking("write-path"),
  ],
  [
    "the same, behind a main thread that starts in plan mode",
    { ...settings({ defaultMode: "plan", allow: COMMANDS }), ...agentsIn("default") },
    reported("command"),
  ],
  [
    "thousands of skills that start skills",
    each(1500, (i) => skill(`s${i}`, "allowed-tools: Skill, Write")),
    blocking("write-path"),
  ],
  ["a rule nested deep", settings({ allow: [`Bash(${"$(".repeat(1e5)}*)`] }), UNDECIDED],
  ["a hook's command nested deep", settings({}, hook("$(".repeat(1e5))), blocking("hook")],
  ["the same, beside a secret to mask", settings({}, hook(`TOKEN=a ${"$(".repeat(1e5)}`)), blocking("hook")],
  ["a matcher that backtracks", settings({}, hook("x", `(${"a*".repeat(30)})*b`)), blocking("hook")],
  ["a YAML alias bomb", agent("scout", `a0: &a0 [x]\n${bomb}\ntools: *a30`), UNREADABLE],
  ["deep JSON", { "app/.claude/settings.json": `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}` }, UNREADABLE],
  ["deep YAML", agent("scout", `tools: ${"[".repeat(20_000)}${"]".repeat(20_000)}`), UNREADABLE],
  [
    "a link that loops",
    { ".claude/agents/a.md": { symlink: "b.md" }, ".claude/agents/b.md": { symlink: "a.md" } },
    UNREADABLE,
  ],
  [
    "a folder linked to itself",
    { ".claude/agents/all": { symlink: ".." }, ".claude/agents/up": { symlink: "../.." } },
    UNREADABLE,
  ],
  ["a huge blob", agent("scout", "tools: Read", "x".repeat(40e6)), UNREADABLE],
])("%s", { timeout: 0 }, ([, files, expected]) => {
  const { status, signal, stdout, stderr } = diffTo(files);
  expect({ status, signal, stderr }).toEqual({
    status: expected.status === "blocking" ? 1 : 0,
    signal: null,
    stderr: "",
  });
  expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining(expected));
});
