import * as z from "zod";

import { UserError } from "../../base/errors";
import type { App } from "../../ops/app";
import { labelsOf, openMemory } from "../../ops/memories/describe";
import { edit, EditInput } from "../../ops/memories/edit";
import { history, restoreVersion } from "../../ops/memories/history";
import { Reference } from "../../ops/memories/inputs";
import { link, LinkInput, unlink, UnlinkInput } from "../../ops/memories/link";
import { ListInput, listMemories } from "../../ops/memories/list";
import { listTags } from "../../ops/memories/list-tags";
import { archive, ArchiveInput, pin, PinInput, rate, RateInput } from "../../ops/memories/mark";
import { memorize, MemorizeInput } from "../../ops/memories/memorize";
import { merge, MergeInput, previewMerge } from "../../ops/memories/merge";
import { findMemory, ownerFor, requireMemory } from "../../ops/memories/reach";
import { undo } from "../../ops/memories/undo";
import { appOfOwner } from "../../ops/projects/app-of-owner";
import { share, unshare } from "../../ops/team/share";
import { sharedState } from "../../ops/team/status";
import { sharingIn } from "../../store/team";
import { excerptOf, renderMarkdown } from "../markdown";
import { Everywhere, Paged, pageOf, route } from "../route";

const EXCERPT_CHARS = 240;

const Named = z.object({ mnemonic: Reference });

export const memoryRoutes = {
  "GET /memories": route(ListInput.extend(Paged.shape), (app, input) => {
    const { memories, total } = listMemories(app, input);
    const items = memories.map((memory) => {
      const { id, title, tags, pinned, scope, updatedAtMs } = memory;
      const excerpt = excerptOf(memory.content, EXCERPT_CHARS);
      return {
        id,
        title,
        excerpt,
        tags,
        pinned,
        scope,
        updatedAtMs,
        labels: labelsOf(memory),
        linkCount: memory.linked.length,
      };
    });
    return { items, total };
  }),

  "POST /memories": route(MemorizeInput, (app, input) => {
    requireFreeTitle(app, input);
    return memorize(app, input);
  }),

  "GET /memories/:mnemonic": route(Named, (here, { mnemonic }) => {
    const app = atHome(here, mnemonic);
    const memory = openMemory(app, mnemonic);
    return {
      ...memory,
      html: renderMarkdown(memory.content),
      labels: labelsOf(memory),
      projectId: app.project.id,
      mayShare: sharingIn(app.db, memory.ownerId) !== undefined,
      sharedState: sharedState(app, memory),
    };
  }),

  "PATCH /memories/:mnemonic": route(EditInput, (app, input) => edit(atHome(app, input.mnemonic), input)),

  "GET /memories/:mnemonic/history": route(Named.extend(Paged.shape), (app, input) => {
    const { memory, versions } = history(app, input.mnemonic);
    return {
      memory,
      ...pageOf(
        versions.map((text, at) => ({ text, earlier: versions[at + 1] })),
        input,
      ),
    };
  }),

  "POST /memories/:mnemonic/restore": route(Named.extend({ version: z.number().int() }), (app, input) =>
    restoreVersion(atHome(app, input.mnemonic), input.mnemonic, input.version),
  ),

  "POST /memories/:mnemonic/rate": route(RateInput.extend(Named.shape), (app, input) =>
    rate(atHome(app, input.mnemonic), input),
  ),
  "POST /memories/:mnemonic/pin": route(PinInput, (app, input) => pin(atHome(app, input.mnemonic), input)),
  "POST /memories/:mnemonic/archive": route(ArchiveInput, (app, input) =>
    archive(atHome(app, input.mnemonic), input),
  ),

  "POST /memories/:mnemonic/share": route(Named, (app, { mnemonic }) =>
    share(atHome(app, mnemonic), [mnemonic]),
  ),
  "DELETE /memories/:mnemonic/share": route(Named, (app, { mnemonic }) =>
    unshare(atHome(app, mnemonic), [mnemonic]),
  ),

  "POST /links": route(LinkInput, (app, input) => link(atHome(app, input.source), input)),
  "DELETE /links": route(UnlinkInput, (app, input) => unlink(atHome(app, input.source), input)),

  "GET /merge": route(MergeInput, (app, input) => previewMerge(atHome(app, input.keep), input)),
  "POST /merge": route(MergeInput, (app, input) => merge(atHome(app, input.keep), input)),

  "POST /undo": route(z.object({ change: Reference }), (app, { change }) => ({ undone: undo(app, change) })),

  "GET /tags": route(Everywhere, (app, { all }) => listTags(app, all)),
};

/** A list of every project's memories leads to ones that are not the current project's. */
function atHome(app: App, reference: string): App {
  return appOfOwner(app, requireMemory(app, reference).ownerId);
}

/** `memorize` would write over it, which nobody who fills in an empty form expects. */
function requireFreeTitle(app: App, input: z.output<typeof MemorizeInput>): void {
  const taken = findMemory(app, input.mnemonic);
  if (taken?.status !== "active" || taken.ownerId !== ownerFor(app, input.global)) return;
  throw new UserError(`The memory "${taken.title}" already goes by that name.`, {
    remedy: "Choose another title, or edit that memory.",
  });
}
