// An edit to package.json or node_modules can change what a command loads, though its own code stays as it is.
import { distinctBy, groupBy, once, remember } from "../../../../base/collections";
import { foldersAbove, inFolder, parentOf } from "../../../../base/paths";
import { ours, type Prose, say } from "../../../../base/prose";
import type { Reach } from "../../../../reach";
import { describeCommand, programName, withoutVersion } from "../../../../reach/programs";
import { withoutComments } from "../../../../reach/tasks/json";
import { type Finding, finding, type Site } from "../../../finding";
import { siteOfEdit, verbOf } from "../tree-edits";
import { type PackageJson, packageJsonsAbove } from "./package-json";
import { isGuarding } from "./pairs";
import type { Scripts, Side, Walked } from "./scripts";

/** An import of a package, or all the programs of one command. */
interface Use {
  runner: Walked;
  /** Node looks for the package in the folders above this file. */
  from: string;
  loads(name: string): boolean;
}

type Manifests = Record<Side, (file: string) => PackageJson[]>;

/** One with no `source` is removed. */
type EditedPackage = { manifest: PackageJson; name: string; source?: string };

type Concern = Site & { runner: Walked; message: Prose; identity: unknown[] };

/** A program that is asked for with a version, as in `npx a@1.0.0`, is fetched whatever the project declares. */
function programsOf({ commands }: Reach): Set<string> {
  const programs = commands.flatMap(({ words }) => describeCommand(words).starts.map((at) => words[at] ?? ""));
  return new Set(programs.filter((word) => withoutVersion(word) === word).map(programName));
}

function usesOn(side: Side, { walked, configs }: Scripts): Use[] {
  const runners = [...walked[side].filter(isGuarding), ...walked[side]];
  return distinctBy(runners, ({ reach }) => reach).flatMap((runner): Use[] => {
    const here = inFolder(runner.folder, "package.json");
    const imports = [...runner.reach.packages].map(
      ([imported, { file = here }]): Use => ({ runner, from: file, loads: (name) => name === imported }),
    );
    const programs = once(() => programsOf(runner.reach));
    // A plugin's programs are those of somebody else's project.
    return configs[side].setup
      ? imports
      : [...imports, { runner, from: here, loads: (it) => programs().has(programName(it)) }];
  });
}

async function manifestsAbove(files: string[], { configs }: Scripts): Promise<Manifests> {
  const read = (side: Side): Promise<Manifests[Side]> => packageJsonsAbove(configs[side].snapshot, files);
  const [base, head] = await Promise.all([read("base"), read("head")]);
  return { base, head };
}

/** The packages above a file that have another source, and those that are no longer declared. */
function editedPackages(file: string, { base, head }: Manifests): EditedPackage[] {
  const [before, after] = [base(file), head(file)];
  const former = new Set(before.flatMap(({ sources }) => sources.map(String)));
  const isGone = (name: string): boolean => !after.some(({ declared }) => declared.has(name));
  return [
    ...after.flatMap((manifest) =>
      manifest.sources.flatMap(([name, source]) => (former.has(`${name},${source}`) ? [] : { manifest, name, source })),
    ),
    ...before.flatMap((manifest) => [...manifest.declared].filter(isGone).map((name) => ({ manifest, name }))),
  ];
}

/** An address may hold a token, before its host or in its path. */
const shownSource = (source: string): string => source.replace(/^[\w+]+:\/\/(?:[^/]*@)?([^/?]*).*/s, "$1");

function concernOf({ manifest, name, source }: EditedPackage, runner: Walked): Concern[] {
  const common = { runner, file: manifest.path, line: manifest.lineOf(name), identity: [name, source] };
  if (source !== undefined) {
    const message = say`The package ${name} now comes from ${shownSource(source)}, and ${runner.title} runs it with no prompt.`;
    return [{ ...common, side: "head", message }];
  }
  const message = say`The package ${name} is removed, and ${runner.title} still needs it. That guard may no longer block anything.`;
  return isGuarding(runner) ? [{ ...common, side: "base", message }] : [];
}

