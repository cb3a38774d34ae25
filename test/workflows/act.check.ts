// Runs the documented workflows under act, on this machine and against the stand-in, with no Docker and no network.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect } from "vitest";
import { released } from "../released/examples";
import { agent } from "../support/files";
import { described, finish, mergeBox, queueRun } from "../support/github/runs";
import { allowing, POLICY, SAFE, scenario, WIDER } from "../support/github/scene";
import { Repository, scratchFolder } from "../support/repository";
import { documented, workflowsIn } from "./documented";

const WORKFLOW = ".github/workflows/claude-permdiff.yml";

const REUSABLE = ".github/workflows/permdiff.yml";
const SHIPPED = readFileSync(REUSABLE, "utf8");

const composite = (command) =>
  `name: Stub\ndescription: Stub\ninputs: { repository: {}, ref: {}, path: {} }\nruns:\n  using: composite\n  steps:\n    - shell: bash\n      run: ${command}\n`;

/** The reader's copy has another name. */
const renamed = (text) => text.replaceAll("YOUR_ORG/claude-permdiff", "acme/guard");

/** act leaves these two fields empty, so they are filled in as GitHub would. */
const AS_ON_GITHUB = SHIPPED.replaceAll("job.workflow_repository", "format('acme/guard')").replaceAll(
  "job.workflow_sha",
  "'v1'",
);

/** Folders that stand in for that copy, under both its names, and for the checkout action, as arguments for act. */
function repositories(reusable) {
  const [copy, checkout] = [scratchFolder(), scratchFolder()];
  cpSync("action.yml", join(copy, "action.yml"));
  cpSync(process.env.PERMDIFF_DIST, join(copy, "dist"), { recursive: true });
  mkdirSync(join(copy, ".github/workflows"), { recursive: true });
  writeFileSync(join(copy, REUSABLE), renamed(reusable));
  const isAsked = `test "\${{ inputs.repository }}@\${{ inputs.ref }}" = acme/guard@v1`;
  writeFileSync(join(checkout, "action.yml"), composite(`${isAsked} && cp -r ${copy} \${{ inputs.path }}`));
  return [
    `acme/guard@v1=${copy}`,
    `claude-permdiff/claude-permdiff@v1=${copy}`,
    `${/actions\/checkout@\w+/.exec(SHIPPED)}=${checkout}`,
  ].flatMap((each) => ["--local-repository", each]);
}

