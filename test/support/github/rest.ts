import parseDiff from "parse-diff";
import { described, startAgain, whyNotAgain } from "./runs";
import { nextId } from "./state";

export class Refusal extends Error {
  constructor(
    public status,
    message,
    public headers = {},
  ) {
    super(message);
  }
}

export function found(value) {
  if (value == null) throw new Refusal(404, "Not Found");
  return value;
}

function checkLength(body) {
  if (Buffer.byteLength(body) > 65_536) throw new Refusal(422, "Body is too long (maximum is 65536 characters)");
}

const pullOf = ({ hosted, params }) => found(hosted.pulls[(params.pull_number ?? params.issue_number) - 1]);
const filesOf = (pull, head = pull.head) => pull.hosted.git.files(pull.hosted.tip(pull.base), head).slice(0, 3000);
const runOf = ({ hosted, params }) => found(hosted.runs.find(({ id }) => id === Number(params.run_id)));

/** `list` is "comments" or "inline". */
function commentOf({ hosted, params }, list = "comments") {
  const isIt = ({ id }) => id === Number(params.comment_id);
  const comments = found(hosted.pulls.find((pull) => pull[list].some(isIt)))[list];
  return { comments, comment: comments.find(isIt) };
}

const editing = (list) => (request) => {
  checkLength(request.body.body);
  const { id, body } = Object.assign(commentOf(request, list).comment, request.body);
  return { id, body };
};

/** A thread outlives its first comment for as long as it has replies. */
const deleting = (list) => (request) => {
  const { comments, comment } = commentOf(request, list);
  const [next, ...replies] = comment.replies ?? [];
  comments.splice(comments.indexOf(comment), 1, ...(next ? [{ ...next, replies }] : []));
};

function isInDiff(files, { path, side, line }) {
  const patch = files.find(({ filename }) => filename === path)?.patch;
  return parseDiff(patch)[0]?.chunks.some((hunk) => {
    const [start, lines] = side === "LEFT" ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines];
    return line >= start && line < start + lines;
  });
}

