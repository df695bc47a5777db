// Root may write anywhere, so these faults are real mounts, in a namespace that only one home's commands enter.
import type { Home } from "../support/home";

const isRoot = process.getuid?.() === 0;
const UNSHARE = ["unshare", isRoot ? "-m" : "-rm"];

export const canMount =
  Bun.which("unshare") !== null &&
  Bun.which("nsenter") !== null &&
  Bun.spawnSync([...UNSHARE, "mount", "-t", "tmpfs", "none", import.meta.dir]).success;

export async function privateMounts(home: Home) {
  const holder = Bun.spawn([...UNSHARE, "sh", "-c", "echo; exec cat"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  await holder.stdout.getReader().read();
  const enter = `nsenter -t ${holder.pid} -m ${isRoot ? "" : "-U --preserve-credentials"}`;
  home.launcher = ["sh", "-c", `exec ${enter} env -C "$PWD" "$@"`, "sh"];

  function shell(script: string) {
    const run = Bun.spawnSync([...home.launcher, "sh", "-ec", script], { cwd: "/", env: home.env });
    if (!run.success) throw new Error(`${script}: ${run.stderr}`);
  }

  return {
    /** Moves the store onto a disk of its own, which is too small for the model. */
    shrink: () =>
      shell(`mkdir ~/disk; mount -t tmpfs -o size=4m none ~/disk
        rm -rf ~/.keepsake/runtime/parts-*; cp -a ~/.keepsake ~/disk/store; mount --bind ~/disk/store ~/.keepsake`),
    fill: (freeKb: number) =>
      shell(
        `head -c ${freeKb}K /dev/zero >~/disk/room; cat /dev/zero >~/disk/filler || true; rm ~/disk/room`,
      ),
    /** Puts the store back on the roomy disk, as it is now. */
    free: () =>
      shell("umount -l ~/.keepsake; rm -r ~/.keepsake; cp -a ~/disk/store ~/.keepsake; umount -l ~/disk"),
    makeReadOnly: () => shell("mount --bind ~ ~; mount -o remount,bind,ro ~"),
    makeWritable: () => shell("umount -l ~"),
    async [Symbol.asyncDispose]() {
      home.launcher = [];
      holder.kill();
      await holder.exited;
    },
  };
}
