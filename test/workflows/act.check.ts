// Runs the documented workflows under act, on this machine and against the stand-in, with no Docker and no network.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { agent } from "../support/files";
import { finish, queueRun } from "../support/github/runs";
import { allowing, SAFE, scenario, WIDER } from "../support/github/scene";
import { Repository, scratchFolder } from "../support/repository";
import { workflowsIn } from "./documented";

const WORKFLOW = ".github/workflows/claude-permdiff.yml";

async function act({ hub, hosted, pull }, run) {
  const [released, home] = [scratchFolder(), scratchFolder()];
  for (const path of ["action.yml", ".github"]) cpSync(path, join(released, path), { recursive: true });
  cpSync(process.env.PERMDIFF_DIST, join(released, "dist"), { recursive: true });
  writeFileSync(join(home, "event.json"), JSON.stringify(run.payload));
  // What act copies into the job on a checkout.
  hosted.repository.git("checkout", "--quiet", "--force", "--detach", pull.head);
  const { GITHUB_TOKEN, ...urls } = hub.env;
  const variables = { ...urls, GITHUB_REPOSITORY: hosted.name, GITHUB_RUN_ID: run.id };
  const args = [
    [run.event, "--workflows", WORKFLOW, "--eventpath", join(home, "event.json")],
    [
      "--platform",
      "ubuntu-latest=-self-hosted",
      "--container-daemon-socket",
      "-",
      "--no-cache-server",
      "--action-offline-mode",
    ],
    ["--local-repository", `claude-permdiff/claude-permdiff@v1=${released}`],
    // act resolves even a step that it skips, and would go to the network for this one.
    [
      "--local-repository",
      `${/actions\/checkout@\w+/.exec(readFileSync(".github/workflows/permdiff.yml", "utf8"))}=${released}`,
    ],
    ["--secret", `GITHUB_TOKEN=${GITHUB_TOKEN}`],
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
  expect(out + errors).toMatch(/Claude Code permissions: \d+ widened/);
  return run;
}

const fire = (scene, event = "pull_request", extra = {}) =>
  act(scene, queueRun(scene.hosted, event, { pull_request: scene.pull.payload(), ...extra }));

scenario("the README's workflow goes red on three kinds of widening, and green on their revert", async ({ stage }) => {
  const base = { ...SAFE, ...agent("scout", "tools: Read") };
  const head = { ...allowing("Edit(/infra/**)", "Bash(git *)"), ...agent("scout", "tools: Read, Write") };
  const scene = await stage({ base, head, shared: { [WORKFLOW]: workflowsIn("README.md")[0] } });
  expect((await fire(scene)).conclusion).toBe("failure");
  expect(scene.comments()).toEqual([expect.stringMatching(/Now skips approval.*New write paths.*Subagent tools/s)]);
  scene.push(base);
  expect((await fire(scene)).conclusion).toBe("success");
  expect(scene.comments()).toEqual([expect.not.stringContaining("infra")]);
});

scenario(
  "a caller of the reusable workflow is blocked, approved and blocked again, and its own action never runs",
  async ({ stage }) => {
    const trace = join(scratchFolder(), "ran");
    const ownAction = `name: Own\ndescription: Own\nruns:\n  using: composite\n  steps:\n    - { shell: bash, run: touch ${trace} }\n`;
    const [caller] = workflowsIn("docs/organisation.md");
    const scene = await stage({
      shared: { [WORKFLOW]: caller, "action.yml": ownAction, ".claude-permdiff/action.yml": ownAction },
    });
    scene.hub
      .host("acme/policies", new Repository())
      .repository.commit("main", { "claude.yml": "approvers: [auditor]\n" });

    const gate = await fire(scene);
    expect(gate.conclusion).toBe("failure");
    scene.pull.review("auditor");
    expect((await fire(scene, "pull_request_review", { review: { state: "approved" } })).conclusion).toBe("success");
    expect(gate.status).toBe("queued");
    expect((await act(scene, gate)).conclusion).toBe("success");
    scene.push(WIDER);
    expect((await fire(scene)).conclusion).toBe("failure");
    expect(scene.comments()).toEqual([expect.stringContaining("deploy")]);
    expect(existsSync(trace)).toBe(false);
  },
);
