// The hooks that open and close a session or a turn.
import { appendFileSync } from "node:fs";

import { gives, hasSessions, interleave, type Probe } from "../interleave";
import { besideDeja, openDeja } from "../peers";
import { type Site, startWorkers } from "../site";

const START = { hook_event_name: "SessionStart", source: "startup" };
const CONTEXT = /"additionalContext":".{200}/;

function inLongestSession(site: Site) {
  return { session_id: site.sessionId, transcript_path: site.layout.transcript!.path };
}

/** Adds a prompt and a reply to the longest transcript, and gives the reply. */
function addTurn(site: Site) {
  const reply = `The retry is now capped, as ${crypto.randomUUID()} asked. `.repeat(10).trim();
  const common = { sessionId: site.sessionId, cwd: site.cwd, timestamp: new Date().toISOString() };
  const records = [
    { type: "user", message: { role: "user", content: "Cap the retry." } },
    { type: "assistant", message: { role: "assistant", content: [{ type: "text", text: reply }] } },
  ].map((record) => `${JSON.stringify({ ...common, ...record, uuid: crypto.randomUUID() })}\n`);
  appendFileSync(site.layout.transcript!.path, records.join(""));
  return reply;
}

function isStored(_output: string, site: Site, reply: string) {
  return site.query("SELECT text FROM turns ORDER BY id DESC LIMIT 1")[0].text === reply;
}

export default async function (sites: Site[]) {
  const deja = await openDeja(sites);
  const start: Probe = {
    name: "Start hook",
    run: (site) => site.hook(START),
    check: gives(CONTEXT, hasSessions),
  };
  const dejaStart: Probe = {
    name: "deja-vu: start hook",
    on: besideDeja,
    run: () => deja!.hook("hook-context", START),
    check: gives(CONTEXT),
  };
  const compact: Probe = {
    name: "Start hook after compaction",
    on: hasSessions,
    // The same payload twice would be taken for two copies of one hook.
    run: (site, round) => site.hook({ ...START, ...inLongestSession(site), source: "compact", round }),
    check: gives(CONTEXT),
  };
  const stop: Probe = {
    name: "Stop hook",
    on: hasSessions,
    before: addTurn,
    run: (site, _, reply) =>
      site.hook({ hook_event_name: "Stop", ...inLongestSession(site), last_assistant_message: reply }),
    check: isStored,
  };
  const end: Probe = {
    name: "End hook",
    on: hasSessions,
    before: addTurn,
    run: (site) => site.hook({ hook_event_name: "SessionEnd", ...inLongestSession(site), reason: "other" }),
    check: isStored,
  };

  await startWorkers(sites);
  const starting = await interleave(sites, {
    title: "Starting a session",
    rounds: 15,
    settles: true,
    probes: [start, dejaStart],
  });
  starting.withinFloors(start, "real", 3);
  starting.fasterThan(start, dejaStart, "real", 1);
  starting.scales(start.name, [start]);

  const probes = [stop, compact, end];
  const going = await interleave(sites, { title: "Within a session", rounds: 11, settles: true, probes });
  going.withinFloors(stop, "real", 4);
  going.withinFloors(stop, "long", 4, "Stop hook, 200 MB transcript");
  going.scales("Hooks within a session", probes);
}
