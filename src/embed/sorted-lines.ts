/** What follows `key` and a space on its line. Bisecting the text is quicker than making a map of it. */
export function lookUp(sortedLines: string, key: string): string | undefined {
  for (let low = 0, high = sortedLines.length; low < high;) {
    const start = sortedLines.lastIndexOf("\n", ((low + high) >> 1) - 1) + 1;
    const space = sortedLines.indexOf(" ", start);
    const end = sortedLines.indexOf("\n", space);
    const found = sortedLines.slice(start, space);
    if (found === key) return sortedLines.slice(space + 1, end);
    if (found < key) low = end + 1;
    else high = start;
  }
  return undefined;
}
