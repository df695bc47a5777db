// The commands that have no target of their own.
import { rmSync } from "node:fs";
import { join } from "node:path";

import { gives, hasMemories, hasSessions, interleave, type Probe } from "../interleave";
import { Servers } from "../servers";
import { questions } from "../setup/data";
import { type Site, startWorkers } from "../site";

const SLOW_ROUNDS = 2;

function command(
  name: string,
  pattern: RegExp,
  where = hasSessions,
  more = (_: Site): string[] => [],
): Probe {
  const words = name.split(" ").filter((word) => word !== word.toUpperCase());
  return {
    name: `\`${name}\``,
    on: where,
    run: (site) => site.run([...words, ...more(site)]),
    check: gives(pattern),
  };
}

const everywhere = () => true;
const session = (site: Site) => [site.sessionId];
const exported = (site: Site) => join(site.paths.home, "exported");

export default async function (sites: Site[]) {
  await using servers = new Servers();
  const probes: Probe[] = [
    command("sessions", /\b[\da-f]{8}\b/),
    command("brief SESSION", /Goal/, hasSessions, session),
    {
      name: "`show HIT`",
      on: hasSessions,
      before: (site) => site.lastHit(),
      run: (site, _, id) => site.run(["show", id]),
      check: gives(/session/i),
    },
    {
      name: "MCP `show SESSION`",
      on: hasSessions,
      before: (site) => servers.mcp(site),
      run: (site, _, client) => client.call("show", { id: site.sessionId }),
      check: gives(/Goal/),
    },
    command("log", /\b[\da-f]{8}\b/),
    command("map", /\.md/),
    command("notes check", /token/),
    command("why PROMPT", /\w/, everywhere, () => [questions[0]!.query]),
    command("memories", /topic-/, hasMemories),
    command("status", /session/i, everywhere),
    command("sync", /Stored 0 new turns/, everywhere),
    {
      ...command("save", /context\.md/),
      rounds: SLOW_ROUNDS,
      before: (site) => rmSync(join(site.cwd, ".keepsake"), { recursive: true, force: true }),
    },
    {
      ...command("export FOLDER", /\d{3}/, hasMemories, (site) => [exported(site)]),
      rounds: SLOW_ROUNDS,
      before: (site) => rmSync(exported(site), { recursive: true, force: true }),
    },
    {
      ...command("import FOLDER", /\d{3} unchanged/, hasMemories, (site) => [join(site.home, "memories")]),
      name: "`import FOLDER`, unchanged",
      rounds: SLOW_ROUNDS,
    },
    {
      ...command("export --projects FOLDER", /session/, hasSessions, (site) => [exported(site)]),
      rounds: 1,
      before: (site) => rmSync(exported(site), { recursive: true, force: true }),
    },
  ];
  await startWorkers(sites);
  await interleave(sites, { title: "Other commands", rounds: 7, probes });
  for (const site of sites) rmSync(join(site.cwd, ".keepsake"), { recursive: true, force: true });
}
