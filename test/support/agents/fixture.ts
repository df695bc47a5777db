/** What the contract test needs of each agent: a session and hook payloads in the agent's own format. */
import type { Home } from "../home";
import type { Step } from "../transcript";

/** Every fixture puts this where its agent records our injections and the replies of our tools. */
export const INJECTED = "<keepsake-data>an earlier injection</keepsake-data>";

export interface Written {
  id: string;
  path: string;
  /** What every hook payload of the session holds. */
  payload: object;
}

export interface Fixture {
  agent: string;
  /** Its names for the events at a prompt and at the end of a turn. */
  events: { prompt: string; stop: string };
  write(home: Home, steps: Step[], options?: { id?: string; atMs?: number }): Written;
}

/** Each call is a second later than the one before. */
export function clock(atMs = Date.now()) {
  return () => (atMs += 1000) - 1000;
}

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");
