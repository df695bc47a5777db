/** Runs under Node, on a machine that may have no Bun yet. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const ON_WINDOWS = process.platform === "win32";
const EXTENSION = ON_WINDOWS ? ".exe" : "";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const MANIFEST = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

export function binaryIn(root) {
  return join(root, "dist", `keepsake${EXTENSION}`);
}

/** Gets Bun and the packages, builds the binary unless it is current, and gives the path of Bun. */
export function buildIn(root) {
  const bun = findBun(root);
  if (!existsSync(binaryIn(root)))
    console.error("Building keepsake. The first time, this downloads its model.");
  step(bun, ["install", "--frozen-lockfile", "--silent"], { cwd: root });
  step(bun, ["build.ts"], { cwd: root });
  return bun;
}

/** Runs a step of the set-up. Its output stays off stdout, which may be a pipe for keepsake's results. */
export function step(program, args, options) {
  const status = run(program, args, { ...options, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`Setting up keepsake failed at: ${program} ${args.join(" ")}`);
}

/** Runs the program in the foreground, and exits as it does. */
export function handOver(program, args, options) {
  // Ctrl-C reaches the program too, and it decides what that means.
  process.on("SIGINT", () => {});
  process.exit(run(program, args, { ...options, stdio: "inherit" }));
}

export function withOnPath(program) {
  return { ...process.env, PATH: `${dirname(program)}${delimiter}${process.env.PATH}` };
}

function run(program, args, options) {
  const { status, signal, error } = spawnSync(program, args, { ...options, windowsHide: true });
  if (error) fail(`Could not run ${program}: ${error.message}`);
  return status ?? 128 + constants.signals[signal];
}

function findBun(root) {
  const version = MANIFEST.config.bun;
  const folder = join(root, ".cache", `bun-${version}`);
  const name = `@oven/bun-${process.platform.replace("win32", "windows")}-${process.arch.replace("arm64", "aarch64")}`;
  const own = join(folder, "node_modules", name, "bin", `bun${EXTENSION}`);
  const found = pathIfVersion("bun", version) ?? pathIfVersion(own, version);
  if (found) return found;

  if (process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime) {
    fail(
      "keepsake needs glibc: its ONNX runtime and sqlite-vec have no build for musl systems such as Alpine.",
    );
  }
  console.error(`Getting Bun ${version}, for this folder only.`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
  // An outer npm passes its settings down, and those that say where to install must not apply here.
  const args = [
    "install",
    "--prefix=.",
    "--global=false",
    "--dry-run=false",
    "--loglevel=error",
    "--no-audit",
    "--no-fund",
  ];
  step("npm", args, { cwd: folder, shell: ON_WINDOWS });
  return own;
}

function pathIfVersion(bun, version) {
  const question = `Bun.version === "${version}" ? process.execPath : ""`;
  return (
    spawnSync(bun, ["--print", question], {
      cwd: ROOT,
      encoding: "utf8",
      windowsHide: true,
    }).stdout?.trim() || undefined
  );
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
