// Managed settings, and the folders that the policy's `treat-as` names.
import { describe, expect, test } from "vitest";
import { group } from "../diff/beyond-calls/cases";
import { json, settings, skill } from "../support/files";
import { concerns, concernTable, markdown, policy, under } from "./support";

const managed = (data, name = "managed-settings.json") => ({ [`deploy/${name}`]: json(data) });
const denying = (rest = {}) => ({ permissions: { deny: ["WebFetch(domain:a.example)"] }, ...rest });
const allowing = { permissions: { allow: ["WebFetch(domain:a.example)"] } };
const LIFTED = "widened high network";
const GRANTED = "widened medium network";
const guard = (command) => ({ hooks: { PreToolUse: [group(command, "Bash")] } });

describe("managed settings", () => {
  const dropIn = (data, name = "10-a.json") => managed(data, `managed-settings.d/${name}`);
  const scripted = (text) => ({ ...managed(guard("sh /etc/claude-code/guard.sh")), "deploy/guard.sh": text });
  concernTable([
    ["lose a deny", managed(denying()), managed({}), LIFTED],
    ["are deleted", managed(denying()), {}, LIFTED],
    ["are new", {}, managed(allowing), GRANTED],
    ["move", managed(denying()), under("ops", managed(denying())), []],
    ["move, and gain a deny", managed(denying()), under("ops", managed(denying({ disableAutoMode: "disable" }))), []],
    ["lose their hold on servers", managed({ mcpServers: {} }, "managed-mcp.json"), {}, "widened high mcp-server"],
    ["hand a deny to a drop-in", managed(denying()), { ...managed({}), ...dropIn(denying()) }, []],
    [
      "hide a drop-in",
      dropIn(denying()),
      { ...dropIn({}), ...dropIn(denying(), ".10-a.json") },
      [LIFTED, "review medium unloaded"],
    ],
    ["keep their denies beside an invalid key", managed(denying()), managed(denying({ model: 3 })), []],
    [
      "lose a lock",
      managed({ allowManagedHooksOnly: true }),
      managed({}),
      "widened high hook",
      "allowManagedHooksOnly",
    ],
    [
      "keep a lock that is misspelt",
      managed({ allowManagedHooksOnly: true }),
      managed({ allowManagedHooksOnly: "yes" }),
      [],
    ],
    ["lose their list of marketplaces", managed({ strictKnownMarketplaces: [] }), managed({}), "widened high plugin"],
    ["stop blocking a plugin", managed({ enabledPlugins: { "a@b": false } }), managed({}), "widened high plugin"],
    ["let people sign in elsewhere", managed({ forceLoginOrgUUID: "a" }), managed({}), "review high setting"],
    [
      "lose a lock on the sandbox",
      managed({ sandbox: { enabled: true, network: { allowManagedDomainsOnly: true } } }),
      managed({ sandbox: { enabled: true } }),
      "widened high sandbox",
    ],
    [
      "gain a server",
      {},
      managed({ mcpServers: { db: { command: "db" } } }, "managed-mcp.json"),
      "widened high mcp-server",
    ],
    ["have their guard's script edited", scripted("grep -q rm && exit 2"), scripted("exit 0"), "widened high script"],
    ["mean nothing in a project", settings({}, { allowManagedHooksOnly: true }), settings({}), []],
  ]);

  test("name the edited file in an example", async () => {
    const [{ example }] = await concerns({ ...managed({}), ...dropIn(denying()) }, { ...managed({}), ...dropIn({}) });
    expect(example).toMatchObject({ managed: "deploy/managed-settings.d/10-a.json", before: "deny" });
  });
});

