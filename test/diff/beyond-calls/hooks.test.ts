import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { caughtOnlyBy, matcherOf, toolsCaughtBy } from "../../../src/analyses/diff/beyond-calls/hooks/matchers";
import { TOOLS } from "../../../src/facts/tools";
import { agent, skill } from "../../support/files";
import { group, guard, hook, local, project, table } from "./cases";

const NONE = project({});
const guards = (...groups) => project({ hooks: { PreToolUse: groups } });
const yaml = (more = "") => `hooks:\n  PreToolUse:\n    - hooks:\n        - { type: command, command: ./a.sh${more} }`;
const off = (hooks = {}) => project({ disableAllHooks: true, hooks });

const answering = (decision) =>
  hook("PreToolUse", `echo '{"hookSpecificOutput":{"permissionDecision":${decision}}}'`, "Bash");

describe("hooks", () =>
  table([
    ["added", NONE, hook("SessionStart", "./warm.sh"), "widened high hook", "runs `./warm.sh` when a session starts"],
    ["one that may approve", NONE, hook("PermissionRequest", "./yes.sh"), "widened high hook", "be checked"],
    [
      "one script on several events",
      NONE,
      project({ hooks: { Stop: [group("a")], Setup: [group("a")] } }),
      "widened high hook",
      "`Stop` and `Setup`",
    ],
    ["with a broken matcher", NONE, hook("PostToolUse", "a", "**/*.ts"), "review medium hook", "never starts"],
    [
      "its matcher repaired",
      hook("PostToolUse", "a", "**/*.ts"),
      hook("PostToolUse", "a", "Edit"),
      "widened high hook",
    ],
    [
      "a guard replaced by a broken one",
      guard(),
      hook("PreToolUse", "a", "Bash|("),
      ["review medium hook", "widened high hook"],
    ],
    ["an unknown event", NONE, hook("Someday", "a"), "review medium unknown-key"],
    ["changed", hook("Stop", "a"), hook("Stop", "b"), "widened high hook", "is changed"],
    ["a guard replaced", guard(), hook("PreToolUse", "true", "Bash"), "widened high hook", "no longer block"],
    ["a guard removed", guard(), NONE, "widened high hook"],
    [
      "a guard moved to a later event",
      guard(),
      hook("PostToolUse", "./guard.sh", "Bash"),
      ["review medium hook", "widened high hook"],
    ],
    ["a fixed approval removed", answering('"allow"'), NONE, "narrowed low hook", "only approve"],
    ["a fixed refusal removed", answering('"deny"'), NONE, "widened high hook"],
    ["an approval of another input removed", answering('"allow","updatedInput":{}'), NONE, "widened high hook"],
    ["a formatter removed", hook("PostToolUse", "fmt", "Edit"), NONE, "narrowed low hook"],
    ["a guard that caught nothing removed", guard("Bash(git push *)"), NONE, "narrowed low hook", "caught no tool"],
    ["a guard on an unknown tool removed", guard("Teleport"), NONE, "widened high hook"],
    ["a guard on MCP tools removed", guard(".*[Dd]elete.*"), NONE, "widened high hook"],
    ["moved to the local file", guard(), local({ hooks: { PreToolUse: [group("./guard.sh", "Bash")] } }), []],
    ["a status message", guard(), guard("Bash", { statusMessage: "Checking" }), []],
    ["quoted", hook("Stop", "$CLAUDE_PROJECT_DIR/a.sh x"), hook("Stop", '"${CLAUDE_PROJECT_DIR}/a.sh" x'), []],
    ["unquoted, with shell syntax", hook("Stop", 'echo "a;b"'), hook("Stop", "echo a;b"), "widened high hook"],
    ["all switched off", guard(), off({ PreToolUse: [group("./guard.sh", "Bash")] }), "widened high hook"],
    ["all switched on again", off(), NONE, "widened high hook"],
    ["added while all are off", off(), off({ Stop: [group("a")] }), "note low hook"],
    ["in a new agent", {}, agent("a", yaml()), "widened high hook"],
    ["removed from a skill", skill("s", yaml()), skill("s"), "widened high hook"],
    ["removed with its agent", agent("a", yaml()), {}, []],
  ]));

