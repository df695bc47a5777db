/** What `install` did, so that `uninstall` can undo exactly that. */
import { rmSync } from "node:fs";
import { join } from "node:path";

import type { SettingsEdit } from "../../agents/agent";
import { OWNER_ONLY_FILE, readJsonLines, writeAtomically } from "../../base/files";
import type { Paths } from "../../base/paths";
import type { Displaced } from "./json-settings";

/** One agent's config folder. */
export interface Receipt {
  agent: string;
  configFolder: string;
  binary: string;
  installedAtMs: number;
  edits: SettingsEdit[];
  /** By file. */
  displaced: Record<string, Displaced>;
  /** The files and folders that were not there before. */
  created: string[];
}

/** A damaged receipt is passed over: our entries are also known by sight. */
export function readReceipts(paths: Paths): Receipt[] {
  return readJsonLines<Receipt>(receiptsPath(paths));
}

export function findReceipt(paths: Paths, agent: string, configFolder: string): Receipt | undefined {
  return readReceipts(paths).find(
    (receipt) => receipt.agent === agent && receipt.configFolder === configFolder,
  );
}

/** Puts `receipt` in the place of that folder's earlier one. */
export function replaceReceipt(paths: Paths, agent: string, configFolder: string, receipt?: Receipt): void {
  const others = readReceipts(paths).filter(
    (other) => other.agent !== agent || other.configFolder !== configFolder,
  );
  const lines = [...others, ...(receipt ? [receipt] : [])].map((entry) => `${JSON.stringify(entry)}\n`);
  if (lines.length === 0) rmSync(receiptsPath(paths), { force: true });
  else writeAtomically(receiptsPath(paths), lines.join(""), OWNER_ONLY_FILE);
}

function receiptsPath(paths: Paths): string {
  return join(paths.home, "installed.jsonl");
}
