import { expect, test } from "bun:test";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { shell } from "./release/served";
import { PARAPHRASE, writeHistory } from "./release/smoke";
import { canIsolate, withoutNetwork } from "./support/clients/isolated";
import { BINARY, type Home, tempHome } from "./support/home";

const unpacked = (home: Home, pattern: string) =>
  [...new Bun.Glob(`runtime/parts-*/${pattern}`).scanSync({ cwd: home.store, absolute: true })].sort();

async function foundByMeaning(home: Home) {
  return (await home.json("search", PARAPHRASE))[0]?.session;
}

test.skipIf(!Bun.which("strace") || !canIsolate)(
  "alone in an empty home it searches by meaning, opens no network socket and writes only in its store",
  async () => {
    await using home = await tempHome();
    const wanted = writeHistory(home.path, home.project);
    const binary = join(home.folder("code"), "keepsake");
    copyFileSync(BINARY, binary);
    const before = readdirSync(home.path);

    // The hook starts the worker, which strace follows to its end. The runtime is asked to report, and must not.
    const stop = JSON.stringify({ ...wanted.payload, hook_event_name: "Stop" });
    const uses = `echo '${stop}' | ${binary} hook claude-code; ${binary} sync; ${binary} search --json ${PARAPHRASE}`;
    const trace = [
      "strace",
      "-f",
      "--seccomp-bpf",
      "-e",
      "trace=socket,connect",
      "-o",
      "../trace",
      "/bin/sh",
      "-c",
      uses,
    ];
    const env = { ...home.env, ORT_DISABLE_TELEMETRY: "0" };
    const child = Bun.spawn(withoutNetwork(trace), { cwd: home.project, env, stderr: "ignore" });

    expect((await child.stdout.json())[0].session).toBe(wanted.id);
    await child.exited;
    const families = readFileSync(join(home.project, "../trace"), "utf8").match(/AF_\w+/g);
    expect([...new Set(families)]).toEqual(["AF_UNIX"]);
    expect(readdirSync(home.path)).toEqual(before);
  },
);

test("a repository's bunfig.toml and .env have no say", async () => {
  await using home = await tempHome();
  home.write("code/shop/bunfig.toml", 'preload = ["./planted.ts"]');
  home.write("code/shop/planted.ts", 'require("node:fs").writeFileSync("ran", "")');
  home.write("code/shop/.env", "KEEPSAKE_HOME=stolen");
  await home.run("sync");
  expect(readdirSync(home.project).sort()).toEqual([".env", "bunfig.toml", "planted.ts"]);
});

test("processes that race to unpack all get whole files", async () => {
  await using home = await tempHome();
  const wanted = writeHistory(home.path, home.project);
  await home.run("sync");
  await shell("rm -r .keepsake/runtime", home.env);

  const found = await Promise.all(Array.from({ length: 6 }, () => foundByMeaning(home)));
  expect(found).toEqual(Array(6).fill(wanted.id));
  expect(unpacked(home, "**/*.draft")).toEqual([]);
});

test("files that were cut short are unpacked again, and leftovers of older builds are cleared", async () => {
  await using home = await tempHome();
  const wanted = writeHistory(home.path, home.project);
  const older = home.write(".keepsake/runtime/parts-000000000000/model/weights.bin", "old");
  await home.run("sync");
  expect(existsSync(older)).toBe(false);

  const files = unpacked(home, "*/*");
  for (const file of files) truncateSync(file, 10);
  writeFileSync(`${files[0]}.killed.draft`, "half");
  utimesSync(`${files[0]}.killed.draft`, 0, 0);
  expect(await foundByMeaning(home)).toBe(wanted.id);
  expect(unpacked(home, "*/*")).toEqual(files);
});

test("where the runtime cannot load, search goes by words and says why once", async () => {
  await using home = await tempHome();
  const wanted = writeHistory(home.path, home.project);
  await home.run("sync");
  for (const file of unpacked(home, "onnxruntime/*")) writeFileSync(file, Buffer.alloc(Bun.file(file).size));

  const { stdout, stderr, code } = await home.exec(["search", "billed", "--json"]);
  expect([code, JSON.parse(stdout)[0].session]).toEqual([0, wanted.id]);
  expect(stderr.match(/the model cannot run/g)).toHaveLength(1);
});
