/**
 * The worker catches up in a child process. Queries then never wait behind the backlog, the child alone has
 * low priority, and the memory that it used goes back to the system when it ends.
 */
import { constants, getPriority, setPriority } from "node:os";

import { MINUTE_MS } from "../base/dates";
import { workerCommand } from "../embed/worker-client";

/** An agent writes its last message about 100 ms after it says that the turn has ended. */
const SETTLE_MS = 300;
/** A run that takes longer is taken to be stuck, perhaps with the write lock. The next goes on from where it was. */
const STUCK_MS = 5 * MINUTE_MS;
const BACKUP_RETRY_MS = MINUTE_MS / 2;

export const CATCH_UP_ARGUMENT = "catch-up";
export const EXIT_UNFINISHED = 75;
export const EXIT_BACKUP_OWED = 76;

export class Backlog {
  /** Kept apart from the worker's, which becomes that of each hook that it answers. */
  readonly #launch = { env: process.env, cwd: process.cwd() };
  #timer: Timer | undefined;
  #backupTimer: Timer | undefined;
  #child: Bun.Subprocess | undefined;
  /** When the latest request came that no run has covered yet. */
  #askedAtMs: number | undefined;

  constructor(private readonly onCaughtUp: () => void) {}

  get busy(): boolean {
    return this.#timer !== undefined || this.#child !== undefined;
  }

  /**
   * Makes sure that a run starts once the transcripts have settled. Requests that come together share one,
   * which gets the latest `env`.
   */
  request(env: NodeJS.ProcessEnv = this.#launch.env): void {
    this.#launch.env = env;
    this.#askedAtMs = Date.now();
    if (!this.busy) this.#timer = setTimeout(() => this.#run(), 2 * SETTLE_MS);
  }

  /** A run may be killed at any moment: what it has committed stays, and the next one goes on from there. */
  async cancel(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = this.#askedAtMs = undefined;
    this.#child?.kill("SIGKILL");
    await this.#child?.exited;
  }

  async #run(): Promise<void> {
    this.#timer = undefined;
    clearTimeout(this.#backupTimer);
    if (Date.now() - this.#askedAtMs! >= SETTLE_MS) this.#askedAtMs = undefined;
    this.#child = Bun.spawn([...workerCommand(), CATCH_UP_ARGUMENT], {
      ...this.#launch,
      stdio: ["pipe", "ignore", "ignore"],
      timeout: STUCK_MS,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
    const code = await this.#child.exited;
    this.#child = undefined;
    if (code === EXIT_BACKUP_OWED) this.#backupTimer = setTimeout(() => this.request(), BACKUP_RETRY_MS);
    if (code === EXIT_UNFINISHED || this.#askedAtMs !== undefined) this.request();
    else this.onCaughtUp();
  }
}

/** Readies the child's process: it yields the processor, and ends when its worker does. */
export function becomeBackgroundChild(): void {
  // At the very lowest priority, a busy machine would starve it while it holds the database's write lock.
  const low = constants.priority.PRIORITY_BELOW_NORMAL;
  if (getPriority() < low) setPriority(low);
  void Bun.stdin.bytes().then(() => process.exit(0));
}