const INSTALLED_FILE = /^(?:(.*?)\/)??node_modules\/(?:\.bin\/)?((?:@[^/]+\/)?[^/]+)/;

function committedPackages(uses: Use[], { edits }: Scripts): Concern[] {
  const files = edits.paths().flatMap((path) => {
    const [root = "", folder = "", name] = INSTALLED_FILE.exec(path) ?? [];
    return name ? edits.at(path).flatMap((edit) => (edit.after ? { edit, root, folder, name } : [])) : [];
  });
  return [...groupBy(files, ({ root }) => root).values()].flatMap((same) => {
    const [{ edit, folder, name }] = same;
    const { runner } = uses.find(({ from, loads }) => foldersAbove(from).includes(folder) && loads(name)) ?? {};
    if (!runner) return [];
    const message = say`${edit.file} is ${ours(verbOf(edit))}, and ${runner.title} runs the package ${name} from there with no prompt.`;
    return { ...siteOfEdit(edit), runner, message, identity: same.map((it) => it.edit.after) };
  });
}

const COMMON_JS = /(?<![\w.])(require\(|module\.exports\b)/;
const ES_MODULE = /^(import|export) /m;

/** Bun and tsx have `require` in any file. */
const runsInNode = ({ commands }: Reach): boolean =>
  !commands.some(({ words }) => words.some((it) => /^(bun|tsx)$/.test(it)));

/** Node has no `require` in a module. The script then exits with 1, which blocks nothing. */
async function brokenGuards(scripts: Scripts): Promise<Concern[]> {
  const guards = scripts.walked.head.filter((runner) => isGuarding(runner) && runsInNode(runner.reach));
  const reached = guards.flatMap((runner) =>
    runner.reach.files.flatMap(({ path, role }) => (role === "code" && path.endsWith(".js") ? { path, runner } : [])),
  );
  const paths = [...new Set(reached.map(({ path }) => path))];
  const [manifests, texts] = await Promise.all([
    manifestsAbove(paths, scripts),
    scripts.configs.head.snapshot.read(paths),
  ]);
  return reached.flatMap(({ path, runner }) => {
    const [[before], [after], text = ""] = [manifests.base(path), manifests.head(path), texts.get(path)];
    if (before?.isModule || !after?.isModule || !COMMON_JS.test(withoutComments(text)) || ES_MODULE.test(text))
      return [];
    const message = say`${path} is now loaded as an ES module, and is written for CommonJS. So ${runner.title} fails as it starts, and blocks nothing. Rename the script to end in ${".cjs"}.`;
    return { runner, file: after.path, line: after.lineOf("module"), side: "head", message, identity: [path] };
  });
}

export async function packageFindings(scripts: Scripts): Promise<Finding[]> {
  const former = usesOn("base", scripts);
  // A package that is newly used has a finding where that happens.
  const uses = usesOn("head", scripts).map(
    (use): Use => ({ ...use, loads: (name) => use.loads(name) && former.some(({ loads }) => loads(name)) }),
  );
  const files = uses.map(({ from }) => from);
  const [manifests, broken] = await Promise.all([manifestsAbove(files, scripts), brokenGuards(scripts)]);
  const byFolder = new Map<string, EditedPackage[]>();
  const edited = uses.flatMap(({ runner, from, loads }) =>
    remember(byFolder, parentOf(from), () => editedPackages(from, manifests)).flatMap((it) =>
      loads(it.name) ? concernOf(it, runner) : [],
    ),
  );
  const findings = [...edited, ...committedPackages(uses, scripts), ...broken].map(({ runner, identity, ...rest }) => {
    const rating = { kind: "script", direction: "review", severity: "high" } as const;
    return scripts.capped(runner, finding({ ...rest, ...rating, identity: [rest.file, identity] }));
  });
  return distinctBy(findings, ({ id, severity }) => id + severity);
}
