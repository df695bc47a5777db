import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { compile, sourceFingerprint } from "./src/build/compile";
import { DIST } from "./src/build/folders";
import { gatherParts } from "./src/build/parts";

/** Builds the binary for this machine unless it is current, and gives its path. */
export async function build(): Promise<string> {
  const outfile = join(DIST, process.platform === "win32" ? "keepsake.exe" : "keepsake");
  const stamp = join(DIST, ".fingerprint");
  const fingerprint = sourceFingerprint();
  const parts = await gatherParts();
  if (existsSync(outfile) && existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint) return outfile;

  mkdirSync(DIST, { recursive: true });
  // Code that runs from source reads the parts here.
  rmSync(join(DIST, "parts"), { force: true });
  symlinkSync(parts, join(DIST, "parts"), "junction");
  await compile({ parts, outfile });
  writeFileSync(stamp, fingerprint);
  return outfile;
}

if (import.meta.main) await build();
