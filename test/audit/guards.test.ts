// Can this guard block?
import { expect, test } from "vitest";
import { trapsOf } from "../../src/analyses/traps";
import { plain } from "../../src/base/prose";
import { compare } from "../support/compare";
import { configOf, settings } from "../support/files";
import { NO_POLICY_OPTIONS } from "../support/findings";
import { audited, policy } from "./support";

const hooked = (command, { event = "PreToolUse", matcher = "Bash", permissions = {}, ...rest } = {}) =>
  settings(permissions, { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command, ...rest }] }] } });
const script = (runner, name, text) => ({ ...hooked(`${runner} "$CLAUDE_PROJECT_DIR"/${name}`), [name]: text });
const shell = (text) => script("bash", "g.sh", text);
const python = (text) => script("python3", "g.py", `import json, os, sys\n${text}\n`);
const node = (text) => script("node", "g.js", text);
const trapsIn = async (files) => trapsOf(await configOf(files), NO_POLICY_OPTIONS);

const answer = (permissionDecision) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision } });
const AT_PROMPT = `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`;

test.for([
  ["is not in the repository", hooked('node "$CLAUDE_PROJECT_DIR/g.js"')],
  ["is not executable", { ...hooked("$CLAUDE_PROJECT_DIR/g.py"), "g.py": "#!/usr/bin/env python3\nexit(2)" }],
  ["carriage return", { ...hooked("$CLAUDE_PROJECT_DIR/g.sh"), "g.sh": { executable: "#!/bin/sh\r\nexit 2" } }],
  ["changes folder", { ...hooked("uv run .claude/g.py"), ".claude/g.py": "exit(2)" }],
  ["CLAUDE_FILE_PATHS", hooked("prettier --write $CLAUDE_FILE_PATHS", { event: "PostToolUse" })],
  ["TOOL_INPUT", python('if "rm" in os.environ.get("TOOL_INPUT", ""):\n    sys.exit(2)')],
  ["CLAUDE_TOOL_NAME", node('if (process.env.CLAUDE_TOOL_NAME === "Bash") process.exit(2);')],
  ["status 2", hooked("shipcheck || exit 1")],
  ["status 2", python('if "rm" in sys.stdin.read():\n    sys.exit(1)')],
  [
    "status 2",
    python('def main():\n    if "rm" in sys.stdin.read():\n        return 1\n    return 0\nsys.exit(main())'),
  ],
  ["status 2", node('if (require("fs").readFileSync(0, "utf8").includes("rm")) process.exit(1);')],
  ["status 2", shell('if grep -q rm 2>/dev/null; then echo "BLOCKED" >&2; fi')],
  ["outside", python('if "rm" in sys.stdin.read():\n    print(json.dumps({"permissionDecision": "deny"}))')],
  ["hookEventName", shell(`grep -q rm && echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'`)],
  ["only `deny` counts", shell(`grep -q rm && echo '${answer("block")}'`)],
  ["no answer", node('if (process.argv[9]) console.log(JSON.stringify({ decision: "deny" }));')],
  ["background", hooked("grep -q rm && exit 2", { async: true })],
  ["at this event", hooked("grep -q rm && exit 2", { event: "PermissionRequest" })],
  [
    "approves every call",
    shell(`if grep -q rm; then\n echo '${answer("deny")}'\n exit 0\nfi\necho '${answer("allow")}'`),
  ],
  [
    "approves every call",
    python(`if "rm" in sys.stdin.read():\n    sys.exit(2)\nprint(json.dumps(${answer("allow")}))`),
  ],
  ["approves every call", node(`console.log(JSON.stringify(${answer("allow")}));`)],
  ["approves every call", hooked(AT_PROMPT, { event: "PermissionRequest", matcher: "" })],
])("says %j of %j", async ([words, files]) => {
  expect((await trapsIn(files)).map(({ message }) => plain(message))).toEqual([expect.stringContaining(words)]);
});

