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
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

import { binaryIn, buildIn, handOver, ROOT } from "./bootstrap.mjs";
import { currentStamp, SOURCES } from "./fingerprint.mjs";

const stamp = currentStamp(ROOT);

handOver(packedBinary() ?? builtBinary(), process.argv.slice(2));

/** A tarball carries whatever binary its clone had, which may be stale or for another platform. */
function packedBinary() {
  const stampFile = join(ROOT, "dist/stamp");
  return existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp ? binaryIn(ROOT) : undefined;
}

/**
 * Builds once, away from the package's folder, which may belong to root. An install script cannot do this:
 * npm leaves only a dead link when it installs globally from a git URL a package that has one.
 */
function builtBinary() {
  const builds = resolve(process.env.KEEPSAKE_HOME || join(homedir(), ".keepsake"), "runtime/npm");
  const folder = join(builds, stamp.replace(" ", "-"));
  if (existsSync(binaryIn(folder))) return binaryIn(folder);

  mkdirSync(builds, { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(join(builds, "draft-"));
  const removeDraft = () => rmSync(draft, { recursive: true, force: true });
  process.on("exit", removeDraft);
  for (const name of SOURCES) cpSync(join(ROOT, name), join(draft, name), { recursive: true });
  buildIn(draft);
  mkdirSync(join(folder, "dist"), { recursive: true });
  renameSync(binaryIn(draft), binaryIn(folder));
  removeDraft();
  for (const name of readdirSync(builds)) {
    if (name.startsWith("draft-") || join(builds, name) === folder) continue;
    try {
      rmSync(join(builds, name), { recursive: true, force: true });
    } catch {
      // Windows keeps a program that is still running. The next upgrade tries again.
    }
  }
  return binaryIn(folder);
}
