/** Finds Claude Code's auto-memory folders: `projects/<main root>/memory`, unless its settings say otherwise. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";

import { readTextIfPresent } from "../../base/files";
import { LIMITS } from "../../base/limits";
import { expandHome } from "../../base/paths";
import type { AutoNotes } from "../agent";
import { type Fields, fieldsOf, textOf } from "../fields";

const MAX_NAME_CHARS = 200;

export const autoNotes: AutoNotes = {
  folderFor(configFolder, projectRoot, launchFolder) {
    if (/^(?:1|true|yes|on)$/i.test(process.env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "")) return undefined;
    const userFile = join(configFolder, "settings.json");
    const projectFiles = ["settings.local.json", "settings.json"].flatMap((name) =>
      [launchFolder, projectRoot].map((folder) => join(folder, ".claude", name)),
    );
    // The first to set a key wins.
    const layers = [...new Set([...projectFiles, userFile])].map((file) => ({
      file,
      values: readSettings(file),
    }));
    const enabled = layers.map(({ values }) => values.autoMemoryEnabled).find((value) => value !== undefined);
    if (enabled === false) return undefined;
    for (const { file, values } of layers) {
      const path = movedFolder(values);
      if (path) return { path, namedIn: file === userFile ? undefined : file };
    }
    return { path: join(configFolder, "projects", folderName(projectRoot), "memory") };
  },

  all(configFolder, exceptRoots) {
    const projects = join(configFolder, "projects");
    // A name cannot tell a subfolder from a sibling with a longer name, so both are left out.
    // On Windows and macOS it is spelled as the launch was, in any case.
    const excepted = exceptRoots.map((root) => `${folderName(root).slice(0, MAX_NAME_CHARS).toLowerCase()}-`);
    return (existsSync(projects) ? readdirSync(projects) : [])
      .filter((name) => !excepted.some((start) => `${name.toLowerCase()}-`.startsWith(start)))
      .map((name) => join(projects, name, "memory"))
      .filter((folder) => existsSync(folder));
  },
};

function movedFolder(settings: Fields): string | undefined {
  const path = expandHome(textOf(settings.autoMemoryDirectory));
  return isAbsolute(path) ? path : undefined;
}

/** The client passes over a file that it cannot parse, and so do we. */
function readSettings(file: string): Fields {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LIMITS.settingsBytes) return {};
    return fieldsOf(JSON.parse(readTextIfPresent(file) ?? "{}"));
  } catch {
    return {};
  }
}

function folderName(root: string): string {
  const name = root.replace(/[^A-Za-z0-9]/g, "-");
  if (name.length <= MAX_NAME_CHARS) return name;
  let hash = 0;
  for (let at = 0; at < root.length; at++) hash = (Math.imul(hash, 31) + root.charCodeAt(at)) | 0;
  return `${name.slice(0, MAX_NAME_CHARS)}-${Math.abs(hash).toString(36)}`;
}
