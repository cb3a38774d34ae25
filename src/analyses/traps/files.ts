// Files that Claude Code reads in part or not at all, and hooks that never run.
import { groupBy } from "../../base/collections";
import { excerpt } from "../../base/excerpt";
import { listed, say } from "../../base/prose";
import { splitRule } from "../../claude/rules";
import { placeAt, placeOf } from "../../config/document";
import type { Config, Definition, Fault, Hook, Settings } from "../../config/types";
import { TOOLS } from "../../facts/tools";
import { isOnTools } from "../diff/surface/hooks/handlers";
import { mayCatchTools, toolsCaughtBy } from "../diff/surface/hooks/matchers";
import { toolMeantBy } from "./rules";
import { swap } from "./suggestions";
import { type Trap, widening } from "./trap";

export function notLoaded(file: string, fault: Fault | undefined, what = say`all of this file`): Trap[] {
  if (!fault) return [];
  const message = say`Claude Code ignores ${what}: ${fault.reason}.`;
  const advice = say`Repair it. Whatever it grants then comes into force, which is a widening.`;
  return [{ kind: "not-loaded", file, line: fault.line, about: "", message, advice }];
}

/** A README among the agents is not meant to be one. */
export const skippedFiles = ({ skipped }: Config): Trap[] =>
  skipped.flatMap(({ file, fault }) =>
    /(?:^|\/)(?:[A-Z_-]+(?<!SKILL)|_[^/]*)\.md$/.test(file) ? [] : notLoaded(file, fault),
  );

export function localSettings({ layer, path }: Settings): Trap[] {
  const message = say`This file is meant for one person. Committed, it applies to everybody, and outranks ${"settings.json"}.`;
  const advice = say`Move what all should share to ${"settings.json"}, then untrack this file and ignore it.`;
  return layer === "local" ? [{ kind: "local-settings", file: path, line: 1, about: "", message, advice }] : [];
}

export function cutFrontmatter({ cutAt, body, document }: Definition): Trap[] {
  if (cutAt === undefined || !/^---\s*?$/m.test(body)) return [];
  const message = say`The frontmatter ends at the ${"---"} on this line, so every key after it is ignored.`;
  const advice = say`Write ${"--"} or a dash. The later keys then apply, and any that grants is a widening.`;
  const edit = (line: string): string => (line.startsWith("description:") ? line.replace(/-{3,}/g, "--") : line);
  return [{ kind: "cut-frontmatter", file: document.file, line: cutAt, about: "", message, advice, edit }];
}

export function duplicateAgents({ agents }: Config): Trap[] {
  return [...groupBy(agents, ({ folder, name }) => `${folder}\0${name}`).values()].flatMap((namesakes): Trap[] => {
    const files = [...new Set(namesakes.map(({ document }) => document.file))];
    if (files.length < 2) return [];
    const last = namesakes.at(-1) ?? namesakes[0];
    const message = say`${listed(files)} are each called ${last.name}. Claude Code loads one, by the order in which it finds them.`;
    const advice = say`Give each a name of its own.`;
    return [{ kind: "duplicate-agent", ...placeAt(last, "name"), about: last.name, message, advice }];
  });
}

/** The matcher that was meant, where a name is misspelt or an MCP server stands without its tools. */
function matcherMeantBy(text: string): string | undefined {
  if (/^mcp__[\w-]+$/.test(text)) return `${text}__.*`;
  const names = text.split(/[,|]/).map(toolMeantBy);
  return names.every(Boolean) ? names.join("|") : undefined;
}

export function deadMatchers(hooks: readonly Hook[]): Trap[] {
  return hooks.filter(isOnTools).flatMap(({ event, matcher }): Trap[] => {
    if (!matcher || toolsCaughtBy(matcher.value)?.length !== 0) return [];
    const meant = matcherMeantBy(matcher.value);
    if (!meant && mayCatchTools(matcher.value)) return [];
    const { tool } = splitRule(matcher.value);
    const fix = meant
      ? say`Write ${meant}.`
      : TOOLS.has(tool)
        ? say`Match ${tool}, and put a rule in the handler's ${"if"}.`
        : say`Name tools, as in ${"Edit|Write"}.`;
    return [
      {
        kind: "dead-matcher",
        ...placeOf(matcher),
        about: `${event} ${matcher.value}`,
        message: say`The matcher ${excerpt(matcher.value)} fits no tool's name, so this ${event} hook never runs.`,
        advice: say`${fix} The hook then starts to run.${widening(true)}`,
        edit: meant ? swap(matcher.value, meant) : undefined,
      },
    ];
  });
}
