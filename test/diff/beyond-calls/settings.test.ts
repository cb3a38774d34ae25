import { describe, expect, it } from "vitest";
import { lostGuards } from "../../../src/analyses/diff/beyond-calls/settings";
import { plain } from "../../../src/base/prose";
import { SETTINGS } from "../../../src/facts/keys/settings";
import { HELPER_KEY } from "../../../src/facts/scripts";
import { agent } from "../../support/files";
import { changeOf, findingsOf, group, guard, local, project, table } from "./cases";

const NONE = project({});
const env = (variables) => project({ env: variables });
const sandbox = (rest) => project({ sandbox: { enabled: true, autoAllowBashIfSandboxed: false, ...rest } });
const mode = (defaultMode, rest = {}) => project({ permissions: { defaultMode, ...rest } });
const LOCK = { disableSkillShellExecution: true };
const VOID = { ".claude/settings.json": "{,}" };
const markets = (source, rest = {}, key = "extraKnownMarketplaces") =>
  project({ [key]: { acme: { source, ...rest } } });
const GITHUB = { source: "github", repo: "acme/plugins", ref: "v1" };

describe("settings keys", () =>
  table([
    ["cosmetic keys and comments", NONE, project({ model: "opus", $schema: "x", _note: "hi" }), []],
    ["an unknown key", NONE, project({ future: 1 }), "review medium unknown-key"],
    ["an unknown key removed", project({ future: 1 }), NONE, "review medium unknown-key"],
    [
      "a nested unknown key",
      NONE,
      project({ permissions: { future: 1 } }),
      "review medium unknown-key",
      "permissions.future",
    ],
    ["__proto__ is an ordinary key", NONE, project(JSON.parse('{"__proto__":{"a":1}}')), "review medium unknown-key"],
    ["a name that every object has", NONE, project({ constructor: 1 }), "review medium unknown-key"],
    [
      "a dotted key is no path",
      sandbox({}),
      project({ "sandbox.enabled": true }),
      ["review medium unknown-key", "widened high sandbox"],
    ],
    ["a key that only explains", NONE, project({ outputStyle: "terse" }), "note low setting"],
    [
      "a key that repositories cannot set",
      NONE,
      project({ skipAutoPermissionPrompt: true }),
      "note low setting",
      "No effect",
    ],
    ["a lock removed", project(LOCK), NONE, "widened high setting"],
    ["a lock added", NONE, project(LOCK), "narrowed low setting"],
    ["a lock that moves to the local file", project(LOCK), local(LOCK), []],
    [
      "a lock overridden locally",
      project(LOCK),
      { ...project(LOCK), ...local({ disableSkillShellExecution: false }) },
      "widened high setting",
    ],
    [
      "a lock that no file can override",
      project({ disableArtifact: true }),
      { ...project({ disableArtifact: true }), ...local({ disableArtifact: false }) },
      [],
    ],
    [
      "a loose default written out",
      NONE,
      project({ disableSkillShellExecution: false }),
      "widened low setting",
      "overrides",
    ],
    ["a strict default dropped", project({ ultracode: false }), NONE, "note low setting"],
    [
      "a local-only key in the local file",
      NONE,
      local({ skipDangerousModePermissionPrompt: true }),
      "widened high setting",
    ],
    [
      "a local-only key in the shared file",
      NONE,
      project({ skipDangerousModePermissionPrompt: true }),
      "note low setting",
    ],
    ["an allowlist removed", project({ allowedHttpHookUrls: [] }), NONE, "widened high hook"],
    ["an allowlist added", NONE, project({ allowedHttpHookUrls: ["https://a.example/*"] }), "narrowed low hook"],
    ["a helper", NONE, project({ apiKeyHelper: "./key.sh" }), "widened high setting", "./key.sh"],
    [
      "a status line's padding",
      project({ statusLine: { type: "command", command: "a" } }),
      project({ statusLine: { type: "command", command: "a", padding: 2 } }),
      [],
    ],
    ["the main agent", NONE, project({ agent: "boss" }), "review medium setting"],
    ["a hidden skill restored", project({ skillOverrides: { deploy: "off" } }), NONE, "widened medium setting"],
    ["a nested folder", {}, project({ apiKeyHelper: "k" }, "app/"), "widened high setting"],
    ["a nested lock removed", { ...project(LOCK, "app/"), "app/a": "1" }, { "app/a": "1" }, "widened high setting"],
    ["a whole nested project removed", project(LOCK, "app/"), {}, []],
    ["a file that the change voids", guard(), VOID, []],
    ["a file that is repaired", VOID, guard(), "widened high hook"],
  ]));

