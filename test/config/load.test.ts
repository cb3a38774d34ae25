import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/base/limits";
import { plain } from "../../src/base/prose";
import { loadConfig } from "../../src/config/load";
import { projectAt, skillNamed } from "../../src/config/project";
import { Snapshot } from "../../src/source/snapshot";
import { agent, configOf, json, settings, skill, snapshotOf } from "../support/files";

const names = (items) => items.map(({ name }) => name).sort();
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, it]) => [`${folder}/${path}`, it]));
const [AGENT] = Object.values(agent("w"));
const SERVERS = { db: { command: "db" } };

test("finds each kind of file, and nothing else", async () => {
  const config = await configOf({
    ...settings({}),
    ...under("a b/é", settings({})),
    ".claude/agents/.deep/new\nline.md": AGENT,
    ".claude/agents/w.MD": AGENT,
    ".claude/commands/g/c.md": "",
    ".claude/commands/h/SKILL.md": "",
    ".claude/commands/h/notes.md": "",
    ".claude/skills/s/SKILL.md": "",
    ".claude/skills/s/deep/SKILL.md": "",
    ".claude/skills/s/vendor": { submodule: "1" },
    ".claude/skills/synced/SKILL.md": "",
    "not.claude/settings.json": "{}",
    ".mcp.json": json({ mcpServers: SERVERS }),
    "bare/.mcp.json": json(SERVERS),
    "broken/.mcp.json": "{",
  });
  expect(config.settings.map(({ folder }) => folder)).toEqual(["", "a b/é"]);
  expect([names(config.agents), names(config.skills)]).toEqual([["w"], ["g:c", "h", "s"]]);
  expect(config.servers.map(({ folder, name }) => [folder, name])).toEqual([
    ["", "db"],
    ["bare", "db"],
  ]);
  expect([config.skipped.map(({ file }) => file), config.unreadable]).toEqual([["broken/.mcp.json"], []]);
});

test("leaves out ignored paths", async () => {
  const files = under("examples", { ...agent("w"), ".mcp.json": { symlink: "/etc/x" } });
  const config = await configOf(files, { isIgnored: (path) => path.startsWith("examples/") });
  expect([config.agents, config.unreadable]).toEqual([[], []]);
});

test("an unchanged file is the same object in both snapshots", async () => {
  const files = { ...settings({}), ...agent("w"), ...skill("s") };
  const [base, head] = [await configOf(files), await configOf({ ...files, ...skill("s", "allowed-tools: Bash") })];
  expect(head.settings[0]).toBe(base.settings[0]);
  expect(head.agents[0]).toBe(base.agents[0]);
  expect(head.skills[0].allowedTools).toHaveLength(1);
});

test.each([
  [1, { ...settings({}), ...agent("w"), ".github/workflows/a.yml": "on: push", other: { symlink: "x" } }],
  [2, { ".claude": { symlink: "conf" }, "conf/settings.json": "{}", "conf/agents/w.md": AGENT }],
])("reads in %i rounds", async (rounds, files) => {
  const { entries, blobs } = snapshotOf(files);
  // As in a real store, reads that start together share a request, and a blob is fetched once.
  const fetched = new Set();
  const requests = new Set();
  let request: Promise<unknown> | undefined;
  const read = async (ids) => {
    if (ids.some((id) => !fetched.has(id))) {
      request ??= new Promise(setImmediate).then(() => {
        request = undefined;
      });
      requests.add(request);
      await request;
    }
    for (const id of ids) fetched.add(id);
    return blobs.read(ids);
  };
  await loadConfig(new Snapshot("memory", entries, { read }));
  expect(requests.size).toBe(rounds);
});

