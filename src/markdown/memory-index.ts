/** The one note that Claude Code loads by itself, and how much of it. */

export const MEMORY_INDEX = "MEMORY.md";
export const LOADED_LINES = 200;
export const LOADED_CHARS = 25_000;

/** The client loads whole lines. */
export function splitAtLoadLimit(text: string): { loaded: string[]; unloaded: string[] } {
  const lines = text.trimEnd().split(/\r?\n/);
  let count = 0;
  let chars = 0;
  for (const line of lines.slice(0, LOADED_LINES)) {
    if (chars + line.length > LOADED_CHARS) break;
    chars += line.length + 1;
    count++;
  }
  return { loaded: lines.slice(0, count), unloaded: lines.slice(count) };
}
