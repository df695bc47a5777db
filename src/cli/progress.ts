import { isatty } from "node:tty";

import type { Progress } from "../ops/catch-up";

const BAR_CELLS = 24;
const REDRAW_MS = 80;

const LABELS: Record<Progress["step"], string> = {
  waiting: "Waiting for the background worker",
  transcripts: "Reading transcripts",
  notes: "Reading notes",
  briefs: "Preparing briefs",
  embedding: "Embedding",
};

export interface ProgressBar extends Disposable {
  show(progress: Progress): void;
}

/** Draws on a terminal only, and wipes its line when it is disposed of. */
export function progressBar(): ProgressBar {
  let drawnAtMs = 0;
  return {
    show({ step, done, total }) {
      if (!isatty(2) || Date.now() - drawnAtMs < REDRAW_MS) return;
      drawnAtMs = Date.now();
      const share = total > 0 ? Math.min(1, done / total) : undefined;
      const bar =
        share === undefined
          ? ""
          : ` ${"█".repeat(share * BAR_CELLS).padEnd(BAR_CELLS, "░")} ${Math.floor(share * 100)}%`;
      process.stderr.write(`\r\x1b[2K${LABELS[step]}${bar}`);
    },
    [Symbol.dispose]() {
      if (drawnAtMs > 0) process.stderr.write("\r\x1b[2K");
    },
  };
}
