/** Reads a growing JSONL file from where the last read stopped, in bounded memory. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

import { LIMITS } from "../base/limits";
import type { Turn } from "../base/turn";
import type { TranscriptPart } from "./agent";
import { type Fields, isFields } from "./fields";

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;
const CLOSING_BRACE = 0x7d;
/** Before an object that is no value of another. Quotes inside strings are escaped, so none match. */
const RECORD_START = /(?<![:,[] ?)(?=\{"\w)/;

/** Turns the records of one transcript into turns. Each read uses a new one. */
export interface RecordReader {
  /** A quicker way to a line's record: nothing passes the line over, and a throw counts it as bad. */
  parse?(line: Buffer): Fields | undefined;
  take(record: Fields, offsetBytes: number): Turn[];
  /**
   * The offsets of the lines that later ones depend on, such as tool calls that await their result.
   * The next read takes those lines again first, in file order, and drops their turns.
   */
  held(): number[];
}

interface Cursor {
  offsetBytes: number;
  /** The offset lies inside a line that is too long and has been counted. */
  skipping: boolean;
}

interface Line {
  /** Absent for a line that is too long, and valid only until the next line is asked for. */
  bytes?: Buffer;
  offsetBytes: number;
  /** The file ends before the line does. */
  open: boolean;
}

interface Parsed {
  records: Fields[];
  /** Some or all of the line could not be read. */
  bad: boolean;
}

export function parseRecord(text: string): Fields {
  const record: unknown = JSON.parse(text);
  if (!isFields(record)) throw new SyntaxError("A record must be an object.");
  return record;
}

/** Reads about `limitBytes`. A half-written last line is left for later; a rewritten file is read again. */
export function readRecords(
  path: string,
  position: string | undefined,
  limitBytes: number,
  reader: RecordReader,
): TranscriptPart {
  const file = openSync(path, "r");
  try {
    const sizeBytes = fstatSync(file).size;
    const { cursor, held } = resume(file, sizeBytes, position);
    for (const offsetBytes of held) {
      const [line] = linesFrom(file, sizeBytes, { offsetBytes, skipping: false }, offsetBytes + 1);
      if (line) for (const record of recordsOf(line, reader).records) reader.take(record, offsetBytes);
    }

    const stopBytes = cursor.offsetBytes + Math.max(1, limitBytes);
    const turns: Turn[] = [];
    let badLines = 0;
    for (const line of linesFrom(file, sizeBytes, cursor, stopBytes)) {
      const { records, bad } = recordsOf(line, reader);
      for (const record of records) turns.push(...reader.take(record, line.offsetBytes));
      if (bad && line.open) cursor.offsetBytes = line.offsetBytes;
      else if (bad) badLines++;
    }

    const holding = [...new Set(reader.held())].sort((a, b) => a - b);
    return {
      turns,
      badLines,
      position: [cursor.offsetBytes, Number(cursor.skipping), ...holding].join(","),
      finished: cursor.offsetBytes < stopBytes || cursor.offsetBytes >= sizeBytes,
    };
  } finally {
    closeSync(file);
  }
}

function recordsOf({ bytes, offsetBytes, open }: Line, reader: RecordReader): Parsed {
  if (!bytes) return { records: [], bad: true };
  try {
    // Only a whole parse shows that an open line is complete. Trimming drops a byte order mark.
    const quick = reader.parse && !open && offsetBytes > 0;
    const record = quick ? reader.parse?.(bytes) : parseRecord(bytes.toString().trim());
    return { records: record ? [record] : [], bad: false };
  } catch {
    return open ? { records: [], bad: true } : salvage(bytes.toString().trim());
  }
}

/** Two writers, or one that was killed and started again, leave several records on a line. */
function salvage(text: string): Parsed {
  const parsed: Parsed = { records: [], bad: false };
  for (const piece of text ? text.split(RECORD_START) : []) {
    try {
      parsed.records.push(parseRecord(piece));
    } catch {
      parsed.bad = true;
    }
  }
  return parsed;
}

function resume(file: number, sizeBytes: number, position = ""): { cursor: Cursor; held: number[] } {
  const [offsetBytes = 0, skipping, ...held] = position.split(",").map(Number);
  const fits = offsetBytes > 0 && offsetBytes <= sizeBytes && (skipping === 1 || endsLine(file, offsetBytes));
  if (!fits) return { cursor: { offsetBytes: 0, skipping: false }, held: [] };
  return { cursor: { offsetBytes, skipping: skipping === 1 }, held };
}

function endsLine(file: number, offsetBytes: number): boolean {
  const last = Buffer.alloc(1);
  readSync(file, last, 0, 1, offsetBytes - 1);
  return last[0] === NEWLINE || last[0] === CLOSING_BRACE;
}

/** Yields the lines that start before `stopBytes`, and moves the cursor past each. */
function* linesFrom(file: number, sizeBytes: number, cursor: Cursor, stopBytes: number): Generator<Line> {
  const endBytes = Math.min(sizeBytes, stopBytes);
  let buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(0, sizeBytes - cursor.offsetBytes) + 1));
  while (cursor.offsetBytes < endBytes) {
    const chunkOffset = cursor.offsetBytes;
    const chunk = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, chunkOffset));
    if (chunk.length === 0) return;

    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      cursor.offsetBytes = chunkOffset + end + 1;
      if (!cursor.skipping)
        yield { bytes: chunk.subarray(start, end), offsetBytes: chunkOffset + start, open: false };
      cursor.skipping = false;
      start = end + 1;
      if (cursor.offsetBytes >= endBytes) return;
    }
    if (start > 0) continue;

    if (cursor.skipping) {
      cursor.offsetBytes += chunk.length;
    } else if (chunk.length > LIMITS.transcriptLineBytes) {
      cursor.offsetBytes += chunk.length;
      cursor.skipping = true;
      yield { offsetBytes: chunkOffset, open: false };
    } else if (chunk.length === buffer.length) {
      buffer = Buffer.allocUnsafe(Math.min(buffer.length * 8, LIMITS.transcriptLineBytes + 1));
    } else {
      cursor.offsetBytes += chunk.length;
      yield { bytes: chunk, offsetBytes: chunkOffset, open: true };
      return;
    }
  }
}
