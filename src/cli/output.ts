/** Results go to stdout and everything else to stderr. Stored text cannot send the terminal commands. */
import { isatty } from "node:tty";

export const useColour: boolean = isatty(1) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Every control character but tab and line end, sparing only the styles that this file uses. */
// oxlint-disable-next-line no-control-regex
const CONTROL = useColour ? /(?!\x1b\[(?:[124]|2[24]|3[1-69]|90)m)[^\P{Cc}\t\n]/gu : /[^\P{Cc}\t\n]/gu;

export function print(text: string): void {
  console.log(text.replace(CONTROL, ""));
}

export function printJson(value: unknown): void {
  // JSON leaves these controls as they are, and a terminal obeys them.
  console.log(
    JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  );
}

let stderr: Bun.FileSink | undefined;

export function tell(message: string): void {
  // `console.error` would colour it red, and `process.stderr` takes 2 ms to load.
  stderr ??= Bun.stderr.writer();
  stderr.write(`${message.replace(CONTROL, "")}\n`);
  stderr.flush();
}

function style(on: number, off: number): (text: string) => string {
  return (text) => (useColour ? `\x1b[${on}m${text}\x1b[${off}m` : text);
}

export const bold: (text: string) => string = style(1, 22);
export const dim: (text: string) => string = style(2, 22);
export const red: (text: string) => string = style(31, 39);
export const green: (text: string) => string = style(32, 39);
export const yellow: (text: string) => string = style(33, 39);
export const cyan: (text: string) => string = style(36, 39);

export function renderColumns(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat(widths[column]! - Bun.stringWidth(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function hasTerminal(): boolean {
  return isatty(0) && isatty(2);
}
