/** The known name that `typed` was most likely meant to be, if any is close. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 64);
  const allowedEdits = Math.max(2, Math.floor(word.length / 3));
  const [best] = known
    .map((name) => ({ name, edits: word.length > 2 && name.startsWith(word) ? 1 : editDistance(word, name) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= allowedEdits ? best.name : undefined;
}

// Written out because hooks, which report typos in settings, load no package.
function editDistance(from: string, to: string): number {
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const replace = previous[column - 1]! + (from[row - 1] === to[column - 1] ? 0 : 1);
      current.push(Math.min(replace, previous[column]! + 1, current[column - 1]! + 1));
    }
    previous = current;
  }
  return previous[to.length]!;
}