describe("links", () => {
  test("are followed through chains and folders", async () => {
    const config = await configOf({
      ".claude": { symlink: "hop" },
      hop: { symlink: "./deep/conf/" },
      "deep/conf/agents": { symlink: "../agents" },
      "deep/agents/w.md": { symlink: "../../w.txt" },
      "w.txt": AGENT,
    });
    expect(config.agents).toMatchObject([{ path: ".claude/agents/w.md", document: { file: "w.txt" } }]);
    expect([config.links.get(".claude"), config.unreadable]).toEqual(["hop", []]);
  });

  test.each([
    [{ ".claude/settings.json": { symlink: "../../x.json" } }, "out of the repository"],
    [{ ".claude/agents/more": { symlink: "/opt/agents" } }, "out of the repository"],
    [{ ".mcp.json": { symlink: "a" }, a: { symlink: ".mcp.json" } }, "loops"],
    [{ ".claude/agents/again": { symlink: "." } }, "loops"],
    [{ ".claude/skills/s": { symlink: "../../node_modules/s" } }, "not committed"],
    [{ ".claude/skills/s": { submodule: "1" } }, "submodule"],
    [{ ".claude/settings.json": "version https://git-lfs.github.com/spec/v1\n" }, "Git LFS"],
    [{ ".claude/commands": { symlink: "../vendor/commands" }, vendor: { submodule: "1" } }, "submodule"],
  ])("%j is unreadable", async (files, cause) => {
    const { unreadable } = await configOf(files);
    expect(unreadable.map(({ path, reason }) => [path, plain(reason)])).toEqual([
      [Object.keys(files)[0], expect.stringContaining(cause)],
    ]);
  });

  test.each([
    [{ ".claude": { submodule: "1" } }],
    [{ ".claude": { symlink: "../shared" } }],
    [{ ".claude": { symlink: "generated" } }],
  ])("%j is unreadable once", async (files) => {
    expect((await configOf(files)).unreadable.map(({ path }) => path)).toEqual([".claude"]);
  });

  test("that multiply without looping are refused", async () => {
    const files = { ".claude/agents": { symlink: "../d0" }, "d30/w.md": AGENT };
    for (let at = 0; at < 30; at++) for (const name of "ab") files[`d${at}/${name}`] = { symlink: `../d${at + 1}` };
    expect((await configOf(files)).unreadable.map(({ path }) => path)).toContain(".");
  });
});

test("a file past a limit is unreadable", async () => {
  const entries = new Map([[".claude/settings.json", { kind: "file", id: "huge" }]]);
  const huge = await loadConfig(new Snapshot("memory", entries, { read: async () => new Map() }));
  const deep = await configOf({ ".mcp.json": `{"a": ${"[".repeat(100_000)}${"]".repeat(100_000)}}` });
  expect([...huge.unreadable, ...deep.unreadable].map(({ reason }) => plain(reason))).toEqual([
    expect.stringContaining(`${LIMITS.fileBytes} bytes`),
    expect.stringContaining(`${LIMITS.nesting} levels`),
  ]);
});

test.each([
  ["configuration files", LIMITS.files + 1, ""],
  ["bytes of frontmatter", 80, `---\nnote: ${"x".repeat(60_000)}\n---\n`],
])("too many %s make the whole tree unreadable", async (what, count, text) => {
  const files = Array.from({ length: count }, (_, at) => [`.claude/commands/${at}.md`, text]);
  const { unreadable } = await configOf(Object.fromEntries(files));
  expect(unreadable.map(({ path, reason }) => [path, plain(reason)])).toEqual([[".", expect.stringContaining(what)]]);
});

