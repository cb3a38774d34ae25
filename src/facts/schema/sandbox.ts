// The values under `sandbox` for which Claude Code discards a whole settings file.
import { isRecord, recordOf } from "../../base/json";
import {
  both,
  either,
  filledText,
  flag,
  listOf,
  mapOf,
  number,
  numberThat,
  object,
  oneOf,
  onlyIf,
  type Shape,
  shape,
  text,
  textLike,
  texts,
} from "./shape";

const port = numberThat("a port", (value) => Number.isInteger(value) && value >= 1 && value <= 65_535);
const variable = textLike("a variable's name", /^[A-Za-z_]\w*$/);
const filled = shape("not empty", (list) => (list as unknown[]).length > 0);
const paths = either(text, both(texts, filled));
const signing = oneOf("deny", "passthrough");
const mode = oneOf("deny", "mask");

function hasCaptureGroup(pattern: unknown): boolean {
  try {
    // The empty alternative matches at once, so the repository's pattern is only compiled.
    return typeof pattern === "string" && (new RegExp(`|${new RegExp(pattern).source}`).exec("")?.length ?? 0) > 1;
  } catch {
    return false;
  }
}

type Entry = Record<string, unknown>;

/** What one key of an entry must be, given the others. */
const where =
  (key: string, wants: string, fits: (entry: Entry) => boolean): Shape =>
  (entry) =>
    fits(recordOf(entry)) ? undefined : { path: [key], wants };

const MASK = [
  object({
    extract: shape("a regular expression with a capture group", hasCaptureGroup),
    onExtractNoMatch: oneOf("warn", "deny", "error"),
    decode: oneOf("jwt"),
    maskClaims: both(listOf(filledText), filled),
    injectHosts: texts,
  }),
  where("maskClaims", 'used with "decode"', ({ maskClaims, decode }) => !maskClaims || !!decode),
];
const masking = (...more: Shape[]): Shape =>
  onlyIf(
    (entry) => isRecord(entry) && entry.mode === "mask",
    [...MASK, ...more].reduce((all, next) => both(all, next)),
  );

const maskedFile = masking(
  object({ maskDuplicates: flag }),
  where("path", "a file, not a folder", ({ path }) => !String(path).endsWith("/")),
);
const maskedVariable = masking(
  where("extract", 'used without "decode"', ({ extract, decode }) => !decode || extract === undefined),
  where(
    "onExtractNoMatch",
    '"warn" with "decode"',
    ({ onExtractNoMatch = "warn", decode }) => !decode || onExtractNoMatch === "warn",
  ),
);

const awsPairs = both(
  listOf(object({ sessionTokenVar: variable }, { accessKeyIdVar: variable, secretAccessKeyVar: variable })),
  shape("pairs that name no variable twice", (pairs) => {
    const names = (pairs as Entry[]).flatMap((pair) =>
      [pair.accessKeyIdVar, pair.secretAccessKeyVar, pair.sessionTokenVar ?? []].flat(),
    );
    return new Set(names).size === names.length;
  }),
);

/** These lists are folded into their neighbours before the check, which may or may not mend a wrong value there. */
export const FOLDED_LISTS = ["allow", "ask", "deny"];

export const SANDBOX_SCHEMA = object({
  enabled: flag,
  failIfUnavailable: flag,
  autoAllowBashIfSandboxed: flag,
  allowUnsandboxedCommands: flag,
  allowAppleEvents: flag,
  allowManagedExcludedCommandsOnly: flag,
  allowNestedUserNamespaces: flag,
  allowNewRepositories: flag,
  enableWeakerNestedSandbox: flag,
  enableWeakerNetworkIsolation: flag,
  excludedCommands: texts,
  ignoreViolations: mapOf(texts),
  ripgrep: object({ args: texts }, { command: text }),
  windows: object({ backend: oneOf("sandboxuser", "mxc") }),
  network: object({
    allowedDomains: texts,
    deniedDomains: texts,
    trustGitOverSsh: texts,
    strictAllowlist: flag,
    allowManagedDomainsOnly: flag,
    allowUnixSockets: texts,
    allowAllUnixSockets: flag,
    allowLocalBinding: flag,
    allowLocalPorts: listOf(port),
    allowMachLookup: listOf(textLike("a name with a star only at its end", /^[^*]*\*?$/)),
    httpProxyPort: number,
    socksProxyPort: number,
    tlsTerminate: object({
      caCertPath: filledText,
      caKeyPath: filledText,
      excludeDomains: texts,
      onlyWhereNeeded: flag,
      extraCaCertPaths: listOf(filledText),
    }),
  }),
  filesystem: object({
    allowRead: texts,
    allowWrite: texts,
    denyRead: texts,
    denyWrite: texts,
    deny: listOf(either(text, object({}, { path: paths }))),
    allowManagedReadPathsOnly: flag,
    disabled: flag,
  }),
  credentials: object({
    preset: oneOf("standard", "none"),
    files: listOf(both(object({}, { path: filledText, mode }), maskedFile)),
    envVars: listOf(both(object({}, { name: variable, mode }), maskedVariable)),
    allowPlaintextInject: flag,
    awsPairs,
    sigv4: object({ streaming: signing, presigned: signing, sigv4a: signing }),
  }),
});
