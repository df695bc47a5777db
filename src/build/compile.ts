import { readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";

import { onnxPlugin } from "./bundle-plugin";
import { ROOT } from "./folders";

/** A hash of everything that the binary is made from. */
export function sourceFingerprint(): string {
  const hasher = new Bun.CryptoHasher("sha256").update(Bun.version);
  const sources = [...new Bun.Glob("src/**").scanSync(ROOT)].sort();
  for (const file of ["package.json", "bun.lock", "tsconfig.json", ...sources]) {
    hasher.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return hasher.digest("hex").slice(0, 12);
}

export async function compile(options: { parts: string; outfile: string; entry?: string }): Promise<void> {
  // A binary that is running cannot be written to, but it can be replaced.
  const draft = `${options.outfile}.${process.pid}.draft`;
  await Bun.build({
    entrypoints: [options.entry ?? join(ROOT, "src/main.ts"), join(ROOT, "src/embed/embed-thread.ts")],
    root: join(ROOT, "src"),
    format: "esm",
    splitting: true,
    bytecode: true,
    minify: true,
    plugins: [onnxPlugin],
    define: {
      KEEPSAKE_BUILD: JSON.stringify(sourceFingerprint()),
      KEEPSAKE_PARTS: JSON.stringify(basename(options.parts)),
    },
    compile: {
      outfile: draft,
      assets: [options.parts],
      // Hooks run inside whatever repository the user cloned, whose files must not configure us.
      autoloadBunfig: false,
      autoloadDotenv: false,
    },
  });
  renameSync(draft, options.outfile);
}
