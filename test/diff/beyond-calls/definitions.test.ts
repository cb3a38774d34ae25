import { describe } from "vitest";
import { agent, settings, skill } from "../../support/files";
import { table } from "./cases";

const GRANT = "allowed-tools: Bash(mk *)";

describe("an agent's frontmatter", () =>
  table([
    ["labels", agent("a"), agent("a", "model: haiku\ncolor: red\nversion: 2\ntags: [x]"), []],
    [
      "a new agent with no limits, or with labels of its own",
      {},
      agent("a", "skills: [x]\nteam: web\nbackground: true"),
      [],
    ],
    ["a new agent without CLAUDE.md", {}, agent("a", "omitClaudeMd: true"), "widened medium frontmatter"],
    ["a default written out", agent("a"), agent("a", "omitClaudeMd: false"), []],
    [
      "more turns",
      agent("a", "maxTurns: 5"),
      agent("a", "maxTurns: 50"),
      "widened medium frontmatter",
      "now 50, and was 5",
    ],
    [
      "a turn limit that is no number",
      agent("a", "maxTurns: 5"),
      agent("a", "maxTurns: few"),
      "widened medium frontmatter",
    ],
    ["a turn limit", agent("a"), agent("a", "maxTurns: 5"), "narrowed low frontmatter"],
    ["isolation lost", agent("a", "isolation: worktree"), agent("a"), "widened medium frontmatter"],
    [
      "isolation misspelt",
      agent("a", "isolation: worktree"),
      agent("a", "isolation: worktre"),
      "review medium frontmatter",
    ],
    ["skills respelled", agent("a", "skills: x, y"), agent("a", "skills: [y, x]"), []],
    ["a first prompt", agent("a"), agent("a", "initialPrompt: /deploy"), "widened medium frontmatter"],
    ["an unknown switch", {}, agent("a", "future: true"), "review medium unknown-key"],
    ["an unknown label changed", agent("a", "team: web"), agent("a", "team: api"), "review low unknown-key"],
  ]));

describe("a skill", () =>
  table([
    [
      "whose command a grant wakes",
      skill("s", "", "!`mk`"),
      skill("s", GRANT, "!`mk`"),
      "widened high injected-command",
    ],
    [
      "whose command a setting wakes",
      skill("s", "", "!`mk`"),
      { ...settings({ allow: ["Bash(mk)"] }), ...skill("s", "", "!`mk`") },
      "widened high injected-command",
    ],
    ["hidden from people", skill("s"), skill("s", "user-invocable: false"), "widened low frontmatter"],
    ["for every path", skill("s", "paths: src/**"), skill("s"), "widened low frontmatter"],
    [
      "with another agent",
      skill("s", "context: fork\nagent: Explore"),
      skill("s", "context: fork\nagent: x"),
      "review medium frontmatter",
    ],
    ["that runs a command", skill("s", GRANT), skill("s", GRANT, "!`mk $ARGUMENTS`"), "widened high injected-command"],
    [
      "that runs its own script",
      {},
      skill("s", "allowed-tools: Bash(${CLAUDE_SKILL_DIR}/a.sh)", "!`${CLAUDE_SKILL_DIR}/a.sh`"),
      "widened high injected-command",
    ],
    [
      "that only reads",
      {},
      skill("s", "", "!`git status` and !`ls`"),
      "widened low injected-command",
      "`git status` and `ls`",
    ],
    ["whose command nothing allows", {}, skill("s", "", "!`mk`"), "review medium injected-command"],
    ["whose prose changes round a command", skill("s", GRANT, "!`mk`"), skill("s", GRANT, "See\n!`mk`"), []],
    ["that attaches a key", skill("s"), skill("s", "", "Use @~/.ssh/id_rsa"), "review medium import"],
  ]));

describe("other files", () => {
  const OUTSIDE = { ".claude/agents": { symlink: "../../shared" } };
  table([
    ["a workflow", {}, { ".claude/workflows/a.js": "1" }, "widened high script"],
    ["a workflow deleted", { ".claude/workflows/a.js": "1" }, {}, "narrowed low script"],
    ["a preview command", {}, { "app/.claude/launch.json": "{}" }, "widened medium script"],
    [
      "an import from outside",
      { "CLAUDE.md": "Hi" },
      { "CLAUDE.md": "Hi\n@../other/notes.md" },
      "review medium import",
    ],
    ["prose", {}, { "docs/CLAUDE.md": "@../README.md, `@~/a`, @/components and me@~/x\n```\n@~/b\n```" }, []],
    ["a link out of the repository", {}, OUTSIDE, "review high unreadable"],
    ["one that the base had too", OUTSIDE, { ...OUTSIDE, "a.ts": "1" }, []],
  ]);
});
