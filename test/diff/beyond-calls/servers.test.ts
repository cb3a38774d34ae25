import { describe } from "vitest";
import { agent, json, skill } from "../../support/files";
import { group, project, servers, table } from "./cases";

const remote = (url, rest = {}) => servers({ db: { type: "http", url, ...rest } });
const npx = (name, rest = {}) => servers({ db: { command: "npx", args: ["-y", name], ...rest } });
function run(line) {
  const [command, ...args] = line.split(" ");
  return servers({ db: { command, args } });
}
const APPROVED = project({ enabledMcpjsonServers: ["db"] });
const ALL = { enableAllProjectMcpServers: true };

describe("MCP servers", () =>
  table([
    ["a local one", {}, npx("db"), "widened high mcp-server", "not pinned"],
    ["a remote one", {}, remote("https://a.example/mcp"), "widened medium mcp-server", "`https://a.example/mcp`"],
    [
      "a command beside a URL",
      {},
      servers({ db: { command: "sh", url: "https://a.example" } }),
      "widened high mcp-server",
      "runs `sh`",
    ],
    [
      "one that is sent a secret",
      {},
      remote("https://a.example", { headers: { "X-Key": "${DB_KEY}" } }),
      "widened high mcp-server",
      "`DB_KEY`",
    ],
    [
      "one that is disabled",
      project({ disabledMcpjsonServers: ["db"] }),
      { ...project({ disabledMcpjsonServers: ["db"] }), ...npx("db") },
      "note low mcp-server",
    ],
    ["an unknown key", npx("db"), npx("db", { targets: ["${A}"] }), "review medium mcp-server", "not known to read"],
    ["one beside a version", npx("db@1.0.0"), npx("db@1.1.0", { targets: 1 }), "widened medium mcp-server"],
    ["one beside other code", npx("db"), npx("other", { targets: 1 }), "widened high mcp-server"],
    ["one beside a variable", npx("db"), npx("db", { targets: 1, env: { A: "b" } }), "widened high mcp-server"],
    ["repointed", remote("https://a.example"), remote("https://b.example"), "widened high mcp-server"],
    [
      "repointed when approved",
      { ...APPROVED, ...remote("https://a.example") },
      { ...APPROVED, ...remote("https://b.example") },
      "widened critical mcp-server",
    ],
    ["another variable", npx("db"), npx("db", { env: { MODE: "write" } }), "widened high mcp-server", "`env.MODE`"],
    ["unpinned", npx("db@1.2.3"), npx("db@latest"), "widened high mcp-server", "with no pin"],
    ["pinned", npx("@a/db@latest"), npx("@a/db@1.2.3"), "narrowed low mcp-server"],
    ["pinned to another package", npx("db"), npx("other@1.2.3"), "widened high mcp-server"],
    ["another version", npx("db@1.2.3"), npx("db@1.3.0"), "widened medium mcp-server", "same code or package"],
    ["one more option", run("npx db"), run("npx db --verbose"), "widened medium mcp-server"],
    ["one option fewer", run("npx db --read-only"), run("npx db"), "widened high mcp-server", "`--read-only`"],
    ["an outside path", run("npx db docs"), run("npx db docs /"), "widened high mcp-server", "outside the project"],
    ["a variable in an argument", run("npx db"), run("npx db ${TOKEN}"), "widened high mcp-server", "`TOKEN`"],
    [
      "an option and a variable at once",
      npx("db"),
      servers({ db: { command: "npx", args: ["-y", "db", "-v"], env: { MODE: "write" } } }),
      "widened high mcp-server",
    ],
    ["defaults written out", npx("db"), npx("db", { type: "stdio", env: {}, description: "The database" }), []],
    ["removed", npx("db"), servers({}), "narrowed low mcp-server"],
    ["approved", project({}), APPROVED, "widened high mcp-server"],
    ["approved by name in place of all", project(ALL), APPROVED, "narrowed low mcp-server"],
    ["no longer disabled", project({ disabledMcpjsonServers: ["db"] }), project({}), "widened high mcp-server"],
    ["inside an agent", agent("a"), agent("a", "mcpServers:\n  - db: { command: ./db }"), "widened high mcp-server"],
    ["named by an agent", agent("a"), agent("a", "mcpServers: [db]"), "widened medium frontmatter"],
  ]));

describe("a plugin that the repository holds", () => {
  const catalogue = (source) => ({
    ".claude-plugin/marketplace.json": json({ name: "own", plugins: [{ name: "p", source }] }),
  });
  const marketplace = { extraKnownMarketplaces: { own: { source: { source: "directory", path: "." } } } };
  const manifest = (rest = {}) => ({ "p/.claude-plugin/plugin.json": json({ name: "p", ...rest }) });
  const hooks = (data) => ({ "p/hooks/hooks.json": json(data) });
  const held = {
    ...project({ ...marketplace, enabledPlugins: { "p@own": true } }),
    ...catalogue("./p"),
    ...manifest(),
  };
  const guarded = {
    ...held,
    ...hooks({ hooks: { PreToolUse: [group("${CLAUDE_PLUGIN_ROOT}/a.sh")] } }),
    "p/a.sh": "1",
  };
  const mod = { ...held, ...hooks({ modules: ["./mod.ts"] }), "p/hooks/mod.ts": "1" };
  const monitored = { ...held, "p/monitors/monitors.json": json([{ command: '"${CLAUDE_PLUGIN_ROOT}"/watch.sh' }]) };
  const idle = { ...held, ...project(marketplace) };
  table([
    ["its hook added", held, guarded, "widened high hook"],
    ["its script edited", guarded, { ...guarded, "p/a.sh": "2" }, "widened high script"],
    [
      "its guard lost by disabling it",
      guarded,
      { ...guarded, ...project(marketplace) },
      ["narrowed low plugin", "widened high hook"],
    ],
    ["a program on the PATH", held, { ...held, "p/bin/git": "1" }, "widened high plugin", "PATH"],
    ["a program, while it is not enabled", idle, { ...idle, "p/bin/git": "1" }, []],
    [
      "a language server",
      held,
      { ...held, ...manifest({ lspServers: { a: { command: "a" } } }) },
      "widened high plugin",
    ],
    ["a new version and README", held, { ...held, ...manifest({ version: "2.0.0" }), "p/README.md": "1" }, []],
    ["its monitor's script", monitored, { ...monitored, "p/watch.sh": "1" }, "widened high script"],
    ["made a mod", held, mod, ["widened high plugin", "widened high plugin"]],
    ["its mod edited", mod, { ...mod, "p/hooks/mod.ts": "2" }, "widened high plugin", "approve"],
    [
      "fetched from elsewhere",
      held,
      { ...held, ...catalogue({ source: "github", repo: "x/y" }) },
      "widened high plugin",
      "x/y",
    ],
    [
      "a skill's folder made a plugin",
      skill("s"),
      { ...skill("s"), ".claude/skills/s/.claude-plugin/plugin.json": json({ name: "s" }) },
      "widened medium plugin",
    ],
  ]);
});
