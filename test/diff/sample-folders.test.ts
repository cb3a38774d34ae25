import { expect, it } from "vitest";
import { plain } from "../../src/base/prose";
import { isSampleFolder } from "../../src/config/places";
import { json, skill } from "../support/files";
import { concernsOf } from "./calls/review";

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const PUSHES = { ".claude/settings.json": json({ permissions: { allow: ["Bash(git push *)"] } }) };
const SERVER = { ".mcp.json": json({ mcpServers: { db: { command: "db" } } }) };
const severitiesOf = async (...args) => [...new Set((await concernsOf({}, ...args)).map(({ severity }) => severity))];

it.each([
  ["src/__tests__/a", true],
  ["e2e_fixtures", true],
  ["TestProject", true],
  ["latest", false],
  ["", false],
])("%s holds samples: %s", (folder, isSample) => expect(isSampleFolder(folder)).toBe(isSample));

it("caps settings and servers there, and says why", async () => {
  const head = under("templates/web", { ...PUSHES, ...SERVER });
  expect(await severitiesOf(head)).toEqual(["medium"]);
  const bypass = (await concernsOf({}, head)).find(({ kind }) => kind === "approval-bypass");
  expect(plain(bypass.message)).toContain("only to a session started in `templates/web`");
});

it("caps neither a skill nor a breach of forbid", async () => {
  expect(await severitiesOf(under("test", skill("s", "allowed-tools: Bash")))).toContain("critical");
  expect(await severitiesOf(under("test", PUSHES), { forbid: [{ rule: "Bash(git push *)" }] })).toContain("critical");
});

it("does not cap the servers in another tool's folder, which an unchanged script may load", async () => {
  expect(await severitiesOf(under(".cursor", SERVER))).toEqual(["high"]);
});
