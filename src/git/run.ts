const DEFAULT_TIMEOUT_MS = 2000;

/** A cloned repository's configuration must not make a question run its programs. */
const SAFE_FLAGS = [
  "--no-pager",
  "--no-optional-locks",
  ...[
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "log.showSignature=false",
  ].flatMap((setting) => ["-c", setting]),
];

/** Git's output, or nothing when it is missing, slow or has no answer. */
export function askGit(
  folder: string,
  args: string[],
  timeoutMs: number = DEFAULT_TIMEOUT_MS,
): string | undefined {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  try {
    const git = Bun.spawnSync(["git", ...SAFE_FLAGS, ...args], {
      cwd: folder,
      // A partial clone would otherwise fetch the objects that it lacks.
      env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
      stdio: ["ignore", "pipe", "ignore"],
      timeout: timeoutMs,
      windowsHide: true,
    });
    return git.success ? git.stdout.toString() : undefined;
  } catch {
    return undefined;
  }
}
