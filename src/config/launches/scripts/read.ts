// The launches in a script or a source file, in whichever language.
import { remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LAUNCH_FLAG } from "../../../facts/launches/command-line";
import type { Format } from "../../../facts/launches/files";
import { COMMAND_MENTION, OPTION_MENTION, SDK_IMPORT } from "../../../facts/launches/mentions";
import { SDK_MENTION, SDK_MODULE } from "../../../facts/launches/sdk";
import type { Repository } from "../../../reach";
import type { Snapshot } from "../../../source/snapshot";
import { Evaluator } from "../code/evaluate";
import { Imports, type Module, parseModule, specifierOf } from "../code/modules";
import { readSdkCalls } from "../code/sdk";
import { invocationsInModule } from "../code/spawn";
import { onLine, type SourceFile } from "../lines";
import { type Invocation, launchesOf } from "../options/command";
import { type Entries, toJson } from "../value";
import { refuseTooMany, type WrittenLaunch } from "../written-launch";
import { scriptsInData } from "./data-files";
import { scriptsIn } from "./inner-code";
import { invocationsInOtherLanguage } from "./other-languages";
import { addSetup } from "./setup";
import { readShellScript, type Script } from "./shell";
import { scriptsInDockerfile, scriptsInRecipes } from "./task-files";

interface Code {
  file: string;
  text: string;
  format: Format;
  /** The variables that it is started with. */
  env?: Entries;
  /** The policy's `sdk-files` names it. */
  isSdkFile?: boolean;
}

interface Found {
  invocations?: Invocation[];
  scripts?: Script[];
  sdkCalls?: WrittenLaunch[];
}

/** Whether a file imports the SDK, or sets its options and imports a file that does. */
async function usesSdk(module: Module, text: string, imports: Imports, repository: Repository): Promise<boolean> {
  const specifiers = [...new Set(module.scopes.nodes.flatMap((node) => specifierOf(node) ?? []))];
  // The syntax tree leaves out an import of types alone.
  for (const [, specifier = ""] of text.matchAll(/\bfrom ["']([^"'\n]*)/g)) specifiers.push(specifier);
  if (specifiers.some((specifier) => SDK_MODULE.test(specifier))) return true;
  const files = OPTION_MENTION.test(text) ? specifiers.flatMap((it) => imports.fileOf(module, it) ?? []) : [];
  return [...(await repository.snapshot.read(files)).values()].some((imported) => SDK_IMPORT.test(imported));
}

async function readModule(
  { file, text, format, isSdkFile }: Code,
  source: SourceFile,
  repository: Repository,
): Promise<Found> {
  const maySpawn = COMMAND_MENTION.test(text) && LAUNCH_FLAG.test(text);
  const mayCall = isSdkFile ? SDK_MENTION.test(text) : SDK_IMPORT.test(text) || OPTION_MENTION.test(text);
  if (!maySpawn && !mayCall) return {};
  const module = await parseModule(file, text, format).catch((error) => {
    // Other tools have options of the same names, and code that we cannot parse.
    if (!(error instanceof Failure) || maySpawn || isSdkFile || SDK_IMPORT.test(text)) throw error;
  });
  if (!module) return {};
  const imports = new Imports(repository);
  const callsSdk = mayCall && (isSdkFile || (await usesSdk(module, text, imports, repository)));
  return imports.following(() => {
    const sdkCalls = callsSdk ? readSdkCalls(module, imports, !!isSdkFile) : [];
    const invocations = maySpawn ? invocationsInModule(new Evaluator(module, imports)) : [];
    const scripts = invocations.flatMap((invocation) => scriptsIn(invocation, source));
    // Marks are made on demand, and only making them shows which files they need.
    for (const { options, line } of [...sdkCalls, ...invocations.flatMap(launchesOf)]) toJson({ data: options, line });
    return { sdkCalls, invocations, scripts };
  });
}

const modules = new WeakMap<Snapshot, Map<string, Promise<Found>>>();

/** Many steps may start one program. What it holds does not depend on the variables that they give it. */
const readModuleOnce: typeof readModule = (code, source, repository) =>
  remember(
    remember(modules, repository.snapshot, () => new Map()),
    [code.file, code.format, code.isSdkFile, code.text].join("\0"),
    () => readModule(code, source, repository),
  );

async function read(code: Code, source: SourceFile, repository: Repository): Promise<Found> {
  const { format, text } = code;
  if (format === "javascript" || format === "python") return readModuleOnce(code, source, repository);
  if (format === "shell") return { scripts: [{ source, code: text, line: 1 }] };
  if (!COMMAND_MENTION.test(text)) return {};
  if (format === "recipes") return { scripts: scriptsInRecipes(source) };
  if (format === "dockerfile") return { scripts: scriptsInDockerfile(source) };
  if (format === "data") return { scripts: await scriptsInData(source) };
  const invocations = LAUNCH_FLAG.test(text) ? invocationsInOtherLanguage(source, format, repository.snapshot) : [];
  return { invocations, scripts: invocations.flatMap((invocation) => scriptsIn(invocation, source)) };
}

/** Code within code, as in `ssh host "bash -c 'claude …'"`. */
const DEEPEST = 4;

/** What was found, with what lies in its scripts in their place. */
async function withScripts(found: Found, env: Entries, repository: Repository, depth = 0): Promise<Found[]> {
  const inner = (depth < DEEPEST ? (found.scripts ?? []) : []).map(async (script) => {
    const { source, code, line, language } = script;
    const within = new Map([...env, ...(script.env ?? [])]);
    const reading = language
      ? readModule({ file: source.file, text: onLine(line, code), format: language }, source, repository)
      : readShellScript({ ...script, env: within }, repository);
    return withScripts(await reading, within, repository, depth + 1);
  });
  const invocations = found.invocations?.map((invocation) => ({ env, ...invocation }));
  return [{ ...found, invocations }, ...(await Promise.all(inner)).flat()];
}

export async function launchesInCode(saved: Code, repository: Repository): Promise<WrittenLaunch[]> {
  const code = { ...saved, text: saved.text.replaceAll("\r\n", "\n") };
  const { file, env = new Map() } = code;
  const found = await withScripts(
    await read(code, { file, lines: code.text.split("\n") }, repository),
    env,
    repository,
  );
  const sdkCalls = found.flatMap((it) => it.sdkCalls ?? []);
  const commands = found
    .flatMap(({ invocations = [] }) => invocations)
    .sort((a, b) => a.line - b.line)
    .flatMap((invocation) => {
      const name = [file, invocation.owner].filter(Boolean).join("#");
      return launchesOf(invocation).map((launch): WrittenLaunch => ({ ...launch, kind: "script", file, name }));
    });
  refuseTooMany(commands.length);
  for (const { options } of /^(shell|recipes|dockerfile|data)$/.test(code.format) ? commands : [])
    addSetup(options, code.text, (line) => ({ file, line }));
  return [...sdkCalls, ...commands];
}
