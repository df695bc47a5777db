/** Fits a file name's 255 bytes in any script, with room for an id. */
const STEM_CHARS = 50;

const SPELLED: Record<string, string> = { "+": "-plus-", "#": "-sharp-", "&": "-and-" };

/** Windows keeps the devices' names for itself, and agents take the others as their instructions. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d|claude|agents|gemini|skill|memory)$/;

/** The names that a memory's file may have, best first. All but the first hold its id, so they are its own. */
export function memoryFileNames(memory: { id: string; title: string }): string[] {
  const words = memory.title
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=[\p{L}+])[+#]|&/gu, (sign) => SPELLED[sign]!)
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-");
  const stem = [...words].slice(0, STEM_CHARS).join("").replace(/^-|-$/g, "") || "memory";
  const names = [`${stem}.md`, `${stem}-${memory.id.slice(0, 8)}.md`, `${stem}-${memory.id}.md`];
  return RESERVED.test(stem) ? names.slice(1) : names;
}
