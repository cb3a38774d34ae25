import { whyUnreadable } from "../../base/failure";
import type { Prose } from "../../base/prose";
import type { Snapshot } from "../../source/snapshot";
import type { Unreadable } from "../types";

/** The files that could not be read, each with the first reason. */
export class UnreadableFiles {
  private readonly byPath = new Map<string, Unreadable>();

  constructor(private readonly snapshot: Snapshot) {}

  add(path: string, reason: Prose, line = 1): never[] {
    if (!this.has(path)) this.byPath.set(path, { path, line, id: this.snapshot.idOf(path), reason });
    return [];
  }

  async around<T>(path: string, read: () => Promise<T[]>): Promise<T[]> {
    try {
      return await read();
    } catch (error) {
      return this.add(path, whyUnreadable(error));
    }
  }

  has = (path: string): boolean => this.byPath.has(path);
  all = (): Unreadable[] => [...this.byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
