// V8's defaults suit a server that runs for days. These change only time and memory, never an answer.
import { setFlagsFromString } from "node:v8";

/** A run ends before inlining pays for the time that it takes to compile. */
export const compileSooner = (): void => setFlagsFromString("--no-turbo-inlining");

/** V8 lets a heap grow fourfold between collections, which doubles the memory of a long run. */
export const collectSooner = (): void => setFlagsFromString("--heap-growing-percent=15");
