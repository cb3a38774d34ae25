// A plugin that is gone from its folder: removed, renamed, or now fetched from elsewhere.
import { recordOf } from "../../base/json";
import { joined } from "../../base/paths";
import { type Prose, say } from "../../base/prose";
import { entriesOf } from "../../config/marketplaces";
import type { Config, Configs, Plugin } from "../../config/types";
import { PLUGIN_MANIFEST } from "../../facts/project-files";
import { asNarrowing, asNote, asReview, type Finding, finding, type Rating } from "../finding";
import { actionOf, isLiveGuard } from "./beyond-calls/hooks/handlers";
import { TreeEdits } from "./beyond-calls/tree-edits";

export async function departureFindings(
  base: Config,
  successor: Config | undefined,
  head: Configs,
): Promise<Finding[]> {
  const [plugin] = base.plugins;
  if (!plugin || stays(plugin, head.slice(1))) return [];
  const { name, root, manifest, hooks } = plugin;
  const file = (manifest ?? hooks[0]?.handler)?.document.file ?? joined(root, PLUGIN_MANIFEST);
  const report = (rate: (message: Prose) => Rating, message: Prose, loss: Prose): Finding[] => {
    const rating = hooks.some(isLiveGuard) ? asReview(say`${message} ${loss}`) : rate(message);
    return [finding({ file, line: 1, side: "base", kind: "plugin", identity: [root, name], ...rating })];
  };
  const mayLose = say`Those who had installed it may lose the hooks with which it blocked.`;
  const [renamed] = successor?.plugins ?? [];
  if (renamed) {
    return report(asNote, say`The plugin ${name} gives way to ${renamed.name}, which is compared with it.`, mayLose);
  }
  if (await isNowRemote(plugin, new TreeEdits(base, head[0]))) {
    return report(asNote, say`The local copy of ${name} goes. The marketplace offers it from elsewhere.`, mayLose);
  }
  const loss = say`Those who had installed it lose the hooks with which it blocked.`;
  return report(asNarrowing, say`The plugin ${name} is removed.`, loss);
}

/** An entry that moves into a plugin's folder takes that plugin's place in the pairs, although it is still there. */
function stays({ root, name, hooks }: Plugin, head: Config[]): boolean {
  const kept = head.flatMap(({ plugins }) => plugins).find((it) => it.root === root && it.name === name);
  const guards = kept?.hooks.filter(isLiveGuard).map(actionOf);
  return !!guards && hooks.filter(isLiveGuard).every((hook) => guards.includes(actionOf(hook)));
}

async function isNowRemote({ entry }: Plugin, edits: TreeEdits): Promise<boolean> {
  const documents = await edits.readJson(entry ? [entry.document.file] : []);
  return [...documents]
    .flatMap(([file, { head }]) => entriesOf(file, head))
    .some(({ name, root }) => name === recordOf(entry?.value).name && root === undefined);
}
