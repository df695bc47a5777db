/**
 * Runs a real client where it can reach nothing but a scripted model. The test calls `runIsolated`, which
 * starts a driver script in a network namespace that has only loopback; the driver calls `drive`.
 */
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";

const UNSHARE = ["unshare", process.getuid?.() === 0 ? "-n" : "-rn"];

/** The command line that runs `command` with loopback as its only network. */
export function withoutNetwork(command: string[]) {
  return [
    ...UNSHARE,
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
    "sh",
    ...command,
  ];
}

export const canIsolate =
  process.platform === "linux" &&
  Bun.which("unshare") !== null &&
  Bun.spawnSync(withoutNetwork(["true"]), { stderr: "ignore" }).success;

export function clientPath(name: string) {
  return join(import.meta.dir, "../../clients/node_modules/.bin", name);
}

/** For `test.skipIf`: namespaces need Linux, and the clients are a separate install. */
export function cannotRun(client: string) {
  return !canIsolate || !existsSync(clientPath(client));
}

/** An environment that holds nothing of the user's. Node is on its path for the clients that need it. */
export function cleanEnv(home: string) {
  const tmp = join(home, ".tmp");
  mkdirSync(tmp, { recursive: true, mode: 0o700 });
  return {
    HOME: home,
    TMPDIR: tmp,
    XDG_RUNTIME_DIR: tmp,
    PATH: [join(Bun.which("node") ?? "/usr/bin/node", ".."), "/usr/local/bin", "/usr/bin", "/bin"].join(":"),
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
  };
}

/** Hands `job` to the script at `driverPath`, and gives back what the script's `drive` returned. */
export async function runIsolated<Result>(driverPath: string, job: unknown): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "keepsake-driver-"));
  try {
    const resultPath = join(folder, "result.json");
    const driver = Bun.spawn(withoutNetwork([process.execPath, driverPath, resultPath]), {
      env: { PATH: process.env.PATH },
      stdio: [new Blob([JSON.stringify(job)]), "inherit", "inherit"],
    });
    if ((await driver.exited) !== 0) throw new Error(`${driverPath} failed.`);
    return await Bun.file(resultPath).json();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function drive<Job>(run: (job: Job) => Promise<unknown>) {
  if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("The network is not isolated. Start this script with runIsolated.");
  }
  await Bun.write(process.argv[2], JSON.stringify(await run(await Bun.stdin.json())));
  process.exit(0);
}
