import { expect } from "vitest";
import { mergeBox } from "../support/github/runs";
import { BLOCKED, POLICY, scenario, WIDE, WIDER } from "../support/github/scene";

const ACCEPT = "/permdiff accept";
const PERSONAL = { name: "author/shop" };
const QUIET = { inputs: { comment: "false" } };
const policy = (text) => ({ shared: { [POLICY]: `${text}\n` } });
const SELF_APPROVAL = policy("self-approval: true");

scenario(
  "an owner is told how to accept, passes by it, and is blocked again when the grant grows",
  async ({ stage }) => {
    const { pull, push, check, reviewed, settle, comments } = await stage(PERSONAL);
    await check();
    expect(comments()).toEqual([expect.stringMatching(/To pass:.*\/permdiff accept/)]);
    pull.review("author", "COMMENTED", `The release agent needs it.\r\n\r\n${ACCEPT}\r\n`);
    await reviewed("commented");
    await settle();
    expect([mergeBox(pull), pull.inline]).toEqual(["green", []]);
    push({ ...WIDE, "notes.md": "More" });
    pull.review("author", "COMMENTED", "Tidied up");
    expect((await check()).passed).toBe(true);
    push(WIDER);
    expect(await check()).toMatchObject({ passed: false, outputs: { blocking: "1", approved: "1" } });
  },
);

scenario("nobody is told to accept where it would not count", async ({ stage }) => {
  expect((await (await stage()).check(QUIET)).summary).not.toMatch(/To pass:.*\/permdiff accept/);
});

scenario.for([
  ["the repository's policy", SELF_APPROVAL, {}],
  ["a policy that names approvers too", policy("{ self-approval: true, approvers: [maintainer] }"), {}],
  ["the organisation's policy", {}, { policy: "self-approval: true" }],
])("a writer may accept under %s", async ([, options, inputs], { stage }) => {
  const { pull, check } = await stage(options);
  pull.review("author", "COMMENTED", ACCEPT);
  expect((await check({ inputs })).outputs).toMatchObject({ blocked: "false", approved: "1" });
});

scenario.for([
  ["in an organisation's repository", {}],
  ["in somebody else's repository", { name: "maintainer/shop" }],
  ["where the policy names approvers", { ...PERSONAL, ...policy("approvers: [maintainer]") }],
  ["where the policy rules it out", { ...PERSONAL, ...policy("self-approval: false") }],
  ["where only the change allows it", { head: { ...WIDE, ...SELF_APPROVAL.shared } }],
  ["against the organisation's policy", { ...SELF_APPROVAL, inputs: { policy: "fail-on: high" } }],
  ["for what the policy forbids", { ...PERSONAL, ...policy('forbid: ["Edit(/infra/**)"]') }],
  ["without write access", SELF_APPROVAL, ({ hosted }) => hosted.writers.shift()],
  ["from another than the author", SELF_APPROVAL, (_, review) => Object.assign(review, { by: "colleague" })],
  ["when another wrote it in", PERSONAL, (_, review) => Object.assign(review, { editedBy: "colleague" })],
  ["after a change of base", PERSONAL, ({ pull }) => pull.retarget("main")],
  ...[`> ${ACCEPT}`, `Should I ${ACCEPT}?`, `${ACCEPT}able`, `\`\`\`\n${ACCEPT}\n\`\`\``, `<!--\n${ACCEPT}\n-->`].map(
    (body) => [`as ${JSON.stringify(body)}`, PERSONAL, (_, review) => Object.assign(review, { body })],
  ),
])("it does not count %s", async ([, { inputs, ...options }, happen], { stage }) => {
  const scene = await stage(options);
  const review = scene.pull.review("author", "COMMENTED", ACCEPT);
  happen?.(scene, review);
  expect(await scene.check({ inputs: { comment: "false", ...inputs } })).toMatchObject(BLOCKED);
});

scenario("an owner may approve what they pushed to another's pull request", async ({ stage }) => {
  const { pull, check } = await stage({ name: "maintainer/shop", by: "maintainer" });
  pull.review("maintainer");
  expect((await check(QUIET)).passed).toBe(true);
});
