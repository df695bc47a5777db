// `sync` against a plain pipeline, on the same cores and passages.
import { rmSync } from "node:fs";
import { join } from "node:path";

import { KEEPSAKE } from "../options";
import { executeWatched } from "../program";
import { judge, printFigures } from "../report";
import type { Site } from "../site";

/** The plain pipeline gets an even sample, since it would take minutes for all. */
const SAMPLE = 640;

export default async function (sites: Site[]) {
  const site = sites.find(({ size }) => size === "real");
  if (!site) return;
  const ids = site.embeddedIds();
  const sample = Array.from({ length: SAMPLE }, (_, at) => ids[Math.floor((at * ids.length) / SAMPLE)]!);
  const texts = site.query(
    "SELECT text FROM json_each(?) JOIN passages ON passages.id = value",
    JSON.stringify(sample),
  );
  const plain = await executeWatched(
    [process.execPath, join(import.meta.dir, "../baselines/plain-pipeline.ts")],
    {
      cwd: site.cwd,
      env: { ...site.env, ORT_DISABLE_TELEMETRY: "1" },
      stdin: JSON.stringify(texts.map(({ text }) => text)),
    },
  );

  rmSync(site.paths.vectors);
  const sync = await executeWatched([KEEPSAKE, "sync"], site);
  if (site.embeddedIds().length !== ids.length) throw new Error(`Not all were embedded: ${sync.output}`);

  const [ours, theirs] = [ids.length / sync.seconds, parseFloat(plain.output)];
  printFigures(
    "Embedding",
    "",
    [site],
    [
      ["Passages", [ids.length]],
      ["`sync`, passages a second", [ours]],
      ["Plain pipeline, passages a second", [theirs]],
      ["`sync`, peak MB", [sync.peakMb]],
      ["Plain pipeline, peak MB", [plain.peakMb]],
    ],
  );
  judge("Embedding, against a plain pipeline", ours / theirs, "times as fast", { atLeast: 3 });
}
