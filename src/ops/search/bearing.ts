/** Decides whether anything stored bears on a prompt. Hooks load this, so it imports no schema. */
import type { FindRequest, Match } from "../../base/passage";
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

export async function findBearing(app: App, { prompt, ...scope }: BearingRequest): Promise<Bearing> {
  const found = await find(app, { ...scope, query: prompt, limit: 3, perSource: 1 });
  const matches = found.matches.filter((match) => match.coverage >= 0.45);
  const reason = `${matches.length > 0 ? "a" : "no"} passage holds about half of the prompt's telling words`;
  return { matches, reason };
}
