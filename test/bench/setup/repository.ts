// A real repository with a commit for each session, which changes the files that the session changed.
import { mkdirSync, readFileSync, statSync } from "node:fs";

import { envOf, execute } from "../program";

const EDIT = /"name":"(?:Edit|Write)","input":\{[^{]*?"file_path":"([^"\\]+)"/g;

export async function makeRepository(cwd: string, transcripts: string[]) {
  const sessions = transcripts
    .map((path) => ({
      seconds: Math.floor(statSync(path).mtimeMs / 1000),
      files: Array.from(readFileSync(path, "utf8").matchAll(EDIT), (found) => found[1]!)
        .filter((file) => file.startsWith(`${cwd}/`) && !file.includes("/.git/"))
        .map((file) => file.slice(cwd.length + 1)),
    }))
    .sort((a, b) => a.seconds - b.seconds);
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = [{ seconds: 1, files: ["README.md"] }, ...sessions].map(({ seconds, files }, at) =>
    [
      `commit refs/heads/main\ncommitter Test <test@example.com> ${seconds} +0000\n${data(`Change ${at}`)}`,
      ...[...new Set(files)].map((file) => `M 644 inline ${file}\n${data(`${cwd}/${file} ${at}`)}`),
    ].join(""),
  );
  mkdirSync(cwd, { recursive: true });
  const launch = { cwd, env: envOf(cwd) };
  await execute(["git", "init", "-q", "-b", "main"], launch);
  await execute(["git", "fast-import", "--quiet"], { ...launch, stdin: commits.join("") });
  await execute(["git", "reset", "-q", "--hard"], launch);
}
