// Resident memory and bytes on disk.
import { readFileSync, rmSync, statSync } from "node:fs";

import { readTextIfPresent } from "../../../src/base/files";
import { hasSessions } from "../interleave";
import { FLOOR, KEEPSAKE } from "../options";
import { besideDeja, openDeja } from "../peers";
import { executeWatched } from "../program";
import { figure, judge, printFigures } from "../report";
import { prompts, questions } from "../setup/data";
import { hookLaunch, type Payload, type Site } from "../site";

const QUERIES = 20;
const IDLE_MS = 2000;
const EMBEDDING_MS = 3000;

function residentMb(pid: number | string) {
  const status = readTextIfPresent(`/proc/${pid}/status`) ?? "";
  return (Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0) * 1024) / 1e6;
}

/** The largest of each kind of hook that a session fires. */
async function hookPeakMb(site: Site) {
  const asked = prompts
    .slice(0, QUERIES)
    .map(({ project, prompt }) => ({ cwd: site.layout.folders[project], prompt }));
  const { path } = site.layout.transcript ?? {};
  const payloads: Payload[] = [
    { hook_event_name: "SessionStart", source: "startup" },
    ...asked.map((fields) => ({ hook_event_name: "UserPromptSubmit", ...fields })),
    { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: "README.md" } },
    { hook_event_name: "Stop", ...(path && { session_id: site.sessionId, transcript_path: path }) },
  ];
  let peakMb = 0;
  for (const payload of payloads) {
    const run = await executeWatched([KEEPSAKE, "hook", "claude-code"], hookLaunch(site, payload));
    peakMb = Math.max(peakMb, run.peakMb);
  }
  return peakMb;
}

/** The worker together with its child, which embeds. Pages that they share count twice. */
async function workingMb(site: Site) {
  await site.stopWorker();
  rmSync(site.paths.vectors, { force: true });
  const pid = await site.startWorker();
  let peakMb = 0;
  for (
    const endMs = Date.now() + EMBEDDING_MS;
    Date.now() < endMs || site.embeddedIds().length === 0;
    await Bun.sleep(100)
  ) {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    peakMb = Math.max(
      peakMb,
      children.reduce((sum, child) => sum + residentMb(child), residentMb(pid)),
    );
  }
  await site.stopWorker();
  return peakMb;
}

async function measure(site: Site) {
  const diskMb = (path: string) => (statSync(path, { throwIfNoEntry: false })?.size ?? 0) / 1e6;
  const [database, vectors] = [diskMb(site.paths.database), diskMb(site.paths.vectors)];
  // The first worker unpacks the libraries, as `install` has done for a user.
  await site.startWorker();
  await site.settle();
  await site.stopWorker();
  const pid = await site.startWorker();
  await site.settle();
  const hook = await hookPeakMb(site);
  for (const { project, query } of questions.slice(0, QUERIES))
    await site.run(["search", "--", query], { cwd: site.layout.folders[project] });
  await site.settle();
  await Bun.sleep(IDLE_MS);
  const idle = residentMb(pid);
  return {
    floor: (await executeWatched([FLOOR], site)).peakMb,
    hook,
    idle,
    working: site.size === "empty" ? NaN : await workingMb(site),
    transcripts: hasSessions(site) ? site.layout.transcriptBytes / 1e6 : NaN,
    database,
    vectors,
  };
}

export default async function (sites: Site[]) {
  const deja = await openDeja(sites);
  const dejaMb = deja ? parseInt(await Bun.$`du -sb ${deja.index}`.text()) / 1e6 : NaN;
  const all: Awaited<ReturnType<typeof measure>>[] = [];
  for (const site of sites) all.push(await measure(site));

  printFigures("Memory", "MB resident", sites, [
    ["Floor", all.map(({ floor }) => floor)],
    ["Hook, peak", all.map(({ hook }) => hook)],
    ["Worker, idle after use", all.map(({ idle }) => idle)],
    ["Worker and its child, embedding", all.map(({ working }) => working)],
  ]);
  printFigures("Disk", "MB", sites, [
    ["Transcripts", all.map(({ transcripts }) => transcripts)],
    ["Database", all.map(({ database }) => database)],
    ["Vectors", all.map(({ vectors }) => vectors)],
    ["deja-vu: index", sites.map((site) => (besideDeja(site) ? dejaMb : NaN))],
  ]);
  console.log(`The binary is ${figure(statSync(KEEPSAKE).size / 1e6)} MB.\n`);

  const most = (of: (each: (typeof all)[number]) => number) => Math.max(...all.map(of).filter(isFinite));
  judge(
    "Hook's memory at any size",
    most(({ hook }) => hook),
    "MB",
    { atMost: 50 },
  );
  judge(
    "Idle worker's memory at any size",
    most(({ idle }) => idle),
    "MB",
    { atMost: 150 },
  );
  judge(
    "Working worker's memory at any size",
    most(({ working }) => working),
    "MB",
    { atMost: 300 },
  );
  const share = most(({ database, vectors, transcripts }) => (database + vectors) / transcripts);
  judge("Database and vectors", 100 * share, "% of the transcripts", { atMost: 20 });
}