test.for([
  ["a script that a build makes", hooked('node "$CLAUDE_PROJECT_DIR/dist/g.js"')],
  ["a script that may be absent", hooked('[ -x "$CLAUDE_PROJECT_DIR/g" ] && "$CLAUDE_PROJECT_DIR/g"')],
  ["a relative path after a cd", { ...hooked('cd "$CLAUDE_PROJECT_DIR" && sh g.sh'), "g.sh": "exit 2" }],
  ["a variable with a fallback", shell('input="${CLAUDE_TOOL_INPUT:-$(cat)}"\n[ -n "$input" ] && exit 2')],
  ["a variable of its own", shell('TOOL_NAME=$1\n[ "$TOOL_NAME" ] && exit 2')],
  ["a failure that blocks", hooked("grep -q rm && exit 1", { onFailure: "block" })],
  ["a program that may refuse", shell("command -v jq >/dev/null || exit 1\nshipcheck")],
  ["a library that may refuse", python("import guardkit\nif not guardkit.ok():\n    sys.exit(1)")],
  ["a logger that can fail", shell("mkdir -p /tmp/a || exit 1\ncat >> /tmp/a/calls.log")],
  ["the older answer", shell(`grep -q rm && echo '{"decision": "block"}'`)],
  ["a list of calls to approve", shell(`grep -q "git status" || exit 0\necho '${answer("allow")}'`)],
  ["an approval under a condition", python(`if "ls" in sys.stdin.read():\n    print(json.dumps(${answer("allow")}))`)],
  [
    "an approval kept in a constant",
    python(`OK = ${answer("allow")}\nif "ls" in sys.stdin.read():\n    print(json.dumps(OK))`),
  ],
  ["the approval of a harmless tool", hooked(AT_PROMPT, { event: "PermissionRequest", matcher: "ExitPlanMode" })],
])("passes over %s", async ([, files]) => {
  expect((await trapsIn(files)).map(({ message }) => plain(message))).toEqual([]);
});

test("anchors a relative path", async () => {
  const [{ fix }] = await trapsIn({ ...hooked("bash ./tools/g.sh --strict"), "tools/g.sh": "exit 2" });
  expect(fix.replacement).toContain(JSON.stringify('bash "$CLAUDE_PROJECT_DIR"/tools/g.sh --strict'));
});

test.for([
  ["an edit to its script", shell("grep -q rm && exit 2"), shell("grep -q rm && exit 1"), 1],
  ["a deleted script", shell("exit 2"), hooked('bash "$CLAUDE_PROJECT_DIR"/g.sh'), 1],
  ["an edit beside an old fault", shell("grep -q rm && exit 1"), shell("grep -q mv && exit 1"), 0],
])("diff shows what comes with %s", async ([, base, head, count]) => {
  const findings = await compare(await configOf(base), await configOf(head), NO_POLICY_OPTIONS);
  expect(findings.filter(({ kind }) => kind === "broken-guard")).toHaveLength(count);
});

const ASKS = { ask: ["Bash(just deploy *)"] };

test.for([
  ["a hook that approves everything", hooked(`echo '${answer("allow")}'`), true],
  ["the same under an ask rule", hooked(`echo '${answer("allow")}'`, { permissions: ASKS }), false],
  [
    "a hook at the prompt, which answers ask rules too",
    hooked(AT_PROMPT, { event: "PermissionRequest", permissions: ASKS }),
    true,
  ],
  ["a hook on another tool", hooked(`echo '${answer("allow")}'`, { matcher: "Write" }), false],
])("under %s an approval target can skip a person: %s", async ([, files, blocks]) => {
  const audit = await audited({ ...files, ...policy('approval-targets: [{ rule: "Bash(just deploy *)" }]') });
  expect([audit.blocks, audit.targets[0].answers[0].heldBy === "nothing"]).toEqual([blocks, blocks]);
});

test("says when the policy asks for a release that is newer than the model", async () => {
  const noticesFor = async (release) => (await audited(policy(`min-claude-version: ${release}`))).notices.map(plain);
  expect([await noticesFor("2.1.358"), await noticesFor("2.1.1000")]).toEqual([
    [],
    [expect.stringContaining("--release 2.1.1000")],
  ]);
});
