// Runs a program in a throwaway home, and fails unless it succeeds.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { options } from "./options";

export interface Launch {
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
}

export function envOf(home: string, more: Record<string, string> = {}) {
  return { HOME: home, PATH: "/usr/bin:/bin", LANG: "C.UTF-8", ...more };
}

/** Gives stdout, then stderr. */
export async function execute(command: string[], { cwd, env, stdin }: Launch) {
  const child = Bun.spawn(command, { cwd, env, stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe"] });
  if (stdin) {
    child.stdin!.write(stdin);
    child.stdin!.end();
  }
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code !== 0) throw new Error(`${command.join(" ")} exited ${code} in ${cwd}: ${stderr}`);
  return stdout + stderr;
}

/** Through GNU time, because a child's own count of its peak starts from its parent's. */
export async function executeWatched(command: string[], launch: Launch) {
  const report = join(options.work, "time.txt");
  const startMs = performance.now();
  const output = await execute([Bun.which("time")!, "-f", "%M", "-o", report, ...command], launch);
  const seconds = (performance.now() - startMs) / 1000;
  return { output, seconds, peakMb: (Number(readFileSync(report, "utf8")) * 1024) / 1e6 };
}

export function requireMatch(what: string, output: string, pattern: RegExp) {
  if (!pattern.test(output)) throw new Error(`${what} did not give ${pattern}, but: ${output.slice(0, 500)}`);
  return output;
}
