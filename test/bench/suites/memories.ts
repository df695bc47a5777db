// Reading memories, then changing them.
import { connectMcp } from "../../support/mcp";
import { gives, hasMemories, interleave, type Probe } from "../interleave";
import { options } from "../options";
import { besideTrivia, openTrivia } from "../peers";
import { Servers } from "../servers";
import { questions } from "../setup/data";
import { allFacts } from "../setup/memories";
import { type Site, startWorkers } from "../site";

type Trivia = Awaited<ReturnType<typeof openTrivia>>;

const COMMAND_ROUNDS = 40;
const HIT = /^1\. \[/m;
const queryOf = (round: number) => questions[round % questions.length]!.query;

export default async function (sites: Site[]) {
  const trivia = await openTrivia(sites);
  await using servers = new Servers();
  await startWorkers(sites);
  await read(sites, servers, trivia);
  await change(sites, servers, trivia);
}

async function read(sites: Site[], servers: Servers, trivia: Trivia) {
  await using triviaMcp = trivia && (await connectMcp(options.trivia!, trivia.cwd, trivia.env));
  // Among a hundred memories, some questions rightly find none.
  const check = gives(HIT, (site) => site.layout.memories >= 1000);
  const warm: Probe = {
    name: "`recall`, worker up",
    rounds: COMMAND_ROUNDS,
    run: (site, round) => site.run(["recall", queryOf(round)]),
    check,
  };
  const cold: Probe = {
    name: "`recall` from cold",
    rounds: COMMAND_ROUNDS,
    run: (site, round) => site.run(["recall", queryOf(round)], { env: site.coldEnv }),
    check,
  };
  const triviaCold: Probe = {
    name: "trivia: `recall`",
    rounds: COMMAND_ROUNDS,
    on: besideTrivia,
    run: (_, round) => trivia!.run(["recall", queryOf(round)]),
    check,
  };
  const mcp: Probe = {
    name: "MCP `recall`",
    before: (site) => servers.mcp(site),
    run: (_, round, client) => client.call("recall", { query: queryOf(round) }),
    check,
  };
  const triviaWarm: Probe = {
    name: "trivia: MCP `recall`",
    on: besideTrivia,
    // Its default would drop most hits, and give it less to do.
    run: (_, round) => triviaMcp!.call("recall", { query: queryOf(round), min_score: -1 }),
    check,
  };
  const tags: Probe = {
    name: "`list-tags`",
    rounds: COMMAND_ROUNDS,
    run: (site) => site.run(["list-tags"], { env: site.coldEnv }),
    check: gives(/topic-1/, hasMemories),
  };
  const probes = [warm, cold, triviaCold, mcp, triviaWarm, tags];
  const timings = await interleave(sites, { title: "Recalling memories", rounds: questions.length, probes });
  timings.withinFloors(warm, "memories", 10);
  timings.withinFloors(mcp, "memories", 5);
  timings.fasterThan(cold, triviaCold, "memories", 2);
  timings.fasterThan(mcp, triviaWarm, "memories", 2);
}

async function change(sites: Site[], servers: Servers, trivia: Trivia) {
  const facts = allFacts();
  const unused = new Map(sites.map((site) => [site, facts.slice(0, site.layout.memories)]));
  /** A stored memory that no other call has touched. */
  const stored = (site: Site) => unused.get(site)!.pop()!.title;
  /** Close to a stored one, so that neighbours are found and linked. */
  const fresh = (round: number) => [
    `${facts[round]!.title} ${crypto.randomUUID().slice(0, 4)}`,
    facts[round]!.content,
  ];
  const command = (words: (site: Site, round: number) => string[], pattern: RegExp) => ({
    on: hasMemories,
    before: words,
    run: (site: Site, _: number, args: string[]) => site.run(args),
    check: gives(pattern),
  });
  const memorize: Probe = {
    ...command((_, round) => ["memorize", "--", ...fresh(round)], /Stored "/),
    name: "`memorize`, worker up",
    on: undefined,
  };
  const storing: Probe[] = [
    memorize,
    {
      name: "trivia: `memorize`",
      on: besideTrivia,
      run: (_, round) => trivia!.run(["memorize", "--", ...fresh(round)]),
      check: gives(/memorized/i),
    },
    {
      name: "MCP `memorize`",
      before: (site) => servers.mcp(site),
      run(_, round, client) {
        const [mnemonic, content] = fresh(round);
        return client.call("memorize", { mnemonic, content });
      },
      check: gives(/Stored "/),
    },
  ];
  const changing: Probe[] = [
    { name: "`edit`", ...command((site) => ["edit", stored(site), "It holds no longer."], /Edited/) },
    { name: "`rate`", ...command((site) => ["rate", stored(site), "--useful"], /useful/) },
    { name: "`link`", ...command((site) => ["link", stored(site), stored(site)], /Linked/) },
    { name: "`merge`", ...command((site) => ["merge", stored(site), stored(site)], /Merged/) },
    {
      name: "`undo`",
      on: hasMemories,
      before: (site) => site.run(["archive", stored(site)]),
      run: (site) => site.run(["undo"]),
      check: gives(/Undid/),
    },
  ];
  const timings = await interleave(sites, {
    title: "Storing memories",
    rounds: 11,
    settles: true,
    probes: storing,
  });
  timings.withinFloors(memorize, "memories", 10);
  await interleave(sites, { title: "Changing memories", rounds: 5, settles: true, probes: changing });
}
