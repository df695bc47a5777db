// The real sessions, notes and questions that every store is made from.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";

import { options } from "../options";

export interface Recording {
  id: string;
  project: string;
  path: string;
  sizeBytes: number;
}

/** Where the recorded sessions ran. */
export const RECORDED_HOME = "/home/dev";

export function readLines(path: string) {
  return Bun.JSONL.parse(readFileSync(path, "utf8")) as any[];
}

export const questions: { project: string; query: string }[] = readLines(
  join(options.data, "labels/questions.jsonl"),
);
export const prompts: { project: string; prompt: string }[] = readLines(
  join(options.data, "labels/prompts.jsonl"),
);

async function unpack() {
  const folder = join(options.work, "recordings");
  if (!existsSync(folder)) {
    mkdirSync(`${folder}.draft`, { recursive: true });
    await Bun.$`tar -xf ${join(options.data, "history/sessions.tar.xz")} -C ${folder}.draft`;
    renameSync(`${folder}.draft`, folder);
  }
  return join(folder, "projects");
}

const unpacked = await unpack();

/** Largest first. */
export const recordings: Recording[] = [...new Bun.Glob("*/*.jsonl").scanSync(unpacked)]
  .map((name) => {
    const [folder, file] = name.split("/") as [string, string];
    const path = join(unpacked, name);
    const project = folder.slice(RECORDED_HOME.length + 1);
    return { id: file.replace(".jsonl", ""), project, path, sizeBytes: statSync(path).size };
  })
  .sort((a, b) => b.sizeBytes - a.sizeBytes || a.id.localeCompare(b.id));

const bytesOf = (project: string) =>
  recordings.reduce((sum, each) => sum + (each.project === project ? each.sizeBytes : 0), 0);

/** Largest first. */
export const projects = [...new Set(recordings.map((each) => each.project))].sort(
  (a, b) => bytesOf(b) - bytesOf(a),
);

/** From the largest folder of notes. */
export function notePaths(count: number) {
  const folders = readdirSync(join(options.data, "notes")).map((name) => join(options.data, "notes", name));
  const [folder] = folders.sort((a, b) => readdirSync(b).length - readdirSync(a).length);
  const names = readdirSync(folder!).filter((name) => name !== "MEMORY.md");
  return ["MEMORY.md", ...names.sort().slice(0, count)].map((name) => join(folder!, name));
}
