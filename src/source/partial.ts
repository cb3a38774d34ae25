import { MissingObject, type Snapshot } from "./snapshot";

interface PartialRead {
  contents: Map<string, Buffer>;
  /** The paths whose content the clone lacks. */
  missing: string[];
}

/** As `snapshot.bytes`, but a partial clone is no error. A read that fails is repeated in halves. */
export async function readWhatIsThere(snapshot: Snapshot, paths: string[]): Promise<PartialRead> {
  try {
    return { contents: await snapshot.bytes(paths), missing: [] };
  } catch (error) {
    if (!(error instanceof MissingObject)) throw error;
    if (paths.length === 1) return { contents: new Map(), missing: paths };
    const half = paths.length >> 1;
    const first = await readWhatIsThere(snapshot, paths.slice(0, half));
    const second = await readWhatIsThere(snapshot, paths.slice(half));
    return {
      contents: new Map([...first.contents, ...second.contents]),
      missing: [...first.missing, ...second.missing],
    };
  }
}
