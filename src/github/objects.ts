import DataLoader from "dataloader";
import { groupBy } from "../base/collections";
import { type GitHub, isRateLimit, type RepositoryName } from "./client";

export interface ObjectKey extends RepositoryName {
  id: string;
  /** Bytes, where they are known before the download. */
  size?: number;
}

/** What one query asks for at most, to stay well inside GitHub's ten seconds. */
const BATCH = { objects: 250, bytes: 4 * 1024 * 1024 };

function inBatches(keys: readonly ObjectKey[]): ObjectKey[][] {
  const batches: ObjectKey[][] = [];
  let bytes = 0;
  for (const key of keys) {
    const batch = batches.at(-1);
    bytes += key.size ?? 0;
    if (batch && batch.length < BATCH.objects && bytes <= BATCH.bytes) batch.push(key);
    else {
      batches.push([key]);
      bytes = key.size ?? 0;
    }
  }
  return batches;
}

type Reply<T> = Record<string, Record<string, T | null> | null>;

interface QueryError extends Error {
  status?: number;
  errors?: { type?: string }[];
  data?: Reply<never>;
}

const isMissing = ({ type }: { type?: string }): boolean => type === "NOT_FOUND" || type === "FORBIDDEN";

/** A query that takes too long ends in 5xx, or in errors that are not about a missing repository. */
const mayBeTooLarge = (error: QueryError): boolean =>
  !isRateLimit(error) && (error.errors ? !error.errors.every(isMissing) : (error.status ?? 0) >= 500);

async function query<T>(github: GitHub, selection: string, keys: ObjectKey[]): Promise<(T | undefined)[]> {
  const groups = [...groupBy(keys, ({ owner, repo }) => `${owner}/${repo}`).values()];
  const fields = groups.map((group, index) => {
    const objects = group.map(({ id }) => `o${id}: object(oid: "${id}") { ...Wanted }`);
    return `r${index}: repository(owner: "${group[0].owner}", name: "${group[0].repo}") { ${objects.join(" ")} }`;
  });
  // Only a single object is asked for again as it was. More are asked for in halves.
  const options = keys.length > 1 ? { request: { retries: 0 } } : {};
  const reply = await github
    .graphql<Reply<T>>(`query Objects { ${fields.join(" ")} } fragment Wanted on ${selection}`, options)
    .catch((error: QueryError) => {
      if (keys.length > 1 && mayBeTooLarge(error)) return undefined;
      if (error.data) return error.data;
      throw error;
    });
  if (!reply) {
    // One after the other, so that an outage ends this after a few requests.
    const half = keys.length >> 1;
    const first = await query<T>(github, selection, keys.slice(0, half));
    return [...first, ...(await query<T>(github, selection, keys.slice(half)))];
  }
  const found = new Map(
    groups.flatMap((group, index) => group.map((key) => [key, reply[`r${index}`]?.[`o${key.id}`]])),
  );
  return keys.map((key) => found.get(key) ?? undefined);
}

/**
 * Reads each git object once. Those asked for in one turn of the event loop share a query, whichever repository they are in.
 * A reply may be partial, and what it leaves out is undefined.
 */
export const objectLoader = <T>(github: GitHub, selection: string): DataLoader<ObjectKey, T | undefined, string> =>
  new DataLoader(
    async (keys) => (await Promise.all(inBatches(keys).map((batch) => query<T>(github, selection, batch)))).flat(),
    { cacheKeyFn: nameOf, batchScheduleFn: setImmediate },
  );

export const nameOf = ({ owner, repo, id }: ObjectKey): string => `${owner}/${repo}/${id}`;
