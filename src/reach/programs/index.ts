// One table of what programs do, and the questions that it answers.
export { type CommandEffects, describeCommand, type Run, runsChecker } from "./command";
export { type CommandEdit, commandEdit, outsidePathsIn } from "./edits";
export { hostsOfUrls, isLocalHost } from "./hosts";
export { type Manifest, withOneLauncher } from "./launchers";
export { mcpToolNeedsApproval, writingMcpTool } from "./mcp-tools";
export { isPinned, packagesOf, withoutVersion } from "./packages";
export { MADE_UP, onlyReads, PATH, type Probes, probesFor, programStarts } from "./probes";
export type { Language } from "./program";
export { programName } from "./table";
export { approvalTargetsOf, plainCommands } from "./targets";
