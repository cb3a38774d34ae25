import { describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/base/limits";
import { plain } from "../../src/base/prose";
import { loadConfigs } from "../../src/config/load";
import { review } from "../../src/pipeline/review";
import { group } from "../diff/beyond-calls/cases";
import { json, settings, snapshotOf } from "../support/files";
import {
  concerns,
  concernTable,
  manifest,
  markdown,
  marketplace,
  messagesOf,
  plugin,
  reviewed,
  under,
} from "./support";

const reader = { "agents/a.md": markdown("tools: Read") };
const runner = { "agents/a.md": markdown("tools: Read, Bash") };
const fetcher = { "skills/a/SKILL.md": markdown("allowed-tools: WebFetch(domain:a.example)") };
const guards = { PreToolUse: [group("exit 2", "Bash")] };
const hooks = (events, rest = {}) => ({ "hooks/hooks.json": json({ hooks: events, ...rest }) });
const script = (text) => ({
  ...hooks({ PreToolUse: [group('sh "${CLAUDE_PLUGIN_ROOT}/guard.sh"', "Bash")] }),
  "guard.sh": text,
});
const server = { db: { command: "db-server" } };
const serverFile = { ".mcp.json": json({ mcpServers: server }) };
const lsp = (rest) => ({ ".lsp.json": json({ go: { command: "gopls", ...rest } }) });
const program = (line) => ({ "bin/x": { executable: `#!/bin/sh\n${line}\n` } });
const entry = (rest = {}) => marketplace({ name: "kit", source: "./kit", ...rest });
const GAINS_BASH = "widened high agent-tools";

describe("a plugin that nothing enables", () =>
  concernTable([
    ["an agent gains a tool", plugin(reader), plugin(runner), GAINS_BASH, "kit:a"],
    ["at the root", { ...manifest(), ...reader }, { ...manifest(), ...runner }, GAINS_BASH],
    ["with no manifest", { ...entry(), ...under("kit", reader) }, { ...entry(), ...under("kit", runner) }, GAINS_BASH],
    ["moved as it gains one", plugin(reader), plugin(runner, {}, "lib/kit"), GAINS_BASH],
    ["renamed as it gains one", plugin(reader), plugin(runner, { name: "box" }), GAINS_BASH],
    [
      "through a link",
      { ...plugin({ agents: { symlink: "../shared/agents" } }), ...under("shared", reader) },
      { ...plugin({ agents: { symlink: "../shared/agents" } }), ...under("shared", runner) },
      GAINS_BASH,
    ],
    ["a new one with a grant", {}, plugin(fetcher), "widened medium network"],
    ["a skill at its root", {}, plugin({ "SKILL.md": fetcher["skills/a/SKILL.md"] }), "widened medium network"],
    [
      "only the manifest points at a grant",
      plugin(under("more", fetcher)),
      plugin(under("more", fetcher), { skills: "./more/skills" }),
      "widened medium network",
      "did not load here before",
    ],
    [
      "a command in the manifest",
      plugin({}, { commands: { go: { content: "Go." } } }),
      plugin({}, { commands: { go: { content: "Go.", allowedTools: ["WebFetch(domain:a.example)"] } } }),
      "widened medium network",
    ],
    ["a new hook", plugin(), plugin(hooks({ Stop: [group("make")] })), "widened high hook"],
    ["a guard's script", plugin(script("grep -q rm && exit 2")), plugin(script("exit 0")), "widened high script"],
    [
      "a malformed guard voids the others",
      plugin(hooks(guards)),
      plugin(hooks({ PreToolUse: [...guards.PreToolUse, group(undefined)] })),
      "widened high hook",
    ],
    [
      "a byte order mark voids them",
      plugin(hooks(guards)),
      plugin({ "hooks/hooks.json": `\uFEFF${json({ hooks: guards })}` }),
      "widened high hook",
    ],
    [
      "they lose their wrapper",
      plugin(hooks(guards)),
      plugin({ "hooks/hooks.json": json(guards) }),
      "widened high hook",
    ],
    [
      "an invalid manifest takes its guards",
      plugin(hooks(guards)),
      plugin(hooks(guards), { commands: "commands" }),
      "widened high plugin",
      "no longer loads",
    ],
    ["a new server", plugin(), plugin(serverFile), "widened high mcp-server", "no prompt"],
    ["a bundled server", plugin(), plugin({ "a.mcpb": "PK" }, { mcpServers: "./a.mcpb" }), "widened high mcp-server"],
    ["a language server's arguments", plugin(lsp()), plugin(lsp({ args: ["-x"] })), "widened high plugin", "gopls -x"],
    [
      "a monitor in a file of its own choosing",
      plugin({ "m.json": "[]" }, { experimental: { monitors: "./m.json" } }),
      plugin({ "m.json": json([{ name: "m", command: "tail" }]) }, { experimental: { monitors: "./m.json" } }),
      "widened high plugin",
      "monitor",
    ],
    ["a program on the PATH", plugin(), plugin({ "bin/git": "1" }), "widened high plugin", "PATH"],
    ["a routine edit to one", plugin(program("echo 1")), plugin(program("echo 2")), "widened medium plugin"],
    [
      "one that newly uses the network",
      plugin(program("echo 1")),
      plugin(program("curl a.example")),
      "widened high plugin",
    ],
    ["one that is compiled", plugin({ "bin/x": "\0a" }), plugin({ "bin/x": "\0b" }), "widened high plugin"],
    ["a main agent", plugin(), plugin({ "settings.json": json({ agent: "a" }) }), "review high plugin"],
    ["a dependency", plugin(), plugin({}, { dependencies: ["other"] }), "widened high plugin", "other"],
    ["removed with its guard", plugin(hooks(guards)), {}, "review medium plugin"],
    [
      "in a submodule",
      { ...entry(), kit: { submodule: "1" } },
      { ...entry(), kit: { submodule: "2" } },
      "review high unreadable",
    ],
  ]));

describe("is silent about", () => {
  const all = { ...runner, ...fetcher, ...script("exit 2"), ...serverFile, ...lsp(), "bin/kit": "1" };
  const needs = (version) => ({ dependencies: [{ name: "other", version }] });
  concernTable([
    ["a move", plugin(all), plugin(all, {}, "lib/kit"), []],
    [
      "a move to where its entry pointed",
      { ...entry(), ...plugin(all, {}, "old") },
      { ...entry(), ...plugin(all) },
      [],
    ],
    [
      "a renamed entry",
      { ...entry(), ...under("kit", fetcher) },
      { ...entry({ name: "box" }), ...under("kit", fetcher) },
      [],
    ],
    [
      "an entry that follows its files to a folder that had a manifest",
      { ...entry({ source: "./kit/old" }), ...plugin(), ...under("kit/old", script("date")) },
      { ...entry(), ...plugin(script("date")) },
      [],
    ],
    ["being listed", plugin(all), { ...entry(), ...plugin(all) }, []],
    ["a server that moves to a file", plugin({}, { mcpServers: server }), plugin(serverFile), []],
    ["a language server's timeout", plugin(lsp()), plugin(lsp({ startupTimeout: 9 })), []],
    ["a dependency's version", plugin({}, needs("1.0.0")), plugin({}, needs("1.1.0")), []],
    ["its removal", plugin(fetcher), {}, []],
  ]);
});

describe("an entry", () => {
  const remote = (source, rest = {}) => entry({ source: { source: "github", repo: "acme/kit", ...source }, ...rest });
  const npm = (version) => entry({ source: { source: "npm", package: "kit", version } });
  const [one, two] = ["1", "2"].map((digit) => ({ sha: digit.repeat(40) }));
  const shared = (skills) => ({ ...entry({ source: "./", skills }), ...fetcher, "skills/b/SKILL.md": "" });
  concernTable([
    [
      "points at a folder with more hooks",
      { ...entry({ source: "./old" }), ...plugin(hooks(guards)), ...under("old", reader) },
      { ...entry(), ...plugin(hooks(guards)) },
      "widened high hook",
    ],
    ["from elsewhere", marketplace(), remote(), "widened high plugin", "The new entry `kit` comes from `acme/kit`"],
    [
      "that runs a command",
      marketplace(),
      entry({ source: { source: "command", command: "x" } }),
      "widened high plugin",
    ],
    ["changes owner", remote(one), remote({ ...one, repo: "stranger/kit" }), "widened high plugin", "stranger/kit"],
    ["leaves the repository", { ...entry(), ...plugin() }, { ...remote(), ...plugin() }, "widened high plugin"],
    ["loses its pin", remote(one), remote({ ref: "v1" }), "widened high plugin", "at any time"],
    ["names a commit as a ref", marketplace(), remote({ ref: "a".repeat(40) }), "widened high plugin", "not as `sha`"],
    ["loses its tag", remote({ ref: "v1" }), remote({ ref: "main" }), "widened high plugin"],
    ["takes a range", npm("1.0.0"), npm("^1.0.0"), "widened high plugin"],
    ["moves its pin", remote(one), remote(two), "review medium plugin"],
    [
      "is respelled",
      remote(),
      entry({ source: { source: "url", url: "git@github.com:acme/kit.git" } }),
      "review medium plugin",
    ],
    ["gains a pin", remote(), remote(one), []],
    ["gives a remote plugin a hook", remote(), remote({}, { hooks: guards }), "widened high plugin", "entry `kit`"],
    [
      "gives a local one a hook",
      { ...entry(), ...plugin() },
      { ...entry({ hooks: guards }), ...plugin() },
      "widened high hook",
    ],
    [
      "picks one more shared skill",
      shared(["./skills/b"]),
      shared(["./skills/a", "./skills/b"]),
      "widened medium network",
    ],
  ]);

  test("that is new is called new", async () => {
    const findings = await reviewed(marketplace(), { ...entry(), ...plugin() });
    expect(messagesOf(findings)).toBe("The marketplace has a new entry, `kit`, in `kit`.");
  });
});

test("a release that only raises versions is silent, and reads no plugin", async () => {
  const release = (version) =>
    snapshotOf({ ...entry({ version }), ...plugin({ ...runner, ...hooks(guards) }, { version }) });
  const [base, head] = [release("1.0.0"), release("1.1.0")];
  const spies = [base, head].map((snapshot) => vi.spyOn(snapshot, "bytes"));
  expect((await review({ tip: base, base, head })).findings).toEqual([]);
  const read = new Set(spies.flatMap((spy) => spy.mock.calls.flat(2)));
  expect([...read].sort()).toEqual([".claude-plugin/marketplace.json", "kit/.claude-plugin/plugin.json"]);
});

test("an unchanged plugin is not read", async () => {
  const [base, head] = ["1", "2"].map((text) => snapshotOf({ ...plugin(runner), "src/a.c": text }));
  const spy = vi.spyOn(head, "bytes");
  await review({ tip: base, base, head });
  expect(spy.mock.calls.flat(2).filter((path) => path.startsWith("kit/"))).toEqual([]);
});

describe("a plugin that the repository also enables", () => {
  const enabling = (permissions = {}) => ({
    ...entry(),
    ...settings(permissions, {
      enabledPlugins: { "kit@shop": true },
      extraKnownMarketplaces: { shop: { source: { source: "directory", path: "." } } },
    }),
  });
  const both = (before, after, rules?) => [before, after].map((files) => ({ ...enabling(rules), ...plugin(files) }));
  concernTable([
    [
      "is reported once",
      ...both(reader, { ...runner, ...fetcher, ...serverFile, ...hooks(guards) }),
      [GAINS_BASH, "widened medium network", "widened high mcp-server", "widened high hook"],
    ],
    [
      "does not stand in for a guard in settings",
      { ...enabling(), ...plugin(hooks(guards)), ".claude/settings.local.json": json({ hooks: guards }) },
      { ...enabling(), ...plugin(hooks(guards)) },
      "widened high hook",
      "fresh checkout",
    ],
    ["is not hidden by the repository's deny", ...both({}, fetcher, { deny: ["WebFetch"] }), "widened medium network"],
  ]);
});

test("one edit in many plugins is one finding, whose id changes when another joins", async () => {
  const many = (names, files) => Object.assign({}, ...names.map((name) => plugin(files, { name }, name)));
  const [two, three] = await Promise.all(
    [
      ["x", "y"],
      ["x", "y", "z"],
    ].map((names) => concerns(many(names, {}), many(names, fetcher))),
  );
  expect(two).toMatchObject([{ file: "x/skills/a/SKILL.md", alsoIn: [{ file: "y/skills/a/SKILL.md" }] }]);
  expect(three[0].id).not.toBe(two[0].id);
});

test("an example names the plugin to enable", async () => {
  const [{ example }] = await concerns(plugin(), plugin(fetcher));
  expect(example).toMatchObject({ as: "skill:kit:a", plugin: "kit", after: "allow" });
});

test("what a plugin writes in vain is recorded", async () => {
  const files = {
    "agents/a.md": markdown("permissionMode: plan"),
    ...hooks({ Stop: [{ type: "command", command: "x" }] }),
  };
  const [own, kit] = await loadConfigs(snapshotOf(plugin({ ...files, ...serverFile })));
  expect([own.servers, kit.setup]).toEqual([[], { plugin: "kit" }]);
  expect([...kit.agents, ...kit.plugins].flatMap(({ dropped }) => dropped.map(({ what }) => plain(what)))).toEqual([
    "this agent's `permissionMode`",
    "this `Stop` hook",
  ]);
});

test.each([
  ["plugins", LIMITS.folders + 1, 0],
  ["configuration files", 100, LIMITS.files / 99],
])("a change to too many %s is refused in one finding", async (what, entries, skills) => {
  const listed = Array.from({ length: entries }, (_, at) => ({ name: `p${at}`, source: "./" }));
  const files = Array.from({ length: skills }, (_, at) => [`skills/${at}/SKILL.md`, ""]);
  const findings = await concerns({}, { ...marketplace(...listed), ...Object.fromEntries(files) });
  expect(findings).toMatchObject([{ kind: "unreadable" }]);
  expect(messagesOf(findings)).toContain(what);
});

test("the approval of a hook does not move to another plugin", async () => {
  const idIn = async (name) => (await concerns({}, plugin(hooks(guards), { name }, name)))[0].id;
  expect(await idIn("x")).not.toBe(await idIn("y"));
});
