/** The words in which every door tells what happened. */
import { formatDay } from "../../base/dates";
import { shortId, TEAM_LABEL } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { counted, oneLine } from "../../base/wording";
import type { Described } from "./describe";
import type { Edited } from "./edit";
import type { Exported } from "./export";
import type { ImportReport } from "./import-memories";
import type { Memorized } from "./memorize";

const AUTHORS = { person: "by the user", model: "by the model", imported: "imported" };

const LEFT_OUT = "Secrets or private text in it were left out.";

/** Such as `"Release steps" (3b0c8f52)`. */
export function nameOf(memory: { id: string; title: string }): string {
  return `"${oneLine(memory.title, 80)}" (${shortId(memory)})`;
}

export function summariseMemorized({
  memory,
  outcome,
  scope,
  redacted,
  shadowed,
  linked,
  duplicates,
}: Memorized): string {
  const place = memory.ownerId === GLOBAL_OWNER ? "for every project" : `in ${scope}`;
  const opening = {
    created: `Stored ${nameOf(memory)} ${place}.`,
    updated: `Updated ${nameOf(memory)} ${place}. The earlier version is kept.`,
    unchanged: `${nameOf(memory)} is already stored ${place}.`,
  }[outcome];
  const related = linked.filter((other) => !duplicates.includes(other));
  const lines = [
    opening,
    redacted && LEFT_OUT,
    shadowed &&
      `Here it supersedes the global ${nameOf(shadowed)}, which other projects still get. \`edit\` changes that one, by its id.`,
    related.length > 0 && `Linked to ${related.map(nameOf).join(", ")}.`,
    ...duplicates.map(
      (other) =>
        `Much like ${other.team ? `${TEAM_LABEL} ` : ""}${nameOf(other)}: ${oneLine(other.content, 160)}`,
    ),
    duplicates.length > 0 &&
      "If they say the same, `merge` them. If this one replaces it, `link` them as `supersedes`.",
  ];
  return lines.filter(Boolean).join("\n");
}

export function summariseEdited({ memories: [memory], change, redacted }: Edited): string {
  if (!change) return `Nothing changed in ${nameOf(memory!)}.`;
  const reach = memory!.ownerId === GLOBAL_OWNER ? ", which every project sees" : "";
  return `Edited ${nameOf(memory!)}${reach}.${redacted ? ` ${LEFT_OUT}` : ""}`;
}

/** Where and when it came from. */
export function originOf(memory: Described): string {
  const facts = [shortId(memory), memory.scope, formatDay(memory.updatedAtMs), AUTHORS[memory.author]];
  return [...facts, ...(memory.pinned ? ["pinned"] : [])].join(", ");
}

export function detailsOf(memory: Described): string[] {
  const lists = {
    tags: memory.tags,
    aliases: memory.aliases,
    links: memory.linked.slice(0, 8).map(linkWords),
  };
  return Object.entries(lists).flatMap(([name, items]) =>
    items.length > 0 ? [`${name}: ${items.join(", ")}`] : [],
  );
}

export function linkWords(linked: Described["linked"][number]): string {
  const words = {
    related: { out: "related to", in: "related to" },
    supersedes: { out: "supersedes", in: "superseded by" },
    derived_from: { out: "derived from", in: "source of" },
  };
  return `${words[linked.type][linked.direction]} ${nameOf(linked)}`;
}

export function summariseExport({ folder, written, unchanged, kept }: Exported): string {
  return [
    `Exported ${counted(written + unchanged, "memory", "memories")} to ${folder}${unchanged > 0 ? ` (${unchanged} unchanged)` : ""}.`,
    ...kept.map(
      (name) => `Left ${name} as it is, because it was changed outside keepsake. Import it, or remove it.`,
    ),
  ].join("\n");
}

export function summariseImport(report: ImportReport): string {
  const { created, updated, unchanged, older, forgotten, sessions } = report;
  const counts = [
    `${created} created, ${updated} updated, ${unchanged} unchanged`,
    older > 0 && `${older} older than what is stored`,
    forgotten > 0 && `${forgotten} forgotten and left out`,
  ];
  const hasMemories = created + updated + unchanged + older + forgotten > 0;
  const lines = [
    report.dryRun && "This is a dry run: nothing was changed.",
    hasMemories
      ? `Memories: ${counts.filter(Boolean).join(", ")}.`
      : sessions === 0 && "There was nothing new.",
    report.global > 0 && `Global, so seen in every project: ${report.global}.`,
    report.pinned > 0 && `Pinned, so given to every session: ${report.pinned}.`,
    sessions > 0 && `Sessions: ${sessions} with new turns.`,
    ...report.remarks,
  ];
  return lines.filter(Boolean).join("\n");
}
