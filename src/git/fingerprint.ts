import type { Fingerprint } from "../base/project";
import type { Repository } from "./repository";
import { askGit } from "./run";

export function readFingerprint(repository: Repository): Fingerprint {
  const rootCommit = askGit(repository.worktree, ["rev-list", "--max-parents=0", "--first-parent", "HEAD"]);
  const remotes =
    askGit(repository.worktree, ["config", "--get-regexp", String.raw`^remote\..*\.url$`]) ?? "";
  const lines = remotes.split("\n");
  const remote = lines.find((line) => line.startsWith("remote.origin.url ")) ?? lines[0];
  return {
    rootCommit: rootCommit?.trim() || undefined,
    remote: remote ? plainRemote(remote.slice(remote.indexOf(" ") + 1)) : undefined,
  };
}

/** The SSH and HTTPS addresses of one repository give the same text, and a token in either is left out. */
function plainRemote(url: string): string {
  return url
    .trim()
    .replace(/^[a-z+]+:\/\//i, "")
    .replace(/^[^/]*@/, "")
    .replace(/^([^/:]+):(\d+\/)?/, "$1/")
    .replace(/(\.git)?\/?$/, "")
    .toLowerCase();
}
