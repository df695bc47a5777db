/** Tells which branch a worktree was on at a past time, for agents that do not record it. */
import { join } from "node:path";

import { readTextIfPresent } from "../base/files";
import { readHead, type Repository } from "./repository";

const ENTRY_TIME = / (\d+) [+-]\d{4}(?:\t|$)/m;
const CHECKOUT = / (\d+) [+-]\d{4}\tcheckout: moving from (\S+) to /g;
const COMMIT_HASH = /^[0-9a-f]{40,64}$/;

/** The function gives nothing for a detached HEAD, or a time before git's log of HEAD begins. */
export function branchHistory(repository: Repository): (atMs: number) => string | undefined {
  const log = readTextIfPresent(join(repository.gitFolder, "logs", "HEAD")) ?? "";
  const sinceMs = Number(ENTRY_TIME.exec(log)?.[1]) * 1000;
  const checkouts = [...log.matchAll(CHECKOUT)];
  const current = readHead(repository).branch;
  return (atMs) => {
    if (!(atMs >= sinceMs)) return undefined;
    const branch = checkouts.find(([, atS]) => Number(atS) * 1000 > atMs)?.[2] ?? current;
    return branch && !COMMIT_HASH.test(branch) ? branch : undefined;
  };
}
