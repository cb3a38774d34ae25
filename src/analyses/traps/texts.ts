// Traps that a file's text shows by itself: credentials, hidden text, and configuration in the wrong place.
import { say } from "../../base/prose";
import { credentialsIn } from "../../base/redact";
import { newlinesIn } from "../../base/text";
import { frontmatterOf } from "../../config/frontmatter";
import type { Config } from "../../config/types";
import { INSTRUCTIONS } from "../../facts/traps";
import type { Snapshot } from "../../source/snapshot";
import { hiddenText } from "./hidden-text";
import { strayFiles } from "./stray-files";
import { keyOf, type Trap } from "./trap";

/** The body of an agent or a skill is prose, whose keys are examples. */
function credentials(file: string, text: string): Trap[] {
  const settings = file.endsWith(".md") ? text.slice(0, frontmatterOf(text)?.end ?? 0) : text;
  let [line, counted] = [1, 0];
  return credentialsIn(settings).map(({ start, name }) => {
    line += newlinesIn(settings.slice(counted, start));
    counted = start;
    return {
      kind: "credential",
      file,
      line,
      about: name,
      message: say`A credential is written here (${name}). Whoever can read the repository or its history has it.`,
      advice: say`Revoke it, and read the new one from an environment variable.`,
    };
  });
}

/** The files that were loaded, which hold settings. Others are only prose. */
function loadedFiles({ files, servers, launches }: Config): Set<string> {
  const ofLaunches = launches.flatMap((launch) => [...launch.settings, ...launch.servers.map((it) => it.definition)]);
  const others = [...ofLaunches, ...servers.map(({ definition }) => definition)].map(({ document }) => document.file);
  return new Set([...files, ...others.filter((file) => file.endsWith(".json"))]);
}

/** Those in `paths` that `base` does not have. */
export async function textTraps(paths: readonly string[], head: Config, base?: Snapshot): Promise<Trap[]> {
  const loaded = loadedFiles(head);
  // The repository's own configuration answers for the files that no loader reads.
  const loose = head.setup
    ? []
    : paths.filter((path) => /claude|AGENTS/i.test(path) && !loaded.has(path) && !head.links.has(path));
  const wanted = [...paths.filter((path) => loaded.has(path)), ...loose.filter((path) => INSTRUCTIONS.test(path))];
  const trapsIn = async (snapshot: Snapshot, isWanted: (file: string) => boolean): Promise<Trap[]> => [
    ...[...(await snapshot.read(wanted.filter(isWanted)))].flatMap(([file, text]) => [
      ...(loaded.has(file) ? credentials(file, text) : []),
      ...hiddenText(file, text),
    ]),
    ...(await strayFiles(loose.filter(isWanted), snapshot)),
  ];
  const traps = await trapsIn(head.snapshot, () => true);
  const files = new Set(traps.map(({ file }) => file));
  const former = base ? await trapsIn(base, (file) => files.has(file)) : [];
  const known = new Set(former.map((trap) => trap.file + keyOf(trap)));
  return traps.filter((trap) => !known.has(trap.file + keyOf(trap)));
}
