// What an agent's or a skill's file changes, apart from its tool lists.
import { canonical } from "../../../base/json";
import { ours, say } from "../../../base/prose";
import { declaredAt, isText, itemsOf } from "../../../config/document";
import type { Agent, Definition } from "../../../config/types";
import { AGENT_KEYS, AGENT_SERVER_NAMES, SKILL_KEYS } from "../../../facts/keys/frontmatter";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import type { Pair } from "../../pairs";
import { hookFindings } from "./hooks";
import { importFindings } from "./imports";
import { type KeyOwner, type KeyValues, keyFindings, keyValuesOf } from "./keys";
import { agentModeFindings } from "./modes";
import type { Scripts } from "./scripts/scripts";
import { serverFindings } from "./servers";

type Edited<T> = Pair<T> & { head: T };

/** Removed definitions are left out. Their guards go, but so does the agent or skill that they guarded. */
const edited = <T extends Definition>(pairs: Pair<T>[]): Edited<T>[] =>
  pairs.filter(
    (pair): pair is Edited<T> =>
      !!pair.head && (pair.base?.id !== pair.head.id || pair.base.plugin !== pair.head.plugin),
  );

export function definitionFindings(change: Change, scripts: Scripts): Finding[] {
  return [
    ...edited(change.agents).flatMap((pair) => [
      ...sharedFindings("agent", pair, scripts),
      ...agentModeFindings(pair.base, pair.head, change.policyOptions.oldestRelease),
      ...agentServerFindings(pair, scripts),
    ]),
    ...edited(change.skills).flatMap(({ base, head }) => [
      ...sharedFindings("skill", { base, head }, scripts),
      ...importFindings(head.document.file, base?.body ?? "", head.body, head.bodyLine),
    ]),
  ];
}

const keyOwnerOf = (type: string, { folder, name }: Definition): KeyOwner => ({
  kind: "frontmatter",
  reach: [type, folder],
  principal: `${type}:${name}`,
});

function sharedFindings(type: "agent" | "skill", { base, head }: Edited<Definition>, scripts: Scripts): Finding[] {
  const keyOwner = keyOwnerOf(type, head);
  const all = (type === "agent" ? AGENT_KEYS : SKILL_KEYS)[base ? "edited" : "added"];
  // `context: fork` and `agent` usually come together, and are then one edit.
  const hasOtherAgent =
    type === "skill" && canonical(base?.document.data.agent) !== canonical(head.document.data.agent);
  const table = hasOtherAgent ? { ...all, keys: { ...all.keys, context: null } } : all;
  const named = (each: Finding): Finding => ({
    ...each,
    message: say`In the ${ours(type)} ${head.name}, ${each.message}`,
  });
  const hooks = { type, folder: head.folder, principal: keyOwner.principal, base: base?.hooks ?? [], head: head.hooks };
  return [
    ...keyFindings(table, keyValuesOf(base ? [base.document] : [], [head.document]), keyOwner).map(named),
    ...hookFindings(hooks, scripts),
  ];
}

function agentServerFindings({ base, head }: Edited<Agent>, scripts: Scripts): Finding[] {
  const keyOwner = keyOwnerOf("agent", head);
  const namesIn = ({ document }: Agent): KeyValues["head"] => {
    const list = declaredAt(document, "mcpServers");
    return [
      {
        ...list,
        value: itemsOf(list)
          .filter(isText)
          .map(({ value }) => value),
      },
    ];
  };
  const inline = { principal: keyOwner.principal, base: base?.servers ?? [], head: head.servers };
  return [
    ...serverFindings({ ...inline, approvalOf: () => "approved" }, scripts),
    ...(base && !head.plugin
      ? keyFindings(AGENT_SERVER_NAMES, { base: namesIn(base), head: namesIn(head) }, keyOwner)
      : []),
  ];
}
