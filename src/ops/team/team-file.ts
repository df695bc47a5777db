/** One file of the committed folder. */
import { join } from "node:path";

import { UserError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { parseMemoryFile, renderMemoryFile, type SharedFields } from "../../markdown/memory-file";
import { readSavedText } from "../memories/folder";
import type { TeamFolder } from "./folder";

export interface TeamFile {
  name: string;
  /** Without what is one user's own, so a file cannot pin itself or become global. */
  fields: SharedFields;
  /** A file without one goes by its name. */
  uuid: string;
  hash: string;
  hasCrlf: boolean;
}

export function readTeamFile(folder: TeamFolder, name: string): TeamFile {
  const path = join(folder.path, name);
  const text = readSavedText(path, LIMITS.noteBytes);
  if (hasConflictMarkers(text) || text.trim() === "") {
    const cause = text.trim() ? "it has conflict markers" : "it is empty";
    throw new UserError(cause, { remedy: `Mend or delete ${path}.` });
  }
  const { id, title, content, aliases, tags, links } = parseMemoryFile(name, text);
  const undated = links.map(({ targetId, type }) => ({ targetId, type }));
  const fields = { id, title, content, aliases, tags, links: undated };
  const uuid = id ?? Bun.randomUUIDv5(name.normalize("NFC"), "url");
  return { name, fields, uuid, hash: hashOf(fields), hasCrlf: text.includes("\r\n") };
}

/** One is enough, because a conflict may be half resolved. `=======` alone is a Markdown heading's line. */
export function hasConflictMarkers(text: string): boolean {
  return /^(<{7}|>{7}|\|{7})( |$)/m.test(text);
}

export function hashOf(fields: SharedFields): string {
  return Bun.SHA256.hash(renderMemoryFile(fields), "base64url");
}
