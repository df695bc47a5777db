// The routes that need the package registry or an emulator: `npm test -- ./test/release/routes.slow.ts`.
import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, join } from "node:path";

import { ROOT } from "../../src/build/folders";
import { archiveName } from "../../src/build/release/release";
import { TARGETS } from "../../src/build/targets";
import { type Home, tempHome } from "../support/home";
import { serveRelease, shell } from "./served";
import { smoke } from "./smoke";

setDefaultTimeout(900_000);

const ARM_LIBRARIES = "/usr/aarch64-linux-gnu";
const CORTEX_A72 = `Features\t: fp asimd aes crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3
`;

/** Node and npm but no Bun, with whatever this machine needs to reach its registry. */
function withNpm(home: Home) {
  const network = Object.entries(process.env).filter(([name]) =>
    /proxy$|cert|^npm_config_registry$/i.test(name),
  );
  const PATH = `${home.path}/npm/bin:${dirname(Bun.which("node")!)}:${home.env.PATH}`;
  return { ...Object.fromEntries(network), ...home.env, PATH, npm_config_prefix: join(home.path, "npm") };
}

async function succeed(script: string, home: Home) {
  const result = await shell(script, withNpm(home));
  expect(result.code, result.stderr).toBe(0);
  return result.stdout;
}

/** The working tree as a repository of its own, with nothing that git ignores. */
async function freshClone(home: Home) {
  const clone = home.folder("clone");
  await succeed(
    `cd ${ROOT} && git ls-files -z -co --exclude-standard | tar --null -T - -cf - | tar -xf - -C ${clone}`,
    home,
  );
  home.repository(clone);
  home.git(clone, "add", "-A");
  home.git(clone, "commit", "-qm", "All of it");
  return clone;
}

test.each([
  [
    "its tarball",
    "cd clone && npm start -- --version && npm pack --pack-destination .. && cd .. && npm install -g ./keepsake-*.tgz",
    /^[\d.]+\n$/,
  ],
  ["a git URL", "npm install -g git+file://$HOME/clone", /Building keepsake/],
])(
  "installed by npm from %s, it works without the clone and hooks name the native binary",
  async (_, install, firstRun) => {
    await using home = await tempHome();
    await freshClone(home);
    await succeed(`${install} && rm -rf clone`, home);
    expect(await succeed("keepsake --version 2>&1", home)).toMatch(firstRun);

    const run = await smoke([join(home.path, "npm/bin/keepsake")], home.path, withNpm(home));
    await run("install", "claude-code");
    const { hooks } = await Bun.file(join(home.path, ".claude/settings.json")).json();
    expect(readFileSync(hooks.Stop[0].hooks[0].command).length).toBeGreaterThan(100e6);
  },
);

test("`npm start` runs the demo on a fresh machine, and other commands in the caller's folder", async () => {
  await using home = await tempHome();
  const clone = await freshClone(home);
  expect(await succeed("cd clone && npm start", home)).toContain("sample");
  home.transcript([{ user: "Rename the basket to cart" }, { edit: "cart.ts" }, { reply: "Renamed." }]);
  const start = `npm --prefix ${clone} start --`;
  expect(await succeed(`cd ${home.project} && ${start} sync && ${start} brief`, home)).toContain("basket");
});

test("with no release to get, the plugin builds its clone", async () => {
  await using home = await tempHome();
  const clone = await freshClone(home);
  rmSync(join(clone, ".claude-plugin/plugin/scripts/install.sh"), { force: true });
  await smoke([join(clone, ".claude-plugin/plugin/bin/keepsake")], home.path, withNpm(home));
});

test("every target builds, and the arm64 binary works under qemu", async () => {
  await using home = await tempHome();
  await using served = await serveRelease([...TARGETS]);
  const kinds: Record<string, string> = {};
  for (const target of TARGETS) {
    const unpack = `tar -xzf ${served.file(archiveName(target))} -C ${home.folder(target.name)}`;
    kinds[target.name] = await succeed(`${unpack} && file -b ${target.name}/keepsake*`, home);
  }
  expect(kinds).toEqual({
    "linux-x64": expect.stringMatching(/ELF.*x86-64/),
    "linux-arm64": expect.stringMatching(/ELF.*aarch64/),
    "darwin-arm64": expect.stringMatching(/Mach-O.*arm64/),
    "darwin-x64": expect.stringMatching(/Mach-O.*x86_64/),
    "windows-x64": expect.stringMatching(/PE32\+.*console.*x86-64/),
  });

  expect(existsSync(ARM_LIBRARIES), "qemu-user and libstdc++6-arm64-cross are needed").toBe(true);
  // qemu looks for files here first. The ONNX runtime reads /proc/cpuinfo, and crashes on another processor's.
  const root = home.folder("arm");
  symlinkSync(join(ARM_LIBRARIES, "lib"), join(root, "lib"));
  home.write(
    "arm/proc/cpuinfo",
    cpus()
      .map((_, number) => `processor\t: ${number}\n${CORTEX_A72}\n`)
      .join(""),
  );
  const binary = join(home.path, "linux-arm64/keepsake");
  await smoke(["qemu-aarch64", "-cpu", "cortex-a72", "-L", root, binary], home.path);
});
