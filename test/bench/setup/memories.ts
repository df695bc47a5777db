// Memories made of paragraphs from the real sessions, as Markdown files that keepsake and trivia both import.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readLines, recordings } from "./data";

export interface Fact {
  title: string;
  content: string;
}

const MIN_CHARS = 50;
const MAX_CHARS = 600;
const TITLE_WORDS = 7;
const TAGS = 40;

let facts: Fact[] | undefined;

/** No two have the same title. */
export function allFacts() {
  if (facts) return facts;
  const byTitle = new Map<string, Fact>();
  for (const { path } of recordings) {
    const said: string[] = readLines(path)
      .flatMap((record) => (record.type === "assistant" ? record.message.content : []))
      .map((block) => block.text ?? block.thinking ?? block.input?.plan ?? "");
    for (const content of said.flatMap((text) => text.split(/\n\n+/))) {
      if (content.length < MIN_CHARS || content.length > MAX_CHARS) continue;
      const words = content.match(/\p{L}{1,30}/gu) ?? [];
      const title = words.slice(0, TITLE_WORDS).join(" ");
      if (words.length > TITLE_WORDS) byTitle.set(title.toLowerCase(), { title, content });
    }
  }
  // An order that mixes the sessions, and is the same in every run.
  return (facts = [...byTitle.values()].sort((a, b) => Bun.hash.crc32(a.title) - Bun.hash.crc32(b.title)));
}

export function writeMemories(folder: string, count: number) {
  if (allFacts().length < count) throw new Error(`The sessions give only ${allFacts().length} memories.`);
  mkdirSync(folder, { recursive: true });
  for (const [at, { title, content }] of allFacts().slice(0, count).entries()) {
    const fields = `uuid: ${crypto.randomUUID()}\nmnemonic: "${title}"\ntags:\n- topic-${at % TAGS}`;
    writeFileSync(join(folder, `${at}.md`), `---\n${fields}\n---\n\n${content}`);
  }
}
