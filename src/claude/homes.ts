// A rule may spell the home folder out, as `//home/sam/.ssh/**` does. Nobody knows whose machine it will run on.
import { once } from "../base/collections";
import { following, type Language, NOTHING, sequence } from "../engine/patterns/language";
import { builtIn, FILLER, type Pattern } from "../engine/patterns/pattern";
import { languageOf } from "../engine/patterns/regexp";
import { HOME, isWithin } from "./places";

const HOMES = /\/(home|users|c\/users)\/[^/]+|\/root/;
const STARTS = ["/home/", "/users/", "/c/users/", "/root"];
const AT_START = new RegExp(`^(${HOMES.source})(?=/)`, "i");

const homes = once(() => languageOf(HOMES));

/** `/home/sam/.ssh/config` as it is for Sam. */
export const asOwnHome = (path: string): string | undefined =>
  AT_START.test(path) ? path.replace(AT_START, HOME) : undefined;

/** What `pattern` holds below `~`, moved below every folder that may be a home. */
export const belowAnyHome = (pattern: Pattern): Language => sequence([homes(), following(pattern.language(), HOME)]);

export const maySpellHome = ({ prefix }: Pattern): boolean =>
  STARTS.some((start) => start.startsWith(prefix) || prefix.startsWith(start));

/** The homes to try for a pattern: the one that it names, and those of somebody whose name it does not know. */
function homesFor({ sample }: Pattern): string[] {
  const named = AT_START.exec(sample)?.[0] ?? [];
  return [named, STARTS.map((start) => start.replace(/\/$/, `/${FILLER}`))].flat();
}

/** The paths of `target` with the home folder spelled as `rule` does, where the two spell it differently. */
export function withHomeOf(rule: Pattern, target: Pattern): Pattern[] {
  const moved = (from: string, to: string): Pattern[] => {
    const below = following(target.language(), `${from.toLowerCase()}/`);
    const start = `${to.toLowerCase()}/`;
    const sample = target.sample.startsWith(from) ? to + target.sample.slice(from.length) : `${to}/${FILLER}`;
    return below === NOTHING
      ? []
      : [builtIn(`${from} as ${to} ${target.key}`, start, () => sequence([start, below]), sample)];
  };
  if (isWithin(HOME, target.prefix))
    return maySpellHome(rule) ? homesFor(rule).flatMap((home) => moved(HOME, home)) : [];
  return isWithin(HOME, rule.prefix) && maySpellHome(target)
    ? homesFor(target).flatMap((home) => moved(home, HOME))
    : [];
}
