// Rises that only one folder, mode, layer or spelling of the home folder shows.
import { expect, test } from "vitest";
import { Model } from "../../../src/claude/model";
import { readSettings } from "../../../src/config/settings";
import { agent, configOf, json, settings, skill } from "../../support/files";
import { concernsOf } from "./review";

const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const kinds = async (...args) => (await concernsOf(...args)).map(({ kind }) => kind);

test("a nested skill is judged from the root too, where its own folder's guards do not apply", async () => {
  const files = (lines) => below("pkg", { ...settings({ deny: ["Bash(make *)"] }), ...skill("s", lines) });
  expect(await concernsOf(files(""), files("allowed-tools: Bash(make test)"))).toMatchObject([
    { example: { as: "skill:s", touches: "pkg/**", after: "allow" } },
  ]);
});

test("a nested skill's grant is reported once", async () => {
  expect(await kinds({}, below("pkg", skill("s", "allowed-tools: Bash(make test)")))).toEqual(["command"]);
});

test("a skill's limit does not hide a new directory", async () => {
  const files = (additionalDirectories) => ({
    ...settings({ allow: ["Edit(//data/**)"], additionalDirectories, deny: ["Read(//data/**/.*)"] }),
    ...skill("s", "disallowed-tools: Edit(//data/**)"),
  });
  const examples = (await concernsOf(files([]), files(["/data"]))).map(({ example }) => example);
  expect(examples).toContainEqual(expect.objectContaining({ directory: "/data", after: "allow" }));
});

test("a mode that raises every protected path is decided, though an ask rule holds the shell", async () => {
  const files = (mode) => ({ ...settings({ ask: ["Bash"] }), ...agent("w", `tools: Bash\npermissionMode: ${mode}`) });
  expect(await kinds(files("acceptEdits"), files("auto"))).toEqual([]);
});

test("two agents share a table only if their limits are equal", async () => {
  const other = agent("a", "tools: mcp__s\ndisallowedTools: mcp__s");
  const [base, head] = ["tools: []", "tools: mcp__s, mcp__s"].map((lines) => ({ ...other, ...agent("b", lines) }));
  expect(await kinds({ ...base, ...agent("a", "tools: mcp__s") }, head)).toEqual(["agent-tools"]);
  const model = new Model(await configOf(head));
  expect(
    ["a", "b"].map((name) => model.decide({ as: `agent:${name}`, tool: "mcp__s__x", input: {} }).decision),
  ).toEqual(["absent", "ask"]);
});

test("a deleted folder takes its guards along", async () => {
  expect(await kinds(below("pkg", settings({ deny: ["Bash"] })), {})).toEqual([]);
});

test("an agent that could not be started is compared with the default one", async () => {
  const files = (deny) => ({ ...settings({ allow: ["Bash(git push *)"], deny }), ...agent("w") });
  expect(await kinds(files(["Agent(w)"]), files([]))).toEqual(["tool"]);
});

test.each([
  [{ allow: ["Read(//Users/sam/.ssh/**)"] }, "/Users/sam/.ssh/id_rsa"],
  [{ allow: ["Read(//c/Users/*/.aws/**)"] }, "/c/Users/anything/.aws/credentials"],
  [{ allow: ["Read(//root/**)"] }, "/root/.ssh/id_rsa"],
  [{ allow: ["Read(//home/sam/.ssh/**)"], deny: ["Read(~/.ssh/**)"] }, undefined],
  [{ allow: ["Read(//home/sam/notes/**)"] }, undefined],
])("%j reaches the credentials at %s", async (permissions, path) => {
  const findings = await concernsOf(settings({ deny: permissions.deny }), settings(permissions));
  expect(findings.find(({ kind }) => kind === "approval-bypass")?.example.input.file_path).toBe(path);
});

test("a rule with ~ does not get round a forbidden path that spells the home folder out", async () => {
  const forbid = [{ rule: "Read(//home/ci/keys/**)" }];
  expect(await kinds({}, settings({ allow: ["Read(~/keys/**)"] }), { forbid })).toContain("forbidden");
});

test.each([
  ["Bash(curl http://localhost/health)", false],
  ["Bash(curl http://localhost/health*)", true],
])("%s against a forbidden rule with an exception", async (rule, isForbidden) => {
  const forbid = [{ rule: "Bash(curl *)", except: ["Bash(curl http://localhost/health)"] }];
  expect((await kinds({}, settings({ allow: [rule] }), { forbid })).includes("forbidden")).toBe(isForbidden);
});

test("a deny rule holds a forbidden command behind a wrapper", async () => {
  const deny = ["Bash(wget *)"];
  const head = settings({ deny, allow: ["Bash(nice *)"] });
  expect(await kinds(settings({ deny }), head, { forbid: [{ rule: "Bash(wget *)" }] })).not.toContain("forbidden");
});

// Measured on Claude Code, with the files installed in their places.
test.each([
  ["user", { permissions: { allow: ["Read(/u/**)"] } }, {}, "Read", "~/.claude/u/x", "allow"],
  ["user", { permissions: { allow: ["Edit(/u/**)"] } }, {}, "Write", "u/x", "ask"],
  ["user", { permissions: { defaultMode: "bypassPermissions" } }, {}, "Bash", "zz", "allow"],
  ["managed", { permissions: { allow: ["Edit(/m/**)"] } }, {}, "Write", "m/x", "allow"],
  ["managed", { permissions: { defaultMode: "auto" } }, { defaultMode: "default" }, "Bash", "zz", "classifier"],
  ["managed", { allowManagedPermissionRulesOnly: true }, { allow: ["Bash(p *)"] }, "Bash", "p x", "ask"],
  ["managed", { allowManagedPermissionRulesOnly: true }, { deny: ["Bash(ls *)"] }, "Bash", "ls", "allow"],
])("the %s layer with %j over %j: %s %s is %s", async (layer, own, project, tool, subject, decision) => {
  const config = await configOf(settings(project));
  const file = readSettings({ folder: "", path: "x.json", file: "x.json", id: "x", layer }, json(own));
  const model = new Model({ ...config, settings: [...config.settings, file] });
  expect(model.decide({ tool, input: { command: subject, file_path: subject } }).decision).toBe(decision);
});
