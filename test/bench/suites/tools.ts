// The hooks that follow a tool call, and the map of the notes.
import { join } from "node:path";

import { gives, hasSessions, interleave, type Probe } from "../interleave";
import { type Payload, type Site, startWorkers } from "../site";

const CONTEXT = /"additionalContext":".{100}/;
const MAP = { hook_event_name: "SessionStart", source: "startup" };
const SPEAKING_INPUTS = 5;

function read(site: Site, file: string): Payload {
  return {
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_input: { file_path: join(site.cwd, file) },
  };
}

function failure(command: string, error: string): Payload {
  return { hook_event_name: "PostToolUseFailure", tool_name: "Bash", tool_input: { command }, error };
}

/** A probe of the first few payloads to which the hook has something to say, which is its slower way. */
async function speaking(name: string, sites: Site[], payloadsOf: (site: Site) => Payload[]): Promise<Probe> {
  const chosen = new Map<Site, Payload[]>();
  for (const site of sites.filter(hasSessions)) {
    const payloads: Payload[] = [];
    for (const payload of payloadsOf(site)) {
      if (payloads.length < SPEAKING_INPUTS && CONTEXT.test(await site.hook(payload))) payloads.push(payload);
    }
    if (payloads.length === 0) throw new Error(`"${name}" never happens on ${site.size}.`);
    chosen.set(site, payloads);
  }
  return {
    name,
    on: hasSessions,
    run: (site, round) => site.hook(chosen.get(site)![round % chosen.get(site)!.length]!),
    check: gives(CONTEXT),
  };
}

function turnsHere(site: Site, condition: string) {
  return site.query(
    `SELECT text, detail FROM turns JOIN sessions ON row_id = session_row_id
     WHERE folder = ? AND ${condition} GROUP BY text ORDER BY count(*) DESC, text`,
    site.cwd,
  );
}

export default async function (sites: Site[]) {
  await startWorkers(sites);
  const toolProbes: Probe[] = [
    { name: "Read hook, silent", run: (site) => site.hook(read(site, "src/unknown.ts")), check: gives(/^$/) },
    await speaking("Read hook, speaking", sites, (site) =>
      turnsHere(site, "kind = 'edit'").map(({ text }) => read(site, text)),
    ),
    {
      name: "Failure hook, silent",
      run: (site) => site.hook(failure("make", "Exit code 1\nerror: the flux capacitor is not charged")),
      check: gives(/^$/),
    },
    await speaking("Failure hook, speaking", sites, (site) =>
      turnsHere(site, "outcome = 'failed'").map(({ text, detail }) => failure(text, detail)),
    ),
  ];
  const map: Probe = {
    name: "Map hook, 80 notes",
    on: hasSessions,
    run: (site) => site.hook(MAP, { entry: ["map"] }),
    check: gives(/"additionalContext":".{3000}/),
  };
  const freshMap: Probe = {
    ...map,
    name: "Map hook, nothing cached",
    rounds: 15,
    before: (site) => site.query("DELETE FROM note_maps"),
  };

  const title = "Tool hooks and the map";
  const timings = await interleave(sites, { title, rounds: 45, probes: [...toolProbes, map, freshMap] });
  for (const probe of toolProbes) timings.withinFloors(probe, "real", 3);
  timings.withinFloors(map, "real", 2.5);
  timings.withinFloors(freshMap, "real", 20);
  timings.scales(title, [...toolProbes, map]);
}
