import { hooksOn } from "../analyses/audit/guard-hooks";
import { listed, type Prose, say } from "../base/prose";
import type { Call } from "../claude/decision";
import type { Model } from "../claude/model";
import { placeOf } from "../config/document";
import type { Fault } from "../config/types";

const ignored = (file: string, { line, reason }: Fault): Prose =>
  say`Claude Code ignores ${`${file}:${line}`}: ${reason}.`;

/** What else a person should know about one decision. */
export function explanationNotes(model: Model, call: Call): Prose[] {
  const { as = "main", cwd = "" } = call;
  const { launches, skipped, unreadable } = model.config;
  const { settings, agents, skills } = model.session(cwd).project;
  const skill = as.startsWith("skill:") ? skills.get(as.slice("skill:".length)) : undefined;
  const consulted = [...settings, skill ?? []].flat();
  const notes = [
    ...consulted.flatMap(({ document, fault }) => (fault ? [ignored(document.file, fault)] : [])),
    ...unreadable.map(({ path, reason }) => say`${path} could not be read, and may change this: ${reason}.`),
  ];
  const permissions = model.permissionsOf(as, cwd);
  if (permissions) {
    const own = (skill ?? agents.get(as.replace(/^agent:/, "")))?.hooks ?? [];
    const hooks = hooksOn(call, { who: { as, cwd }, permissions, hooks: own }, model.config).map(({ handler }) =>
      placeOf(handler),
    );
    return [
      ...notes,
      ...hooks.map(
        ({ file, line }) => say`The hook at ${`${file}:${line}`} sees this call, and may block or approve it.`,
      ),
    ];
  }
  const known = [
    ...[...agents.keys()].map((name) => `agent:${name}`),
    ...[...skills.keys()].map((name) => `skill:${name}`),
    ...launches.map(({ kind, name }) => `${kind}:${name}`),
  ];
  const absence = say`Claude Code does not load ${as}. It has ${listed(["main", ...known], 20)}.`;
  return [...notes, absence, ...skipped.map(({ file, fault }) => ignored(file, fault))];
}
