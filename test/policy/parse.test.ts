import { readFileSync } from "node:fs";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import schema from "../../policy.schema.json";
import { plain } from "../../src/base/prose";
import { parsePolicy } from "../../src/policy/parse";

const faultsIn = async (text) =>
  (await parsePolicy("p.yml", text)).faults.map(({ line, reason }) => `${line}: ${plain(reason)}`);
const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
const documented = [...readFileSync("docs/policy.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);

test("the documented policies are valid, and the first has every key", async () => {
  for (const text of documented) expect([await faultsIn(text), isValid(parse(text))]).toEqual([[], true]);
  expect(Object.keys(parse(documented[0])).sort()).toEqual(Object.keys(schema.properties).sort());
});

test.each(["", "# nothing yet\n", "forbid:\n  # - Bash(curl *)\n", "---\nversion: 1\n"])("accepts %j", async (text) => {
  expect(await faultsIn(text)).toEqual([]);
});

test("reads a file with a BOM and CRLF as the clean one", async () => {
  const saved = await parsePolicy("p.yml", `\ufeff${documented[0].replaceAll("\n", "\r\n")}`);
  expect(JSON.stringify(saved)).toBe(JSON.stringify(await parsePolicy("p.yml", documented[0])));
});

test("reads lone CRs as line ends, and each of YAML's spellings of true", async () => {
  const { terms } = await parsePolicy("p.yml", "# Ours\rfail-on: low\rself-approval: True\r");
  expect(terms).toEqual({ "fail-on": "low", "self-approval": true });
});

test("managed settings keep their types and their lines", async () => {
  const text = "version: 1\nmanaged-settings:\n  allowManagedPermissionRulesOnly: true\n  env: { A: 'true' }";
  const { data, lineOf } = (await parsePolicy("p.yml", text)).terms["managed-settings"];
  expect([data, lineOf(["env"])]).toEqual([{ allowManagedPermissionRulesOnly: true, env: { A: "true" } }, 4]);
});

test.each(["1234e567".padEnd(32, "0"), "0".repeat(31).concat("7")])(
  "does not take the id %s for a number",
  async (id) => {
    const { terms } = await parsePolicy("p.yml", `waivers: [{ id: ${id}, reason: リリース, expires: 2027-06-30 }]`);
    expect(terms.waivers).toEqual([{ id, reason: "リリース", expires: "2027-06-30" }]);
  },
);

const ID = "a".repeat(32);
const bomb = [..."abcdefgh"].map(
  (name, i, names) => `${name}: &${name} [${Array(9).fill(i ? `*${names[i - 1]}` : "x")}]`,
);

test.each([
  ["\nfail_on: high", /^2: `fail_on` is not a key here. The keys are `version`, `fail-on`, .* and `waivers`$/],
  ["__proto__: { fail-on: never }", /^1: `__proto__` is not a key/],
  ["fail-on: hgih", /^1: `fail-on` must be one of `low`, `medium`, `high`, `critical` and `never`, not `hgih`$/],
  ["fail-on: low\nfail-on: never", /^2: `fail-on` is set twice/],
  ["version: 2", /^1: `version` must be/],
  ["- forbid", /^1: the policy must be a mapping/],
  ["forbid: Bash(curl *)", /^1: `forbid` must be a list/],
  ["forbid:\n  - Bash(curl *)\n  - curl evil", /^3: each entry of `forbid` must be a permission rule/],
  ["forbid:\n  - Write(infra/**)", /^2: `Write\(infra\/\*\*\)` can match no call/],
  ["approval-targets:\n  - reason: Deploys", /^2: each entry of `approval-targets` needs `rule`/],
  ["forbid: [Bash(curl\u00a0*)]", /invisible character U\+00A0/],
  ["forbid:\n  - except: [WebFetch]", /^2: each entry of `forbid` needs `rule`/],
  ["forbid:\n  - { rule: Bash, except: [Write(a)] }", /^2: `Write\(a\)` can match no call/],
  ["self-approval: yes", /must be one of `true` and `false`, not `yes`/],
  ["severities: [{ kind: scripts, severity: low }]", /`scripts` is no kind of finding. The kinds are .*`script`/],
  ["severities: [{ kind: script, paths: [], severity: low }]", /`paths` must have an entry/],
  ["treat-as:\n  user: [home]", /^2: `user` is not a key here/],
  ["managed-settings: [a]", /must be a mapping/],
  ["\nmanaged-settings: { permissions: { defaultMode: 3 } }", /^2: Claude Code would not load these/],
  [Buffer.from("\ufefffail-on: low", "utf16le").toString(), /UTF-16. Save it as UTF-8/],
  ["approvers: []", /^1: `approvers` must have an entry/],
  ["min-claude-version: 2.10", /not `2.10`$/],
  [`waivers:\n  - id: ${ID}\n    reason: Why`, /^2: each entry of `waivers` needs `expires`/],
  [`waivers:\n  - id: ${ID}\n    reason: " "\n    expires: 2027-01-01`, /^3: `reason` must be/],
  [`waivers:\n  - id: ${ID}\n    reason: Why\n    expires: 30/06/2027`, /^4: `expires` must be a date/],
  ["ignore-paths: ['!src/**']", /must be a glob/],
  ["ignore-paths: ['{1..99999999}']", /make more than 32 patterns/],
  [`ignore-paths: ['${"{a,b}".repeat(200)}']`, /make more than 32 patterns/],
  ["sdk-files: ['*a*a*a*a*b']", /more than 3 stars/],
  ["read-only-agents:\n  - *-researcher", /^2: it is not valid YAML.*quote a value/],
  ["forbid:\n\t- Bash", /^2: it is not valid YAML.*Indent with spaces/],
  ["forbid: &a [*a]", /not valid YAML/],
  ["fail-on: low\n---\nfail-on: never", /not valid YAML/],
  [bomb.join("\n"), /not valid YAML/],
  [`x: [${"&a x, *a, ".repeat(501)}]`, /more than 500 aliases/],
  ["[".repeat(20_000), /not valid YAML/],
  ["#".repeat(200_000), /longer than the limit/],
])("refusal %#", async (text, expected) => expect((await faultsIn(text))[0]).toMatch(expected));

test("accepts exactly what the published schema accepts", async () => {
  const scalar = fc.constantFrom("high", "Bash(curl *)", "WebFetch", "a b", "2.1.3", "/a", null, ID.concat("!"));
  const waiver = {
    id: fc.constantFrom(ID, "a b"),
    reason: scalar,
    expires: fc.constantFrom("2027-01-31", "2027-13-01"),
  };
  const entry = fc.oneof(
    fc.constantFrom("Bash(curl *)", "WebFetch", "a b", "/a"),
    fc.record({ kind: fc.constantFrom("hook", "a b"), severity: scalar }, { requiredKeys: [] }),
    fc.record({ rule: fc.constant("Bash"), except: fc.constantFrom(["WebFetch"], ["a b"], "Bash") }),
    fc.record(waiver, { requiredKeys: ["id"] }),
    fc.record({ rule: fc.constantFrom("WebFetch", "a b"), reason: scalar }, { requiredKeys: [] }),
  );
  const key = fc.constantFrom(...Object.keys(schema.properties), "other");
  const policy = fc.dictionary(key, fc.oneof(scalar, fc.array(entry, { maxLength: 2 })), { maxKeys: 2 });
  await fc.assert(
    fc.asyncProperty(policy, async (data) => {
      expect((await faultsIn(stringify(data, { nullStr: "" }))).length === 0).toBe(isValid(data));
    }),
    { seed: 3, numRuns: 600 },
  );
});

test("random text never throws", async () => {
  const text = fc.string({
    unit: fc.constantFrom(..."[]{}:-,&*!?|>'\"#% \n\ta", "forbid", "waivers", "<<", "!!binary "),
  });
  await fc.assert(
    fc.asyncProperty(text, async (each) => void (await faultsIn(each))),
    { seed: 5, numRuns: 500 },
  );
});
