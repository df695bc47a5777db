import { counted } from "../base/wording";
import { LOADED_CHARS, LOADED_LINES, MEMORY_INDEX } from "../markdown/memory-index";
import type { FolderCheck, IndexCheck, NotesCheck } from "../ops/notes/check";
import type { Skipped } from "../ops/notes/listing";
import { bold, dim } from "./output";

export const NO_NOTES =
  "This project has no notes. They are read from .context/memory/, else from Claude Code's auto-memory folder, and from the folders in the notes.folders setting.";

const SHORT_LIST_ITEMS = 15;

type Finding = [title: string, items: string[]];

export function renderSkipped({ path, reason }: Skipped): string {
  return `${path}: ${reason}.`;
}

export function renderCheck({ folders, mapTokens, skipped }: NotesCheck, full: boolean): string {
  const list = ([title, items]: Finding): string[] => {
    if (items.length === 0) return [];
    const shown = full ? items : items.slice(0, SHORT_LIST_ITEMS);
    const more =
      items.length > shown.length
        ? [dim(`…and ${items.length - shown.length} more (--full lists them)`)]
        : [];
    return [[bold(`${title} (${items.length})`), ...shown, ...more].join("\n  ")];
  };
  const parts = folders.flatMap((folder) => {
    const found = findings(folder).flatMap(list);
    const heading = `${bold(folder.path)}\n${counted(folder.notes, "note")}, about ${counted(folder.tokens, "token")} in all.`;
    return [
      folder.index ? `${heading}\n${renderIndex(folder.index)}` : heading,
      ...(found.length > 0 ? found : ["Nothing is amiss."]),
    ];
  });
  const cost =
    folders.length > 0 ? `The map adds about ${counted(mapTokens, "token")} to each session.` : NO_NOTES;
  return [...parts, ...list(["Skipped", skipped.map(renderSkipped)]), cost].join("\n\n");
}

function renderIndex({ loadedByClient, lines, loadedLines, loadedTokens }: IndexCheck): string {
  if (!loadedByClient)
    return `Claude Code does not load this ${MEMORY_INDEX}, as this is not its auto-memory folder.`;
  const part = loadedLines < lines ? `only ${loadedLines} of the ${lines} lines` : "all";
  return `Claude Code loads ${part} of ${MEMORY_INDEX} (about ${counted(loadedTokens, "token")}), and no other note.`;
}

function findings({ index, ...folder }: FolderCheck): Finding[] {
  const unloaded = (index?.unloaded ?? []).flatMap((text, at) =>
    text.trim() ? [`${index!.loadedLines + at + 1}: ${text.slice(0, 160)}`] : [],
  );
  return [
    [
      `Lines of ${MEMORY_INDEX} past the limit of ${LOADED_LINES} lines or ${LOADED_CHARS} characters`,
      unloaded,
    ],
    ["Notes that only those lines point to", index?.unloadedNotes ?? []],
    ["Notes that nothing points to", folder.orphans],
    [
      "Dead links",
      folder.deadLinks.map(
        ({ note, line, target, wiki }) => `${note}:${line}  ${wiki ? `[[${target}]]` : target}`,
      ),
    ],
    [
      "Named files that are gone",
      folder.missingFiles.map(
        ({ note, line, target, renamedTo }) =>
          `${note}:${line}  ${target}${renamedTo ? ` is now ${renamedTo}` : ""}`,
      ),
    ],
    [
      "Near-duplicates",
      folder.duplicates.map(
        ({ notes, likeness }) => `${notes.join(" and ")} (${Math.round(likeness * 100)}% alike)`,
      ),
    ],
    ["Front matter that is not valid YAML, and is read line by line", folder.invalidFrontMatter],
  ];
}