/** Each route with the permission that it needs, its status, and its reply. `page` cuts a list down to one page. */
export const ROUTES = {
  "GET /repos/{owner}/{repo}/git/trees/{tree_sha}": [
    "contents: read",
    200,
    ({ hub, hosted, params, query }) => {
      const all = found(hosted.git.tree(params.tree_sha, "recursive" in query));
      let bytes = 0;
      // GitHub counts each entry's URL as well.
      const tree = all.slice(0, hub.limits.treeEntries).filter(({ path }) => {
        bytes += path.length + 220;
        return !("recursive" in query) || bytes <= hub.limits.treeBytes;
      });
      return { sha: params.tree_sha, tree, truncated: tree.length < all.length };
    },
  ],
  "GET /repos/{owner}/{repo}/git/blobs/{file_sha}": [
    "contents: read",
    200,
    async ({ hosted, params }) => {
      const { id, bytes } = found(await hosted.git.objects.load(params.file_sha));
      return { sha: id, size: bytes.length, encoding: "base64", content: bytes.toString("base64") };
    },
  ],
  "GET /repos/{owner}/{repo}/git/ref/{ref}": [
    "contents: read",
    200,
    ({ hosted, params }) => ({
      ref: `refs/${params.ref}`,
      object: { type: "commit", sha: found(hosted.git.resolve(`refs/${params.ref}`)) },
    }),
  ],
  "GET /repos/{owner}/{repo}/git/matching-refs/{ref}": [
    "contents: read",
    200,
    ({ hosted, params }) =>
      hosted.queue
        .filter(({ ref }) => ref.startsWith(`refs/${params.ref}`))
        .map(({ ref, commit }) => ({ ref, object: { type: "commit", sha: commit } })),
  ],
  "GET /repos/{owner}/{repo}/contents/{path}": [
    "contents: read",
    200,
    async ({ hosted, params, query }) => {
      const { id, bytes } = found(
        await hosted.git.objects.load(`${found(hosted.git.resolve(query.ref ?? "main"))}:${params.path}`),
      );
      const content =
        bytes.length > 1 << 20
          ? { encoding: "none", content: "" }
          : { encoding: "base64", content: bytes.toString("base64") };
      return { type: "file", sha: id, size: bytes.length, path: params.path, ...content };
    },
  ],
  "GET /repos/{owner}/{repo}/compare/{basehead}": [
    "contents: read",
    200,
    ({ hub, hosted, params, query }) => {
      const commits = params.basehead.split("...");
      const sha = found(hosted.git.mergeBase(...commits));
      // Only the first page has the diff.
      if (query.page > 1) return { merge_base_commit: { sha } };
      const files = hosted.git.files(...commits);
      if (files.length > hub.limits.diffFiles)
        throw new Refusal(500, "Sorry, this diff is taking too long to generate.");
      return { merge_base_commit: { sha }, files: files.slice(0, 300) };
    },
  ],
  "GET /repos/{owner}/{repo}/activity": [
    "contents: read",
    200,
    ({ hosted, query, page }) =>
      page(
        hosted.activity
          .filter(({ ref, actor }) => ref === query.ref && (query.actor ?? actor.login) === actor.login)
          .filter(({ activity_type }) => (query.activity_type ?? activity_type) === activity_type),
      ),
  ],
  "GET /repos/{owner}/{repo}/pulls/{pull_number}/files": [
    "pull-requests: read",
    200,
    (request) => request.page(filesOf(pullOf(request))),
  ],
  "POST /repos/{owner}/{repo}/issues/{issue_number}/comments": [
    "pull-requests: write",
    201,
    (request) => {
      checkLength(request.body.body);
      const { id, body } = pullOf(request).comment(request.token.login, request.body.body);
      return { id, body };
    },
  ],
  "PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}": ["pull-requests: write", 200, editing("comments")],
  "DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}": ["pull-requests: write", 204, deleting("comments")],
  "PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}": ["pull-requests: write", 200, editing("inline")],
  "DELETE /repos/{owner}/{repo}/pulls/comments/{comment_id}": ["pull-requests: write", 204, deleting("inline")],
  "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews": [
    "pull-requests: write",
    200,
    (request) => {
      const [pull, { body, comments, event, commit_id }] = [pullOf(request), request.body];
      for (const text of [body, ...comments.map((comment) => comment.body)]) checkLength(text);
      const files = filesOf(pull, commit_id);
      if (!comments.every((comment) => isInDiff(files, comment))) throw new Refusal(422, "Line could not be resolved");
      pull.inline.push(
        ...comments.map((comment) => ({ ...comment, id: nextId(), by: request.token.login, replies: [] })),
      );
      return { body, state: pull.review(request.token.login, event === "COMMENT" ? "COMMENTED" : "PENDING").state };
    },
  ],
  "GET /orgs/{org}/teams/{team_slug}/memberships/{username}": [
    "members: read",
    200,
    ({ hub, params }) => ({
      state: found(hub.teams[`${params.org}/${params.team_slug}`]?.[params.username]),
    }),
  ],
  "GET /repos/{owner}/{repo}/actions/runs": [
    "actions: read",
    200,
    ({ hosted, query, page }) => {
      const runs = hosted.runs.filter(({ head_sha }) => head_sha === query.head_sha).toReversed();
      return { total_count: runs.length, workflow_runs: page(runs).map(described) };
    },
  ],
  "GET /repos/{owner}/{repo}/actions/runs/{run_id}": [
    "actions: read",
    200,
    async (request) => {
      await request.hub.onLook?.(runOf(request));
      return described(runOf(request));
    },
  ],
  "GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs": [
    "actions: read",
    200,
    (request) => {
      const { jobs } = runOf(request);
      return { total_count: jobs.length, jobs: request.page(jobs) };
    },
  ],
  "POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun": [
    "actions: write",
    201,
    (request) => {
      const run = runOf(request);
      const why = whyNotAgain(run);
      if (why) throw new Refusal(403, why);
      startAgain(run);
      return {};
    },
  ],
};
