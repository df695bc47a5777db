import type { Database } from "bun:sqlite";

import { forgetPostings } from "../store/catalog";
import { releaseCache } from "../store/database";

/** Long enough that the hooks of one event, or a model's calls in a row, do not wait behind it. */
const QUIET_MS = 1000;

/** Gives a function to call after each request. Once they stop, the memory that they used goes back to the system. */
export function restWhenQuiet(db: Database): () => void {
  const timer = setTimeout(() => {
    forgetPostings();
    releaseCache(db);
    Bun.gc(true);
  }, QUIET_MS);
  return () => void timer.refresh();
}
