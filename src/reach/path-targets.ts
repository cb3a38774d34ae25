// The paths that it is an effect to read or write.
import { CI_WORKFLOWS, CREDENTIALS } from "../facts/approval-targets";
import { effect, type Operation } from "./actions";
import { shown } from "./values";

/** Whoever writes one of these chooses what Claude Code may do, or what runs later. */
const CONFIGURATION =
  /(^|\/)(\.claude\/settings(\.local)?\.json|\.(mcp|claude)\.json|\.git\/(hooks\/.*|config))$|^~\/\.(bashrc|zshrc|zshenv|(bash_|z)?profile|gitconfig|ssh\/.*)$/;

export function targetsOfWrite(path: string): Operation[] {
  if (`/${path}/`.includes(`/${CI_WORKFLOWS.folder}/`)) return [effect("target", CI_WORKFLOWS.name)];
  const [file] = CONFIGURATION.exec(shown(path)) ?? [];
  return file ? [effect("configures", file.replace(/^\//, ""))] : [];
}

export const targetsOfRead = (path: string): Operation[] =>
  CREDENTIALS.files.includes(path) || path.startsWith(`${CREDENTIALS.keys.folder}/id_`)
    ? [effect("target", CREDENTIALS.name)]
    : [];