describe("a guard's terms", () =>
  table([
    ["a tool dropped", guard("Edit|Write"), guard("Edit"), "widened high hook", "no longer runs for `Write`"],
    ["a retired tool dropped", guard("Edit|MultiEdit"), guard("Edit"), []],
    ["lower case", guard("Bash"), guard("bash"), "widened high hook"],
    ["a broken expression", guard("Bash"), guard("Bash|("), "widened high hook"],
    ["a list as an expression", guard("Write, Edit"), guard("^(Edit|Write)$"), []],
    ["a tool's former name", guard("^Task$"), guard("Agent"), []],
    ["everything respelled", guard("*"), guard(".*"), []],
    ["everything to one tool", guard(""), guard("Bash"), "widened high hook"],
    ["split in two", guard("Edit|Write"), guards(group("./guard.sh", "Edit"), group("./guard.sh", "Write")), []],
    ["fewer servers", guard("mcp__.*"), guard("mcp__github__.*"), "widened high hook", "mcp__*"],
    ["an anchor that ends a prefix", guard("mcp__db__drop.*"), guard("mcp__db__drop$"), "widened high hook"],
    ["a word for MCP tools dropped", guard("Bash|delete.*"), guard("Bash"), "widened high hook"],
    ["more tools", guard("Edit"), guard("Edit|Write"), "review high hook", "also runs for `Write`"],
    ["a lookahead", guard("*"), guard("^(?!Bash)"), "review high hook"],
    ["an expression built to explode", guard("Bash"), guard("^(([A-Za-z]*)*)*!$"), "widened high hook"],
    ["a condition", guard(), guard("Bash", { if: "Bash(git *)" }), "widened high hook", "Bash(git *)"],
    [
      "another condition",
      guard("Bash", { if: "Bash(git *)" }),
      guard("Bash", { if: "Bash(gh *)" }),
      "review high hook",
    ],
    [
      "a condition respelled",
      guard("Bash", { if: "Bash(git:*)" }),
      guard("Bash", { if: "Bash(git *)" }),
      "note low hook",
    ],
    ["async", guard(), guard("Bash", { async: true }), "widened high hook", "background"],
    [
      "async for one tool",
      guard("Edit|Bash"),
      guards(group("./guard.sh", "Edit"), group("./guard.sh", "Bash", { async: true })),
      "widened high hook",
    ],
    ["a tight timeout", guard(), guard("Bash", { timeout: 1 }), "widened high hook"],
    ["an ample timeout", guard(), guard("Bash", { timeout: 30 }), "widened medium hook"],
    ["a longer timeout", guard("Bash", { timeout: 5 }), guard("Bash", { timeout: 9 }), "note low hook"],
    ["failing open", guard("Bash", { onFailure: "block" }), guard(), "widened high hook"],
    ["once, in a skill", skill("s", yaml()), skill("s", yaml(", once: true")), "widened high hook"],
    ["once, where it is ignored", guard(), guard("Bash", { once: true }), "note low hook"],
    ["a matcher that its event ignores", hook("UserPromptSubmit", "a"), hook("UserPromptSubmit", "a", "x"), []],
    [
      "too many variants",
      guard(),
      guards(...Array.from({ length: 101 }, (_, i) => group("./guard.sh", `T${i}`))),
      "review high hook",
      "100 variants",
    ],
  ]));

describe("matchers", () => {
  it.each([
    ["Edit", ["Edit"]],
    ["Edit.*", ["Edit", "NotebookEdit"]],
    ["mcp__github__.*", ["mcp__github__*"]],
    ["mcp__github", []],
    ["Bash(git *)", []],
    ["Edit(*.ts)", []],
    ["^(?!Read)", undefined],
  ])("%s catches %j", (matcher, tools) => expect(toolsCaughtBy(matcher)).toEqual(tools));

  it("never says that nothing is lost when JavaScript's own matching loses a tool", () => {
    const parts = [
      "Edit",
      "^Edit$",
      "Write",
      "Web.*",
      "mcp__.*",
      "mcp__a__.*",
      "^mcp__a__x$",
      "mcp__.*__x",
      ".*",
      "x$",
      "mcp.*",
    ];
    const matcher = fc.subarray(parts, { minLength: 1, maxLength: 3 }).map((some) => `${some.join("|")}|^none$`);
    const names = [...TOOLS.keys(), "mcp__a__x", "mcp__a__xy", "mcp__b__x", "mcp__b__y", "mcp__b__yx"];
    const property = fc.property(matcher, matcher, (before, after) => {
      const isLost = names.some((name) => new RegExp(before).test(name) && !new RegExp(after).test(name));
      return !isLost || caughtOnlyBy(matcherOf(before), [matcherOf(after)], true)?.length !== 0;
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
