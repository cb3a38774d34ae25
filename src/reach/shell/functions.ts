// The functions of a shell script, as it is read.
import type { SyntaxNode } from "unbash";
import { remember } from "../../base/collections";

export class Functions {
  /** Those that the script has not called so far. */
  readonly uncalled = new Set<string>();
  /** A script may define one name in several branches. */
  private readonly bodies = new Map<string, Set<SyntaxNode>>();
  private readonly running = new Set<string>();
  /** What each call printed, by its name and arguments. */
  private readonly outputs = new Map<string, string[]>();

  has(name: string): boolean {
    return this.bodies.has(name);
  }

  define(name: string, body: SyntaxNode): void {
    remember(this.bodies, name, () => new Set<SyntaxNode>()).add(body);
    this.uncalled.add(name);
  }

  /** What the call prints. `read` is skipped for a call that was read before, and for a function that calls itself. */
  call(name: string, args: readonly string[], read: (body: SyntaxNode) => string[]): string[] {
    this.uncalled.delete(name);
    if (this.running.has(name)) return [];
    return remember(this.outputs, JSON.stringify([name, args]), () => {
      this.running.add(name);
      const output = [...(this.bodies.get(name) ?? [])].flatMap(read);
      this.running.delete(name);
      return output;
    });
  }

  /** A caller in another file has seen none of the calls so far. */
  forgetCalls(): void {
    this.outputs.clear();
    this.running.clear();
  }
}
