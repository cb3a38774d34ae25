// A stand-in for GitHub on loopback, over real git repositories, with the limits that GitHub documents.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { answerQuery } from "./graphql";
import { checkExchange } from "./openapi";
import { found, Refusal, ROUTES } from "./rest";
import { Hosted } from "./state";

export const BOT = "github-actions[bot]";
const READ = ["contents: read", "pull-requests: read", "actions: read"];

const MATCHERS = Object.keys(ROUTES).map((route) => [
  route,
  new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
]);

export class StandIn {
  /** `checked` holds every exchange to GitHub's published descriptions. `enterprise` serves Enterprise Server's paths. */
  static async start({ latency = 0, checked = true, enterprise = false } = {}) {
    const hub = Object.assign(new StandIn(), { latency, checked });
    await once(hub.server.listen(0, "127.0.0.1"), "listening");
    hub.url = `http://127.0.0.1:${hub.server.address().port}`;
    hub.roots = enterprise ? { rest: "/api/v3", graphql: "/api/graphql" } : { rest: "", graphql: "/graphql" };
    hub.env = {
      GITHUB_SERVER_URL: hub.url,
      GITHUB_API_URL: hub.url + hub.roots.rest,
      GITHUB_GRAPHQL_URL: hub.url + hub.roots.graphql,
      GITHUB_TOKEN: "workflow-token",
    };
    return hub;
  }

  server = createServer((request, response) => this.serve(request, response));
  repositories = new Map();
  /** `{ "org/team": { login: "active" | "pending" } }` */
  teams = {};
  tokens = {
    "workflow-token": { login: BOT, permissions: [...READ, "pull-requests: write", "actions: write"] },
    "fork-token": { login: BOT, permissions: READ },
    "organisation-token": {
      login: "org-app[bot]",
      permissions: ["contents: read", "members: read"],
      readsPrivate: true,
    },
  };
  limits = { treeEntries: 100_000, treeBytes: 7_000_000, concurrent: 100, diffFiles: Infinity, objects: Infinity };
  /** What is left of the hour's allowance. */
  allowance = { rest: 1000, graphql: 1000 };
  /** Each as "GET /path", or "POST /graphql QueryName". */
  requests = [];
  blobsRead = [];
  /**
   * `{ when, times = 1, skip = 0 }` and what then happens: `before()` runs first, and `status` (with `message` and
   * `headers`) is the reply. With `applied`, the request takes effect all the same. With `cut`, the connection
   * is dropped after that many bytes of the reply. With `stall`, it stays open and silent after that many.
   * `errors` is a query's whole reply, and `change(data)` edits the usual one.
   * `limited` is the type of a rate limit that lifts in two minutes.
   */
  faults = [];
  /** Exchanges that GitHub's descriptions rule out. `stop` throws the first. */
  violations = [];
  active = 0;

  host(name, repository) {
    return this.repositories.set(name, new Hosted(name, repository)).get(name);
  }

  find(name, token) {
    const hosted = this.repositories.get(name.toLowerCase());
    return hosted?.private && !token.readsPrivate ? undefined : hosted;
  }

  async stop() {
    this.server.closeAllConnections();
    await once(this.server.close(), "close");
    if (this.violations.length > 0) throw this.violations[0];
  }

  /** Holds each reply until `child` can do nothing without one. Returns the requests of each such round. */
  answerInRounds(child) {
    const [rounds, start] = [[], this.requests.length];
    this.held = [];
    child.on("close", () => Object.assign(this, { held: undefined }));
    child.on("message", ({ sent, answered }) => {
      if (answered !== rounds.flat().length || sent === answered || sent !== answered + this.held?.length) return;
      rounds.push(this.requests.slice(start + answered));
      for (const release of this.held.splice(0)) release();
    });
    return rounds;
  }

