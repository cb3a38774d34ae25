// The SDK calls and the commands in a JavaScript or Python file.
import { TEST_FILE } from "../../../facts/launches/files";
import { COMMAND_MENTION, LAUNCH_FLAG, OPTION_MENTION, SDK_IMPORT } from "../../../facts/launches/mentions";
import { SDK_MENTION, SDK_MODULE } from "../../../facts/launches/sdk";
import { importsIn } from "../formats";
import type { SourceFile } from "../lines";
import type { Lookups } from "../lookups";
import { launchesOf } from "../options/command";
import { scriptsIn } from "../scripts/inner-code";
import type { Found } from "../scripts/read";
import { toJson } from "../value";
import { Evaluator } from "./evaluate";
import { Imports, parseModule } from "./modules";
import { readSdkCalls } from "./sdk";
import { invocationsInModule } from "./spawn";

interface Source extends SourceFile {
  isPython: boolean;
  text: string;
  /** The policy's `sdk-files` names it. */
  isSdkFile?: boolean;
}

/** Whether it sets one of the SDK's options, and imports a file that imports the SDK. A test only expects options. */
async function passesOptionsOn(source: Source, imports: Imports, lookups: Lookups): Promise<boolean> {
  const { file, text, isPython } = source;
  if (TEST_FILE.test(file) || !OPTION_MENTION.test(text)) return false;
  const files = importsIn(text, isPython).flatMap((specifier) => imports.fileOf(source, specifier) ?? []);
  return [...(await lookups.read(files)).values()].some((imported) => SDK_IMPORT.test(imported));
}

/** The file is parsed only if its text shows that it may hold one. */
export async function readSource(source: Source, lookups: Lookups): Promise<Found> {
  const { file, text, isPython, isSdkFile = false } = source;
  const imports = new Imports(lookups);
  const maySpawn = COMMAND_MENTION.test(text) && LAUNCH_FLAG.test(text);
  const mayImportSdk = importsIn(text, isPython).some((specifier) => SDK_MODULE.test(specifier));
  const hasOptions = isSdkFile ? SDK_MENTION.test(text) : await passesOptionsOn(source, imports, lookups);
  if (!maySpawn && !mayImportSdk && !hasOptions) return {};

  const module = await parseModule(file, text, isPython);
  // A Python file may only show the import in a docstring.
  const isImported = (): boolean =>
    module.scopes.ofKind("import").some(({ children }) => SDK_MODULE.test(String(children[0]?.value)));
  const callsSdk = hasOptions || (mayImportSdk && (!isPython || isImported()));
  return imports.following(() => {
    const sdkCalls = callsSdk ? readSdkCalls(module, imports, isSdkFile) : [];
    const invocations = maySpawn ? invocationsInModule(new Evaluator(module, imports)) : [];
    // Placeholders are made on demand, and only making them shows which files they need.
    for (const { options } of [...sdkCalls, ...invocations.flatMap(launchesOf)]) toJson({ data: options });
    return { sdkCalls, invocations, scripts: invocations.flatMap((invocation) => scriptsIn(invocation, source)) };
  });
}
