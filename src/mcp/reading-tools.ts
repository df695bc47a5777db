import * as z from "zod";

import { fence } from "../base/fence";
import { shortId } from "../base/memory";
import { shortSessionId } from "../base/short-id";
import { oneLine } from "../base/wording";
import { listTags } from "../ops/memories/list-tags";
import { recall, type Recalled, RecallInput } from "../ops/memories/recall";
import { detailsOf, originOf } from "../ops/memories/report";
import type { Hit } from "../ops/search/hits";
import { search, SearchInput } from "../ops/search/search";
import { show, ShowInput } from "../ops/search/show";
import { defineTool, type Tool } from "./tool";

const MOST_RECALLED = 10;
/** Shared by the memories of one reply. `show` gives the rest. */
const RECALL_CHARS = 8000;
/** Past 50,000 characters, Claude Code gives the model only a preview. */
const SHOW_CHARS = 40_000;
const MOST_TAGS = 300;

export const READING_TOOLS: Tool[] = [
  defineTool({
    name: "search",
    description: "Find passages in past sessions, notes and memories",
    readOnly: true,
    input: SearchInput.pick({ since: true }).extend({
      query: SearchInput.shape.query.meta({ description: undefined }),
      kinds: SearchInput.shape.kinds.meta({ description: undefined }),
      limit: SearchInput.shape.limit,
      all: z.boolean().default(false).describe("Every project"),
    }),
    async run(app, input) {
      const { hits, remarks } = await search(app, input, "model");
      const found =
        hits.length > 0 ? fence(hits.map(renderHit).join("\n\n")) : "Nothing found. Try other words.";
      return [found, ...remarks].join("\n");
    },
  }),
  defineTool({
    name: "show",
    description: "Open a hit, memory or note by id; a session id gives its brief",
    readOnly: true,
    input: z.object({ id: z.string(), all: z.boolean().optional() }),
    async run(app, input) {
      const { text } = await show(app, ShowInput.parse(input), "model");
      return fence(cut(text, SHOW_CHARS, "the user can see it all with `keepsake show`"));
    },
  }),
  defineTool({
    name: "recall",
    description: "Find memories by words and meaning",
    readOnly: true,
    input: RecallInput.extend({
      limit: z.coerce.number().int().optional(),
      full_text_search: z.string().optional(),
      truncate: z.number().int().min(1).optional(),
    }),
    async run(app, { query, full_text_search: phrase = "", limit, truncate, ...filters }) {
      const input = RecallInput.parse({
        min_score: app.settings["recall.min_score"],
        ...filters,
        query: `${query} ${phrase}`,
        limit: limit === undefined ? undefined : Math.max(1, Math.min(MOST_RECALLED, limit)),
      });
      const recalled = await recall(app, input, "model");
      if (recalled.length === 0) return "No memories found. `search` also looks in past sessions and notes.";
      const wantedChars =
        truncate ?? (app.settings["recall.body_max_chars"] || RECALL_CHARS / recalled.length);
      const bodyChars = Math.min(wantedChars, SHOW_CHARS / recalled.length);
      return fence(recalled.map((each, at) => renderRecalled(each, at, bodyChars)).join("\n\n"));
    },
  }),
  defineTool({
    name: "list-tags",
    description: "List memory tags",
    readOnly: true,
    input: z.object({}),
    run(app) {
      const tags = listTags(app).slice(0, MOST_TAGS);
      return tags.length > 0
        ? fence(tags.map(({ tag, count }) => `${tag} (${count})`).join("\n"))
        : "No memory has a tag.";
    },
  }),
];

function renderRecalled({ memory, score, labels }: Recalled, at: number, bodyChars: number): string {
  return [
    `${at + 1}. [${memory.title}] (${originOf(memory)}, score ${score.toFixed(2)})`,
    ...labels.map((label) => `! ${label}`),
    ...detailsOf(memory),
    cut(memory.content, bodyChars, `show ${shortId(memory)} has the rest`),
  ].join("\n");
}

function renderHit(hit: Hit): string {
  const session = hit.session && `session ${shortSessionId(hit.session)}`;
  const title = hit.title && `"${oneLine(hit.title, 80)}"`;
  const origin = [hit.date, hit.who, hit.project, session, hit.path, title].filter(Boolean).join(", ");
  return [`[${hit.id}] ${origin}`, ...hit.labels.map((label) => `! ${label}`), hit.text].join("\n");
}

function cut(text: string, maxChars: number, where: string): string {
  return text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}… [${where}]` : text;
}
