import { basename, join } from "node:path";

// The routes of the web app. The search suite has `GET /api/search`.
import { gives, hasMemories, hasSessions, interleave, type Probe } from "../interleave";
import { Servers } from "../servers";
import { notePaths, questions } from "../setup/data";
import { allFacts } from "../setup/memories";
import { agentFolder } from "../setup/transcripts";
import { type Site, startWorkers } from "../site";

type Input = (site: Site, round: number) => Record<string, unknown>;

const everywhere = () => true;
const titleAt = (at: number) => allFacts()[at]!.title;
const firstNote = (site: Site) =>
  join(agentFolder(site.home, site.cwd), "memory", basename(notePaths(1)[1]!));
const session: Input = (site) => ({ id: site.sessionId });
const memory: Input = (_, round) => ({ id: titleAt(round) });
const pair: Input = (_, round) => ({ keep: titleAt(50 + round), discard: titleAt(75 + round) });

export default async function (sites: Site[]) {
  await using servers = new Servers();
  /** The input's `id` goes into the path. */
  function route(name: string, pattern: RegExp, on: (site: Site) => boolean, input?: Input): Probe {
    return {
      name: `\`${name.replace(" ", " /api")}\``,
      on,
      async before(site, round) {
        const [web, { id, ...rest }] = [await servers.web(site), input?.(site, round) ?? {}];
        return () => web(name.replace(":id", encodeURIComponent(String(id))), rest);
      },
      run: (_site, _round, call) => call(),
      check: gives(pattern),
    };
  }

  const reading = [
    route("GET /projects", /"current":/, everywhere),
    route("GET /sessions", /"items":\[\{/, hasSessions),
    route("GET /session-activity", /\d/, hasSessions),
    route("GET /sessions/:id", /goal/i, hasSessions, session),
    route("GET /sessions/:id/requests", /"items":\[\{/, hasSessions, session),
    route("GET /sessions/:id/turns", /"turns":\[\{/, hasSessions, session),
    route("GET /hits/:id", /\w/, hasSessions, (site) => ({ id: site.lastHit() })),
    route("GET /memories", /"items":\[\{/, hasMemories),
    route("GET /memories/:id", /"html":/, hasMemories, memory),
    route("GET /memories/:id/history", /"version":/, hasMemories, memory),
    route("GET /tags", /topic-1/, hasMemories),
    route("GET /merge", /"keep":/, hasMemories, pair),
    route("GET /duplicates", /"total":/, hasMemories),
    route("GET /suggestions", /"total":/, hasSessions),
    route("GET /graph", /"nodes":\[\{/, hasMemories),
    route("GET /notes", /"items":\[\{/, hasSessions),
    route("GET /note", /"html":/, hasSessions, (site) => ({ path: firstNote(site) })),
    route("GET /notes/map", /\.md/, hasSessions),
    route("GET /notes/check", /token/i, hasSessions),
    route("GET /injections", /"items":\[\{/, hasSessions),
    route("GET /injections/cost", /\d/, hasSessions),
    route("GET /totals", /session/i, everywhere),
    route("GET /forget", /"turnCount":[1-9]/, hasSessions, (site) => ({ ids: site.sessionId })),
    route("POST /why", /"reason":/, everywhere, (_, round) => ({ prompt: questions[round]!.query })),
  ];
  const changing = [
    route("POST /memories", /"outcome":"created"/, everywhere, (_, round) => ({
      mnemonic: `${titleAt(round)} again`,
      content: allFacts()[round]!.content,
    })),
    route("PATCH /memories/:id", /"change":/, hasMemories, (site, round) => ({
      ...memory(site, round),
      content: "It holds no longer.",
    })),
    route("POST /memories/:id/rate", /"usefulCount":1/, hasMemories, (site, round) => ({
      ...memory(site, round),
      useful: true,
    })),
    route("POST /links", /"change":/, hasMemories, (_, round) => ({
      source: titleAt(round),
      target: titleAt(25 + round),
    })),
    route("POST /merge", /"change":/, hasMemories, pair),
  ];

  await startWorkers(sites);
  for (const site of sites) await servers.web(site);
  for (const site of sites) await site.settle();
  const read = await interleave(sites, { title: "Web app, reading", rounds: 9, probes: reading });
  const changed = await interleave(sites, {
    title: "Web app, changing",
    rounds: 5,
    settles: true,
    probes: changing,
  });
  for (const [timings, probes] of [
    [read, reading],
    [changed, changing],
  ] as const)
    timings.slowestWithinFloors(probes, 15);
}
