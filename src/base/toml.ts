/** Each line that is tried costs a parse. */
const LINES_TRIED = 1000;

/** The error names the line. The parser's own names none, and quotes the file, which may hold a secret. */
export function parseToml(text: string): Record<string, unknown> {
  try {
    return Bun.TOML.parse(text) as Record<string, unknown>;
  } catch (cause) {
    const lines = text.split("\n", LINES_TRIED);
    const soundLines = 1 + lines.findLastIndex((_, at) => isToml(`${lines.slice(0, at + 1).join("\n")}\n`));
    const where = soundLines < LINES_TRIED ? `line ${soundLines + 1}` : "it";
    throw new SyntaxError(`${where} is not valid TOML in UTF-8`, { cause });
  }
}

function isToml(text: string): boolean {
  try {
    return Boolean(Bun.TOML.parse(text));
  } catch {
    return false;
  }
}
