import type { ThrottlingOptions } from "@octokit/plugin-throttling";
import type { Octokit } from "@octokit/rest";
import { Failure } from "../base/failure";
import { type Prose, say } from "../base/prose";

export type GitHub = Octokit;
export type RepositoryName = { owner: string; repo: string };

interface Connection {
  token: string;
  /** The root of the REST API. Octokit derives the GraphQL address from it. */
  url?: string;
  /** The longest wait for a rate limit to lift, in seconds. */
  patience: number;
  onWait?: (notice: Prose) => void;
}

// The plugin counts each GraphQL query as a write and holds writes seconds apart. A run makes only a few real ones.
const UNPACED = { key: () => ({ schedule: async () => {} }) } as unknown as ThrottlingOptions["write"];

/** For one attempt at a request, with its reply. GitHub itself gives up after ten seconds. */
const TIME_LIMIT_MS = 30_000;

/** Octokit hands over a reply that broke off as text, and its paginator takes that for an empty list. */
function wholeReplies({ hook }: Pick<GitHub, "hook">): void {
  hook.after("request", (response, request) => {
    if (response.status !== 200 || typeof response.data !== "string") return;
    throw Object.assign(new Error("an incomplete reply"), { status: 500, request, response });
  });
}

/**
 * GraphQL reports a rate limit with the status 200, and under two names.
 * The throttling plugin knows one of them, and only at github.com's path. It knows this form everywhere.
 */
function rateLimitsAsRefusals({ hook }: Pick<GitHub, "hook">): void {
  hook.after("request", (response, request) => {
    if (!response.data?.errors?.some(({ type = "" }) => type.startsWith("RATE_LIMIT"))) return;
    const headers = { ...response.headers, "x-ratelimit-remaining": "0" };
    throw Object.assign(new Error("API rate limit exceeded"), {
      status: 403,
      request,
      response: { ...response, headers },
    });
  });
}

export async function connect({ token, url, patience, onWait }: Connection): Promise<GitHub> {
  const [{ defaults }, { Octokit }, { retry }, { throttling }] = await Promise.all([
    import("@actions/github/lib/utils"),
    import("@octokit/rest"),
    import("@octokit/plugin-retry"),
    import("@octokit/plugin-throttling"),
  ]);
  function waits(seconds: number, _request: unknown, _client: unknown, retries: number): boolean {
    if (seconds > patience || retries >= 3) return false;
    onWait?.(say`Waiting ${seconds} s for GitHub's rate limit to lift.`);
    return true;
  }
  // The toolkit's fetch obeys `https_proxy` and `no_proxy`, and Node's own does not.
  const fetch = (address: string, options: RequestInit): Promise<Response> =>
    defaults.request?.fetch(address, { ...options, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  const ignore = (): void => {};
  // Octokit would log each failed request raw. Those that matter are reported through `reasonOf`.
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  return new (Octokit.plugin(wholeReplies, rateLimitsAsRefusals, retry, throttling))({
    auth: token,
    baseUrl: url || undefined,
    userAgent: "claude-permdiff",
    log,
    request: { fetch, log },
    throttle: { onRateLimit: waits, onSecondaryRateLimit: waits, write: UNPACED, notifications: UNPACED },
  });
}

interface ApiError extends Error {
  status?: number;
  request?: { method?: string; url?: string };
}

export const isRateLimit = (error: ApiError): boolean => /rate limit/i.test(error.message);

/** Whether GitHub refused with one of these statuses. A rate limit shares 403, but says nothing about the request. */
export const refused = (error: unknown, ...statuses: number[]): boolean =>
  statuses.includes((error as ApiError).status ?? 0) && !isRateLimit(error as ApiError);

/** For `.catch`, where a refusal is an answer. */
export const unless =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!refused(error, ...statuses)) throw error;
  };

export function reasonOf(thrown: unknown): Prose {
  if (thrown instanceof Failure) return thrown.reason;
  const error = thrown as ApiError;
  if (isRateLimit(error)) return say`GitHub's rate limit for this token is used up. Run this again later.`;
  if (!error.request) return say`This is a bug in claude-permdiff: ${error.stack ?? String(error)}`;
  const { method = "POST", url = "/graphql" } = error.request;
  const advice = /not accessible/i.test(error.message)
    ? say`The token needs ${"contents: read"} and, for a pull request, ${"pull-requests: read"}.`
    : (error.status ?? 0) >= 500
      ? say`Run this again once GitHub answers.`
      : say`Check the name, and that the token may read it.`;
  return say`The request ${`${method} ${url}`} failed with ${error.message}. ${advice}`;
}

export interface Page<T> {
  /** GitHub gives null for one that it could not read. */
  nodes: (T | null)[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** Every node of a GraphQL connection. `first` is its first page, if that came with another query. */
export async function allPages<T>(
  read: (after: string | null) => Promise<Page<T>>,
  first?: Page<T>,
): Promise<(T | null)[]> {
  let page = first ?? (await read(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await read(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}
