import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Moves `draft` to `program`, which may be running. Windows lets such a file be renamed, but not replaced. */
export function replaceProgram(draft: string, program: string): void {
  if (process.platform === "win32" && existsSync(program)) {
    renameSync(program, `${program}.${process.pid}.old`);
    clearReplaced(program);
  }
  renameSync(draft, program);
}

function clearReplaced(program: string): void {
  for (const name of readdirSync(dirname(program))) {
    if (!name.startsWith(`${basename(program)}.`) || !name.endsWith(".old")) continue;
    try {
      rmSync(join(dirname(program), name));
    } catch {
      // It is still running, and goes at the next upgrade.
    }
  }
}
