import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect as connectTo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { plain } from "../../src/base/prose";
import { connect } from "../../src/github/client";
import { listRepositories, visitRepositories } from "../../src/github/organisation";
import { PRELOAD } from "../support/github/runner";
import { StandIn } from "../support/github/server";
import { Repository } from "../support/repository";

async function start(options?) {
  const hub = await StandIn.start(options);
  onTestFinished(() => hub.stop());
  return { hub, github: await connect({ token: hub.env.GITHUB_TOKEN, url: hub.env.GITHUB_API_URL, patience: 0 }) };
}

test("visits every live repository, with shared queries, and goes on past one that fails", async () => {
  const { hub, github } = await start();
  const repository = new Repository();
  repository.commit("main", { first: "second", second: "Reached" });
  for (let index = 100; index < 220; index++) hub.host(`acme/app-${index}`, repository);
  hub.host("acme/archived", repository).archived = true;
  hub.host("acme/empty", new Repository());
  hub.faults.push({ when: /app-101\/git/, status: 451, message: "Repository access blocked" });

  const follow = async (snapshot, path) => (await snapshot.read([path])).get(path);
  const visit = async (snapshot) => follow(snapshot, await follow(snapshot, "first"));
  const results = [];
  for await (const { result, failure } of visitRepositories(github, await listRepositories(github, "acme"), visit)) {
    results.push(result ?? plain(failure));
  }
  expect(results).toEqual(["Reached", expect.stringContaining("access blocked"), ...Array(118).fill("Reached")]);
  expect(hub.requests).toHaveLength(2 + 120 + 6 * 2);
});

test("says so when there is no such organisation", async () => {
  await expect(listRepositories((await start()).github, "nobody")).rejects.toThrow("no organisation");
});

/** Runs the bundled `audit --org` on two repositories. `prepare` may return variables to set. */
async function audited(prepare, options?) {
  const { hub } = await start(options);
  const repository = new Repository();
  repository.commit("main", { ".claude/settings.json": "{}" });
  for (const name of ["acme/one", "acme/two"]) hub.host(name, repository);
  const env = { ...hub.env, ...(await prepare(hub)) };
  const args = [...PRELOAD, join(process.env.PERMDIFF_DIST, "cli.js"), "audit", "--org", "acme", "--format", "json"];
  return new Promise((resolve) =>
    execFile(process.execPath, args, { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test.each([
  ["RATE_LIMIT", false],
  ["RATE_LIMITED", true],
])("audit --org waits for %s, where Enterprise Server is %s", async (limited, enterprise) => {
  const result = await audited((hub) => void hub.faults.push({ when: /Objects/, limited }), { enterprise });
  expect(result).toMatchObject({ status: 0, stderr: expect.stringMatching(/Waiting [1-9]\d+ s/) });
});

test("audit --org reports the others when a repository is a null node, and says that one is missing", async () => {
  const change = (data) => data.repositoryOwner.repositories.nodes.unshift(null);
  const result = await audited((hub) => void hub.faults.push({ when: /Repositories/, change }));
  expect(result).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("acme/two"),
    stderr: expect.stringContaining("incomplete"),
  });
});

test("audit --org goes through the proxy", async () => {
  const tunnels = [];
  const result = await audited(async (hub) => {
    const { port } = new URL(hub.url);
    const proxy = createServer().on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connectTo(port, "127.0.0.1"))
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    // The stand-in's own address. In its usual spelling, a client goes round any proxy.
    return {
      GITHUB_API_URL: `http://[::ffff:127.0.0.1]:${port}`,
      http_proxy: `http://127.0.0.1:${proxy.address().port}`,
    };
  });
  expect([result.status, tunnels.length > 0]).toEqual([0, true]);
});
