import { expect } from "bun:test";

import { type Home, tempHome } from "../support/home";
import { quietHome, session } from "../support/recall";
import { Chance } from "./chance";
import { expectSound, expectStoredOnce, memoryTitles, Said } from "./store";

/** Agents give our quickest hooks this long. */
export const HOOK_TIMEOUT_MS = 5000;

/** A store with a session and a memory. Marks that must outlast its faults go to a folder of its own. */
export async function livedIn(name: string) {
  const home = await quietHome();
  const scratch = await tempHome();
  Object.assign(home.env, { TMPDIR: scratch.path });
  const said = new Said(new Chance(name));
  home.repository();
  said.add(home.transcript(), 20);
  await home.run("sync", "--no-embed");
  await home.run("import", home.write("in/Deploys.md", "They go out on Tuesdays."));
  return {
    home,
    said,
    async [Symbol.asyncDispose]() {
      for (const each of [home, scratch]) await each[Symbol.asyncDispose]();
    },
  };
}

/** Fires each kind of hook. All must exit 0 in time. Gives what the user is told of faults. */
export async function runSession(home: Home, said: Said) {
  const now = session(home);
  const told: string[] = [];
  for (const fire of [
    () => now.start(),
    () => home.hook("SessionStart", now.transcript.payload, { map: true }),
    () => now.prompt("Why does the ledger export fail?"),
    () => now.read("src/cart.ts"),
    () => now.fail("npm test", "TypeError: the ledger is undefined"),
    () => (said.add(now.transcript, 5), now.stop()),
    () => home.hook("SessionEnd", now.transcript.payload),
    () => session(home).start(),
  ]) {
    const startMs = performance.now();
    told.push(...(await fire()).message.split("\n"));
    expect(performance.now() - startMs).toBeLessThan(HOOK_TIMEOUT_MS);
  }
  return told.filter((line) => /\.$/.test(line));
}

export async function expectNothingLost(home: Home, said: Said) {
  await home.run("sync", "--no-embed");
  expectStoredOnce(home, said);
  expect(memoryTitles(home)).toContain("Deploys");
  expectSound(home);
}
