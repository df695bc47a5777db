import { dirname, relative, sep } from "node:path";

import type { SettingsEdit } from "../agents/agent";
import { isInside } from "../base/files";
import { homeFolder } from "../base/paths";
import { type ConnectionPlan, isWrite } from "../ops/setup/connections";
import type { FileChange } from "../ops/setup/file-changes";
import { renderColumns } from "./output";

const VERBS = {
  create: ["create", "created"],
  change: ["change", "changed"],
  delete: ["remove", "removed"],
  keep: ["keep", "kept"],
} as const;

export function shortPath(path: string): string {
  return isInside(homeFolder(), path) ? ["~", relative(homeFolder(), path)].filter(Boolean).join(sep) : path;
}

/** A line for each file, or for a folder of files that all fare alike. */
export function renderChanges(plan: ConnectionPlan, tense: "planned" | "done"): string {
  const groups = Map.groupBy(plan.changes, ({ action, file }) => `${action} ${dirname(file)}`);
  const rows = [...groups.values()].flatMap((changes) => {
    const [first] = changes as [FileChange];
    if (first.action === "none") return [];
    const verb = `  ${VERBS[first.action][tense === "done" ? 1 : 0]}`;
    const purposes = (some: FileChange[]): string =>
      isWrite(first) ? some.flatMap((change) => change.purposes).join(", ") : "it holds your own text";
    if (changes.length > 2) return [[verb, shortPath(dirname(first.file)) + sep, purposes(changes)]];
    return changes.map((change) => [verb, shortPath(change.file), purposes([change])]);
  });
  return renderColumns(rows);
}

/** Each file's entries, ready to be merged in by hand. */
export function renderEdits(edits: readonly SettingsEdit[]): string {
  const sections = [...Map.groupBy(edits, ({ file }) => file)].map(([file, inFile]) => {
    const document: Record<string, unknown> = {};
    for (const edit of inFile) {
      if (edit.kind === "file") return `# ${file}\n${edit.content.trimEnd()}`;
      const key = edit.at.at(-1)!;
      const parent = edit.at
        .slice(0, -1)
        .reduce((table, name) => (table[name] ??= {}) as typeof table, document);
      parent[key] =
        edit.kind === "json-item" ? [...((parent[key] ?? []) as unknown[]), edit.value] : edit.value;
    }
    const isToml = inFile.some(({ kind }) => kind === "toml-table");
    return `# ${file}\n${isToml ? Bun.TOML.stringify(document)?.trimEnd() : JSON.stringify(document, null, 2)}`;
  });
  return sections.join("\n\n");
}
