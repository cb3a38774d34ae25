// The approval targets that are a path and no command.
import { CI_WORKFLOWS, CREDENTIALS } from "../facts/approval-targets";
import { effect, type Operation } from "./actions";

export const targetsOfWrite = (path: string): Operation[] =>
  `/${path}/`.includes(`/${CI_WORKFLOWS.folder}/`) ? [effect("target", CI_WORKFLOWS.name)] : [];

export const targetsOfRead = (path: string): Operation[] =>
  CREDENTIALS.files.includes(path) || path.startsWith(`${CREDENTIALS.keys.folder}/id_`)
    ? [effect("target", CREDENTIALS.name)]
    : [];
