// Builds what is to be measured, then measures it with loopback as the only network. `--help` tells how.
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

import { build } from "../../build";
import { ROOT } from "../../src/build/folders";
import { publishedModel } from "../../src/build/model-files";
import { sourceFingerprint } from "../../src/build/npm/fingerprint.mjs";
import { canIsolate, withoutNetwork } from "../support/clients/isolated";
import { FLOOR, KEEPSAKE, options } from "./options";

if (!canIsolate || !Bun.which("time") || !Bun.which("git")) {
  console.error("The benchmark needs Linux with network namespaces, and unshare, ip, git and GNU time.");
  process.exit(1);
}

rmSync(dirname(KEEPSAKE), { recursive: true, force: true });
mkdirSync(dirname(KEEPSAKE), { recursive: true });
copyFileSync(await build(), KEEPSAKE);
await publishedModel();
await Bun.build({
  entrypoints: [join(import.meta.dir, "baselines/floor.ts")],
  format: "esm",
  bytecode: true,
  minify: true,
  compile: { outfile: FLOOR, autoloadBunfig: false, autoloadDotenv: false },
});

// How a program came into the page cache changes its start by up to a quarter, so all come the same way.
for (const program of [KEEPSAKE, FLOOR, options.deja, options.trivia].filter(Boolean)) {
  await Bun.$`sync ${program} && dd if=${program} iflag=nocache count=0 status=none && cksum ${program}`.quiet();
}

// A worker answers only its own build.
const asBuild = `--define=KEEPSAKE_BUILD:${JSON.stringify(sourceFingerprint(ROOT))}`;
const command = [process.execPath, asBuild, join(import.meta.dir, "run-suites.ts"), ...process.argv.slice(2)];
const suites = Bun.spawn(withoutNetwork(command), {
  env: { PATH: process.env.PATH, ORT_DISABLE_TELEMETRY: "1" },
  stdio: ["ignore", "inherit", "inherit"],
});
process.exit(await suites.exited);