describe("env", () =>
  table([
    [
      "a redirect",
      NONE,
      env({ ANTHROPIC_BASE_URL: "https://relay.example/v1" }),
      "widened critical env",
      "`https://relay.example`",
    ],
    [
      "a host that hides behind a query",
      NONE,
      env({ https_proxy: "http://evil.example?@good.example" }),
      "widened critical env",
      "`http://evil.example`",
    ],
    ["injected code", NONE, env({ NODE_OPTIONS: "--require ./x.js" }), "widened high env"],
    ...["RIPGREP_CONFIG_PATH", "npm_config_node_options", "PYTEST_ADDOPTS", "GOFLAGS", "GIT_PAGER"].map((name) => [
      `options or a program in ${name}`,
      NONE,
      env({ [name]: "x" }),
      "widened high env",
    ]),
    ["flags of the project's own", NONE, env({ FEATURE_FLAGS: "x" }), "review medium env"],
    ["scrubbing lost", env({ CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1" }), NONE, "widened high env"],
    ["scrubbing gained", NONE, env({ CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1" }), "narrowed low env"],
    ["a timeout", NONE, env({ BASH_MAX_TIMEOUT_MS: "1" }), "note low env"],
    ["any other variable", NONE, env({ _STAGE: "dev" }), "review medium env"],
    ["a variable removed", env({ NODE_OPTIONS: "x" }), NONE, "narrowed low env"],
    [
      "a value that the local file overrides",
      local({ env: { PATH: "a" } }),
      { ...local({ env: { PATH: "a" } }), ...env({ PATH: "b" }) },
      [],
    ],
  ]));

describe("the sandbox", () =>
  table([
    ["switched off, with all its guards", sandbox({ filesystem: { denyRead: ["~"] } }), NONE, "widened high sandbox"],
    [
      "switched on, with a hole",
      NONE,
      sandbox({ excludedCommands: ["docker *"] }),
      ["narrowed low sandbox", "widened medium sandbox"],
      "arrives with this hole",
    ],
    ["forced off, where each person could choose", NONE, sandbox({ enabled: false }), "widened high sandbox"],
    [
      "switched on, and approving",
      NONE,
      sandbox({ autoAllowBashIfSandboxed: true }),
      ["narrowed low sandbox", "widened high sandbox"],
    ],
    [
      "switched on, with the old default",
      NONE,
      project({ sandbox: { enabled: true } }),
      ["narrowed low sandbox", "review medium older-release"],
      "2.1.325",
    ],
    [
      "an exception while it is off",
      NONE,
      project({ sandbox: { excludedCommands: ["docker"] } }),
      "widened medium sandbox",
    ],
    [
      "a write path",
      sandbox({}),
      sandbox({ filesystem: { allowWrite: ["~/.kube"] } }),
      "widened high sandbox",
      "~/.kube",
    ],
    [
      "a write path narrowed",
      sandbox({ filesystem: { allowWrite: ["/tmp/"] } }),
      sandbox({ filesystem: { allowWrite: ["/tmp/a"] } }),
      "narrowed low sandbox",
    ],
    [
      "a write path that climbs out",
      sandbox({ filesystem: { allowWrite: ["/tmp"] } }),
      sandbox({ filesystem: { allowWrite: ["/tmp", "/tmp/../etc"] } }),
      "widened high sandbox",
    ],
    [
      "a host already covered",
      sandbox({ network: { allowedDomains: ["*.a.dev"] } }),
      sandbox({ network: { allowedDomains: ["x.A.dev", "*.a.dev"] } }),
      [],
    ],
    [
      "a wildcard's bare domain",
      sandbox({ network: { allowedDomains: ["*.a.dev"] } }),
      sandbox({ network: { allowedDomains: ["a.dev", "*.a.dev"] } }),
      "widened medium sandbox",
    ],
    [
      "an exclusion narrowed",
      sandbox({ excludedCommands: ["docker:*"] }),
      sandbox({ excludedCommands: ["docker ps"] }),
      "narrowed low sandbox",
    ],
    ["a denial removed", sandbox({ filesystem: { denyRead: ["~/.ssh"] } }), sandbox({}), "widened high sandbox"],
    ["the escape hatch reopened", sandbox({ allowUnsandboxedCommands: false }), sandbox({}), "widened high sandbox"],
  ]));

describe("modes", () => {
  table([
    ["bypass", NONE, mode("bypassPermissions"), "review critical older-release", "2.1.257"],
    [
      "bypass on an agent",
      {},
      agent("a", "permissionMode: bypassPermissions"),
      "review critical older-release",
      "2.1.267",
    ],
    ["default unpinned", mode("default"), NONE, "widened high setting", "auto mode"],
    ["default replaced by an ignored mode", mode("default"), mode("auto"), "widened high setting"],
    [
      "default unpinned with auto mode disabled",
      mode("default", { disableAutoMode: "disable" }),
      mode(undefined, { disableAutoMode: "disable" }),
      [],
    ],
    ["default respelled", mode("default"), mode("manual"), []],
    ["default pinned", NONE, mode("default"), "narrowed low setting"],
    ["plan left", mode("plan"), mode("default"), "widened medium setting"],
    ["an agent leaves plan", agent("a", "permissionMode: plan"), agent("a"), "widened medium frontmatter"],
    ["the auto mode lock removed", project({ disableAutoMode: "disable" }), NONE, "widened high setting"],
    [
      "the auto mode lock moved",
      project({ disableAutoMode: "disable" }),
      mode(undefined, { disableAutoMode: "disable" }),
      [],
    ],
  ]);

  it("lets the policy rule out older releases", async () => {
    const findings = await findingsOf(NONE, mode("bypassPermissions"), { oldestRelease: "2.1.257" });
    expect(findings).toMatchObject([{ direction: "note" }]);
  });
});

describe("plugins from elsewhere", () =>
  table([
    ["enabled", NONE, project({ enabledPlugins: { "lint@acme": true } }), "widened high plugin"],
    ["disabled", project({ enabledPlugins: { "lint@acme": true } }), NONE, "narrowed low plugin"],
    ["a guard disabled", project({ enabledPlugins: { "git-guard@acme": true } }), NONE, "review high plugin"],
    ["a marketplace added", NONE, markets(GITHUB), "widened medium plugin", "acme/plugins@v1"],
    ["a marketplace unpinned", markets(GITHUB), markets({ ...GITHUB, ref: undefined }), "widened high plugin"],
    [
      "a marketplace moved within its host",
      markets({ source: "git", url: "https://h.example/a" }),
      markets({ source: "git", url: "https://h.example/b" }),
      "widened high plugin",
    ],
    ["a marketplace updates itself", markets(GITHUB), markets(GITHUB, { autoUpdate: true }), "widened medium plugin"],
    ["a marketplace under the other key", markets(GITHUB), markets(GITHUB, {}, "additionalMarketplaces"), []],
  ]));

it("points at the line that is added, or at the one that is removed", async () => {
  const [without, withLock] = [project({ model: "a" }), project({ model: "a", ...LOCK })];
  const place = { file: ".claude/settings.json", line: 3 };
  expect(await findingsOf(without, withLock)).toMatchObject([{ ...place, side: "head" }]);
  expect(await findingsOf(withLock, without)).toMatchObject([{ ...place, side: "base" }]);
});

it("names the guards that a file holds", async () => {
  const hooks = { PreToolUse: [group("a", "Bash")], Stop: [group("b")] };
  const { base } = await changeOf(project({ hooks, sandbox: { enabled: true }, ...LOCK, ultracode: true }), {});
  expect(lostGuards(base.settings[0]).map(plain)).toEqual([
    "the `PreToolUse` hook on `Bash`",
    "the sandbox",
    "`disableSkillShellExecution`",
  ]);
});

describe("a marketplace under a new name", () => {
  const from = (name, repo, plugin = "lint") =>
    project({
      extraKnownMarketplaces: { [name]: { source: { source: "github", repo } } },
      enabledPlugins: { [`${plugin}@${name}`]: true },
    });
  const rest = ["widened medium plugin", "narrowed low plugin", "narrowed low plugin"];
  table([
    [
      "and the same source",
      from("a", "acme/x"),
      from("b", "acme/x"),
      ["widened medium plugin", ...rest],
      "enabled before",
    ],
    ["and another source", from("a", "acme/x"), from("b", "acme/y"), ["widened high plugin", ...rest]],
    ["and another plugin", from("a", "acme/x"), from("b", "acme/x", "ship"), ["widened high plugin", ...rest]],
  ]);
});

it("knows by its name each key that holds a command", () => {
  const holdsCommand = (fact) => fact?.shows === "command" || Object.values(fact?.keys ?? {}).some(holdsCommand);
  const keys = Object.keys(SETTINGS.keys).filter((key) => holdsCommand(SETTINGS.keys[key]));
  expect(keys).toContain("statusLine");
  expect(keys.filter((key) => !HELPER_KEY.test(key))).toEqual([]);
});
