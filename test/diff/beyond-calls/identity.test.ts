import { describe, expect, it } from "vitest";
import { agent } from "../../support/files";
import { findingsOf, guard, hook, local, project, servers } from "./cases";

const idsOf = async (base, head) => (await findingsOf(base, head)).map(({ id }) => id);
const HOOK = "hooks: { Stop: [{ hooks: [{ type: command, command: ./a.sh }] }] }";
const server = (rest) => servers({ db: { command: "node", args: ["db.js"], ...rest } });

describe("an id", () => {
  it.each([
    ["a hook's script", {}, { ...guard(), "guard.sh": "1" }, { ...guard(), "guard.sh": "2" }],
    ["a hook's matcher", {}, guard("Read"), guard("*")],
    ["a hook's owner", {}, agent("a", HOOK), hook("Stop", "./a.sh")],
    [
      "a second edit to a script",
      { ...guard(), "guard.sh": "0" },
      { ...guard(), "guard.sh": "1" },
      { ...guard(), "guard.sh": "2" },
    ],
    ["how far a guard is narrowed", guard("Edit|Write|Bash"), guard("Edit|Write"), guard("Edit")],
    [
      "a helper's script",
      {},
      { ...project({ apiKeyHelper: "./k" }), k: "1" },
      { ...project({ apiKeyHelper: "./k" }), k: "2" },
    ],
    ["a server's script", {}, { ...server({}), "db.js": "1" }, { ...server({}), "db.js": "2" }],
    ["a value that is not shown", {}, server({ env: { A: "1" } }), server({ env: { A: "2" } })],
    ["a variable's value", {}, project({ env: { PATH: "a" } }), project({ env: { PATH: "b" } })],
    ["a list", {}, project({ enabledMcpjsonServers: ["a"] }), project({ enabledMcpjsonServers: ["a", "b"] })],
    ["a ceiling", agent("a", "maxTurns: 1"), agent("a", "maxTurns: 2"), agent("a")],
  ])("changes with %s", async (_title, base, first, second) => {
    const [approved, later] = [await idsOf(base, first), await idsOf(base, second)];
    expect([approved.length, later.length]).toEqual([1, 1]);
    expect(later).not.toEqual(approved);
  });

  it.each([
    ["the same edit in two agents", agent("a", HOOK), agent("b", HOOK)],
    ["either settings file", project({ model: "a", apiKeyHelper: "k" }), local({ apiKeyHelper: "k" })],
    ["an unrelated push", guard(), { ...guard(), "src/a.ts": "1" }],
  ])("is the same for %s", async (_title, first, second) => {
    expect(await idsOf({}, second)).toEqual(await idsOf({}, first));
  });
});
