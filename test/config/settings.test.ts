import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { placeOf } from "../../src/config/document";
import { readSettings } from "../../src/config/settings";
import { agent, configOf, json } from "../support/files";

const read = (text) => readSettings({ folder: "", path: "settings.json", file: "settings.json", id: "" }, text);
const permissions = { deny: ["Bash(rm *)"] };
const handler = { type: "command", command: "./guard.sh" };
const group = { matcher: "Bash", hooks: [handler] };

describe("a file is voided by", () => {
  test.each([
    ['{\n  // note\n  "a": 1\n}', 2, "no comments"],
    ['{\n  "a": [\n    1,\n\n  ]\n}', 3, "no trailing comma"],
    ['{\r\n  "a": 1,\r\n}\r\n', 2, "no trailing comma"],
    ['{\n  "a": 1\n  "b": 2\n}', 3, "a comma or a colon"],
    ["{\n  'a': 1\n}", 2, "straight double quotes"],
    ['{\n\u3000"a": 1\n}', 2, "full-width"],
    ['{\n<<<<<<< HEAD\n  "a": 1\n}', 2, "merge conflict"],
    ['{\n  "a": 1\n', 2, "ends before"],
    ["\uFFFD\uFFFD{\0}\0", 1, "UTF-8"],
    ["[]", 1, "not a JSON object"],
    ["{}".padEnd(2 ** 21 + 1), 1, "larger than"],
  ])("its text %#", (text, line, cause) => {
    const { fault } = read(text);
    expect([fault.line, plain(fault.reason)]).toEqual([line, expect.stringContaining(cause)]);
  });

  test.each([
    [{ model: null }, "`model` must be a string"],
    [{ cleanupPeriodDays: 0 }, "`cleanupPeriodDays` must be a whole number above 0"],
    [{ permissions: { defaultMode: "ask" } }, '`permissions.defaultMode` must be one of "default", "acceptEdits"'],
    [{ permissions: { additionalDirectories: ["a", 5] } }, "`permissions.additionalDirectories[1]` must be a string"],
    [{ sandbox: { network: { allowedDomains: "a" } } }, "`sandbox.network.allowedDomains` must be a list"],
    [{ statusLine: { type: "command" } }, "`statusLine.command` must be a string"],
    [{ extraKnownMarketplaces: { m: { source: { source: "local" } } } }, "`extraKnownMarketplaces.m.source.source`"],
    [{ hooks: { PreToolUse: [{ hooks: [{ ...handler, timeout: "5" }] }] } }, "`hooks.PreToolUse[0].hooks[0].timeout`"],
    [{ hooks: { PermissionRequest: group } }, "`hooks.PermissionRequest` must be a list"],
    [{ hooks: [group] }, "`hooks` must be an object"],
    [{ hooks: { Stop: [{ PreToolUse: [group] }] } }, "`hooks.Stop[0]` must be free of hooks"],
    [{ PreToolUse: [group] }, "`PreToolUse` must be free of hooks"],
    [{ other: group }, "`other` must be free of hooks"],
  ])("%j", (data, reason) => {
    const settings = read(json({ permissions, ...data }));
    expect(plain(settings.fault.reason)).toContain(reason);
    expect([settings.permissions.deny, settings.hooks, settings.document.data]).toEqual([[], [], {}]);
  });

  test("a value on the line that is named", () => {
    expect(read(json({ permissions, verbose: "yes" })).fault.line).toBe(7);
  });
});

test.each([
  { unknown: 1, constructor: 5 },
  { theme: 5, disableAgentView: null },
  { env: { A: 1, B: null } },
  { enabledMcpjsonServers: "one" },
  { extraKnownMarketplaces: { m: { source: "x" } } },
  { permissions: { ...permissions, allow: [5, group] } },
  { hooks: [] },
  { hooks: { preToolUse: [group], PreToolUse: null } },
  { hooks: { Stop: [handler, { hooks: [{ type: "nope" }] }] } },
])("%j voids nothing and runs nothing", (data) => {
  const settings = read(json({ permissions, ...data }));
  expect([settings.fault, settings.permissions.deny.length, settings.hooks]).toEqual([undefined, 1, []]);
});

test("a rule has its line, behind a BOM and under the last duplicate key", () => {
  const text = '\uFEFF{"permissions": {},\r\n"permissions": {"allow": [\r\n1,\r\n"Read"]}}';
  expect(read(text).permissions.allow.map(placeOf)).toEqual([{ file: "settings.json", line: 4 }]);
});

test("deep nesting that a duplicate key hides does not lose the lines", () => {
  const text = `{"agent": ${"[".repeat(100_000)}${"]".repeat(100_000)},\n"agent": "a"}`;
  expect(placeOf(read(text).agent).line).toBe(2);
});

test("a fault that Claude Code may mend is not guessed at", () => {
  expect(() => read(json({ sandbox: { filesystem: { deny: ["a"], denyRead: "b" } } }))).toThrow("may discard");
});

test("modes", () => {
  const text = json({ permissions: { defaultMode: "manual" }, disableAutoMode: "disable" });
  expect(read(text).permissions).toMatchObject({ mode: { value: "default" }, disabledModes: ["auto"] });
});

test("__proto__ is an ordinary key", () => {
  const settings = read('{"__proto__": {"permissions": {"allow": ["Bash"]}}}');
  expect([Object.keys(settings.document.data), settings.permissions.allow]).toEqual([["__proto__"], []]);
});

describe("UTF-16", () => {
  const little = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

  test("loads in settings, if it is little-endian", async () => {
    const saved = [little(json({ permissions })), little(json({ permissions })).swap16()];
    const configs = await Promise.all(saved.map((content) => configOf({ ".claude/settings.json": content })));
    expect(configs.map(({ settings }) => settings[0].permissions.deny.map(placeOf))).toEqual([
      [{ file: ".claude/settings.json", line: 4 }],
      [],
    ]);
  });

  test("does not load in an agent", async () => {
    const [[path, text]] = Object.entries(agent("w"));
    expect((await configOf({ [path]: little(text) })).agents).toEqual([]);
  });
});

test.each([
  ['{"permissions": {"deny": ["Bash"],\n"deny": []}}', ["an earlier `deny`"]],
  ['{"//": "a", "//": "b", "env": {"A": "\\"x\\": 1"}}', []],
  ['{"permissions": {"deny": [1]}}', ["this entry of `deny`"]],
  ['{"hooks": {"Stopp": []}}', ["this `Stopp` hook"]],
])("what is dropped from %s is recorded", (text, expected) => {
  expect(read(text).dropped.map(({ what }) => plain(what))).toEqual(expected);
});

test.each([
  [{ envVars: [{ name: "T", mode: "mask", extract: "t=(.*)" }] }, undefined],
  [{ envVars: [{ name: "T", mode: "mask", extract: "t=.*" }] }, "capture group"],
  [{ envVars: [{ name: "T", mode: "mask", maskClaims: ["a"] }] }, '"decode"'],
  [{ files: [{ path: "~/.aws/", mode: "deny" }] }, undefined],
  [{ files: [{ path: "~/.aws/", mode: "mask" }] }, "not a folder"],
  [{ awsPairs: [{ accessKeyIdVar: "A", secretAccessKeyVar: "A" }] }, "twice"],
])("the sandbox's credentials %j void the file for %s", (credentials, cause) => {
  const { fault } = read(json({ permissions, sandbox: { credentials } }));
  expect(fault && plain(fault.reason)).toEqual(cause && expect.stringContaining(cause));
});
