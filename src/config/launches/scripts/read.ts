// The launches in a script or a source file, in whichever language.

import { Failure } from "../../../base/failure";
import type { Format } from "../../../facts/launches/files";
import { COMMAND_MENTION, LAUNCH_FLAG, OPTION_MENTION, SDK_IMPORT } from "../../../facts/launches/mentions";
import { SDK_MENTION, SDK_MODULE } from "../../../facts/launches/sdk";
import type { Repository } from "../../../reach";
import { cacheAcrossCommits, type Lookups } from "../cache";
import { Evaluator } from "../code/evaluate";
import { Imports, type Module, parseModule, specifierOf } from "../code/modules";
import { readSdkCalls } from "../code/sdk";
import { invocationsInModule } from "../code/spawn";
import { holdsShell, isCode } from "../formats";
import { onLine, type SourceFile } from "../lines";
import { type Invocation, launchesOf } from "../options/command";
import { type Entries, type Place, toJson } from "../value";
import { refuseTooMany, type WrittenLaunch } from "../written-launch";
import { scriptsInData } from "./data-files";
import { scriptsIn } from "./inner-code";
import { invocationsInOtherLanguage } from "./other-languages";
import { withSetup } from "./setup";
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
async function usesSdk(module: Module, text: string, imports: Imports, lookups: Lookups): Promise<boolean> {
  const specifiers = [...new Set(module.scopes.nodes.flatMap((node) => specifierOf(node) ?? []))];
  // The syntax tree leaves out an import of types alone.
  for (const [, specifier = ""] of text.matchAll(/\bfrom ["']([^"'\n]*)/g)) specifiers.push(specifier);
  if (specifiers.some((specifier) => SDK_MODULE.test(specifier))) return true;
  const files = OPTION_MENTION.test(text) ? specifiers.flatMap((it) => imports.fileOf(module, it) ?? []) : [];
  return [...(await lookups.read(files)).values()].some((imported) => SDK_IMPORT.test(imported));
}

async function readModule(
  { file, text, format, isSdkFile }: Code,
  source: SourceFile,
  lookups: Lookups,
): Promise<Found> {
  const maySpawn = COMMAND_MENTION.test(text) && LAUNCH_FLAG.test(text);
  const mayCall = isSdkFile ? SDK_MENTION.test(text) : SDK_IMPORT.test(text) || OPTION_MENTION.test(text);
  if (!maySpawn && !mayCall) return {};
  const module = await parseModule(file, text, format).catch((error) => {
    // Other tools have options of the same names, and code that we cannot parse.
    if (!(error instanceof Failure) || maySpawn || isSdkFile || SDK_IMPORT.test(text)) throw error;
  });
  if (!module) return {};
  const imports = new Imports(lookups);
  const callsSdk = mayCall && (isSdkFile || (await usesSdk(module, text, imports, lookups)));
  return imports.following(() => {
    const sdkCalls = callsSdk ? readSdkCalls(module, imports, !!isSdkFile) : [];
    const invocations = maySpawn ? invocationsInModule(new Evaluator(module, imports)) : [];
    const scripts = invocations.flatMap((invocation) => scriptsIn(invocation, source));
    // Marks are made on demand, and only making them shows which files they need.
    for (const { options, line } of [...sdkCalls, ...invocations.flatMap(launchesOf)]) toJson({ data: options, line });
    return { sdkCalls, invocations, scripts };
  });
}

async function read(code: Code, source: SourceFile, lookups: Lookups): Promise<Found> {
  const { format, text } = code;
  if (isCode(format)) return readModule(code, source, lookups);
  if (format === "shell") return { scripts: [{ source, code: text, line: 1 }] };
  if (!COMMAND_MENTION.test(text)) return {};
  if (format === "recipes") return { scripts: scriptsInRecipes(source) };
  if (format === "dockerfile") return { scripts: scriptsInDockerfile(source) };
  if (format === "data") return { scripts: await scriptsInData(source) };
  const invocations = LAUNCH_FLAG.test(text) ? invocationsInOtherLanguage(source, format, lookups) : [];
  return { invocations, scripts: invocations.flatMap((invocation) => scriptsIn(invocation, source)) };
}

/** Code within code, as in `ssh host "bash -c 'claude …'"`. */
const DEEPEST = 4;

/** `found`, then what each of its scripts holds, and so on. */
async function withScripts(found: Found, env: Entries, lookups: Lookups, depth = 0): Promise<Found[]> {
  const inner = (depth < DEEPEST ? (found.scripts ?? []) : []).map(async (script) => {
    const { source, code, line, language } = script;
    const within = new Map([...env, ...(script.env ?? [])]);
    const reading = language
      ? readModule({ file: source.file, text: onLine(line, code), format: language }, source, lookups)
      : readShellScript({ ...script, env: within }, lookups);
    return withScripts(await reading, within, lookups, depth + 1);
  });
  const invocations = found.invocations?.map((invocation) => ({ env, ...invocation }));
  return [{ ...found, invocations }, ...(await Promise.all(inner)).flat()];
}

const cached = cacheAcrossCommits<WrittenLaunch[]>();

/** The result is shared, and must not be altered. */
export function launchesInCode(code: Code, repository: Repository): Promise<WrittenLaunch[]> {
  const { file, format, isSdkFile, env = [], text } = code;
  const key = JSON.stringify([file, format, !!isSdkFile, [...env]]) + text;
  return cached(key, repository, (lookups) => readLaunches({ ...code, text: text.replaceAll("\r\n", "\n") }, lookups));
}

async function readLaunches(code: Code, lookups: Lookups): Promise<WrittenLaunch[]> {
  const { file, env = new Map() } = code;
  const found = await withScripts(await read(code, { file, lines: code.text.split("\n") }, lookups), env, lookups);
  const sdkCalls = found.flatMap((it) => it.sdkCalls ?? []);
  const commands = found
    .flatMap(({ invocations = [] }) => invocations)
    .sort((a, b) => a.line - b.line)
    .flatMap((invocation) => {
      const name = [file, invocation.owner].filter(Boolean).join("#");
      return launchesOf(invocation).map((launch): WrittenLaunch => ({ ...launch, kind: "script", file, name }));
    });
  refuseTooMany(commands.length);
  const place = (line: number): Place => ({ file, line });
  return [...sdkCalls, ...commands.map((it) => (holdsShell(code.format) ? withSetup(it, code.text, place) : it))];
}
