import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface UiBundle {
  /** By the address that each is served at. */
  files: Record<string, string>;
  /** The source files that went into it, for the licence notices. */
  inputs: string[];
}

const UI = join(import.meta.dir, "ui");

/** Runs as a macro when bundling. A build cannot start inside another, so this one gets a process of its own. */
export function bundleUi(): UiBundle {
  const folder = mkdtempSync(join(tmpdir(), "keepsake-ui-"));
  const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
  try {
    const outputs = [`--outdir=${folder}`, `--metafile=${join(folder, "meta.json")}`];
    const build = Bun.spawnSync(
      [process.execPath, "build", join(UI, "main.tsx"), "--production", ...outputs],
      {
        cwd: join(UI, "../../.."),
        windowsHide: true,
      },
    );
    if (!build.success) throw new Error(`The web app does not build:\n${build.stderr}`);
    return {
      files: {
        "/index.html": read(UI, "index.html"),
        "/icon.svg": read(UI, "icon.svg"),
        "/main.js": read(folder, "main.js"),
        "/main.css": read(folder, "main.css"),
      },
      inputs: Object.keys(JSON.parse(read(folder, "meta.json")).inputs),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function uiFiles(): UiBundle["files"] {
  return bundleUi().files;
}
