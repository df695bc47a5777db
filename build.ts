import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readTextIfPresent } from "./src/base/files";
import { compile } from "./src/build/compile";
import { DIST, ROOT } from "./src/build/folders";
import { currentStamp } from "./src/build/npm/fingerprint.mjs";
import { gatherParts } from "./src/build/parts";
import { runScript } from "./src/build/script";
import { binaryName, hostTarget } from "./src/build/targets";

/** Builds the binary for this machine unless it is current, and gives its path. */
export async function build(): Promise<string> {
  const target = hostTarget();
  const outfile = join(DIST, binaryName(target));
  const stampFile = join(DIST, "stamp");
  // Code that runs from source reads the parts through this link.
  const partsLink = join(DIST, "parts");
  const stamp = currentStamp(ROOT);
  if (existsSync(outfile) && existsSync(partsLink) && readTextIfPresent(stampFile) === stamp) return outfile;

  await compile(target, outfile);
  rmSync(partsLink, { force: true });
  symlinkSync(await gatherParts(target), partsLink, "junction");
  writeFileSync(stampFile, stamp);
  return outfile;
}

if (import.meta.main) await runScript(build);
