import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { git } from "./git";

const ARGUMENTS = ["cat-file", "--batch"];
const NEWLINE = 10;

export interface GitObject {
  id: string;
  size: number;
  /** Absent when the object is past the size that was asked for. */
  content?: Buffer;
}

/** One `git cat-file` process, kept for every question of a run. It answers one call at a time. */
export class CatFile {
  private child?: ChildProcessByStdio<Socket, Socket, null>;
  private onOutput?: (chunk: Buffer) => void;
  private onEnd?: () => void;

  /**
   * The object that each name stands for, or `undefined` where there is none. A name must hold no newline.
   * The answers stop short after an object past `limits.each`, and before one that would go past `limits.total`.
   */
  async read(names: readonly string[], limits: { each: number; total: number }): Promise<(GitObject | undefined)[]> {
    const objects: (GitObject | undefined)[] = [];
    if (names.length === 0) return objects;
    let [chunks, buffered, needed, total] = [[] as Buffer[], 0, 1, 0];

    const takeAnswers = (output: Buffer): "all" | "too large" | undefined => {
      let offset = 0;
      needed = 0;
      while (objects.length < names.length) {
        const start = output.indexOf(NEWLINE, offset) + 1;
        if (start === 0) break;
        const [, id, digits] = /^([0-9a-f]+) \w+ (\d+)\n$/.exec(output.toString("latin1", offset, start)) ?? [];
        if (id === undefined) {
          objects.push(undefined);
          offset = start;
          continue;
        }
        const size = Number(digits);
        if (size > limits.each) objects.push({ id, size });
        if (size > limits.each || total + size > limits.total) return "too large";
        if (start + size >= output.length) {
          needed = start + size + 1 - offset;
          break;
        }
        objects.push({ id, size, content: output.subarray(start, start + size) });
        total += size;
        offset = start + size + 1;
      }
      [chunks, buffered] = [[output.subarray(offset)], output.length - offset];
      return objects.length === names.length ? "all" : undefined;
    };

    const child = this.child ?? this.start();
    const ending = await new Promise<"all" | "too large" | "died">((resolve) => {
      this.onEnd = () => resolve("died");
      this.onOutput = (chunk) => {
        chunks.push(chunk);
        buffered += chunk.length;
        const ending = buffered < needed ? undefined : takeAnswers(Buffer.concat(chunks, buffered));
        if (!ending) return;
        this.onOutput = undefined;
        resolve(ending);
      };
      child.stdout.ref();
      child.stdin.write(`${names.join("\n")}\n`);
    });
    // An idle process must not keep ours alive. It ends by itself when its input closes.
    child.stdout.unref();
    // Git cannot be told to skip an object, so the next call starts a new process.
    if (ending !== "all") this.stop();
    if (ending !== "died") return objects;
    const name = names[objects.length] ?? "";
    // Asked again, this time with its messages kept.
    git(ARGUMENTS, `${name}\n`);
    throw new Failure(say`Git stopped while it read ${name}. Try again.`);
  }

  private start(): NonNullable<CatFile["child"]> {
    const child = spawn("git", ARGUMENTS, { stdio: ["pipe", "pipe", "ignore"] }) as NonNullable<CatFile["child"]>;
    const onEnd = (): void => {
      if (this.child !== child) return;
      this.child = undefined;
      this.onEnd?.();
    };
    child.on("error", onEnd).unref();
    child.stdin.on("error", () => {}).unref();
    child.stdout.on("data", (chunk: Buffer) => this.onOutput?.(chunk)).on("end", onEnd);
    this.child = child;
    return child;
  }

  private stop(): void {
    this.child?.stdout.destroy();
    this.child?.kill();
    this.child = undefined;
  }
}
