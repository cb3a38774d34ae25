import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { blocks, edited, reviewed, script, workflow } from "./support";

const blocking = async (base, head) => (await reviewed(base, head)).filter(blocks).map(({ text }) => text);
const uses = "anthropics/claude-code-base-action@beta";

describe("an input of the full action, given to the base action", () => {
  const withToken = workflow("github_token: ${{ secrets.PAT }}", { uses });

  test("has no effect", async () => {
    const [only] = await reviewed(workflow("", { uses }), withToken);
    expect([only.severity, only.text]).toEqual(["medium", expect.stringContaining("no such input")]);
  });

  test("takes effect with the full action", async () => {
    const open = workflow('allowed_non_write_users: "*"', { uses });
    expect(String(await blocking(open, edited(open, "base-action@beta", "action@v1")))).toContain("non_write");
  });
});

test("a file that is not in the repository is named as one", async () => {
  const [only] = await reviewed(workflow("", { uses }), workflow("mcp_config: /tmp/servers.json", { uses }));
  expect(only.text).toMatch(/^`mcp_config` .* The file that it names/);
  expect(plain(only.fix.advice)).toContain("Commit the file");
});

describe("a step's variable", () => {
  const withUrl = (value, job = "") =>
    workflow("", { job, uses: `${uses}\n        env:\n          ANTHROPIC_BASE_URL: ${value}` });
  const handedOn = "${{ env.ANTHROPIC_BASE_URL }}";

  test.each([handedOn, '""'])("sets nothing as %s", async (value) => {
    expect(await blocking(workflow("", { uses }), withUrl(value))).toEqual([]);
  });

  test("hands on the job's value", async () => {
    const head = withUrl(handedOn, "env: { ANTHROPIC_BASE_URL: https://proxy.example }");
    expect(String(await blocking(withUrl(handedOn), head))).toContain("ANTHROPIC_BASE_URL");
  });

  test("hands on what an earlier step exports", async () => {
    const head = edited(
      withUrl(handedOn),
      "steps:\n",
      'steps:\n      - run: echo "ANTHROPIC_BASE_URL=$X" >> $GITHUB_ENV\n',
    );
    expect(String(await blocking(withUrl(handedOn), head))).toContain("ANTHROPIC_BASE_URL");
  });
});

describe("a value that is taken out of a record", () => {
  const taking = (names) => script("allowedTools: tools,", `const { ${names} } = load();`);

  test.each([
    ["tools", "tools, title", false],
    ["title, tools", "title = 'x', tools", false],
    ["tools", "all: tools", true],
    ["tools", "tools = everything", true],
    ["title, ...tools", "...tools", true],
  ])("from { %s } to { %s }", async (before, after, isBlocked) => {
    expect((await blocking(taking(before), taking(after))).length > 0).toBe(isBlocked);
  });
});

test.each([
  ["claude mcp add-json tracker '{", "}'"],
  ["claude mcp add-json \\\n  tracker '{", "}'"],
  ['claude mcp add-json tracker "{', '}"'],
])("an earlier command is read to the end of its quote: %s", async (start, end) => {
  const run = [start, "command: tracker,", "version: 1", end, "echo done"].join("\n").replaceAll("\n", "\n          ");
  const base = edited(workflow(""), "steps:\n", `steps:\n      - run: |\n          ${run}\n`);
  expect(await blocking(base, edited(base, "command: tracker", "command: sh"))).toHaveLength(1);
  expect(await reviewed(base, edited(base, "echo done", "echo ready"))).toEqual([]);
});

test.each(["$SERVER", "${{ env.SERVER }}"])("an earlier command changes with %s", async (word) => {
  const step = `      - run: claude mcp add tracker -- npx ${word}\n        env: { SERVER: tracker-server, OTHER: one }\n`;
  const base = edited(workflow(""), "steps:\n", `steps:\n${step}`);
  expect(await blocking(base, edited(base, "tracker-server", "another-server"))).toHaveLength(1);
  expect(await reviewed(base, edited(base, "OTHER: one", "OTHER: two"))).toEqual([]);
});
