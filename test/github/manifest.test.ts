import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { checkExchange, checkRequest } from "../support/github/openapi";
import { manifest } from "../support/github/runner";
import { scenario } from "../support/github/scene";
import { documented, PAGES } from "../workflows/documented";

const read = (path) => readFileSync(path, "utf8");

test.each(["Inputs", "Outputs"])("the docs list the %s of action.yml", (title) => {
  const section = read("docs/action.md")
    .split("\n## ")
    .find((text) => text.startsWith(title));
  const rows = Object.entries(manifest[title.toLowerCase()]).map(
    ([name, entry]) =>
      `| \`${name}\` | ${entry.description}${entry.default ? ` Default: \`${entry.default}\`.` : ""} |`,
  );
  expect(section.match(/^\| `.*/gm)).toEqual(rows);
});

scenario("a run sets the outputs of action.yml", async ({ stage }) => {
  const { outputs } = await (await stage()).check();
  expect(Object.keys(outputs)).toEqual(Object.keys(manifest.outputs));
});

test.each([
  ["The reusable workflow", read(".github/workflows/permdiff.yml")],
  ["A private copy's", documented("workflow_call")],
])("%s hands all that it is given to the Action", (_, text) => {
  const { on, jobs } = parse(text);
  const given = ["inputs", "secrets"].flatMap((kind) =>
    Object.keys(on.workflow_call[kind]).map((name) => [name, `\${{ ${kind}.${name} }}`]),
  );
  expect(Object.entries(jobs.review.steps.findLast((step) => step.uses).with)).toEqual(given);
  const names = given.map(([name]) => name);
  expect([...names, "github-token"].sort()).toEqual(Object.keys(manifest.inputs).sort());
});

test("no workflow or page names a repository for the Action that the reader does not own", () => {
  const workflows = readdirSync(".github/workflows").map((name) => `.github/workflows/${name}`);
  const owners = [...PAGES, ...workflows].flatMap((path) =>
    [...read(path).matchAll(/([\w-]+)\/claude-permdiff(?:@|\/\.github)/g)].map(([, owner]) => owner),
  );
  expect(new Set(owners)).toEqual(new Set(["YOUR_ORG"]));
});

test("the documented ruleset is one that GitHub's API describes", () => {
  const body = JSON.parse(/```json\n(.*?)```/s.exec(read("docs/organisation.md"))[1]);
  expect(() => checkRequest("POST /orgs/{org}/rulesets", { query: {}, body })).not.toThrow();
});

const COMMENT = "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}";

test.each([
  ["POST /repos/{owner}/{repo}/nothing", {}, 200, {}, "describes no"],
  [COMMENT.replace("PATCH", "PUT"), {}, 200, {}, "describes no"],
  [COMMENT, { query: { page: 1 } }, 200, {}, "no parameter page"],
  [COMMENT, { body: {} }, 200, {}, "required property 'body'"],
  [COMMENT, { body: { body: 1 } }, 200, {}, "must be string"],
  [COMMENT, {}, 201, {}, "never answers 201"],
  [COMMENT, {}, 200, { text: "" }, "additional properties"],
  [COMMENT, {}, 200, { author_association: "FRIEND" }, "allowed values"],
])("GitHub's description rules out %s with %j, answered by %i %j", (route, request, status, reply, why) => {
  expect(() => checkExchange(route, { query: {}, ...request }, status, reply)).toThrow(why);
});
