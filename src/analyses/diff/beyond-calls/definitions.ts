// What an agent's or a skill's file changes, apart from its tool lists, hooks and servers.
import { canonical } from "../../../base/json";
import { ours, say } from "../../../base/prose";
import { declaredAt, isText, itemsOf } from "../../../config/document";
import type { Agent, Definition } from "../../../config/types";
import { AGENT_KEYS, AGENT_SERVER_NAMES, SKILL_KEYS, WITHOUT_FORK } from "../../../facts/keys/frontmatter";
import type { Change } from "../../change";
import type { Finding } from "../../finding";
import type { Pair } from "../../pairs";
import { importFindings } from "./imports";
import { type KeyOwner, type KeyValues, keyFindings, keyValuesOf } from "./keys";
import { agentModeFindings } from "./modes";

export type Edited<T> = Pair<T> & { head: T };

/** Removed definitions are left out. Their guards go, but so does the agent or skill that they guarded. */
export const edited = <T extends Definition>(pairs: Pair<T>[]): Edited<T>[] =>
  pairs.filter(
    (pair): pair is Edited<T> =>
      !!pair.head && (pair.base?.id !== pair.head.id || pair.base.plugin !== pair.head.plugin),
  );

export function definitionFindings(change: Change): Finding[] {
  return [
    ...edited(change.agents).flatMap((pair) => [
      ...sharedFindings("agent", pair),
      ...agentModeFindings(pair.base, pair.head, change.policyOptions.oldestRelease),
      ...serverNameFindings(pair),
    ]),
    ...edited(change.skills).flatMap(({ base, head }) => [
      ...sharedFindings("skill", { base, head }),
      ...importFindings(head.document.file, base?.body ?? "", head.body, head.bodyLine),
    ]),
  ];
}

const keyOwnerOf = (type: string, { folder, name }: Definition): KeyOwner => ({
  kind: "frontmatter",
  reach: [type, folder],
  principal: `${type}:${name}`,
});

function sharedFindings(type: "agent" | "skill", { base, head }: Edited<Definition>): Finding[] {
  const keyOwner = keyOwnerOf(type, head);
  const all = (type === "agent" ? AGENT_KEYS : SKILL_KEYS)[base ? "edited" : "added"];
  // `context: fork` and `agent` usually come together, and are then one edit.
  const hasOtherAgent =
    type === "skill" && canonical(base?.document.data.agent) !== canonical(head.document.data.agent);
  const staysInline = type === "skill" && !!base && ![base, head].some((it) => "forkedAs" in it && it.forkedAs);
  const table = { ...all, keys: { ...all.keys, ...(staysInline ? WITHOUT_FORK : hasOtherAgent && { context: null }) } };
  const named = (each: Finding): Finding => ({
    ...each,
    message: say`In the ${ours(type)} ${head.name}, ${each.message}`,
  });
  return keyFindings(table, keyValuesOf(base ? [base.document] : [], [head.document]), keyOwner).map(named);
}

/** The servers that an agent names. Those that it defines are judged like any other. */
function serverNameFindings({ base, head }: Edited<Agent>): Finding[] {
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
  if (!base || head.plugin) return [];
  return keyFindings(AGENT_SERVER_NAMES, { base: namesIn(base), head: namesIn(head) }, keyOwner);
}
