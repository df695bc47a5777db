// Copies recorded sessions into a home. Every copy has ids and dates of its own, so none is taken for a fork.
import { appendFileSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { RECORDED_HOME, type Recording } from "./data";

export function agentFolder(home: string, cwd: string) {
  const folder = join(home, ".claude/projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  mkdirSync(folder, { recursive: true });
  return folder;
}

function shifted(digit: string, copy: number) {
  return ((parseInt(digit, 16) + copy) % 16).toString(16);
}

/** What was said stays as it is, so the copies share their vectors. Latin-1 leaves every byte alone. */
function copyOf({ path, project }: Recording, cwd: string, copy: number) {
  return readFileSync(path, "latin1")
    .replaceAll(`"cwd":"${RECORDED_HOME}/${project}`, `"cwd":"${cwd}`)
    .replaceAll(`"file_path":"${RECORDED_HOME}/${project}`, `"file_path":"${cwd}`)
    .replace(/("(?:uuid|parentUuid|sessionId)":")([\da-f])/g, (_, key, digit) => key + shifted(digit, copy))
    .replace(/("timestamp":")(\d{4})/g, (_, key, year) => key + (year - copy))
    .replace(/\n?$/, "\n");
}

function dateByLastRecord(path: string, text: string) {
  const at = text.lastIndexOf('"timestamp":"') + '"timestamp":"'.length;
  const seconds = Math.floor(Date.parse(text.slice(at, text.indexOf('"', at))) / 1000) || 0;
  utimesSync(path, seconds, seconds);
}

export function writeTranscript(home: string, cwd: string, recording: Recording, copy: number) {
  const path = join(
    agentFolder(home, cwd),
    `${shifted(recording.id[0]!, copy)}${recording.id.slice(1)}.jsonl`,
  );
  const text = copyOf(recording, cwd, copy);
  writeFileSync(path, text, "latin1");
  dateByLastRecord(path, text);
  return path;
}

/** Joins the sessions into one, going round again until it has its size. */
export function writeLongTranscript(home: string, cwd: string, recordings: Recording[], sizeBytes: number) {
  const id = crypto.randomUUID();
  const path = join(agentFolder(home, cwd), `${id}.jsonl`);
  const smallestFirst = recordings.toReversed();
  for (let at = 0; at === 0 || statSync(path).size < sizeBytes; at++) {
    const text = copyOf(smallestFirst[at % recordings.length]!, cwd, Math.floor(at / recordings.length));
    appendFileSync(path, text.replace(/"sessionId":"[\w-]+"/g, `"sessionId":"${id}"`), "latin1");
    dateByLastRecord(path, text);
  }
  return path;
}
