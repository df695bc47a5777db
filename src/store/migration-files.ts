import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Runs as a macro when bundling. Item N brings the schema from version N to N + 1. */
export function readMigrations(): string[] {
  const folder = join(import.meta.dir, "migrations");
  const migrations: string[] = [];
  for (const name of readdirSync(folder).sort()) {
    const index = Number.parseInt(name, 10) - 1;
    migrations[index] = (migrations[index] ?? "") + readFileSync(join(folder, name), "utf8");
  }
  return migrations;
}
