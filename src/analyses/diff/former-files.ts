// The grants of a new agent or skill count as new even where another file had them. Its findings name that file.
import { groupBy, once, remember, rememberPair } from "../../base/collections";
import { say } from "../../base/prose";
import type { Agent, Config, Configs, Skill } from "../../config/types";
import { type Finding, isConcern, withSentence } from "../finding";
import { FEWEST_SHARED_LINES, linesIn, type Pair, plainNameOf } from "../pairs";
import { actionOf } from "./beyond-calls/hooks/handlers";

type Defined = Agent | Skill;

const hadAll = <T>(before: T[], after: T[], keyOf: (item: T) => string): boolean =>
  new Set([...before, ...after].map(keyOf)).size === new Set(before.map(keyOf)).size;

const hookAnswers = new WeakMap<Defined, Map<Defined, boolean>>();

function hadToo(former: Defined, current: Defined, { rule, kind }: Finding): boolean {
  if (kind === "hook")
    return rememberPair(hookAnswers, former, current, () =>
      hadAll(former.hooks, current.hooks, (hook) => hook.event + actionOf(hook)),
    );
  if ("tools" in former || "tools" in current)
    return kind === "older-release" && former.document.data.permissionMode === current.document.data.permissionMode;
  if (rule) return former.allowedTools.some(({ value }) => value === rule);
  return kind === "injected-command" && hadAll(former.injected, current.injected, ({ command }) => command);
}

const placeOf = ({ folder }: Defined, plugin = ""): string => `${folder}\0${plugin}`;

const byFileIn = (configs: Configs): Map<string, Defined> =>
  new Map(configs.flatMap(({ agents, skills }) => [...agents, ...skills]).map((it) => [it.document.file, it]));

export function formerFileExplainer(base: Configs, head: Configs, pairs: Pair<Config>[]): (found: Finding) => Finding {
  const [before, after] = [once(() => byFileIn(base)), once(() => byFileIn(head))];
  const isDeleted = ({ document }: Defined): boolean => !head[0].snapshot.entries.has(document.file);
  const deleted = once(() => [...before().values()].filter(isDeleted));
  const deletedByName = once(() => groupBy(deleted(), plainNameOf));
  const deletedByPlace = once(() => groupBy(deleted(), (it) => placeOf(it, pluginOf(it))));
  const byContent = once(() => groupBy(before().values(), ({ id }) => id));
  const newNames = new Map(pairs.map((pair) => [pair.base?.plugins[0]?.name, pair.head?.plugins[0]?.name]));
  const pluginOf = ({ plugin }: Defined): string | undefined => plugin && (newNames.get(plugin) ?? plugin);

  const lostLines = once(() => {
    const lost = [...before()].flatMap(([file, former]) => {
      const current = after().get(file);
      if (current ? current.id === former.id : !isDeleted(former)) return [];
      const kept = new Set(linesIn(current?.body ?? ""));
      return linesIn(former.body).flatMap((line) => (kept.has(line) ? [] : { line, former }));
    });
    return groupBy(lost, ({ line }) => line);
  });
  const sources = new Map<Defined, Defined[]>();
  /** The files that lose lines which `current` has, those with the most first. */
  const sourcesOf = (current: Defined): Defined[] =>
    remember(sources, current, () => {
      const taken = linesIn(current.body).flatMap((line) => lostLines().get(line) ?? []);
      return [...groupBy(taken, ({ former }) => former)]
        .filter(([, lines]) => lines.length >= FEWEST_SHARED_LINES)
        .sort(([, a], [, b]) => b.length - a.length)
        .map(([former]) => former);
    });

  return (each) => {
    const current = isConcern(each) && each.side === "head" && after().get(each.file);
    if (!current) return each;
    const had = (former: Defined): boolean => hadToo(former, current, each);
    const namesakes = "tools" in current ? [] : (deletedByName().get(plainNameOf(current)) ?? []);
    const moved = namesakes.find((it) => pluginOf(it) !== current.plugin && had(it));
    if (moved) {
      // Between a project and a plugin, or between plugins, it reaches other people.
      const who = current.plugin ? say`those who install ${current.plugin}` : say`those who lacked the plugin`;
      return withSentence(each, say`The skill moves here from ${moved.path}, which had this too. It is new to ${who}.`);
    }
    if (base[0].snapshot.entries.has(each.file)) return each;
    const original = byContent().get(current.id)?.find(had);
    if (original) return withSentence(each, say`The file is a copy of ${original.path}, which had this too.`);
    const source = sourcesOf(current).find(had);
    if (source) return withSentence(each, say`Text moves here from ${source.path}, which had this too.`);
    const gone = deletedByPlace().get(placeOf(current, current.plugin))?.find(had);
    return gone ? withSentence(each, say`The change deletes ${gone.path}, which had this too.`) : each;
  };
}
