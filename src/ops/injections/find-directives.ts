/** Groups the orders in new prompts by meaning, and notes the groups that have come to span several sessions. */
import { GLOBAL_OWNER } from "../../base/passage";
import type { Redacted } from "../../base/redacted";
import { type Directive, directivesIn, likeness, toBytes } from "../../rank/directives";
import { readFact, write, writeFact } from "../../store/database";
import {
  addSuggestion,
  directivesOf,
  insertDirective,
  promptsAfter,
  quotesOf,
  type StoredDirective,
  unusedGroupId,
} from "../../store/directives";
import { pinnedMemories } from "../../store/memories";
import type { App } from "../app";
import { LEAST_SESSIONS } from "./suggestions";

const READ_TO = "directives_read_to";
const PAGE_PROMPTS = 500;
const COMPARED = 2000;

type Found = Omit<StoredDirective, "groupId"> & { projectRowId: number };

/** Without a model it leaves the prompts for a later run. */
export async function findDirectives(app: App): Promise<void> {
  const { db } = app;
  for (;;) {
    const prompts = promptsAfter(db, Number(readFact(db, READ_TO) ?? 0), PAGE_PROMPTS);
    if (prompts.length === 0) return;
    const found = await withVectors(
      app,
      prompts.flatMap((prompt) =>
        directivesIn(prompt.text).map((text) => ({ ...prompt, text: text as Redacted })),
      ),
    );
    if (!found) return;
    for (const [projectRowId, ofProject] of Map.groupBy(found, (one) => one.projectRowId)) {
      const pinned = pinnedMemories(db, [projectRowId, GLOBAL_OWNER]).map(({ content }) => ({
        text: content,
      }));
      addToGroups(app, projectRowId, ofProject, (await withVectors(app, pinned)) ?? []);
    }
    write(db, () => writeFact(db, READ_TO, String(prompts.at(-1)!.turnId)));
  }
}

function addToGroups(
  app: App,
  projectRowId: number,
  found: readonly Found[],
  pinned: readonly Directive[],
): void {
  const { db } = app;
  const known = directivesOf(db, projectRowId, COMPARED);
  let nextGroupId = unusedGroupId(db);
  const grouped = found.map((one) => {
    const scores = known.map((other) => likeness(one, other));
    const best = Math.max(...scores);
    const directive = { ...one, groupId: best >= 0 ? known[scores.indexOf(best)]!.groupId : nextGroupId++ };
    known.push(directive);
    return directive;
  });
  write(db, () => {
    for (const directive of grouped) {
      insertDirective(db, directive);
      if (quotesOf(db, directive.groupId, projectRowId).length < LEAST_SESSIONS) continue;
      const remembered = pinned.some((memory) => likeness(directive, memory) >= 0);
      addSuggestion(db, directive.groupId, remembered ? "accepted" : "new");
    }
  });
}

async function withVectors<Item extends { text: string }>(
  app: App,
  items: readonly Item[],
): Promise<(Item & Directive)[] | undefined> {
  const vectors = await Promise.all(items.map(({ text }) => app.embed(text)));
  if (vectors.includes(undefined)) return undefined;
  return items.map((item, at) => ({ ...item, vector: toBytes(vectors[at]!) }));
}
