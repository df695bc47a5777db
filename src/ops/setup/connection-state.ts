/** How each agent on this machine stands, going by its own settings files. */
import type { Inspection } from "../../agents/agent";
import { errorMessage } from "../../base/errors";
import type { Paths } from "../../base/paths";
import { type ConnectionPlan, isWrite, planConnect, planDisconnect, type Target } from "./connections";
import { findReceipt } from "./receipts";
import { stableBinary } from "./stable-binary";
import { isPresent, possibleTargets } from "./targets";

export interface ConnectionState extends Target {
  state: "connected" | "plugin" | "incomplete" | "blocked" | "not connected";
  /** What its hooks run. */
  binary: string;
  installedAtMs?: number;
  plan?: ConnectionPlan;
  /** Why it is blocked. */
  obstacle?: Inspection["obstacle"];
}

export async function connectionStates(paths: Paths): Promise<ConnectionState[]> {
  const targets = (await possibleTargets(paths)).filter(isPresent);
  return Promise.all(targets.map((target) => stateOf(paths, target)));
}

async function stateOf(paths: Paths, target: Target): Promise<ConnectionState> {
  const receipt = findReceipt(paths, target.agent.name, target.configFolder);
  const binary = receipt?.binary ?? stableBinary(paths);
  const known = { ...target, binary, installedAtMs: receipt?.installedAtMs };
  try {
    const plan = await planConnect(paths, target, binary);
    const { byPlugin, obstacle } = (await target.agent.setup()).inspect?.(target.configFolder) ?? {};
    const hasEntries =
      Boolean(receipt) || (await planDisconnect(paths, target, binary)).changes.some(isWrite);
    if (!hasEntries && !byPlugin) return { ...known, state: "not connected" };
    if (obstacle) return { ...known, state: "blocked", obstacle };
    if (!hasEntries) return { ...known, state: "plugin" };
    return { ...known, plan, state: plan.changes.some(isWrite) ? "incomplete" : "connected" };
  } catch (error) {
    if (!receipt) return { ...known, state: "not connected" };
    const remedy = "Correct that file.";
    return { ...known, state: "blocked", obstacle: { finding: errorMessage(error), remedy } };
  }
}
