import { oneLine } from "../base/wording";

/** As many names as fit, and how many more there are. */
export function listNames(all: readonly string[], maxChars: number): string {
  const names = [...new Set(all)];
  const kept: string[] = [];
  let usedChars = 0;
  for (const name of names) {
    usedChars += name.length + 2;
    if (usedChars > maxChars && kept.length > 0) break;
    kept.push(oneLine(name, maxChars));
  }
  return kept.join(", ") + (kept.length < names.length ? ` and ${names.length - kept.length} more` : "");
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
