/** Finds the lines of a command's output that tell one error from another. */

const MAX_LINES = 5;
const LINE_CHARS = 300;
/** Stands where the middle of a long output was left out. */
const CUT_MARK = "[…]";
const DIAGNOSTIC = /\w:\d+:\d+: |\berror(?: TS\d|\[E\d)|^\s*× /;
/** A test runner's summary. What fails after it is another step. */
const ALL_PASSED = /^\s*0 fail(?:ed|ing)?$|^\s*Tests:?\s+\d+ passed\b/;
/** Such as `[CircuitBreaker]`, unlike a task's `[lint]` or a level's `[ERROR]`. */
const LOGGER_TAG = /^\[(?!Error|Fatal)[A-Z][a-z]\w*\] /;

const TELLS =
  /err(?:or)?\b|fail|fatal|panic|exception|cannot|can't|could ?n[o']t|unable|unknown|undefined|unexpected|unrecogni|invalid|denied|refused|rejected|missing|conflict|timed out|no such|no match|no module|not (?:found|a |installed|recogni)|\beof\b|\be(?:noent|acces|addrinuse|resolve)|\w:\d+:\d+: |^[×✖✗✘] /i;
const HARMLESS =
  /^(?:\[[^\]]{0,40}\] ?)?(?:\$|>|warn|npm warn|info|debug|hint|note|ok\b|\(?pass|--- pass|=== |[✓✔]|at |\d+ +(?:\d+ )?[│|])|\bwarning:/i;

/** What runners say of any failure. A line needs a word beyond these. */
const COMMONPLACE = new Set(
  `a above an and assertion assertionerror be build can check checks code command compile complete could details did due elifecycle emitted
err error errors exception exit exited fail failed failing failure failures fatal file files finished for found in is lint log make more
ms non not npm of out output pass passed pnpm previous problem problems process ran result returned run running s script see skipped
some status suite suites task test tests the there this to total warning warnings was were while with yarn zero`.split(
    /\s/,
  ),
);

export interface ErrorLine {
  text: string;
  /** Without paths, numbers and times, which differ between two meetings with one error. */
  shape: string;
}

/** The first few, each once. */
export function errorLines(output: string): ErrorLine[] {
  const lines: ErrorLine[] = [];
  const all = Bun.stripANSI(output).split(/[\r\n]+/);
  // A long run starts with what passing tests log, errors included. Only a compiler's complaint counts there.
  const cutAt = all.indexOf(CUT_MARK);
  const passedAt = all.findLastIndex((line) => ALL_PASSED.test(line));
  const isLogged = (line: string, at: number): boolean =>
    at <= Math.max(cutAt, passedAt) || (cutAt >= 0 && LOGGER_TAG.test(line));
  for (const whole of all.filter((line, at) => !isLogged(line, at) || DIAGNOSTIC.test(line))) {
    const text = whole.trim().slice(0, LINE_CHARS);
    if (!TELLS.test(text) || HARMLESS.test(text)) continue;
    const shape = shapeOf(text);
    const telling = shape
      .replace(/^\[[^\]]*\]|"[\w:-]+" exited/, "")
      .split(/[^\w\u00c0-\u1fff\u3040-\ud7a3]+/)
      .some((word) => word.length > 1 && !COMMONPLACE.has(word.toLowerCase()));
    if (telling && lines.every((line) => line.shape !== shape)) lines.push({ text, shape });
    if (lines.length === MAX_LINES) break;
  }
  return lines;
}

/** The first line is usually the cause, and the others what followed from it. */
export function isSameError(now: readonly ErrorLine[], then: readonly ErrorLine[]): boolean {
  const shared = now.filter((line) => then.some(({ shape }) => shape === line.shape));
  return (
    shared[0] !== undefined && shared[0] === now[0] && shared.length * 2 > Math.min(now.length, then.length)
  );
}

/** The longest part of a line that every meeting with the error has letter for letter. */
export function steadyPart({ shape }: ErrorLine): string {
  return shape
    .split("#")
    .reduce((longest, part) => (part.length > longest.length ? part : longest))
    .trim();
}

function shapeOf(line: string): string {
  return line
    .replace(/[^\s'"`()[\]<>,=]+/g, (word) => (isPath(word) ? "#" : word))
    .replace(/\b(?:0x)?(?=[a-f-]*\d)[0-9a-f-]{7,}\b/gi, "#")
    .replace(/(?<!\w|HTTP |status |ECONNREFUSED \S{0,40})\d[\d.:,TZ]*(?:[mµn]?s\b)?/g, "#")
    .replace(/#[#\s(),:-]*#\)?/g, "#");
}

/** A package's name or an address is what an error is about, and stays. */
function isPath(word: string): boolean {
  return (
    !word.startsWith("@") &&
    !word.includes("://") &&
    /[\\/]|\.[a-z]{1,4}:\d|\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|c|cpp|h)\b/.test(word)
  );
}
