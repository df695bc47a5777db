import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Runs as a macro when bundling. Item N brings the schema from version N to N + 1. */
export function readMigrations(): string[] {
  const folder = join(import.meta.dir, "migrations");
  return readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8"));
}
