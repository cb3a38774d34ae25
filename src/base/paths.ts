// Paths from the repository's root, which is "".
import { posix } from "node:path";
import { LIMITS } from "./limits";

export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Nearest first, down to the root. */
export function foldersAbove(path: string): string[] {
  const parts = path.split("/", LIMITS.nesting + 1);
  return parts.map((_part, index) => parts.slice(0, index).join("/")).reverse();
}

/** With `.` and `..` resolved, for paths that a file gives. */
export function joined(...parts: string[]): string {
  const path = parts.filter(Boolean).join("/");
  // Most paths have nothing to resolve, and a walk over imports joins very many.
  return /(?:^|\/)\.{0,2}(?:\/|$)/.test(path) ? posix.normalize(path).replace(/^\.\/?$|\/$/, "") : path;
}

/** As it is: `..` after a link means what only the link can tell. */
export const inFolder = (folder: string, path: string): string =>
  folder && path ? `${folder}/${path}` : folder + path;
