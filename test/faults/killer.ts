// Kills a command with SIGKILL at a random moment.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Home } from "../support/home";
import type { Chance } from "./chance";

export interface Job {
  command: string[];
  stdin?: string;
}

const CHANGING_CALLS = "pwrite64,fsync,fdatasync,ftruncate,?rename,?renameat,renameat2,?unlink,unlinkat";
const canTrace = Bun.which("strace") !== null && Bun.spawnSync(["strace", "-o", "/dev/null", "true"]).success;

/**
 * Most of a short command's time is spent before its first write. So where strace can run, two kills in three
 * come just as the command makes one of its changes to a file; the others go by the clock.
 */
export class Killer {
  private durationMs = 0;
  private calls: string[] = [];

  constructor(private chance: Chance) {}

  /** Runs the job to its end, to learn how long it takes and what it writes. */
  async rehearse(home: Home, job: Job) {
    const trace = join(home.path, "trace");
    const startMs = performance.now();
    const child = start(home, job, canTrace ? ["strace", "-o", trace, "-e", `trace=${CHANGING_CALLS}`] : []);
    await child.exited;
    this.durationMs = performance.now() - startMs;
    if (canTrace) this.calls = readFileSync(trace, "utf8").match(/^\w+(?=\()/gm) ?? [];
  }

  /** False when the job ended first. */
  async strike(home: Home, job: Job) {
    const byClock = this.calls.length === 0 || this.chance.below(3) === 0;
    const child = start(home, job, byClock ? [] : this.tracer());
    const delayMs = this.chance.fraction() * this.durationMs;
    const timer = byClock ? setTimeout(() => child.kill("SIGKILL"), delayMs) : undefined;
    await child.exited;
    clearTimeout(timer);
    return child.signalCode === "SIGKILL";
  }

  /** Half the time each kind of call is as likely as another, or the one rename would be lost among the writes. */
  private tracer() {
    const call = this.chance.pick(this.chance.below(2) ? this.calls : [...new Set(this.calls)]);
    const nth = 1 + this.chance.below(this.calls.filter((each) => each === call).length);
    return [
      "strace",
      "-o",
      "/dev/null",
      "-e",
      `trace=${call}`,
      "-e",
      `inject=${call}:signal=KILL:when=${nth}`,
    ];
  }
}

export function start(home: Home, { command, stdin }: Job, launcher: string[] = []) {
  return Bun.spawn([...launcher, ...command], {
    cwd: home.project,
    env: home.env,
    stdio: [new Blob([stdin ?? ""]), "ignore", "ignore"],
  });
}
