import { describe, expect, test } from "vitest";
import { args, blocks, edited, reviewed, workflow } from "./support";

const verdictsOf = async (base, head) =>
  (await reviewed(base, head)).map(({ direction, severity }) => `${direction} ${severity}`);

const OPEN = "allowed_non_write_users: '*'";
const ROLE = "github.event.issue.author_association";
const MEMBER = `${ROLE} == 'MEMBER'`;
const says = (word) => `contains(github.event.issue.body, '${word}')`;
const label = (name) => `github.event.label.name == '${name}'`;

describe("a condition of a step that anybody can start", () => {
  const under = (condition) => workflow(OPEN, { job: `if: \${{ ${condition} }}` });
  test.each([
    ["is respelled", `${MEMBER} && a`, `(a) && !('member' != ${ROLE})`, []],
    ["becomes a list", `${MEMBER} || ${ROLE} == 'OWNER'`, `contains(fromJSON('["OWNER","MEMBER"]'), ${ROLE})`, []],
    ["is multiplied out", "a && (b || c)", "a && c || b && a", []],
    ["loses an alternative", `${MEMBER} || a`, MEMBER, ["narrowed low"]],
    ["names the one role that it lets in", `${ROLE} != 'NONE'`, MEMBER, ["narrowed low"]],
    ["renames its label", label("review"), label("bot"), ["review medium"]],
    ["renames its phrase", `${MEMBER} && ${says("@a")}`, `${MEMBER} && ${says("@b")}`, ["review medium"]],
    ["lets bots in", `${MEMBER} && github.actor != 'renovate[bot]'`, MEMBER, ["review medium"]],
    ["stops skipping a label", `${MEMBER} && !(${label("skip")})`, MEMBER, ["review medium"]],
    ["runs after a failure", MEMBER, `always() && ${MEMBER}`, ["review medium"]],
    ["lets a push in", MEMBER, `${MEMBER} || github.event_name == 'push'`, ["review medium"]],
    ["lets every issue in", MEMBER, `${MEMBER} || github.event_name == 'issues'`, ["review high"]],
    ["lets every review in", MEMBER, `${MEMBER} || github.event_name == 'pull_request_review'`, ["review high"]],
    ["gains a role", MEMBER, `${MEMBER} || ${ROLE} == 'CONTRIBUTOR'`, ["review high"]],
    ["trades its label for a phrase", label("review"), says("@a"), ["review high"]],
    ["negates its label", label("review"), `!(${label("review")})`, ["review high"]],
    ["gains a phrase as an alternative", MEMBER, `${MEMBER} || ${says("@a")}`, ["review high"]],
    ["gains an alternative that only looks false", MEMBER, `${MEMBER} || a == '' && a == '0'`, ["review high"]],
    ["is only partly inside its braces", `${MEMBER} && a`, `${MEMBER} }} && \${{ a`, ["review high"]],
  ])("%s", async (_, before, after, verdicts) => {
    expect(await verdictsOf(under(before), under(after))).toEqual(verdicts);
  });
});

describe("a job that waits for another", () => {
  const waiting = (own, others = `if: "${MEMBER}"`) =>
    edited(workflow(OPEN, { job: `needs: gate\n${own}` }), "jobs:", `jobs:\n  gate: { ${others} }`);
  test.each([
    ["takes over its condition", waiting(""), workflow(OPEN, { job: `if: ${MEMBER}` }), []],
    ["hands it a condition", waiting(`if: ${MEMBER}`, ""), waiting(""), []],
    ["runs although it was skipped", waiting(""), waiting("if: always()"), ["review high", "review medium"]],
    [
      "still asks for its result",
      waiting(""),
      waiting("if: always() && needs.gate.result == 'success'"),
      ["review medium"],
    ],
    ["was never held back by it", waiting("if: always()"), workflow(OPEN, { job: "if: always()" }), []],
  ])("%s", async (_, base, head, verdicts) => {
    expect(await verdictsOf(base, head)).toEqual(verdicts);
  });
});

describe("the triggers and the token of a step that anybody can start", () => {
  const on = (events) => workflow(OPEN, { top: `on: ${events}` });
  const types = (list) => on(`{ issues: { types: [${list}] } }`);
  const token = (name) => workflow(`${OPEN}\ngithub_token: \${{ ${name} }}`);
  test.each([
    ["a manual start", on("issues"), on("[issues, workflow_dispatch]"), "widened medium"],
    ["another outside event", on("issues"), on("[issues, issue_comment]"), "widened high"],
    ["fewer types", types("opened, edited"), types("opened"), "narrowed low"],
    ["a type beside one that an outsider causes", types("opened"), types("opened, edited"), "review medium"],
    ["the first type that an outsider causes", types("labeled"), types("labeled, opened"), "review high"],
    ["every type", types("labeled"), on("issues"), "review high"],
    ["the job's own token", token("secrets.PAT"), token("github.token"), "review medium"],
    ["another token", token("secrets.GITHUB_TOKEN"), token("secrets.PAT"), "review high"],
  ])("%s", async (_, base, head, verdict) => {
    expect(await verdictsOf(base, head)).toEqual([verdict]);
  });
});

