import { walk } from "../../src/reach";
import { snapshotOf } from "../support/files";

export async function reachOf(command, files = {}, start = {}) {
  const links = new Map(Object.entries(files).flatMap(([path, { symlink }]) => (symlink ? [[path, symlink]] : [])));
  const [reach] = await walk({ snapshot: snapshotOf(files), links }, [{ command, folder: "", ...start }]);
  return reach;
}

export const tasks = (scripts, more = {}) => JSON.stringify({ ...more, scripts }, null, 2);
