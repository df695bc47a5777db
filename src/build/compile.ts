import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { replaceProgram } from "../base/replace-program";
import { onnxPlugin } from "./bundle-plugin";
import { ROOT } from "./folders";
import { sourceFingerprint } from "./npm/fingerprint.mjs";
import { platformPackage } from "./packages";
import { gatherParts } from "./parts";
import { binaryName, hostTarget, type Target } from "./targets";

/** Leaves out near half of Bun: the APIs that the code never names, and other locales' formats. bun-types lacks it. */
const TRIM = { trim: { locales: ["en"] } };

/** Writes the binary, and gives the source files that went into it. */
export async function compile(target: Target, outfile: string): Promise<string[]> {
  const parts = await gatherParts(target);
  mkdirSync(dirname(outfile), { recursive: true });
  // A binary that is running cannot be written to, but it can be replaced.
  const draftFolder = mkdtempSync(join(dirname(outfile), ".draft-"));
  try {
    const draft = join(draftFolder, binaryName(target));
    const { metafile } = await Bun.build({
      entrypoints: [join(ROOT, "src/main.ts"), join(ROOT, "src/embed/embed-thread.ts")],
      root: join(ROOT, "src"),
      format: "esm",
      splitting: true,
      bytecode: true,
      minify: true,
      metafile: true,
      plugins: [onnxPlugin],
      define: {
        KEEPSAKE_BUILD: JSON.stringify(sourceFingerprint(ROOT)),
        KEEPSAKE_PARTS: JSON.stringify(basename(parts)),
      },
      compile: {
        ...(target === hostTarget() ? {} : await crossCompiling(target)),
        outfile: draft,
        assets: [parts],
        // Hooks run inside whatever repository the user cloned, whose files must not configure us.
        autoloadBunfig: false,
        autoloadDotenv: false,
        // A hook ends before compiling its code would pay. Every other entry sets this back.
        jitPolicy: 50,
        ...TRIM,
      },
    });
    replaceProgram(draft, outfile);
    return Object.keys(metafile!.inputs);
  } finally {
    rmSync(draftFolder, { recursive: true, force: true });
  }
}

async function crossCompiling(target: Target): Promise<Bun.CompileBuildOptions> {
  const folder = await platformPackage(target.bunPackage, Bun.version, target);
  return {
    target: `bun-${target.name}` as Bun.Build.CompileTarget,
    executablePath: join(folder, "bin", target.os === "win32" ? "bun.exe" : "bun"),
  };
}
