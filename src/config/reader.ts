import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import type { Document } from "./document";
import { readJson } from "./json";
import { listingOf } from "./places";
import { type Found, Tree } from "./tree";
import type { Config, LoadOptions, Skipped } from "./types";

/** Held weakly, so that an entry lasts as long as some configuration uses it. */
const parsedFiles = new Map<string, WeakRef<object>>();
const forget = new FinalizationRegistry<string>((key) => parsedFiles.get(key)?.deref() ?? parsedFiles.delete(key));

const FENCE = Buffer.from("---");

/** Counted on the bytes, so that a file which is already parsed need not be decoded. */
const frontmatterLength = (content: Buffer, start: string): number =>
  start.lastIndexOf("---", 3) >= 0 ? Math.max(0, content.indexOf(FENCE, 6)) : 0;

/** How a blob starts when a checkout replaces it by other text. */
const FILTERED = /^(version https:\/\/git-lfs|\0GITCRYPT)/;

const isSkipped = (parsed: object): parsed is Skipped => "file" in parsed && "fault" in parsed;

export const emptyConfig = (snapshot: Snapshot, links: Config["links"]): Config => ({
  snapshot,
  links,
  files: [],
  settings: [],
  agents: [],
  skills: [],
  servers: [],
  plugins: [],
  launches: [],
  skipped: [],
  dropped: [],
  unreadable: [],
});

/** One pass over a tree with the files that have been fetched so far. It is final once nothing is `missing`. */
export class Reader {
  /** The configuration that `collect` is filling. */
  found: Config;
  readonly missing = new Set<string>();
  readonly tree: Tree;
  /** Whether the pass has met a limit on the whole tree. */
  isPastLimit = false;
  private files = 0;
  private frontmatter = 0;

  constructor(
    snapshot: Snapshot,
    /** `undefined` for a file that was asked for and is too large. */
    private readonly contents: ReadonlyMap<string, Buffer | undefined>,
    { isIgnored }: LoadOptions,
  ) {
    const { links } = listingOf(snapshot);
    const targets = new Map<string, string>();
    for (const link of links) {
      const target = contents.get(link);
      if (target) targets.set(link, target.toString());
    }
    this.tree = new Tree(snapshot, targets, isIgnored);
    this.found = emptyConfig(snapshot, targets);
  }

  /** A configuration of all that `fill` adds. The limits hold for all the configurations of a pass together. */
  collect(fill: () => void): Config {
    const { snapshot, links } = this.found;
    const { unreadable } = this.tree;
    this.found = emptyConfig(snapshot, links);
    unreadable.clear();
    try {
      fill();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.isPastLimit = true;
      // Any change could hide past a limit on the whole tree, so this counts as changed in every commit.
      unreadable.set(".", { path: ".", line: 1, id: snapshot.name, reason: error.reason, isPastLimit: true });
    }
    return { ...this.found, unreadable: [...unreadable.values()] };
  }

  /** Equal arguments give the same object, in any snapshot. `role` names the parser. */
  parse<S extends Found, T extends object>(
    role: string,
    source: S,
    read: (source: S, text: string) => T | Skipped,
    decode: (content: Buffer) => string = String,
  ): T[] {
    if (++this.files > LIMITS.files) throw new Failure(say`it has more than ${LIMITS.files} configuration files`);
    if (this.frontmatter > LIMITS.frontmatterBytes)
      throw new Failure(say`it has more than ${LIMITS.frontmatterBytes} bytes of frontmatter`);
    if (!this.contents.has(source.file)) {
      this.missing.add(source.file);
      return [];
    }
    if (role !== "json") this.found.files.push(source.file);
    try {
      const content = this.contents.get(source.file);
      if (content === undefined)
        throw new Failure(
          say`it is larger than ${LIMITS.fileBytes} bytes, or takes all the configuration past ${LIMITS.totalBytes}`,
        );
      const start = content.toString("latin1", 0, 32);
      if (FILTERED.test(start)) {
        return this.tree.refuse(source.path, source.id, say`Git LFS or git-crypt holds its real text`) ?? [];
      }
      this.frontmatter += frontmatterLength(content, start);
      const parsed = cached(`${role}\0${Object.values(source).join("\0")}`, () => read(source, decode(content)));
      if (!isSkipped(parsed)) return [parsed];
      this.found.skipped.push(parsed);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.tree.refuse(source.path, source.id, error.reason, { isPastLimit: true });
    }
    return [];
  }

  /** The JSON file at `path`, if there is one and it can be parsed. */
  json(path: string): Document[] {
    return this.tree.find(path).flatMap((found) =>
      this.parse<Found, Document>("json", found, ({ file }, text) => {
        const { document, fault } = readJson(file, text);
        return fault ? { file, fault } : document;
      }),
    );
  }
}

function cached<T extends object>(key: string, make: () => T): T {
  const known = parsedFiles.get(key)?.deref();
  if (known) return known as T;
  const made = make();
  parsedFiles.set(key, new WeakRef(made));
  forget.register(made, key);
  return made;
}

/** Repeats `pass` until it misses no file. That takes one read, and more only for what a link or a manifest leads to. */
export async function readInRounds<T>(
  snapshot: Snapshot,
  options: LoadOptions,
  pass: (reader: Reader) => T,
): Promise<T> {
  const contents = new Map<string, Buffer | undefined>();
  const links = listingOf(snapshot).links.slice(0, LIMITS.files);
  for (;;) {
    const reader = new Reader(snapshot, contents, options);
    const result = pass(reader);
    const wanted = [...links.filter((link) => !contents.has(link)), ...reader.missing];
    if (wanted.length === 0) return result;
    const read = await snapshot.bytes(wanted);
    for (const file of wanted) contents.set(file, read.get(file));
  }
}
