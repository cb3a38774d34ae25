// A skill in a nested folder also loads in a session at the root, once Claude touches a file in that folder.
// The folder's own settings do not apply there, so a deny rule beside the skill does not hold its grants.
import { groupBy } from "../../base/collections";
import { say } from "../../base/prose";
import { settingsAt } from "../../config/project";
import { emptyConfig } from "../../config/reader";
import type { Config, Skill } from "../../config/types";
import type { Standards } from "../change";
import type { Finding } from "../finding";
import { differences, weightOf } from "./compare";

/** What the edited skills gain at the root, beyond what `known` reports for their own folders. */
export async function nestedSkillFindings(
  base: Config,
  head: Config,
  standards: Standards,
  known: Finding[],
): Promise<Finding[]> {
  const configured = new Set([...base.settings, ...head.settings].map(({ folder }) => folder).filter(Boolean));
  const [before, after] = [new Set(base.skills), new Set(head.skills)];
  const editedIn = ({ skills }: Config, other: Set<Skill>): Map<string, Skill[]> =>
    groupBy(
      skills.filter((skill) => configured.has(skill.folder) && !skill.plugin && !other.has(skill)),
      ({ folder }) => folder,
    );
  // The head's settings stand on both sides, because edits to them have findings of their own.
  const atRoot = ({ snapshot, links }: Config, skills: Skill[] = []): Config => ({
    ...emptyConfig(snapshot, links),
    setup: {},
    settings: settingsAt(head.settings, ""),
    skills: skills.map((skill) => ({ ...skill, folder: "" })),
  });
  const reported = groupBy(known, siteOf);
  const isNews = (each: Finding): boolean =>
    each.direction === "widened" && !reported.get(siteOf(each))?.some((other) => weightOf(other) >= weightOf(each));

  const former = editedIn(base, after);
  const findings = [...editedIn(head, before)].map(async ([folder, skills]) => {
    const found = await differences(atRoot(base, former.get(folder)), atRoot(head, skills), standards);
    const why = say`The settings in ${folder} do not apply in a session at the root, which loads this skill once Claude touches a file there.`;
    // No single call repeats it, since the skill has to load first.
    return found.filter(isNews).map((each) => ({ ...each, example: undefined, message: say`${each.message} ${why}` }));
  });
  return (await Promise.all(findings)).flat();
}

const siteOf = ({ file, line, kind }: Finding): string => `${file}\0${line}\0${kind}`;
