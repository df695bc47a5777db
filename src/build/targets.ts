import { UserError } from "../base/errors";

export interface Target {
  name: string;
  os: NodeJS.Platform;
  cpu: "x64" | "arm64";
  /** The npm package that holds Bun for this target. */
  bunPackage: string;
  /** The ONNX runtime's library. A target that has none goes by words alone. */
  onnxLibrary?: string;
  /** conda-forge's SQLite, in a build that needs no other library, for where the system's loads no extension. */
  sqlite?: { url: string; sha256: string };
  /** The GitHub runner that tries the release. */
  runner: string;
}

const CONDA_FORGE = "https://conda.anaconda.org/conda-forge";

export const TARGETS: readonly Target[] = [
  {
    name: "linux-x64",
    os: "linux",
    cpu: "x64",
    bunPackage: "@oven/bun-linux-x64",
    onnxLibrary: "libonnxruntime.so.1",
    runner: "ubuntu-24.04",
  },
  {
    name: "linux-arm64",
    os: "linux",
    cpu: "arm64",
    bunPackage: "@oven/bun-linux-aarch64",
    onnxLibrary: "libonnxruntime.so.1",
    runner: "ubuntu-24.04-arm",
  },
  {
    name: "darwin-arm64",
    os: "darwin",
    cpu: "arm64",
    bunPackage: "@oven/bun-darwin-aarch64",
    onnxLibrary: "libonnxruntime.1.dylib",
    sqlite: {
      url: `${CONDA_FORGE}/osx-arm64/libsqlite-3.52.0-h1b79a29_0.conda`,
      sha256: "8d8591fbf27e3a23f80a24e582f79d4772d885f69015401f5ed88d0283d943d8",
    },
    runner: "macos-15",
  },
  {
    name: "darwin-x64",
    os: "darwin",
    cpu: "x64",
    bunPackage: "@oven/bun-darwin-x64",
    sqlite: {
      url: `${CONDA_FORGE}/osx-64/libsqlite-3.52.0-h77d7759_0.conda`,
      sha256: "f500d1cd50cfcd288d02b8fc3c3b7ecf8de6fec7b86e57ea058def02908e4231",
    },
    runner: "macos-15-intel",
  },
  {
    name: "windows-x64",
    os: "win32",
    cpu: "x64",
    bunPackage: "@oven/bun-windows-x64",
    onnxLibrary: "onnxruntime.dll",
    runner: "windows-2025",
  },
];

export function targetNamed(name: string): Target {
  const target = TARGETS.find((each) => each.name === name);
  if (target) return target;
  throw new UserError(`keepsake cannot be built for ${name}.`, {
    remedy: `It can be built for ${TARGETS.map((each) => each.name).join(", ")}.`,
  });
}

export function hostTarget(): Target {
  return targetNamed(`${process.platform.replace("win32", "windows")}-${process.arch}`);
}

export function binaryName(target: Target): string {
  return target.os === "win32" ? "keepsake.exe" : "keepsake";
}
