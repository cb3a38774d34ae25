// Commands that build a project and run it. Its language is not parsed, so all of its sources count.
import { GENERATED } from "../facts/guards";
import type { Context, Operation } from "./actions";
import type { Found } from "./files";
import { valuesAfter } from "./tasks/task-call";
import { folderOf } from "./values";

/** The command, its option that names the project or its manifest, and the names of the project's files. */
const BUILDERS: readonly (readonly [command: RegExp, option: RegExp, files: RegExp])[] = [
  [/^cargo (\S+ )*?(run|r|xtask)( |$)/, /^--manifest-path$/, /\.rs$|Cargo\.(toml|lock)$/],
  [/^dotnet run( |$)/, /^(--project|-p)$/, /\.(cs|fs|vb|(cs|fs|vb)proj|props|targets)$/],
  [/^swift run( |$)/, /^--package-path$/, /\.swift$|Package\.resolved$/],
  [/^mix run( |$)/, /^$/, /\.exs?$|mix\.lock$/],
  [/^gradlew? (\S+ )*?(\S*:)?run( |$)/, /^(-p|--project-dir)$/, /\.(java|kts?|groovy|gradle)$/],
  [/^mvnw? (\S+ )*?exec:/, /^(-f|--file)$/, /\.(java|kt)$|pom\.xml$/],
  [/^sbt run( |$)/, /^$/, /\.(scala|java|sbt)$/],
  [/^zig build (\S+ )*?run( |$)/, /^--build-file$/, /\.(zig|zon)$/],
  [/^(cabal|stack) run( |$)/, /^--project-dir$/, /\.(hs|cabal)$|package\.yaml$/],
];

export const MANIFEST = /(Cargo\.toml|proj|Package\.swift|mix\.exs|\.gradle(\.kts)?|pom\.xml|\.zon)$/;
const TESTS = /(^|\/)([\w.]*[tT]ests?|benches|examples)\//;

export function projectOperations(program: string, args: string[], context: Context): Operation[] {
  const line = [program, ...args.slice(0, 12)].join(" ");
  const [, option, files] = BUILDERS.find(([command]) => command.test(line)) ?? [];
  if (!option || !files) return [];
  const [place = "."] = valuesAfter(args, option);
  return [{ type: "project", folder: folderOfProject(place), files, context }];
}

const folderOfProject = (place: string): string =>
  MANIFEST.test(place) || place.endsWith(".zig") ? folderOf(place) : place;

export const sourcesAmong = (found: Found[], folder: string, files: RegExp): Found[] =>
  found.filter(({ path }) => {
    const inner = folder ? path.slice(folder.length + 1) : path;
    // `src/bin` holds sources.
    return files.test(inner) && !TESTS.test(inner) && (inner.startsWith("src/") || !GENERATED.test(inner));
  });

/** The projects beside it that a manifest names, as in `path = "../core"`. */
export const referencesIn = (manifest: string): string[] =>
  [...manifest.matchAll(/["'](\.\.[/\\][\w./\\-]+)["']/g)].map(([, path = ""]) =>
    folderOfProject(path.replaceAll("\\", "/")),
  );
