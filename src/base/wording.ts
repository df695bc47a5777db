/** Such as `1 memory` or `3 memories`. */
export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? one : many}`;
}

/** The text on one line, cut to `maxChars` with an ellipsis. */
export function oneLine(text: string, maxChars: number): string {
  const line = text
    .trimStart()
    .slice(0, maxChars * 8)
    .replace(/\s+/g, " ")
    .trimEnd();
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).toWellFormed()}…` : line;
}
