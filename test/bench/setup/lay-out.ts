// Fills a home with repositories, transcripts, notes and memories to import.
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";

import type { Size } from "../options";
import { notePaths, projects, recordings } from "./data";
import { writeMemories } from "./memories";
import { makeRepository } from "./repository";
import { agentFolder, writeLongTranscript, writeTranscript } from "./transcripts";

const NOTES = 80;
const LONG_BYTES = 200e6;

const PLANS: Record<Size, { copies: number; apart?: boolean; memories: number }> = {
  empty: { copies: 0, memories: 0 },
  real: { copies: 1, apart: true, memories: 100 },
  spread: { copies: 10, apart: true, memories: 100 },
  one: { copies: 10, memories: 1000 },
  long: { copies: 0, memories: 100 },
  memories: { copies: 0, memories: 10_000 },
};

export interface Layout {
  /** For each recorded project, where its questions are asked. */
  folders: Record<string, string>;
  /** The largest project's, which also has the notes and memories. */
  cwd: string;
  transcriptBytes: number;
  /** The longest one in `cwd`. */
  transcript?: { path: string; sizeBytes: number; seconds: number };
  memories: number;
}

export async function layOut(home: string, size: Size): Promise<Layout> {
  const manifest = join(home, "layout.json");
  if (existsSync(manifest)) return Bun.file(manifest).json();
  console.error(`Laying out ${home}`);
  rmSync(home, { recursive: true, force: true });

  const { copies, apart, memories } = PLANS[size];
  const folderOf = (project: string, copy = 0) =>
    join(home, "code", apart ? `${project}${copy ? `-${copy}` : ""}` : projects[0]!);
  const cwd = folderOf(projects[0]!);
  const written = new Map<string, string[]>([[cwd, []]]);
  for (let copy = 0; copy < copies; copy++) {
    for (const recording of recordings) {
      const folder = folderOf(recording.project, copy);
      written.set(folder, [...(written.get(folder) ?? []), writeTranscript(home, folder, recording, copy)]);
    }
  }
  if (size === "long") written.set(cwd, [writeLongTranscript(home, cwd, recordings, LONG_BYTES)]);
  for (const [folder, transcripts] of written) await makeRepository(folder, transcripts);

  const [path] = written.get(cwd)!;
  if (path) {
    const notes = join(agentFolder(home, cwd), "memory");
    mkdirSync(notes);
    for (const note of notePaths(NOTES)) copyFileSync(note, join(notes, basename(note)));
  }
  if (memories > 0) writeMemories(join(home, "memories"), memories);

  const layout: Layout = {
    folders: Object.fromEntries(projects.map((project) => [project, folderOf(project)])),
    cwd,
    transcriptBytes: [...written.values()].flat().reduce((sum, each) => sum + statSync(each).size, 0),
    transcript: path
      ? { path, sizeBytes: statSync(path).size, seconds: statSync(path).mtimeMs / 1000 }
      : undefined,
    memories,
  };
  await Bun.write(manifest, JSON.stringify(layout));
  return layout;
}
