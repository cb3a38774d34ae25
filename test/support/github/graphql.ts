// Queries run against GitHub's own schema, which checks both them and the replies.
import { isUtf8 } from "node:buffer";
import { schema as published } from "@octokit/graphql-schema";
import { buildClientSchema, execute, parse, validate } from "graphql";
import { once } from "../../../src/base/collections";

const schema = once(() => buildClientSchema(published.json));

/** A connection. Its cursor is an index. */
const paged = (select) => (args) => {
  if (!(args.first >= 1 && args.first <= 100)) throw new Error("A connection needs `first`, from 1 to 100.");
  const [all, start] = [select(args), Number(args.after ?? 0)];
  const end = start + args.first;
  return { nodes: all.slice(start, end), pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } };
};

const commit = (git, oid) =>
  oid && { __typename: "Commit", oid, parents: paged(() => git.parents(oid).map((id) => commit(git, id))) };
const actor = (login) =>
  login && { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
/** `acme` is an organisation, and any other owner a person. */
const ownerOf = (login) => ({ __typename: login === "acme" ? "Organization" : "User", login });
const constant = (name) => name.replace(/\B[A-Z]/g, "_$&").toUpperCase();

/** GitHub guesses a text's encoding, and gives it as UTF-8. */
function textOf(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString("utf16le", 2, 512_000);
  return bytes.subarray(0, 8000).includes(0) ? null : bytes.toString(isUtf8(bytes) ? "utf8" : "latin1", 0, 512_000);
}

async function object({ hub }, { git }, name) {
  const found = await git.objects.load(name);
  if (!found) return null;
  const { id: oid, type, bytes } = found;
  if (type === "commit") return commit(git, oid);
  if (type === "tree") {
    const entries = git.tree(oid).map(({ path, mode, type, sha, size = 0 }) => ({
      name: path,
      mode: Number.parseInt(mode, 8),
      type,
      oid: sha,
      size,
    }));
    return { __typename: "Tree", oid, entries };
  }
  hub.blobsRead.push(oid);
  return { __typename: "Blob", oid, text: textOf(bytes) };
}

function pullRequest({ token }, pull) {
  const { hosted } = pull;
  const source = pull.fork ?? hosted.name;
  const tip = once(() => hosted.tip(pull.base));
  const merge = once(() => (pull.testMerge === undefined ? hosted.git.merge(tip(), pull.head) : pull.testMerge));
  const comment = ({ id, by, body }) => ({ fullDatabaseId: String(id), body, viewerDidAuthor: by === token.login });
  const review = ({ by, editedBy, commit: oid, ...rest }) => ({
    ...rest,
    author: actor(by),
    editor: actor(editedBy),
    commit: commit(hosted.git, oid),
    authorCanPushToRepository: hosted.writers.includes(by),
  });
  return {
    number: pull.number,
    state: pull.state,
    author: actor(pull.author),
    headRefOid: pull.head,
    headRefName: pull.branch,
    headRepository: { name: source.split("/")[1], owner: ownerOf(source.split("/")[0]), nameWithOwner: source },
    mergedAt: pull.mergedAt,
    baseRefName: pull.base,
    baseRefOid: () => hosted.git.mergeBase(tip(), pull.head),
    baseRef: () => ({ target: commit(hosted.git, tip()) }),
    mergeable: () => (merge() ? "MERGEABLE" : merge() === null ? "UNKNOWN" : "CONFLICTING"),
    potentialMergeCommit: () => commit(hosted.git, merge()),
    comments: paged(() => pull.comments.map(comment)),
    reviews: paged(({ states }) => pull.reviews.filter(({ state }) => states.includes(state)).map(review)),
    reviewThreads: paged(() =>
      pull.inline.map((first) => ({ comments: paged(() => [first, ...first.replies].map(comment)) })),
    ),
    timelineItems: paged(({ itemTypes }) =>
      pull.history.filter(({ __typename }) => itemTypes.includes(constant(__typename))),
    ),
  };
}

function repository(request, hosted) {
  function pull(found) {
    request.needs("pull-requests: read");
    if (!found) throw new Error("Could not resolve to a PullRequest.");
    return pullRequest(request, found);
  }
  const defaultTip = () => request.tipOf(hosted);
  return {
    name: hosted.name.split("/")[1],
    owner: ownerOf(hosted.owner),
    isArchived: hosted.archived,
    defaultBranchRef: () => defaultTip() && { target: commit(hosted.git, defaultTip()) },
    object({ oid, expression }) {
      request.needs("contents: read");
      return object(request, hosted, oid ?? expression.replace("HEAD", defaultTip()));
    },
    pullRequest: ({ number }) => pull(hosted.pulls[number - 1]),
    pullRequests: paged(({ states, headRefName, baseRefName }) =>
      hosted.pulls
        .filter(
          ({ state, branch, base }) =>
            states.includes(state) && (headRefName ?? branch) === branch && (baseRefName ?? base) === base,
        )
        .map(pull),
    ),
    mergeQueue: {
      entries: paged(() =>
        hosted.queue.map((entry, index) => ({ position: index + 1, pullRequest: pull(entry.pull) })),
      ),
    },
  };
}

export async function answerQuery(request) {
  const { hub, token, body } = request;
  const document = parse(body.query);
  const [fault] = hub.checked ? validate(schema(), document) : [];
  if (fault) throw fault;
  const tips = new Map();
  const context = { ...request, tipOf: ({ git, tip }) => tips.get(git) ?? tips.set(git, tip()).get(git) };
  const rootValue = {
    repository({ owner, name }) {
      const hosted = hub.find(`${owner}/${name}`, token);
      if (!hosted) throw new Error(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
      return repository(context, hosted);
    },
    repositoryOwner({ login }) {
      const names = [...hub.repositories.keys()].filter((name) => name.startsWith(`${login}/`)).sort();
      const visible = names.flatMap((name) => hub.find(name, token) ?? []);
      const repositories = paged(() => visible.map((hosted) => repository(context, hosted)));
      return names.length > 0 ? { ...ownerOf(login), repositories } : null;
    },
  };
  return execute({ schema: schema(), document, rootValue, variableValues: body.variables });
}
