import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

export const SUITES = [
  "sessions",
  "prompts",
  "tools",
  "search",
  "memories",
  "commands",
  "web",

  "indexing",
  "embedding",
  "footprint",
] as const;

export const SIZES = {
  empty: "Empty",
  real: "Real",
  spread: "10×, spread",
  one: "10×, one project",
  long: "One transcript",
  memories: "10,000 memories",
} as const;

export type Size = keyof typeof SIZES;

const USAGE = `Usage: bun run bench DATA [options]

DATA holds history/sessions.tar.xz, notes/ and labels/.

  --deja PATH              deja-vu's binary
  --trivia PATH            trivia's binary
  --trivia-env NAME=VALUE  More of trivia's environment; may be repeated
  --suites A,B             ${SUITES.join(", ")}
  --sizes A,B              ${Object.keys(SIZES).join(", ")}
  --rounds N               At most so many rounds a suite
  --work FOLDER            Keeps the prepared stores; needs 8 GB, outside any repository
  --keep-stores            Do not index again when the source has changed`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    deja: { type: "string" },
    trivia: { type: "string" },
    "trivia-env": { type: "string", multiple: true, default: [] },
    suites: { type: "string" },
    sizes: { type: "string" },
    rounds: { type: "string" },
    work: { type: "string", default: join(tmpdir(), "keepsake-bench") },
    "keep-stores": { type: "boolean" },
    help: { type: "boolean" },
  },
});

function refuse(): never {
  console.error(USAGE);
  process.exit(1);
}

function choose<Name extends string>(given: string | undefined, known: readonly Name[]) {
  const names = given?.split(",") ?? known;
  return names.every((name) => known.includes(name as Name))
    ? known.filter((name) => names.includes(name))
    : refuse();
}

const work = resolve(values.work);
const maxRounds = Number(values.rounds ?? Infinity);
if (values.help || positionals.length !== 1 || !(maxRounds >= 1)) refuse();

export const options = {
  data: resolve(positionals[0]!),
  deja: values.deja && resolve(values.deja),
  trivia: values.trivia && resolve(values.trivia),
  triviaEnv: Object.fromEntries(values["trivia-env"].map((pair) => pair.split(/=(.*)/s, 2))),
  suites: choose(values.suites, SUITES),
  sizes: choose(values.sizes, Object.keys(SIZES) as Size[]),
  maxRounds,
  work,
  keepStores: values["keep-stores"] ?? false,
};

/** A copy, so that a build during the run does not change what is measured. */
export const KEEPSAKE = join(work, "programs/keepsake");
export const FLOOR = join(work, "programs/floor");
