// Everything that runs with nobody asking for it.
import { excerpt, originOf } from "../../base/excerpt";
import { ours, type Prose, say } from "../../base/prose";
import type { Model } from "../../claude/model";
import { declaredAt, membersOf, type Place, placeOf } from "../../config/document";
import { commandWordsOf } from "../../config/servers";
import type { Server, Settings } from "../../config/types";
import { deedOf, titleOf } from "../diff/surface/hooks/handlers";
import { helpersOf } from "../diff/surface/scripts/invocations";
import { standingsIn } from "../diff/surface/server-approvals";
import { areHooksOff } from "./guard-hooks";

export interface Automatic extends Place {
  kind: "hook" | "helper" | "mcp-server" | "plugin" | "injected-command";
  /** Such as "`Stop` hook". */
  title: Prose;
  /** Such as "runs `./lint.sh`". */
  deed: Prose;
}

function serverRow({ name, definition }: Server, when: string): Automatic {
  const { command, url } = definition.value;
  const line = excerpt(commandWordsOf(definition.value).join(" "));
  const deed = command === undefined ? say`connects to ${originOf(url) ?? "a URL"}` : say`runs ${line}`;
  return {
    kind: "mcp-server",
    ...placeOf(definition),
    title: say`MCP server ${name}`,
    deed: say`${deed}${ours(when)}`,
  };
}

const settingsRows = (file: Settings): Automatic[] => [
  ...helpersOf([file]).map((helper): Automatic => {
    return {
      kind: "helper",
      ...placeOf(helper),
      title: say`${helper.path.join(".")}`,
      deed: say`runs ${excerpt(helper.value)}`,
    };
  }),
  ...membersOf(declaredAt(file.document, "enabledPlugins"))
    .filter(([, { value }]) => value)
    .map(([id, entry]): Automatic => {
      return {
        kind: "plugin",
        ...placeOf(entry),
        title: say`Plugin ${id}`,
        deed: say`may bring hooks and servers of its own`,
      };
    }),
];

export function automaticCode(model: Model): Automatic[] {
  const { config } = model;
  const { agents, skills, plugins, launches } = config;
  const settings = [...config.settings, ...launches.flatMap((launch) => launch.settings)];
  const standingOf = standingsIn(config);
  return [
    ...[...settings, ...agents, ...skills, ...plugins]
      .filter(({ hooks, folder }) => hooks.length > 0 && !areHooksOff(model.session(folder)))
      .flatMap(({ hooks }) => hooks)
      .map((hook): Automatic => ({ kind: "hook", ...placeOf(hook.handler), title: titleOf(hook), deed: deedOf(hook) })),
    ...config.servers
      .filter((server) => standingOf(server) !== "disabled")
      .map((server) => serverRow(server, standingOf(server) === "prompted" ? ", once approved or when headless" : "")),
    ...[...agents, ...launches].flatMap(({ servers }) => servers.map((server) => serverRow(server, ""))),
    ...settings.flatMap(settingsRows),
    ...skills.flatMap(({ name, injected, document: { file } }) =>
      injected.map(({ command, line }): Automatic => {
        const deed = say`runs ${excerpt(command)} as it loads, if the rules allow it`;
        return { kind: "injected-command", file, line, title: say`Skill ${name}`, deed };
      }),
    ),
  ];
}
