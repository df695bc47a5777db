import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { VERSION } from "../../base/version";
import { bundleUi } from "../../web/bundle-ui";
import { compile } from "../compile";
import { sha256 } from "../download";
import { ROOT } from "../folders";
import { binaryName, type Target } from "../targets";
import { renderFormula } from "./formula";
import { NOTICES_FILE, renderNotices } from "./notices";
import { archiveName, type Release, renderChecksums, renderInstaller } from "./release";

export interface ReleaseOptions {
  targets: readonly Target[];
  /** Gets `v<version>/`, so that serving this folder at `url` publishes the release. */
  folder: string;
  url: string;
  /** gzip's, from 0 to 9. */
  compressionLevel: 0 | 9;
  onBuilt?: (target: Target, sizes: { binaryBytes: number; archiveBytes: number }) => void;
}

export async function assembleRelease(options: ReleaseOptions): Promise<Release> {
  const folder = join(options.folder, `v${VERSION}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });

  const release: Release = { url: options.url, archives: [] };
  for (const target of options.targets) {
    const { tar, binaryBytes } = await pack(target);
    const archive = Bun.gzipSync(tar, { level: options.compressionLevel, library: "libdeflate" });
    writeFileSync(join(folder, archiveName(target)), archive);
    release.archives.push({ target, sha256: sha256(archive) });
    options.onBuilt?.(target, { binaryBytes, archiveBytes: archive.length });
  }
  writeFileSync(join(folder, "SHA256SUMS"), renderChecksums(release));
  writeFileSync(join(folder, "install.sh"), renderInstaller(release), { mode: 0o755 });
  writeFileSync(join(folder, "keepsake.rb"), renderFormula(release));
  return release;
}

/** The system's tar keeps the binary executable, which `Bun.Archive` does not. */
async function pack(target: Target): Promise<{ tar: Uint8Array<ArrayBuffer>; binaryBytes: number }> {
  const folder = mkdtempSync(join(tmpdir(), "keepsake-release-"));
  try {
    const binary = join(folder, binaryName(target));
    const inputs = [...(await compile(target, binary)), ...bundleUi().inputs];
    writeFileSync(join(folder, NOTICES_FILE), await renderNotices(inputs, target));
    cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
    await Bun.$`tar -cf archive.tar ${binaryName(target)} LICENSE ${NOTICES_FILE}`.cwd(folder);
    return { tar: await Bun.file(join(folder, "archive.tar")).bytes(), binaryBytes: Bun.file(binary).size };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
