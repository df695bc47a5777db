import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export const SOURCES = ["package.json", "bun.lock", "tsconfig.json", "build.ts", "src"];

/** A hash of everything that the binary is made from. */
export function sourceFingerprint(root) {
  const hash = createHash("sha256");
  for (const file of SOURCES.flatMap((path) => filesAt(root, path))) {
    hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex").slice(0, 12);
}

/** What `dist/stamp` holds when the binary beside it is current, and made for this kind of machine. */
export function currentStamp(root) {
  return `${process.platform}-${process.arch} ${sourceFingerprint(root)}`;
}

function filesAt(root, path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).filter((name) => !name.startsWith("."));
  return names.sort().flatMap((name) => filesAt(root, `${path}/${name}`));
}
