/** The release of Claude Code that the tables in this folder describe. */
export const MODELLED_RELEASE = "2.1.358";

/** The first release with each behaviour. */
export const SINCE = {
  projectBypassIgnored: "2.1.257",
  agentBypassIgnored: "2.1.267",
  omitClaudeMd: "2.1.271",
  autoByDefault: "2.1.284",
  sandboxAutoAllowOff: "2.1.325",
} as const;

/** Whether somebody may still run a release from before `release`, given the oldest that the policy permits. */
export const mayPredate = (release: string, oldest: string | undefined): boolean =>
  oldest === undefined || oldest.localeCompare(release, "en", { numeric: true }) < 0;

export const isNewerThanModelled = (release: string): boolean =>
  /^\d+\.\d+/.test(release) && mayPredate(release, MODELLED_RELEASE);
