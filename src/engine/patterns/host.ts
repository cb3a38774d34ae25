import { once } from "../../base/collections";
import { ANYTHING, anyCharBut, type Language, repeat, sequence } from "./language";
import { EVERYTHING, FILLER, literal, type Pattern } from "./pattern";

export const normalHost = (host: string): string => host.toLowerCase().replace(/\.$/, "");

/** A leading `*.` stands for any subdomains. Any other star stays within one label. */
export function hostPattern(domain: string): Pattern {
  const host = normalHost(domain).replace(/\*+/g, "*");
  if (host === "*") return EVERYTHING;
  const [prefix = "", ...rest] = host.split("*");
  if (rest.length === 0) return literal(host);
  const star = (index: number): Language => (index === 0 && host.startsWith("*.") ? ANYTHING : repeat(anyCharBut(".")));
  const language = once(() => sequence([prefix, ...rest.flatMap((text, index) => [star(index), text])]));
  return { key: `@${host}`, prefix, literals: [prefix, ...rest], sample: host.replaceAll("*", FILLER), language };
}