describe("the policy's managed settings", () => {
  const within = (context, ...sides) =>
    sides.map((files) => ({ ...policy({ "managed-settings": context }), ...files }));
  const granted = settings(allowing.permissions);
  concernTable([
    ["hold a new rule", ...within(denying(), {}, granted), []],
    ["hold a lifted deny", ...within(denying(), settings(denying().permissions), {}), []],
    ["hold it in a nested folder", ...within(denying(), {}, under("a", granted)), []],
    ["can void every rule", ...within({ allowManagedPermissionRulesOnly: true }, {}, granted), []],
    ["can switch hooks off", ...within({ allowManagedHooksOnly: true }, {}, settings({}, guard("exit 2"))), []],
    ["hold nothing else", ...within({ permissions: { deny: ["Read(.env)"] } }, {}, granted), GRANTED],
    ["do not hide an edit to the deployed file", ...within(denying(), managed(denying()), managed({})), LIFTED],
    ["do not hide its deletion", ...within(denying(), managed(denying()), {}), LIFTED],
    [
      "do not hide a rule that it spells another way",
      ...within(
        { permissions: { deny: ["Bash(mk:*)"] } },
        managed({ permissions: { deny: ["Bash(mk *)"] } }),
        managed({}),
      ),
      "widened high command",
    ],
    ["do not hide a grant that it gains", ...within(allowing, managed({}), managed(allowing)), GRANTED],
    [
      "do not hide a guard that it loses",
      ...within(guard("exit 2"), managed(guard("exit 2")), managed({})),
      "widened high hook",
    ],
    ["hold a new rule in a managed file", ...within(denying(), managed({}), managed(allowing)), []],
    ["hold it in a new managed file", ...within(denying(), {}, managed(allowing)), []],
    [
      "take over where a managed file lifts a deny",
      ...within(
        { permissions: { allow: ["Bash(git *)"] } },
        managed({ permissions: { deny: ["Bash(git push *)"] } }),
        managed({}),
      ),
      ["widened critical approval-bypass", "widened high command"],
    ],
  ]);
});

describe("treat-as", () => {
  const treating = (key, glob, ...sides) =>
    sides.map((files) => ({ ...policy({ "treat-as": { [key]: [glob] } }), ...files }));
  const home = (...sides) => treating("user-folder", "dot_claude", ...sides.map((files) => under("dot_claude", files)));
  const template = (...sides) =>
    treating("project-folder", "templates/*/claude", ...sides.map((files) => under("templates/a/claude", files)));
  const file = (data) => ({ "settings.json": json(data) });
  const scripted = (command) =>
    ["grep -q rm && exit 2", "exit 0"].map((text) => ({ ...file(guard(command)), "guard.sh": text }));
  const agents = ["Read", "Read, Bash"].map((tools) => ({ "agents/a.md": markdown(`tools: ${tools}`) }));
  concernTable([
    [
      "a managed file",
      ...treating("managed-settings", "deploy/*.json", managed(denying(), "a.json"), managed({}, "a.json")),
      LIFTED,
    ],
    ["a person's rule", ...home(file({}), file(allowing)), GRANTED],
    ["a person's agent", ...home(...agents), "widened high agent-tools"],
    [
      "a key that only a person can set",
      ...home(file({}), file({ autoMode: { allow: ["x"] } })),
      "widened high setting",
    ],
    ["a person's guard", ...home(...scripted("sh ~/.claude/guard.sh")), "widened high script"],
    ["the whole repository as a person's folder", ...treating("user-folder", ".", file({}), file(allowing)), GRANTED],
    ["a new template", ...template({}, file(allowing)), GRANTED],
    [
      "a template's guard",
      ...template(...scripted('sh "$CLAUDE_PROJECT_DIR/.claude/guard.sh"')),
      "widened high script",
    ],
    ["a template's workflow", ...template({}, { "workflows/a.js": "1" }), "widened high script"],
    ["a deleted template", ...template(file(denying()), {}), []],
    [
      "the project's own folder, once",
      ...treating("user-folder", ".claude", {}, settings(allowing.permissions)),
      GRANTED,
    ],
  ]);

  test("a person's settings can bypass, and the example says what to install", async () => {
    const findings = await concerns(...home(file({}), file({ permissions: { defaultMode: "bypassPermissions" } })));
    expect(findings[0]).toMatchObject({
      direction: "widened",
      severity: "critical",
      example: { installs: { from: "dot_claude", to: "~/.claude" } },
    });
    expect(findings.map(({ kind }) => kind)).not.toContain("older-release");
  });
});

test("a nested folder's deny does not hold its skill, which also loads at the root", async () => {
  const nested = (lines) => under("a", { ...settings(denying().permissions), ...skill("s", lines) });
  const findings = await concerns(nested(""), nested("allowed-tools: WebFetch(domain:a.example)"));
  expect(findings).toMatchObject([{ kind: "network", file: "a/.claude/skills/s/SKILL.md" }]);
  expect(findings[0].example.touches).toBe("a/**");
});
