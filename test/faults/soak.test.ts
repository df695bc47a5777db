import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { tempHome } from "../support/home";
import { connect } from "../support/mcp";
import { until } from "../support/until";
import { Chance, LONG, TIMEOUT_MS } from "./chance";

const DURATION_MS = LONG ? 60 * 60 * 1000 : 3000;
const PAUSE_MS = LONG ? 1000 : 0;
/** The worker keeps the index in memory, which grows with what is said, and its heap swings by this much. */
const ALLOWED_GROWTH_MB = LONG ? 15 : 40;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

test(
  "after mixed use one worker is alive and its memory is flat, and after uninstall none is",
  async () => {
    await using home = await tempHome({ worker: true });
    const chance = new Chance("soak");
    home.folder(".claude");
    const folders = [home.repository(), home.repository("code/blog")];
    await home.run("install");
    await using mcp = await connect(home);

    let prompts = 0;
    const start = async () => {
      const transcript = home.transcript([], { cwd: chance.pick(folders) });
      for (const map of [false, true])
        await home.hook("SessionStart", { ...transcript.payload, source: "startup" }, { map });
      return transcript;
    };
    const sessions = [await start(), await start()];
    const turn = async () => {
      const transcript = chance.pick(sessions);
      const prompt = `Why does the ${chance.words(8)} fail? (${++prompts})`;
      await home.hook("UserPromptSubmit", { ...transcript.payload, prompt });
      transcript.add(
        { user: prompt },
        { command: `npm test -- ${chance.words(1)}`, output: `Error: ${chance.words(6)}`, failed: true },
        { edit: `src/${chance.words(1)}.ts` },
        { reply: `${chance.words(60)}.` },
      );
      await home.hook("Stop", transcript.payload);
    };
    const uses = [
      ...Array(4).fill(turn),
      async () => {
        await home.hook("SessionEnd", { ...sessions.shift().payload, reason: "other" });
        sessions.push(await start());
      },
      () => home.run("search", chance.words(4)),
      () => mcp.call("search", { query: chance.words(4) }),
      () => mcp.call("recall", { query: chance.words(3) }),
      () => mcp.call("memorize", { mnemonic: `Fact ${chance.below(100)}`, content: chance.words(30) }),
      () => home.write(`code/shop/.context/memory/${chance.words(1)}.md`, `# Note\n${chance.words(80)}\n`),
      () => home.run(chance.pick(["sync", "sessions", "log", "map"])),
    ];

    const { pid } = await until(async () => (await home.json("status")).worker);
    await mcp.call("search", { query: "Has the model been loaded?" });
    const samplesMb = [];
    for (const endMs = Date.now() + DURATION_MS; Date.now() < endMs || samplesMb.length < 8;) {
      await chance.pick(uses)();
      const { worker } = await home.json("status");
      // A worker that started again would hide a leak.
      if (worker) expect(worker.pid).toBe(pid);
      if (worker) samplesMb.push(worker.residentBytes / 2 ** 20);
      await Bun.sleep(PAUSE_MS);
    }

    const quarters = [0, 1, 2, 3].map((at) =>
      Math.round(median(samplesMb.slice((at * samplesMb.length) / 4, ((at + 1) * samplesMb.length) / 4))),
    );
    if (LONG) console.log(`${samplesMb.length} uses; the worker's MB by quarter: ${quarters.join(", ")}`);
    await until(() => home.workers().length <= 1);
    expect(home.workers()).toEqual([pid]);
    expect(quarters[3] - quarters[1]).toBeLessThan(ALLOWED_GROWTH_MB);
    expect(home.query("SELECT count(*) AS n FROM turns WHERE kind = 'prompt'")).toEqual([{ n: prompts }]);
    expect(existsSync(join(home.store, "keepsake.log"))).toBe(false);

    await home.run("uninstall");
    await until(() => home.workers().length === 0);
  },
  TIMEOUT_MS,
);
