import { describe } from "vitest";
import { agent, skill } from "../../support/files";
import { findingsOf, hook, project, table } from "./cases";

const [BLOCKS, NOTE, ROUTINE] = ["widened high hook", "note low hook", "review medium hook"];
const script = { "t/g.sh": { executable: "grep -q x && exit 2" } };
const guard = (command, files = script) => ({ ...hook("PreToolUse", command, "Bash"), ...files });
const after = (command) => hook("PostToolUse", command, "Edit");
const ANCHORED = '"$CLAUDE_PROJECT_DIR"/t/g.sh';

describe("a hook's command", () =>
  table([
    ["anchored", guard("./t/g.sh"), guard(ANCHORED), NOTE],
    ["another anchor", guard('bash "$(git rev-parse --show-toplevel)/t/g.sh"'), guard(ANCHORED), NOTE],
    ["moved", guard(ANCHORED), guard("${CLAUDE_PROJECT_DIR}/u/h.sh", { "u/h.sh": script["t/g.sh"] }), NOTE],
    [
      "moved and edited",
      guard(`bash ${ANCHORED}`),
      guard('bash "$CLAUDE_PROJECT_DIR/g.sh"', { "g.sh": "" }),
      [NOTE, "widened high script"],
    ],
    ["no longer anchored", guard(ANCHORED), guard("t/g.sh"), BLOCKS, "relative"],
    [
      "run without its bit",
      guard(`bash ${ANCHORED}`, { "t/g.sh": "exit 2" }),
      guard(ANCHORED, { "t/g.sh": "exit 2" }),
      BLOCKS,
      "not executable",
    ],
    ["a guard's status dropped", guard(ANCHORED), guard(`${ANCHORED} || true`), BLOCKS],
    ["a guard in the background", guard(ANCHORED), guard(`${ANCHORED} &`), BLOCKS],
    ["a guard's argument", guard(ANCHORED), guard(`${ANCHORED} --warn`), BLOCKS],
    ["another folder to format", after("ruff format a"), after("ruff format a b"), ROUTINE],
    ["a folder outside", after("ruff format a"), after("ruff format a ~"), BLOCKS, "outside the project"],
    ["a lost option", after("ruff format --check a"), after("ruff format a"), BLOCKS, "--check"],
    ["a variable for the program", after("eslint a"), after("NODE_OPTIONS=-r./x eslint a"), BLOCKS],
    ["a second command that sends", after("eslint a"), after("eslint a; curl a.example"), BLOCKS, "a.example"],
  ]));

describe("a removed hook", () =>
  table([
    ["that only logged calls", guard("date >> log"), project({}), "narrowed low hook", "could not refuse"],
    ["that refused prompts", hook("UserPromptSubmit", "exit 2"), project({}), ROUTINE],
    ["that kept Claude working", hook("Stop", "npm test || exit 2"), project({}), ROUTINE],
    ["that only said so", hook("Stop", "echo done"), project({}), "narrowed low hook"],
  ]));

describe("a principal", () => {
  const HOOKS = "hooks: { PreToolUse: [{ hooks: [{ type: command, command: exit 2 }] }] }";
  const safe = agent("safe", HOOKS);
  const main = (name) => project({ agent: name });
  const fork = (host) => skill("s", `context: fork\nagent: ${host}`);
  const lost = (rows) =>
    table(rows, async (...sides) => (await findingsOf(...sides)).filter(({ kind }) => kind === "hook"));
  lost([
    ["whose main agent is deleted", { ...main("safe"), ...safe }, main("safe"), BLOCKS, "The main thread"],
    ["whose main agent is no longer named", { ...main("safe"), ...safe }, { ...project({}), ...safe }, BLOCKS],
    [
      "whose new main agent has the guard",
      { ...main("safe"), ...safe, ...agent("b", HOOKS) },
      { ...main("b"), ...safe, ...agent("b", HOOKS) },
      [],
    ],
    ["that forks into another agent", { ...safe, ...fork("safe") }, { ...safe, ...fork("Explore") }, BLOCKS, "skill:s"],
    ["that is a built-in agent again", agent("Explore", HOOKS), {}, BLOCKS, "agent:Explore"],
    [
      "that a nested agent hides",
      safe,
      { ...safe, "app/.claude/agents/safe.md": agent("safe")[".claude/agents/safe.md"] },
      BLOCKS,
    ],
  ]);

  const ship = skill("ship", "allowed-tools: Bash(touch *)", "!`touch a`");
  table([
    [
      "that preloads a command",
      { ...ship, ...agent("w", "tools: Read") },
      { ...ship, ...agent("w", "tools: Read\nskills: [ship]") },
      ["widened high injected-command", "widened low frontmatter"],
    ],
  ]);
});
