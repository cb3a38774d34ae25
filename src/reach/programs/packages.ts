import { describeCommand } from "./command";

/** An exact version, a commit or a digest, as npm, Python's tools and Docker spell it. */
const PIN = /.([@:]v?\d{1,9}\.\d{1,9}\.\d|==v?\d)[\w.+-]{0,64}$|[#@][\da-f]{40}$|@sha256:[\da-f]{64}$/;

/** A version, a range or a tag. It holds no colon or slash, since `a@npm:b` and `a@github:b/c` are other packages. */
const VERSION =
  /(?<=.)(@sha256:[\da-f]{64}|(@|#|[=<>~]=|(?<!^\w+|@\w+):)[\w.+^~*-]{1,64}|(?<=^\w+):(latest|v?\d[\w.-]{0,64}))$/;

export const isPinned = (specifier: string): boolean => PIN.test(specifier);

export const withoutVersion = (specifier: string): string => specifier.replace(VERSION, "");

/** The packages and images that a command fetches and runs, as it names them. */
export const packagesOf = (words: readonly string[]): string[] =>
  describeCommand(words).runs.flatMap(({ kind, text, at }) =>
    kind === "package" && words[at - 1] !== "--no-install" ? [text] : [],
  );
