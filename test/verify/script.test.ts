import { expect, test } from "vitest";
import { guardAnswerOf } from "../../src/verify/jailed/guards";
import { HANDOVER, Script } from "../../src/verify/jailed/script";

const bash = (command) => ({ tool: "Bash", input: { command } });
const failed = (id, content) => ({ type: "tool_result", tool_use_id: id, is_error: true, content });

function started(principal, calls, commands = []) {
  const script = new Script({ principal, calls });
  const opening = script.opening(commands);
  const turn = (...blocks) => script.reply({ tools: [], messages: [{ content: opening }, { content: blocks }] });
  return { script, opening, turn };
}

test.for([
  ["Permission to use Bash with command a has been denied.", "deny"],
  ["Error: No such tool available: Bash", "absent"],
  ["Auto mode is unavailable", "classifier"],
  ["Exit code 1", "allow"],
  ["Something new", "error"],
])("a call that fails with %j is recorded as %s", ([text, decision]) => {
  const { script, turn } = started("main", [bash("a")]);
  turn(failed(turn().id, text));
  expect(script.outcomes("")).toMatchObject([{ decision }]);
});

test("a session that ends early answers only for the calls that it made", () => {
  const { script, turn } = started("main", [bash("a"), bash("b")]);
  script.prompted.add(turn().id);
  expect(script.outcomes("")).toEqual([{ decision: "ask" }]);
});

test("a session that never starts gives its last words to every call", () => {
  const { script } = started("main", [bash("a"), bash("b")]);
  expect(script.outcomes("no sandbox")).toEqual(Array(2).fill({ decision: "error", detail: "no sandbox" }));
});

test("every call of an agent that does not load is absent", () => {
  const { script, turn } = started("agent:w", [bash("a"), bash("b")]);
  expect(turn()).toMatchObject({ id: HANDOVER, name: "Agent", input: { subagent_type: "w" } });
  turn(failed(HANDOVER, "Agent type 'w' not found."));
  expect(script.outcomes("")).toEqual([{ decision: "absent" }, { decision: "absent" }]);
});

test("a person starts a skill if they may, and otherwise the model does", () => {
  expect(started("skill:kit:s", [], ["kit:s"]).opening).toMatch(/^\/kit:s /);
  expect(started("skill:s", []).turn()).toMatchObject({ name: "Skill", input: { skill: "s" } });
});

test("where those are two files, each is started by its own route", () => {
  expect(started("skill:/s", [], ["s"]).opening).toMatch(/^\/s /);
  expect(new Script({ principal: "skill:s", calls: [], isStartedByModel: true }).opening(["s"])).toBe("Hand over.");
});

test("a guard's refusal is a deny, whatever its words", () => {
  const { script, turn } = started("main", [bash("a")]);
  const { id } = turn();
  script.hooks.set(id, [{ hook_event: "PermissionRequest", exit_code: 2 }]);
  turn(failed(id, "Not on a Friday."));
  expect(script.outcomes("")).toEqual([{ decision: "deny", guard: "refused" }]);
});

const ran = (exit_code, output = "", hook_event = "PreToolUse") => ({
  hook_event,
  exit_code,
  outcome: exit_code === 0 ? "success" : "error",
  stdout: JSON.stringify(output),
});

test.for([
  [[ran(0)], "passed"],
  [[ran(0), ran(2)], "refused"],
  [[ran(1), ran(0, { decision: "approve" })], "failed"],
  [[ran(1, { hookSpecificOutput: { permissionDecision: "deny" } })], "refused"],
  [[ran(0, { permissionDecision: "deny" })], "refused"],
  [[ran(0, { hookSpecificOutput: { decision: { behavior: "allow" } } }, "PermissionRequest")], "approved"],
  [[ran(0, { decision: "constructor" })], "passed"],
  [[ran(2, "", "PostToolUse")], undefined],
])("the guards' answer to %j is %s", ([responses, answer]) => {
  expect(guardAnswerOf(responses).guard).toBe(answer);
});
