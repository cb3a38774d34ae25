// Puts a proposed fix to the engine.
import { remember } from "../../base/collections";
import { emptyDocument } from "../../config/document";
import type { Config, Launch, PermissionSettings, RuleText, Settings, Skill } from "../../config/types";
import type { Change, PolicyOptions } from "../change";
import { callFindings } from "../diff/calls";
import type { Finding } from "../finding";

/** The file that holds an allow rule. */
export type Owner = { settings: Settings } | { skill: Skill } | { launch: Launch };

/** The allow rules that take the blocking one's place, and the guards that join it. */
export interface Proposal {
  allow: string[];
  ask: string[];
  deny: string[];
}

const forProofs = new WeakMap<PolicyOptions, PolicyOptions>();
const grantless = new WeakMap<Config, Config>();

const withoutGrants = (permissions: PermissionSettings): PermissionSettings => ({
  ...permissions,
  allow: [],
  mode: undefined,
});

/** The head's guards, with every tool, the default mode, and nothing allowed. */
const guardsOf = (head: Config): Config =>
  remember(grantless, head, () => {
    const settings = head.settings.map((file) => ({
      ...file,
      agent: undefined,
      permissions: withoutGrants(file.permissions),
    }));
    return { ...head, settings, agents: [], skills: [], launches: [] };
  });

/**
 * All that the proposal widens, where it is the only grant. No other rule can then hide or excuse what it allows, so
 * fixes hold together in any combination. The cost does not grow with the number of allow rules.
 */
export function findingsUnder(
  proposal: Proposal,
  owner: Owner,
  { head, policyOptions: inForce }: Change,
): Promise<Finding[]> {
  const document = emptyDocument("");
  const declared = (list: keyof Proposal): RuleText[] =>
    proposal[list].map((value, index) => ({ value, document, path: [list, index] }));
  const added = { allow: declared("allow"), ask: declared("ask"), deny: declared("deny"), directories: [] };
  const base = guardsOf(head);
  // Proofs have a work limit of their own.
  const policyOptions = remember(forProofs, inForce, () => ({ ...inForce }));
  const compare = (before: Partial<Config>, after: Partial<Config>): Promise<Finding[]> =>
    callFindings(
      { base: { ...base, ...before }, head: { ...base, ...after }, agents: [], skills: [], policyOptions },
      { withNarrowings: false },
    );

  if ("skill" in owner) {
    const disallowedTools = [...owner.skill.disallowedTools, ...added.deny];
    return compare(
      {},
      { skills: [{ ...owner.skill, allowedTools: added.allow, disallowedTools, forkedAs: undefined }] },
    );
  }
  if ("launch" in owner) {
    const { launch } = owner;
    const bare = {
      ...launch,
      permissions: launch.permissions.map(withoutGrants),
      userSettings: launch.userSettings.map(withoutGrants),
    };
    return compare({ launches: [bare] }, { launches: [{ ...bare, permissions: [...bare.permissions, added] }] });
  }
  return compare({}, { settings: [...base.settings, { ...owner.settings, agent: undefined, permissions: added }] });
}
