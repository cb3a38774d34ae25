// The files of one snapshot that may hold launches.
import { nameOf } from "../../base/paths";
import { say } from "../../base/prose";
import { ACTION_MENTION, LOCAL_CALL, SESSION_MENTION, SIGN_IN_MENTION } from "../../facts/launches/mentions";
import type { Snapshot } from "../../source/snapshot";
import type { Config } from "../types";
import type { UnreadableFiles } from "./unreadable-files";
import { localName, parseWorkflow, type Workflow } from "./workflow-file";

export interface Sources {
  snapshot: Snapshot;
  links: Config["links"];
  /** The text of every workflow and composite action. */
  workflows: ReadonlyMap<string, string>;
  /** One of them installs Claude Code or signs it in. */
  signsIn: boolean;
  /** Those that may start Claude Code. */
  starting: ReadonlySet<string>;
  /** The text of each script and source file that may. */
  scripts: ReadonlyMap<string, string>;
  unreadable: UnreadableFiles;
  isSdkFile(path: string): boolean;
  isWanted(path: string): boolean;
}

/** Parses the workflows that may start Claude Code, and those that use one of these. */
export async function workflowsAmong(
  { workflows, starting, unreadable }: Sources,
  followsSteps: boolean,
): Promise<Workflow[]> {
  const mayStart = (path: string): boolean =>
    starting.has(path) || (followsSteps && SIGN_IN_MENTION.test(workflows.get(path) ?? ""));
  // A step that uses a file with Claude in its name is a launch, unless that file's own steps are read.
  const wanted = new Set([...workflows.keys()].filter((path) => mayStart(path) || /claude/i.test(path)));
  const calling = [...workflows].filter(([, text]) => LOCAL_CALL.test(text));
  for (const path of wanted) {
    const name = localName(path) === "." ? "./" : `/${nameOf(localName(path))}`;
    for (const [user, text] of calling) if (text.includes(name)) wanted.add(user);
  }
  const parsed = [...wanted].sort().map((path) =>
    unreadable.around(path, async () => {
      const text = workflows.get(path) ?? "";
      const workflow = await parseWorkflow(path, text);
      const [fault] = workflow.faults;
      if (!fault) return [workflow];
      // GitHub may be able to parse what we cannot. That matters only if the file could then start a session.
      const mentions = [ACTION_MENTION, SIGN_IN_MENTION, SESSION_MENTION];
      return mayStart(path) && mentions.some((it) => it.test(withoutIdleNames(text)))
        ? unreadable.add(path, say`${fault.reason}. If GitHub cannot parse it either, it does not run`, fault.line)
        : [];
    }),
  );
  return (await Promise.all(parsed)).flat();
}

/** Any `uses` but one that plainly names another repository's action. */
const MAY_USE_CLAUDE = /uses(?!: +(?!\S*claude)[\w-]+\/[\w./-]+@)/i;

/** Only `uses` starts the action. Without that its name is just text, as in a job that updates its pin. */
const withoutIdleNames = (text: string): string =>
  MAY_USE_CLAUDE.test(text) ? text : text.replace(/claude-code(-base)?-action/gi, "");
