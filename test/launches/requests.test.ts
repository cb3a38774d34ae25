import { expect } from "vitest";
import { json } from "../support/files";
import { POLICY, scenario } from "../support/github/scene";
import { script, workflow } from "./support";

const sources = Array.from({ length: 200 }, (_, index) => [`src/m${index}.ts`, `export const n = ${index};`]);
const shared = {
  ...workflow("settings: ci/claude.json"),
  ...script('allowedTools: ["Read"]'),
  ...Object.fromEntries(sources),
  "ci/claude.json": json({ permissions: { allow: ["Bash(npm test)"] } }),
  [POLICY]: 'sdk-files: ["src/**"]\n',
};

scenario("launches keep a pull request that leaves the configuration alone within 8 requests", async ({ stage }) => {
  const { check } = await stage({ shared, base: {}, head: { "src/new.ts": "export {};" } });
  const { passed, requests } = await check();
  expect(passed).toBe(true);
  expect(requests.length).toBeLessThanOrEqual(8);
});

scenario("a pull request that edits 200 source files takes at most 8 requests", async ({ stage }) => {
  const edited = Object.fromEntries(sources.map(([path, text]) => [path, `${text} // edited`]));
  const { check } = await stage({
    shared: { ...workflow(""), ...Object.fromEntries(sources) },
    base: {},
    head: edited,
  });
  const { passed, requests } = await check();
  expect(passed).toBe(true);
  expect(requests.length).toBeLessThanOrEqual(8);
});
