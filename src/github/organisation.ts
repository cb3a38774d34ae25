import { Failure } from "../base/failure";
import { type Prose, say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import { allPages, type GitHub, PAGE_INFO, type Page, type RepositoryName, reasonOf } from "./client";
import { Snapshots } from "./snapshots";

export interface Listed extends RepositoryName {
  /** The tip of the default branch. Absent where GitHub left the repository out of its list. */
  commit?: string;
}

type Visit<T> = { repository: Listed } & ({ result: T } | { failure: Prose });

const REPOSITORIES = `query Repositories($owner: String!, $after: String) {
  repositoryOwner(login: $owner) {
    repositories(first: 100, after: $after, ownerAffiliations: [OWNER], orderBy: { field: NAME, direction: ASC }) {
      nodes { name isArchived defaultBranchRef { target { oid } } } ${PAGE_INFO}
    }
  }
}`;

interface Node {
  name: string;
  isArchived: boolean;
  defaultBranchRef: { target: { oid: string } } | null;
}

/** By name, without the archived and the empty ones. */
export async function listRepositories(github: GitHub, owner: string): Promise<Listed[]> {
  const nodes = await allPages(async (after) => {
    type Reply = { repositoryOwner: { repositories: Page<Node> } | null };
    const { repositoryOwner } = await github.graphql<Reply>(REPOSITORIES, { owner, after });
    if (!repositoryOwner) throw new Failure(say`GitHub knows no organisation or user called ${owner}.`);
    return repositoryOwner.repositories;
  });
  return nodes.flatMap((node, index): Listed[] => {
    if (!node) return [{ owner, repo: `(number ${index + 1} by name)` }];
    const { name, isArchived, defaultBranchRef } = node;
    return defaultBranchRef && !isArchived ? [{ owner, repo: name, commit: defaultBranchRef.target.oid }] : [];
  });
}

/** Repositories that are visited in step, so that their blobs come in one query, and then forgotten. */
const GROUP = 20;

/** Costs one REST request for each repository, and a few GraphQL queries for each group. */
export async function* visitRepositories<T>(
  github: GitHub,
  repositories: readonly Listed[],
  visit: (snapshot: Snapshot) => Promise<T>,
): AsyncGenerator<Visit<T>> {
  for (let start = 0; start < repositories.length; start += GROUP) {
    const group = repositories.slice(start, start + GROUP);
    const snapshots = new Snapshots(github);
    const snapshotOf = async (repository: Listed): Promise<Snapshot> => {
      if (!repository.commit) throw new Failure(say`GitHub left this repository out of its list. Run this again.`);
      return snapshots.of(repository, repository.commit);
    };
    await Promise.allSettled(group.map(snapshotOf));
    yield* await Promise.all(
      group.map((repository) =>
        snapshotOf(repository)
          .then(visit)
          .then(
            (result) => ({ repository, result }),
            (error) => ({ repository, failure: reasonOf(error) }),
          ),
      ),
    );
  }
}
