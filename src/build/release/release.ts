import { readFileSync } from "node:fs";
import { join } from "node:path";

import { VERSION } from "../../base/version";
import type { Target } from "../targets";

/** What the installers need to know of a release. */
export interface Release {
  /** The address under which `v<version>/<archive>` is served. */
  url: string;
  archives: { target: Target; sha256: string }[];
}

export function archiveName(target: Target): string {
  return `keepsake-${VERSION}-${target.name}.tar.gz`;
}

/** In the format of `sha256sum`. */
export function renderChecksums(release: Release): string {
  return release.archives.map(({ target, sha256 }) => `${sha256}  ${archiveName(target)}\n`).join("");
}

/** The script carries its checksums, so it accepts nothing but this release's bytes, wherever they come from. */
export function renderInstaller(release: Release): string {
  const values: Record<string, string> = {
    version: VERSION,
    releaseUrl: release.url,
    checksums: renderChecksums(release),
  };
  const template = readFileSync(join(import.meta.dir, "install.sh"), "utf8");
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]!.replaceAll("'", `'\\''`));
}
