// The settings that let the servers in .mcp.json start with no prompt.
import { remember } from "../../../base/collections";
import { listOf } from "../../../base/json";
import { declaredAt } from "../../../config/document";
import type { Config, Server } from "../../../config/types";
import { ALL_SERVERS, APPROVED_SERVERS } from "../../../facts/keys/settings";
import type { Finding } from "../../finding";
import { keyFindings, valuesAt } from "./keys";
import { type SettingsChange, settingsByFolder } from "./settings-changes";

/** How a server comes to start: at a prompt, by an approval that the repository holds, or never. */
export type ServerApproval = "prompted" | "approved" | "disabled";

export function approvalFindings({ keyValues, keyOwner: owner }: SettingsChange): Finding[] {
  const keyOwner = { ...owner, kind: "mcp-server" } as const;
  const all = valuesAt(keyValues, ["enableAllProjectMcpServers"]);
  const approvesAll = [all.base, all.head].some((values) => values.at(-1)?.value === true);
  const named = approvesAll
    ? []
    : keyFindings(APPROVED_SERVERS, valuesAt(keyValues, ["enabledMcpjsonServers"]), keyOwner);
  return [...keyFindings(ALL_SERVERS, all, keyOwner), ...named];
}

export function serverApprovalsIn(config: Config): (server: Server) => ServerApproval {
  const settings = settingsByFolder(config);
  const known = new Map<string, Set<unknown>>();
  return ({ folder, name, isApproved }) => {
    if (isApproved) return "approved";
    const valuesOf = (key: string): unknown[] =>
      (settings.get(folder) ?? []).flatMap(({ document }) => listOf(declaredAt(document, key).value));
    const isListed = (key: string): boolean =>
      remember(known, `${folder}\0${key}`, () => new Set(valuesOf(key))).has(name);
    if (isListed("disabledMcpjsonServers")) return "disabled";
    return valuesOf("enableAllProjectMcpServers").at(-1) === true || isListed("enabledMcpjsonServers")
      ? "approved"
      : "prompted";
  };
}
