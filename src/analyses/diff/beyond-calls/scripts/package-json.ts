// What a package.json says about the code that Node loads.
import { recordOf, stringOf } from "../../../../base/json";
import { foldersAbove, inFolder } from "../../../../base/paths";
import { lineAt, withoutBom } from "../../../../base/text";
import { withoutVersion } from "../../../../reach/programs";
import { parseWithComments } from "../../../../reach/tasks/json";
import type { Snapshot } from "../../../../source/snapshot";

export interface PackageJson {
  path: string;
  isModule: boolean;
  declared: ReadonlySet<string>;
  /** The packages that are not simply the registry's package of that name, each with where it comes from. */
  sources: [name: string, source: string][];
  /** The last line with this string, since dependencies mostly come last. */
  lineOf(string: string): number;
}

const DECLARING = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const REPLACING = ["overrides", "resolutions", "patchedDependencies"];

/** A version, a range or a tag. A workspace is followed by the walk. */
const FROM_REGISTRY = /^([\w.*^~<>=|$ +-]*|(workspace|catalog):.*)$/;

const VERSION_IN_PATH = /(?<=[/-])v?\d+\.\d+\.\d+(?=\/|\.t)/g;

function packageJsonOf(path: string, text: string): PackageJson {
  const data = recordOf(parseWithComments(withoutBom(text)));
  const entriesUnder = (keys: string[]): [string, unknown][] =>
    keys.flatMap((key) => Object.entries({ ...recordOf(data[key]), ...recordOf(recordOf(data.pnpm)[key]) }));
  const sources = entriesUnder([...DECLARING, ...REPLACING]).flatMap(([key, value]): PackageJson["sources"] => {
    const [name, given] = [withoutVersion(key), stringOf(value)];
    const source = withoutVersion(given.replace(/^npm:/, "")).replace(VERSION_IN_PATH, "");
    return source === name || FROM_REGISTRY.test(given) ? [] : [[name, source]];
  });
  return {
    path,
    isModule: data.type === "module",
    declared: new Set(entriesUnder(DECLARING).map(([name]) => name)),
    sources,
    lineOf: (string) => lineAt(text, Math.max(0, text.lastIndexOf(`"${string}"`))),
  };
}

const pathsAbove = (file: string): string[] => foldersAbove(file).map((folder) => inFolder(folder, "package.json"));

/** Gives the package.json files above any of `files`, nearest first. */
export async function packageJsonsAbove(snapshot: Snapshot, files: string[]): Promise<(file: string) => PackageJson[]> {
  const texts = await snapshot.read([...new Set(files.flatMap(pathsAbove))]);
  const parsed = new Map(Array.from(texts, ([path, text]) => [path, packageJsonOf(path, text)]));
  return (file) => pathsAbove(file).flatMap((path) => parsed.get(path) ?? []);
}
