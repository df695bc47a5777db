/** Decides whether anything stored bears on a prompt. Hooks load this, so it imports no schema. */
import type { Evidence, FindRequest, Match } from "../../base/passage";
import { bearingOdds } from "../../rank/gate";
import type { App } from "../app";
import { find } from "./find";

export interface BearingRequest extends Pick<FindRequest, "shelves" | "except" | "untilMs"> {
  prompt: string;
}

export interface Bearing {
  /** At most three, of different sources, best first. None means: say nothing. */
  matches: Match[];
  /** Why, in plain words. */
  reason: string;
}

/** The best match of each of the three best sources, with its evidence. */
export async function nearestSources(app: App, { prompt, ...scope }: BearingRequest): Promise<Match[]> {
  return (await find(app, { ...scope, query: prompt, limit: 3, perSource: 1, withEvidence: true })).matches;
}

export async function findBearing(app: App, request: BearingRequest): Promise<Bearing> {
  const found = await nearestSources(app, request);
  const matches = found.filter((match) => bearingOdds(match.evidence!) > 0);
  if (matches[0]) return { matches, reason: `the best match ${describe(matches[0].evidence!)}` };
  const nearest = found[0]?.evidence;
  if (!nearest) return { matches, reason: "nothing stored is like the prompt" };
  if (nearest.size < 2) return { matches, reason: "the prompt has too few telling words to match on" };
  return { matches, reason: `the best match is too weak: it ${describe(nearest)}` };
}

function describe({ share, cosine }: Evidence): string {
  const words = `holds ${Math.round(share * 100)}% of the prompt's telling words`;
  return cosine === undefined
    ? `${words} (by words alone)`
    : `${words} and is ${Math.round(cosine * 100)}% alike in meaning`;
}
