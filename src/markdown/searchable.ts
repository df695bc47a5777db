import type { Indexable } from "../base/passage";
import type { Redact, Redacted } from "../base/redacted";
import { type Note, stemOf } from "./note";
import type { Section } from "./sections";

export type SearchableText = Pick<Indexable, "role" | "text" | "heading" | "line">;

/** A note's name and description as one text, then each of its sections. */
export function searchableTexts(note: Note, redact: Redact): SearchableText[] {
  if (note.sections.length === 0 && !note.description) return [];
  const names = [redact(stemOf(note.name)), note.title ?? ""].map(inWords);
  const [fileName = "", title = ""] = names;
  const name = fileName.toLowerCase().includes(title.toLowerCase())
    ? fileName
    : title.toLowerCase().includes(fileName.toLowerCase())
      ? title
      : names.join(", ");
  const summary = note.description ? `${name}: ${note.description}` : name;
  const texts: SearchableText[] = [{ role: "title", text: summary as Redacted, line: 1 }];

  const parents: Section[] = [];
  for (const [at, section] of note.sections.entries()) {
    while (parents.length > 0 && parents.at(-1)!.level >= section.level) parents.pop();
    // A heading that only groups others is found through them.
    if (!section.hasContent && (note.sections[at + 1]?.level ?? 0) > section.level) {
      if (section.heading !== note.title) parents.push(section);
      continue;
    }
    const heading = [...parents, section].flatMap((one) => one.heading ?? []).join(" > ");
    texts.push({
      role: "body",
      text: section.text as Redacted,
      heading: heading === "" ? undefined : (heading as Redacted),
      line: note.bodyLine + section.lineOffset,
    });
  }
  return texts;
}

/** `12-feedback_run-tests` reads `feedback run tests`. */
function inWords(name: string): string {
  return name.includes(" ") ? name : name.replace(/^\d{1,4}[-_](?=\D)/, "").replace(/[-_]+/g, " ");
}
