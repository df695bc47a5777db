// A real release, built without compression and served on loopback.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { VERSION } from "../../src/base/version";
import { assembleRelease } from "../../src/build/release/assemble";
import type { Target } from "../../src/build/targets";

/** Under `<url>/damaged` and `<url>/cut` the same files come with a byte too many, or only in part. */
export async function serveRelease(targets: Target[]) {
  const folder = mkdtempSync(join(tmpdir(), "keepsake-served-"));
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const [, fault, path] = /^(?:\/(damaged|cut))?(.*)/.exec(new URL(request.url).pathname)!;
      const file = Bun.file(join(folder, path));
      if (!(await file.exists())) return new Response(null, { status: 404 });
      if (fault === "cut") return new Response(await file.slice(0, 1_000_000).bytes());
      if (fault === "damaged") return new Response(new Blob([await file.bytes(), "x"]));
      return new Response(file);
    },
  });
  const release = await assembleRelease({ targets, folder, url: server.url.origin, compressionLevel: 0 });
  return {
    release,
    url: release.url,
    file: (name: string) => join(folder, `v${VERSION}`, name),
    async [Symbol.asyncDispose]() {
      await server.stop(true);
      rmSync(folder, { recursive: true });
    },
  };
}

export async function shell(script: string, env: Record<string, string | undefined>, cwd = env.HOME) {
  const child = Bun.spawn(["sh", "-c", script], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, code };
}
