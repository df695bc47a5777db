// Search on the labelled questions, each asked in its own project.
import { basename } from "node:path";

import { gives, hasMemories, interleave, type Probe } from "../interleave";
import { besideDeja, openDeja } from "../peers";
import { Servers } from "../servers";
import { questions } from "../setup/data";
import { type Site, startWorkers } from "../site";

const FEWER_ROUNDS = 40;

function ask(folders: Record<string, string>, round: number) {
  const { project, query } = questions[round % questions.length]!;
  return { query, cwd: folders[project]! };
}

/** There are hits, and the search did not fall back on words. */
function finds(hit: RegExp): Probe["check"] {
  return (output, site) => (!hasMemories(site) || hit.test(output)) && !output.includes("by words alone");
}

function command(name: string, env: "env" | "coldEnv"): Probe {
  return {
    name,
    before: (site, round) => ask(site.layout.folders, round),
    run: (site, _, { query, cwd }) => site.run(["search", "--json", "--", query], { cwd, env: site[env] }),
    check: finds(/"text":/),
  };
}

export default async function (sites: Site[]) {
  const deja = await openDeja(sites);
  await using servers = new Servers();
  const warm = command("`search`, worker up", "env");
  const cold = { ...command("`search` from cold", "coldEnv"), roundsElsewhere: FEWER_ROUNDS };
  const dejaSearch: Probe = {
    name: "deja-vu: `search`",
    on: besideDeja,
    before: (_, round) => ask(deja!.folders, round),
    run: (_site, _round, { query, cwd }) =>
      deja!.run(["search", "--json", "--project", basename(cwd), "--", query], cwd),
    check: gives(/"snippets"/),
    share: 0.5,
  };
  const mcp: Probe = {
    name: "MCP `search`",
    rounds: FEWER_ROUNDS,
    async before(site, round) {
      const { query, cwd } = ask(site.layout.folders, round);
      const client = await servers.mcp(site, cwd);
      return () => client.call("search", { query });
    },
    run: (_site, _round, call) => call(),
    check: finds(/^\[\w+\] \d{4}-/m),
  };
  const http: Probe = {
    name: "`GET /api/search`",
    rounds: FEWER_ROUNDS,
    async before(site, round) {
      const { query, cwd } = ask(site.layout.folders, round);
      const web = await servers.web(site);
      return () => web("GET /search", { query, project: basename(cwd) });
    },
    run: (_site, _round, call) => call(),
    check: finds(/"text":/),
  };

  const everywhere: Probe = {
    ...warm,
    name: "`search --all`, worker up",
    rounds: FEWER_ROUNDS / 2,
    run: (site, _, { query, cwd }) => site.run(["search", "--all", "--json", "--", query], { cwd }),
  };

  await startWorkers(sites);
  const probes = [warm, everywhere, cold, dejaSearch, mcp, http];
  const timings = await interleave(sites, { title: "Search", rounds: questions.length, probes });
  timings.withinFloors(warm, "real", 8);
  timings.fasterThan(warm, dejaSearch, "real", 10);
  timings.fasterThan(cold, dejaSearch, "real", 2);
  timings.scales("`search`", [warm, cold]);
  timings.slowestWithinFloors([http], 15);
}
