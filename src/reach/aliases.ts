// The names that a project's manifests give to its own files: import aliases, workspaces and programs.
import { isRecord, recordOf, stringOf } from "../base/json";
import { LIMITS } from "../base/limits";
import { nameOf, parentOf } from "../base/paths";
import { ALIAS_FILES } from "../facts/scripts";
import type { Alias, Operation } from "./actions";
import { rememberUpTo } from "./cache";
import { importOf } from "./code/imports";
import { parseWithComments } from "./tasks/json";
import { inRepository, joinedTo } from "./values";

const LEVELS_UP = 8;
const MOST_WORKSPACES = 16;
/** For one name. */
const MOST_TARGETS = 32;

const wordsOf = (path: string): string[] => nameOf(path).toLowerCase().split(/[._-]/);

/** The manifests above the place where the name is used, and those of the `workspaces` whose folder is named like it. */
export function manifestsFor({ kind, name, folder }: Alias, workspaces: readonly string[]): string[] {
  const above = Array.from({ length: LEVELS_UP }, (_, level) => folder + "/..".repeat(level));
  const words = wordsOf(/^(@[^/]+\/)?[^/]*/.exec(name)?.[0] ?? "");
  const alike = workspaces.flatMap((path) => {
    const own = wordsOf(parentOf(path));
    const shared = own.filter((word) => words.includes(word)).length;
    return shared > 0 ? { path, likeness: shared + 1 / own.length } : [];
  });
  const likeliest = alike.sort((a, b) => b.likeness - a.likeness).slice(0, MOST_WORKSPACES);
  return [
    ...above.flatMap((each) => ALIAS_FILES[kind].map((file) => `${each}/${file}`)),
    ...likeliest.map(({ path }) => inRepository(path)),
  ];
}

/** A name, which may hold a `*`, and what it stands for. */
type Entry = [name: string, targets: string[]];

/** Every condition counts, since the runtime picks among them. */
function pathsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  return depth < LIMITS.nesting ? Object.values(value ?? {}).flatMap((inner) => pathsIn(inner, depth + 1)) : [];
}

/** In Deno, a name that ends in a slash is a prefix. */
const withStar = (text: string): string => text.replace(/\/$/, "/*");

const entriesOf = (map: unknown, prefix = ""): Entry[] =>
  Object.entries(recordOf(map)).map(([name, value]) => [prefix + withStar(name), pathsIn(value).map(withStar)]);

function modulesIn(data: Record<string, unknown>): Entry[] {
  const { baseUrl, paths } = recordOf(data.compilerOptions);
  const { exports, main } = data;
  const own = stringOf(data.name);
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith("."));
  const fromBase = ([name, targets]: Entry): Entry => [name, targets.map((it) => `${stringOf(baseUrl) || "."}/${it}`)];
  return [
    ...entriesOf(baseUrl === undefined ? paths : { "*": "*", ...recordOf(paths) }).map(fromBase),
    ...entriesOf(data.imports),
    ...entriesOf(hasSubpaths ? exports : { ".": exports }).map(([name, to]): Entry => [own + name.slice(1), to]),
    // What a workspace exports is most often built from `src`, and not committed.
    ...entriesOf({ "": [main ?? "index", "src"], "/*": ["*", "src/*"] }, own),
  ];
}

const programsIn = ({ name, bin }: Record<string, unknown>): Entry[] =>
  entriesOf(typeof bin === "string" ? { [nameOf(stringOf(name))]: bin } : bin);

/** `guard = "app.guard:main"`, under `[project.scripts]` or a tool's like table. */
const ENTRY_POINT = /^["']?([\w.-]+)["']? *= *["']([\w.]+):[\w.]+["']/gm;

function entriesIn(file: string, text: string): Record<Alias["kind"], Entry[]> {
  if (file.endsWith(".toml"))
    return { module: [], program: [...text.matchAll(ENTRY_POINT)].map(([, name = "", to = ""]) => [name, [to]]) };
  const data = recordOf(parseWithComments(text));
  return { module: modulesIn(data), program: programsIn(data) };
}

const MOST_KEPT = 1_000;
const known = new Map<string, ReturnType<typeof entriesIn>>();

function targetsOf(wanted: string, [name, targets]: Entry): string[] {
  const [start = "", end] = name.split("*");
  if (end === undefined) return name === wanted ? targets : [];
  const rest = wanted.slice(start.length, wanted.length - end.length);
  return start + rest + end === wanted ? targets.map((target) => target.split("*").join(rest)) : [];
}

/** Loads the files that the manifest at `file` gives for the name. */
export function filesBehind({ kind, name, context }: Alias, file: string, text: string): Operation[] {
  const entries = rememberUpTo(MOST_KEPT, known, text, () => entriesIn(file, text))[kind];
  const load = (target: string): Operation[] =>
    file.endsWith(".toml")
      ? importOf("python", target, { ...context, self: inRepository(file) })
      : importOf("javascript", joinedTo(inRepository(parentOf(file)), target), context);
  // Whoever used the name has already counted it as an unknown package or program.
  return entries
    .flatMap((entry) => targetsOf(name, entry))
    .slice(0, MOST_TARGETS)
    .flatMap(load)
    .map((operation) => ({ ...operation, otherwise: [], ...(kind === "module" && { importedAs: name }) }));
}
