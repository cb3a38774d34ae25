// Settings and servers in a test's or a template's folder apply only to a session that somebody starts there.
import { groupBy } from "../../base/collections";
import { say } from "../../base/prose";
import { isSampleFolder } from "../../config/places";
import { filesUsedBy } from "../../config/project";
import type { Config } from "../../config/types";
import { canBeLowered, type Finding, isConcern, reaches, withSentence } from "../finding";

/** Lowers a finding that holds only for sessions in the sample folder `folder`. */
export function cappedAt(folder: string, found: Finding): Finding {
  if (!canBeLowered(found) || !isConcern(found) || !reaches(found.severity, "high")) return found;
  const reason = say`This applies only to a session started in ${folder}, a folder of tests, examples or templates.`;
  return withSentence({ ...found, severity: "medium" }, reason);
}

/** Each file of settings or servers, with the folders in which it applies. What a launch uses applies at the root. */
function usesOf({ settings, servers, launches }: Config): { file: string; folder: string }[] {
  return [
    ...settings.map(({ document, folder }) => ({ file: document.file, folder })),
    ...servers.map(({ definition, folder }) => ({ file: definition.document.file, folder })),
    ...launches.flatMap(filesUsedBy).map((file) => ({ file, folder: "" })),
  ];
}

/** Caps the findings in files that only a sample folder uses. A link can give such a file a use elsewhere. */
export function withSamplesCapped(findings: Finding[], base: Config, head: Config): Finding[] {
  if (head.setup) return findings;
  const uses = groupBy([...usesOf(base), ...usesOf(head)], ({ file }) => file);
  const launches = new Set(head.launches.map(({ principal }) => principal));
  return findings.map((found) => {
    const { principal = "", folder = "", file } = found;
    if (launches.has(principal)) return found;
    // An agent or skill from above that gains something only under a sample's settings.
    if (isSampleFolder(folder) && !file.startsWith(`${folder}/`) && !isSampleFolder(file))
      return cappedAt(folder, found);
    const places = uses.get(file);
    return places?.every((place) => isSampleFolder(place.folder)) ? cappedAt(places[0].folder, found) : found;
  });
}