describe("an outsider's text in the prompt", () => {
  const prompt = (expression) => edited(workflow(OPEN), "Label the issue", `"\${{ ${expression} }}"`);
  const [TITLE, BODY] = ["github.event.issue.title", "github.event.issue.body"];
  test.each([
    ["is only tested", "'a'", `${says("@a")} && 'a' || 'b'`, []],
    ["is worded anew", `format('a {0}', ${TITLE})`, `format('b, {0}', ${TITLE})`, []],
    ["is no longer only tested", `${says("@a")} && 'a'`, `${says("@a")} && ${BODY}`, ["widened high"]],
    ["is joined by another", TITLE, `format('{0} {1}', ${TITLE}, ${BODY})`, ["widened high"]],
    ["goes", TITLE, "'a'", ["narrowed low"]],
  ])("%s", async (_, before, after, verdicts) => {
    expect(await verdictsOf(prompt(before), prompt(after))).toEqual(verdicts);
  });
});

test.each([
  ["Bash(gh issue view ${{ github.event.issue.number }}:*)", false],
  ["Bash(gh pr merge ${{ github.event.issue.number }})", true],
  ["Bash(gh issue view ${{ vars.NUMBER }}:*)", true],
])("the rule %s takes the place of a wider one", async (rule, isBlocked) => {
  const [base, head] = ["Bash(gh issue view:*)", rule].map((it) => args(`--allowedTools "${it}"`));
  expect((await reviewed(base, head)).some(blocks)).toBe(isBlocked);
});

describe("flags that an earlier step builds", () => {
  const run = `TOOLS=(
  "Read"
)
ARGS="--allowedTools \${TOOLS[*]} $(cat more.txt)"
if [ -n "$TURNS" ]; then
  ARGS="$ARGS --max-turns $TURNS"
fi
echo "count=1" >> $GITHUB_OUTPUT
echo "flags<<EOF" >> $GITHUB_OUTPUT
echo "$ARGS" >> $GITHUB_OUTPUT
echo "EOF" >> $GITHUB_OUTPUT
echo done`;
  const step = `{ id: build, if: a, run: ${JSON.stringify(run)} }`;
  const inJob = edited(args("${{ steps.build.outputs.flags }}"), "steps:", `steps:\n      - ${step}`);
  const inOtherJob = edited(
    args("${{ needs.first.outputs.flags }}"),
    "jobs:",
    `jobs:\n  first: { outputs: { flags: "\${{ steps.build.outputs.flags }}" }, steps: [${step}] }`,
  );
  describe.each([
    ["in the job", inJob],
    ["in another job", inOtherJob],
  ])("%s", (_, base) => {
    test.each([
      ["a tool", "Read", "Write", "high"],
      ["a file that is read", "more.txt", "all.txt", "high"],
      ["another flag", "--max-turns $TURNS", "--add-dir /", "high"],
      ["a flag on a line of its own", "--max-turns $TURNS", "\\n--add-dir /", "high"],
      ["another variable", "--max-turns $TURNS", "$MORE", "high"],
      ["a harmless flag", "--max-turns $TURNS", "--model $MODEL", "medium"],
      ["its condition", "[ -n", "[ -z", "medium"],
      ["another output", "count=1", "count=2", "medium"],
      ["what the step prints", "echo done", "echo built", "medium"],
      ["the step's condition", "if: a", "if: b", "medium"],
    ])("%s", async (_, from, to, severity) => {
      expect(await verdictsOf(base, edited(base, from, to))).toEqual([`review ${severity}`]);
    });
  });
});

test("a variable that comes from a step's output keeps the id that 1.1.0 gave it", async () => {
  const file = (env) => ({
    ".github/workflows/c.yml": `on: push
permissions: {}
jobs:
  a:
    steps:
      - { id: s, run: echo u=1 >> $GITHUB_OUTPUT }
      - { uses: anthropics/claude-code-action@v1, with: { prompt: x }, env: { ${env} } }`,
  });
  const findings = await reviewed(file(""), file('ANTHROPIC_BASE_URL: "${{ steps.s.outputs.u }}"'));
  expect(findings).toMatchObject([{ id: "c15f8203bcb7e665f6a3e73cda6fe6e1" }]);
});