async function act({ hub, hosted, pull, reusable = SHIPPED, secrets = {} }, run, workflow = WORKFLOW) {
  const home = scratchFolder();
  writeFileSync(join(home, "event.json"), JSON.stringify(run.payload));
  // What act copies into the job on a checkout.
  hosted.repository.git("checkout", "--quiet", "--force", "--detach", pull.head);
  const { GITHUB_TOKEN, ...urls } = hub.env;
  const variables = { ...urls, GITHUB_REPOSITORY: hosted.name, GITHUB_RUN_ID: run.id };
  const args = [
    [run.event, "--workflows", workflow, "--eventpath", join(home, "event.json")],
    [
      "--platform",
      "ubuntu-latest=-self-hosted",
      "--container-daemon-socket",
      "-",
      "--no-cache-server",
      "--action-offline-mode",
    ],
    repositories(reusable),
    Object.entries({ GITHUB_TOKEN, ...secrets }).flatMap(([name, value]) => ["--secret", `${name}=${value}`]),
    Object.entries(variables).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ].flat();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${home}/none.sock`,
  };
  run.status = "in_progress";
  const child = spawn("act", args, { cwd: hosted.repository.folder, env });
  const [out, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  finish(run, status === 0);
  return out + errors;
}

/** Runs the event's workflow and those that it starts again. Returns the merge box. */
async function fire(scene, event = "pull_request", extra = {}) {
  queueRun(scene.hosted, event, { pull_request: scene.pull.payload(), ...extra });
  const queued = () => scene.hosted.runs.find(({ status }) => status === "queued");
  while (queued()) expect(await act(scene, queued())).toMatch(/Claude Code permissions: \d+ widened/);
  return mergeBox(scene.pull);
}

const README = { [WORKFLOW]: renamed(workflowsIn("README.md")[0]) };

scenario("the README's workflow goes red on three kinds of widening, and green on their revert", async ({ stage }) => {
  const base = { ...SAFE, ...agent("scout", "tools: Read") };
  const head = { ...allowing("Edit(/infra/**)", "Bash(git *)"), ...agent("scout", "tools: Read, Write") };
  const scene = await stage({ base, head, shared: README });
  expect(await fire(scene)).toBe("red");
  for (const cause of ["infra", "git", "scout"]) expect(scene.comments()).toEqual([expect.stringContaining(cause)]);
  scene.push(base);
  expect(await fire(scene)).toBe("green");
  expect(scene.comments()).toEqual([expect.not.stringContaining("infra")]);
});

scenario("the README's workflow is blocked, accepted by its owner and blocked again", async ({ stage }) => {
  const scene = await stage({ name: "author/shop", shared: README });
  expect(await fire(scene)).toBe("red");
  scene.pull.review("author", "COMMENTED", "/permdiff accept");
  expect(await fire(scene, "pull_request_review", { review: { state: "commented" } })).toBe("green");
  scene.push(WIDER);
  expect(await fire(scene)).toBe("red");
});

/** A caller of the reusable workflow. Its own action leaves a trace if it ever runs. */
async function calling(stage, reusable) {
  const trace = join(scratchFolder(), "ran");
  const own = composite(`touch ${trace}`);
  const caller = renamed(documented("permdiff.yml@"));
  const scene = await stage({ shared: { [WORKFLOW]: caller, "action.yml": own, ".claude-permdiff/action.yml": own } });
  const policies = scene.hub.host("acme/policies", new Repository());
  policies.repository.commit("main", { "claude.yml": "approvers: [auditor]\n" });
  return { ...scene, reusable, trace };
}

scenario.for([
  ["public", AS_ON_GITHUB],
  ["private", documented("workflow_call")],
])("a renamed %s copy of the reusable workflow is blocked, approved and blocked again", async ([, text], { stage }) => {
  const scene = await calling(stage, text);
  expect(await fire(scene)).toBe("red");
  scene.pull.review("auditor");
  expect(await fire(scene, "pull_request_review", { review: { state: "approved" } })).toBe("green");
  scene.push(WIDER);
  expect(await fire(scene)).toBe("red");
  expect(scene.comments()).toEqual([expect.stringContaining("deploy")]);
  expect(existsSync(scene.trace)).toBe(false);
});

scenario("the reusable workflow fails, and runs nothing else, where it cannot fetch its Action", async ({ stage }) => {
  const scene = await calling(stage, SHIPPED);
  const run = queueRun(scene.hosted, "pull_request", { pull_request: scene.pull.payload() });
  expect(await act(scene, run)).toContain("could not fetch its Action");
  expect([run.conclusion, scene.hub.requests, existsSync(scene.trace)]).toEqual(["failure", [], false]);
});

describe("unchanged from the docs of 1.0.0", () => {
  /** The organisation's policy of those docs, in the repository that their workflows name. */
  function hostPolicy({ hub }, isPrivate) {
    const policies = Object.assign(hub.host("acme/policies", new Repository()), { private: isPrivate });
    policies.repository.commit("main", { "claude.yml": released("organisation-policy") });
    hub.teams["acme/security"] = { auditor: "active" };
  }

  scenario("the README's workflow and policy block until the listed approver approves", async ({ stage }) => {
    const scene = await stage({
      shared: { [WORKFLOW]: released("readme-workflow"), [POLICY]: released("readme-policy") },
    });
    scene.pull.review("maintainer");
    expect(await fire(scene)).toBe("red");
    expect(scene.comments()).toEqual([expect.stringContaining("octocat")]);
    scene.pull.review("octocat");
    expect(await fire(scene, "pull_request_review", { review: { state: "approved" } })).toBe("green");
  });

  scenario("the caller reads a private policy, and sees a team's approval", async ({ stage }) => {
    const secrets = { PERMDIFF_POLICY_TOKEN: "organisation-token", PERMDIFF_TEAM_TOKEN: "organisation-token" };
    const scene = {
      ...(await stage({ shared: { [WORKFLOW]: released("caller-workflow") } })),
      secrets,
      reusable: AS_ON_GITHUB,
    };
    hostPolicy(scene, true);
    expect(await fire(scene)).toBe("red");
    expect(scene.comments()).toEqual([expect.stringContaining("acme/security")]);
    scene.pull.review("auditor");
    expect(await fire(scene, "pull_request_review", { review: { state: "approved" } })).toBe("green");
  });

  scenario("the companion comments for a fork", async ({ stage }) => {
    const companion = ".github/workflows/companion.yml";
    const scene = await stage({ shared: { [companion]: released("companion-workflow") } });
    hostPolicy(scene, false);
    const { run } = await scene.check({ token: "fork-token" });
    expect(scene.comments()).toEqual([]);
    const own = queueRun(scene.hosted, "workflow_run", { workflow_run: described(run) });
    await act(scene, own, companion);
    expect([own.conclusion, scene.comments()]).toEqual(["success", [expect.stringContaining("infra")]]);
  });
});
