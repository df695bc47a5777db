/** Reads a growing JSONL file from where the last read stopped, in bounded memory. */
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

import { LIMITS } from "../base/limits";
import type { Turn } from "../base/turn";
import type { TranscriptPart } from "./agent";
import { type Fields, isFields } from "./fields";

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;
const CLOSING_BRACE = 0x7d;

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
      if (line) turnsOf(line, reader);
    }

    const stopBytes = cursor.offsetBytes + Math.max(1, limitBytes);
    const turns: Turn[] = [];
    let badLines = 0;
    for (const line of linesFrom(file, sizeBytes, cursor, stopBytes)) {
      const found = turnsOf(line, reader);
      if (found) for (const turn of found) turns.push(turn);
      else if (line.open) cursor.offsetBytes = line.offsetBytes;
      else badLines++;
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

/** Nothing for a bad line. */
function turnsOf({ bytes, offsetBytes, open }: Line, reader: RecordReader): Turn[] | undefined {
  if (!bytes) return undefined;
  let record: Fields | undefined;
  try {
    // Only a whole parse shows that an open line is complete. Trimming drops a byte order mark.
    const quick = reader.parse && !open && offsetBytes > 0;
    record = quick ? reader.parse?.(bytes) : parseRecord(bytes.toString().trim());
  } catch {
    return !open && bytes.toString().trim() === "" ? [] : undefined;
  }
  return record ? reader.take(record, offsetBytes) : [];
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
