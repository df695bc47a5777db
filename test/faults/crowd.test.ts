import { expect, test } from "bun:test";
import { join } from "node:path";

import { readTextIfPresent } from "../../src/base/files";
import { tempHome } from "../support/home";
import { connect } from "../support/mcp";
import { until } from "../support/until";
import { serve } from "../support/web";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { backupOfAnotherHome, expectSound, expectStoredOnce, memoryTitles, Said, storedTexts } from "./store";

const SESSIONS = 16;
const TURNS = LONG ? 10 : 2;
const OLD_EXCHANGES = LONG ? 3000 : 150;

test.each(LONG ? [1, 2, 3] : [1])(
  "16 sessions on a new store, while others write: each turn is stored once, and no hook fails (%d)",
  async (round) => {
    await using home = await tempHome({ worker: true });
    const chance = new Chance(`crowd ${round}`);
    const said = new Said(chance);
    const folders = [home.repository(), home.repository("code/blog"), home.folder("code/plain")];
    for (const cwd of folders) said.add(home.transcript([], { cwd }), OLD_EXCHANGES);
    const backup = await backupOfAnotherHome(home, said, "Restored");
    await using mcp = await connect(home);
    await using web = await serve(home);

    const told = [];
    async function runSession(number: number) {
      const transcript = home.transcript([], { cwd: folders[number % folders.length] });
      const fire = async (event: string, fields: object, map = false) =>
        told.push((await home.hook(event, { ...transcript.payload, ...fields }, { map })).message);
      await Promise.all([false, true].map((map) => fire("SessionStart", { source: "startup" }, map)));
      for (let turn = 0; turn < TURNS; turn++) {
        await fire("UserPromptSubmit", { prompt: chance.words(8) });
        await fire("Stop", { last_assistant_message: said.add(transcript) });
      }
      await fire("SessionEnd", { reason: "other" });
    }

    let running = true;
    const titles = ["Restored"];
    async function keepWriting(door: string, write: (title: string) => Promise<unknown>) {
      for (let count = 0; running; count++) {
        await write(`${door} ${count}`);
        titles.push(`${door} ${count}`);
        await Bun.sleep(chance.below(100));
      }
    }
    await Promise.all([
      Promise.all(Array.from({ length: SESSIONS }, (_, number) => runSession(number))).finally(
        () => (running = false),
      ),
      home.run("import", backup),
      keepWriting("MCP", (mnemonic) => mcp.call("memorize", { mnemonic, content: chance.words(20) })),
      keepWriting("Page", (title) =>
        web.api("POST /memories", { mnemonic: title, content: chance.words(20) }),
      ),
      keepWriting("Command", async (title) => {
        await home.run("sync", "--no-embed");
        await home.run("memorize", title, chance.words(20));
      }),
    ]);

    expect(readTextIfPresent(join(home.store, "keepsake.log"))).toBeUndefined();
    expect(told.filter((message) => /failed|locked|doctor/.test(message))).toEqual([]);
    // With no further command: what a hook left to the worker must arrive by itself.
    await until(() => storedTexts(home).length >= said.texts.length);
    expectStoredOnce(home, said);
    expect(memoryTitles(home)).toEqual(titles.sort());
    expect(home.query("SELECT DISTINCT project_row_id FROM sessions")).toHaveLength(folders.length + 1);
    expectSound(home);
  },
  TIMEOUT_MS,
);