  async serve(request, response) {
    this.active++;
    const headers = { "content-type": "application/json; charset=utf-8" };
    const [{ status, body, cut, stall }] = await Promise.all([
      this.answer(request, headers).catch((error) => {
        if (!(error instanceof Refusal)) this.violations.push(error);
        Object.assign(headers, error.headers);
        return { status: error.status ?? 400, body: { message: error.message } };
      }),
      sleep(this.latency),
    ]);
    if (this.held) await new Promise((release) => this.held.push(release));
    this.active--;
    const bytes = cut ?? stall;
    const breakOff = () => (cut === undefined ? this.onStall() : response.destroy());
    if (bytes === undefined) response.writeHead(status, headers).end(JSON.stringify(body));
    else if (bytes === 0) breakOff();
    else response.writeHead(status, headers).write(JSON.stringify(body).slice(0, bytes), breakOff);
  }

  async answer(incoming, headers) {
    const url = new URL(incoming.url, this.url);
    const body = JSON.parse((await text(incoming)) || "null");
    const api = url.pathname === this.roots.graphql ? "graphql" : "rest";
    if (api === "rest" && !url.pathname.startsWith(this.roots.rest)) throw new Error(`${url.pathname} is not the API`);
    const line =
      api === "graphql"
        ? `POST /graphql ${/query (\w+)/.exec(body.query)[1]}`
        : `${incoming.method} ${url.pathname.slice(this.roots.rest.length)}`;
    this.requests.push(line);

    const token = this.tokens[incoming.headers.authorization?.split(" ")[1]];
    if (!token) throw new Refusal(401, "Bad credentials");
    if (this.active > this.limits.concurrent) throw new Refusal(403, "You have exceeded a secondary rate limit.");
    const fault = this.faultFor(line);
    const left = fault?.limited ? -1 : --this.allowance[api];
    const reset = Math.ceil(Date.now() / 1000) + (fault?.limited ? 120 : 3600);
    Object.assign(headers, { "x-ratelimit-remaining": Math.max(left, 0), "x-ratelimit-reset": reset });
    if (left < 0) {
      const message = "API rate limit exceeded";
      if (api === "rest") throw new Refusal(403, message);
      return { status: 200, body: { errors: [{ type: fault?.limited ?? "RATE_LIMITED", message }] } };
    }
    // GitHub gives up on a query after ten seconds.
    if (body?.query?.match(/object\(/g)?.length > this.limits.objects) throw new Refusal(502, "Timed out");
    function needs(permission) {
      if (!token.permissions.includes(permission)) throw new Refusal(403, "Resource not accessible by integration");
    }
    const request = { hub: this, token, needs, body, query: Object.fromEntries(url.searchParams) };
    const carryOut = async () =>
      api === "rest" ? this.route(line, request, url, headers) : { status: 200, body: await answerQuery(request) };

    await fault?.before?.();
    if (fault?.errors) return { status: 200, body: { data: null, errors: fault.errors } };
    if (fault?.status) {
      if (fault.applied) await carryOut();
      throw new Refusal(fault.status, fault.message ?? "Server Error", fault.headers);
    }
    const reply = await carryOut();
    fault?.change?.(reply.body.data);
    return { ...reply, cut: fault?.cut, stall: fault?.stall };
  }

  faultFor(line) {
    const matching = this.faults.filter(({ when }) => when.test(line));
    for (const fault of matching) fault.seen = (fault.seen ?? 0) + 1;
    return matching.find(({ seen, skip = 0, times = 1 }) => seen > skip && seen <= skip + times);
  }

  async route(line, request, url, headers) {
    const [route, matcher] = MATCHERS.find(([, candidate]) => candidate.test(line)) ?? [];
    if (!route) throw new Error(`The stand-in has no route for ${line}`);
    const params = Object.fromEntries(
      Object.entries(matcher.exec(line).groups).map(([name, value]) => [name, decodeURIComponent(value)]),
    );
    const hosted = params.repo && found(this.find(`${params.owner}/${params.repo}`, request.token));
    const [permission, status, handle] = ROUTES[route];
    request.needs(permission);
    function page(all) {
      const [size, number] = [Math.min(request.query.per_page ?? 30, 100), Number(request.query.page ?? 1)];
      url.searchParams.set("page", number + 1);
      if (number * size < all.length) headers.link = `<${url}>; rel="next"`;
      return all.slice((number - 1) * size, number * size);
    }
    const reply = await handle({ ...request, hosted, params, page });
    return { status, body: this.checked ? checkExchange(route, request, status, reply) : reply };
  }
}
