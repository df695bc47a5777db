// The least that an indexer could do: read every transcript in a folder and parse each line.
import { readFileSync } from "node:fs";

let records = 0;
for (const path of new Bun.Glob("*/*.jsonl").scanSync({ cwd: process.argv[2], absolute: true })) {
  const bytes = readFileSync(path);
  for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
    try {
      JSON.parse(bytes.toString("utf8", start, end));
      records++;
    } catch {
      // Real transcripts have a few broken lines.
    }
  }
}
console.log(`Parsed ${records} records.`);
