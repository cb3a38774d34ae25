// Traps that a file's text shows by itself: credentials, hidden text, and configuration in the wrong place.
import { filesUsedBy } from "../../config/project";
import type { Config } from "../../config/types";
import { INSTRUCTIONS } from "../../facts/traps";
import type { Snapshot } from "../../source/snapshot";
import { credentials } from "./credentials";
import { hiddenText } from "./hidden-text";
import { strayFiles } from "./stray-files";
import type { Trap } from "./trap";

/** The files that were loaded, which hold settings. Others are only prose. */
function loadedFiles({ files, servers, launches }: Config): Set<string> {
  const others = [...launches.flatMap(filesUsedBy), ...servers.map(({ definition }) => definition.document.file)];
  return new Set([...files, ...others.filter((file) => file.endsWith(".json"))]);
}

/** The traps in `paths` that `base` does not have. */
export async function textTraps(paths: readonly string[], head: Config, base?: Snapshot): Promise<Trap[]> {
  const loaded = loadedFiles(head);
  // The repository's own configuration answers for the files that no loader reads.
  const loose = head.setup
    ? []
    : paths.filter((path) => /claude|AGENTS/i.test(path) && !loaded.has(path) && !head.links.has(path));
  const wanted = [...paths.filter((path) => loaded.has(path)), ...loose.filter((path) => INSTRUCTIONS.test(path))];
  const [texts, formerTexts] = await Promise.all([head.snapshot.read(wanted), base?.read(wanted)]);
  const inTexts = [...texts].flatMap(([file, text]) => {
    const former = formerTexts?.get(file) ?? "";
    const hidden = hiddenText(file, text).filter(({ about }) => about !== hiddenText(file, former)[0]?.about);
    return [...(loaded.has(file) ? credentials(file, text, former) : []), ...hidden];
  });
  const strays = await strayFiles(loose, head.snapshot);
  const known = base
    ? await strayFiles(
        strays.map(({ file }) => file),
        base,
      )
    : [];
  return [...inTexts, ...strays.filter((stray) => !known.some(({ file }) => file === stray.file))];
}
