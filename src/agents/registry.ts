import { UserError } from "../base/errors";
import type { Agent } from "./agent";

/** An agent is a folder with an `agent.ts`, so adding one changes no other file. */
const modules = import.meta.glob<{ default: Agent }>("./*/agent.ts");

export function agentNames(): string[] {
  return Object.keys(modules).map((path) => path.slice("./".length, -"/agent.ts".length));
}

export async function loadAgent(name: string): Promise<Agent> {
  const load = modules[`./${name}/agent.ts`];
  if (!load) {
    throw new UserError(`There is no agent named ${JSON.stringify(name)}.`, {
      remedy: `Name one of: ${agentNames().join(", ")}.`,
    });
  }
  return (await load()).default;
}

export function allAgents(): Promise<Agent[]> {
  return Promise.all(agentNames().map(loadAgent));
}
