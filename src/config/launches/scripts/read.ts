// The launches in a script or a source file, in whichever language.
import { idOf } from "../../../base/collections";
import type { Format } from "../../../facts/launches/files";
import { COMMAND_MENTION, LAUNCH_FLAG } from "../../../facts/launches/mentions";
import { holdsShell, isCode } from "../formats";
import { onLine } from "../lines";
import type { Cache, Lookups } from "../lookups";
import { type Invocation, launchesOf } from "../options/command";
import type { Entries, Place } from "../value";
import { refuseTooMany, type WrittenLaunch } from "../written-launch";
import { scriptsInData } from "./data-files";
import { scriptsIn } from "./inner-code";
import { invocationsInOtherLanguage } from "./other-languages";
import { withSetup } from "./setup";
import { readShellScript, type Script } from "./shell";
import { scriptsInDockerfile, scriptsInPlist, scriptsInRecipes } from "./task-files";
import { commandsInText } from "./text";

interface Code {
  file: string;
  text: string;
  format: Format;
  /** The variables that it is started with. */
  env?: Entries;
  /** The policy's `sdk-files` names it. */
  isSdkFile?: boolean;
}

export interface Found {
  invocations?: Invocation[];
  scripts?: Script[];
  sdkCalls?: WrittenLaunch[];
}

async function read({ file, text, format, isSdkFile }: Code, lookups: Lookups): Promise<Found> {
  const source = { file, lines: text.split("\n") };
  if (isCode(format)) {
    const { readSource } = await import("../code/read");
    return readSource({ ...source, text, isSdkFile, isPython: format === "python" }, lookups);
  }
  if (format === "shell") return { scripts: [{ source, code: text, line: 1 }] };
  if (!COMMAND_MENTION.test(text)) return {};
  if (format === "recipes") return { scripts: scriptsInRecipes(source) };
  if (format === "dockerfile") return { scripts: scriptsInDockerfile(source) };
  if (format === "data") return { scripts: await scriptsInData(source) };
  if (format === "plist") return { scripts: scriptsInPlist(source) };
  if (!LAUNCH_FLAG.test(text)) return {};
  const invocations = invocationsInOtherLanguage(source, format === "text" ? "code" : format, lookups);
  // Placeholders are made on demand, and the cache must know which files they depend on.
  for (const invocation of invocations) launchesOf(invocation);
  // In an unknown language, a string after a word such as `run` is too often prose.
  const scripts = format === "text" ? [] : invocations.flatMap((invocation) => scriptsIn(invocation, source));
  // Nix and Terraform hold whole scripts, in strings that no other language has.
  const held = format === "text" || /\.(nix|tf)$/.test(file) ? commandsInText(text) : [];
  const others = held.flatMap((it) => (scripts.some(({ line }) => line === it.line) ? [] : { ...it, source }));
  return { invocations, scripts: [...scripts, ...others] };
}

/** Code within code, as in `ssh host "bash -c 'claude …'"`. */
const DEEPEST = 4;

/** `found`, then what each of its scripts holds, and so on. */
async function withScripts(found: Found, env: Entries, lookups: Lookups, depth = 0): Promise<Found[]> {
  const inner = (depth < DEEPEST ? (found.scripts ?? []) : []).map(async (script) => {
    const { source, code, line, language } = script;
    const within = new Map([...env, ...(script.env ?? [])]);
    const reading = language
      ? read({ file: source.file, text: onLine(line, code), format: language }, lookups)
      : readShellScript({ ...script, env: within }, lookups);
    return withScripts(await reading, within, lookups, depth + 1);
  });
  const invocations = found.invocations?.map((invocation) => ({ env, ...invocation }));
  return [{ ...found, invocations }, ...(await Promise.all(inner)).flat()];
}

const foundIn: Cache<Found> = new Map();
const launchesByEnvironment: Cache<WrittenLaunch[]> = new Map();

/** The result is shared, and must not be altered. */
export async function launchesInCode(saved: Code, lookups: Lookups): Promise<WrittenLaunch[]> {
  const code = { ...saved, text: saved.text.replaceAll("\r\n", "\n") };
  const { file, format, isSdkFile = false, env = new Map(), text } = code;
  // Many steps may start one program, each with its own variables. Those matter only to the second stage.
  const own = await lookups.cached(foundIn, [file, format, isSdkFile, text].join("\0"), (it) => read(code, it));
  if (![own.invocations, own.scripts, own.sdkCalls].some((list) => list?.length)) return [];
  return lookups.cached(launchesByEnvironment, JSON.stringify([idOf(own), [...env]]), async (it) =>
    writtenLaunchesOf(await withScripts(own, env, it), code),
  );
}

function writtenLaunchesOf(found: Found[], code: Code): WrittenLaunch[] {
  const { file } = code;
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
