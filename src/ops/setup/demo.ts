/** Shows each feature through the operations that the product itself uses, in a store that is then deleted. */
import { agentNames } from "../../agents/registry";
import type { Offer } from "../../base/offer";
import { oneLine } from "../../base/wording";
import { parallelEmbedder } from "../../embed/parallel-embedder";
import { sessionTotals } from "../../store/health";
import { realSessions } from "../../store/session-lists";
import type { App } from "../app";
import type { Progress } from "../catch-up";
import { whyPrompt } from "../injections/why";
import { memorize, MemorizeInput } from "../memories/memorize";
import { recall, type Recalled, RecallInput } from "../memories/recall";
import { notesMap } from "../notes/map";
import { refreshNotes } from "../notes/refresh";
import { embedPending } from "../search/embed-pending";
import { search, type Searched, SearchInput } from "../search/search";
import { briefText } from "../sessions/brief";
import { pickSession } from "../sessions/pick";
import { resumeOffers } from "../sessions/resume";
import { copyPrivacy, makeSampleProject, readRecentProject } from "./demo-project";
import { SAMPLE_MEMORIES, SAMPLE_QUESTIONS } from "./sample/knowledge";
import type { ScratchStore } from "./scratch-store";
import { storePaths } from "./targets";

const HITS_SHOWN = 2;
const ANY_PROJECT_QUERY = "the reason something was broken";
const CHORE = "commit and push";

export interface DemoOptions {
  cwd: string;
  sample: boolean;
  query?: string;
  onProgress?: (progress: Progress) => void;
}

export interface Demo {
  isSample: boolean;
  project: { name: string; root: string; sessions: number };
  card?: string;
  brief: string;
  search: Searched & { query: string };
  map?: string;
  memories: { stored: string[]; query: string; recalled?: Recalled };
  prompts: { prompt: string; offers: Offer[]; reason: string }[];
}

export async function demo(scratch: ScratchStore, options: DemoOptions): Promise<Demo> {
  const { onProgress } = options;
  const ownPaths = options.sample ? undefined : storePaths(options.cwd);
  using store = scratch.open({ cwd: scratch.folder, embedder: parallelEmbedder });
  if (ownPaths) copyPrivacy(ownPaths, store.paths);
  const real = ownPaths && (await readRecentProject(store, onProgress));
  const app = real ?? makeSampleProject(store, scratch.folder);

  await refreshNotes(app);
  await embedPending(app, (done, total) => onProgress?.({ step: "embedding", done, total }));
  const find = async (query: string): Promise<Demo["search"]> => ({
    query,
    ...(await search(app, SearchInput.parse({ query, limit: HITS_SHOWN }))),
  });
  let found = await find(options.query || (real ? ANY_PROJECT_QUERY : SAMPLE_QUESTIONS.search));
  if (found.hits.length === 0 && !options.query) found = await find(oldestSubject(app) || found.query);
  const prompts: Demo["prompts"] = [];
  for (const prompt of [real ? promptAbout(app) : SAMPLE_QUESTIONS.prompt, CHORE]) {
    prompts.push({ prompt, ...(await whyPrompt(app, prompt)) });
  }
  const { name, root, rowId } = app.project;
  return {
    isSample: !real,
    project: { name, root, sessions: sessionTotals(app.db, rowId).sessions },
    card: (await resumeOffers(app, crypto.randomUUID(), "startup"))[0]?.text,
    brief: await briefText(app, pickSession(app)),
    search: found,
    map: (await notesMap(app, agentNames()[0]!)).offer?.text,
    prompts,
    // Last, so that the made-up memories are not mixed into a real project's results.
    memories: await tryMemories(app),
  };
}

/** A prompt that returns to the oldest of the sessions read. */
function promptAbout(app: App): string {
  return `What did we find out about this: ${oldestSubject(app)}`;
}

function oldestSubject(app: App): string {
  const session = realSessions(app.db, app.project.rowId, -1).at(-1) ?? pickSession(app);
  return oneLine(session.title ?? "", 100);
}

async function tryMemories(app: App): Promise<Demo["memories"]> {
  for (const memory of SAMPLE_MEMORIES) await memorize(app, MemorizeInput.parse(memory));
  const query = SAMPLE_QUESTIONS.recall;
  const [recalled] = await recall(app, RecallInput.parse({ query, limit: 1 }));
  return { stored: SAMPLE_MEMORIES.map(({ mnemonic }) => mnemonic), query, recalled };
}
