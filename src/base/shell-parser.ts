import { once } from "./collections";

/** Loaded on first use, since most runs meet only commands of plain words. */
export const unbash = once((): typeof import("unbash") => require("unbash"));