describe("a plugin", () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "x" }] }] };
  const parts = {
    "agents/g/file.md": "---\nname: w\npermissionMode: acceptEdits\n---\n",
    "commands/c.md": "",
    "skills/s/SKILL.md": "",
    "hooks/hooks.json": json({ hooks }),
    ".mcp.json": json(SERVERS),
  };
  const manifest = (rest) => ({ ".claude-plugin/plugin.json": json({ name: "p", ...rest }) });
  const inSkills = (rest) => under(".claude/skills/f", { ...parts, ...manifest(rest) });
  const inMarketplace = (isEnabled) => ({
    ...settings(
      {},
      {
        enabledPlugins: { "p@m": isEnabled },
        extraKnownMarketplaces: { m: { source: { source: "directory", path: "./market" } } },
      },
    ),
    "market/.claude-plugin/marketplace.json": json({ name: "m", plugins: [{ name: "p", source: "./plug" }] }),
    ...under("market/plug", parts),
  });

  test.each([
    [".claude/skills/f", inSkills()],
    ["market/plug", inMarketplace(true)],
  ])("in %s brings its parts", async (root, files) => {
    const config = await configOf(files);
    expect(config.plugins).toMatchObject([{ name: "p", root, hooks: [{ event: "Stop" }] }]);
    expect([config.agents, config.skills, config.servers].map(names)).toEqual([
      ["p:g:w"],
      ["p:c", "p:s"],
      ["plugin:p:db"],
    ]);
    expect(config.agents[0].mode).toBeUndefined();
    expect(projectAt(config, "sub").skills.size).toBe(0);
  });

  test.each([
    [inMarketplace(false)],
    [{ ...inSkills(), ...settings({}, { enabledPlugins: { "p@skills-dir": false } }) }],
  ])("that is switched off brings nothing %#", async (files) => {
    expect(await configOf(files)).toMatchObject({ plugins: [], agents: [], skills: [] });
  });

  test("may say where its parts lie", async () => {
    const config = await configOf({
      ...inSkills({
        commands: ["./x/d.md"],
        skills: "./one",
        hooks,
        mcpServers: { web: { url: "https://a.example" } },
      }),
      ...under(".claude/skills/f", { "x/d.md": "", "one/SKILL.md": "" }),
    });
    expect([config.skills, config.servers].map(names)).toEqual([
      ["p:d", "p:one", "p:s"],
      ["plugin:p:db", "plugin:p:web"],
    ]);
    expect(config.plugins[0].hooks).toHaveLength(2);
  });
});

describe("a project", () => {
  test("has its folder's settings, and the root's local file on top", async () => {
    const both = { ...settings({}), ".claude/settings.local.json": "{}" };
    const config = await configOf({ ...both, ...under("p", both) });
    const pathsAt = (cwd) => projectAt(config, cwd).settings.map(({ path }) => path);
    expect(pathsAt("p")).toEqual([
      "p/.claude/settings.json",
      "p/.claude/settings.local.json",
      ".claude/settings.local.json",
    ]);
    expect(pathsAt("p/q")).toEqual([".claude/settings.local.json"]);
  });

  test("has the nearest agent of a name, and of those the last by path", async () => {
    const config = await configOf({
      ".claude/agents/Z.md": AGENT,
      ".claude/agents/a.md": AGENT,
      ...under("p", agent("w")),
    });
    expect(["", "pq", "p/q"].map((cwd) => projectAt(config, cwd).agents.get("w").path)).toEqual([
      ".claude/agents/a.md",
      ".claude/agents/a.md",
      "p/.claude/agents/w.md",
    ]);
  });

  test("prefers a skill to a nearer command, and a folder's name to a `name`", async () => {
    const files = {
      ...skill("s"),
      ...skill("a", "name: s"),
      ...skill("b", "name: other"),
      "p/.claude/commands/s.md": "",
    };
    const project = projectAt(await configOf(files), "p");
    expect(["s", "other"].map((name) => skillNamed(project, name).path)).toEqual([
      ".claude/skills/s/SKILL.md",
      ".claude/skills/b/SKILL.md",
    ]);
  });

  test("has a skill that is linked twice once", async () => {
    const project = projectAt(await configOf({ ...skill("s"), ".claude/skills/t": { symlink: "s" } }), "");
    expect([...project.skills.keys()]).toEqual(["s"]);
  });
});
