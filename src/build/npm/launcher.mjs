#!/usr/bin/env node
/** The `keepsake` that npm puts on the PATH. It only finds the native binary, which is what hooks then name. */
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

import { binaryIn, buildIn, handOver, MANIFEST, ROOT } from "./bootstrap.mjs";

const SOURCES = ["package.json", "bun.lock", "tsconfig.json", "build.ts", "src"];

handOver(packedBinary() ?? builtBinary(), process.argv.slice(2));

/** A tarball carries the binary of the machine that packed it. */
function packedBinary() {
  const stamp = join(ROOT, "dist/stamp");
  const fits =
    existsSync(stamp) && readFileSync(stamp, "utf8").startsWith(`${process.platform}-${process.arch} `);
  return fits ? binaryIn(ROOT) : undefined;
}

/** Builds once for each install, away from the package's folder, which may belong to root. */
function builtBinary() {
  const builds = resolve(process.env.KEEPSAKE_HOME || join(homedir(), ".keepsake"), "runtime/npm");
  const installedAtMs = Math.floor(statSync(join(ROOT, "package.json")).ctimeMs);
  const folder = join(builds, `${MANIFEST.version}-${installedAtMs}`);
  if (existsSync(binaryIn(folder))) return binaryIn(folder);

  mkdirSync(builds, { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(join(builds, "draft-"));
  const removeDraft = () => rmSync(draft, { recursive: true, force: true });
  process.on("exit", removeDraft);
  for (const name of SOURCES) cpSync(join(ROOT, name), join(draft, name), { recursive: true });
  buildIn(draft);
  for (const name of readdirSync(builds)) {
    if (!name.startsWith("draft-")) rmSync(join(builds, name), { recursive: true, force: true });
  }
  mkdirSync(join(folder, "dist"), { recursive: true });
  renameSync(binaryIn(draft), binaryIn(folder));
  removeDraft();
  return binaryIn(folder);
}
