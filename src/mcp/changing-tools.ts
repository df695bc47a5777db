import { fence } from "../base/fence";
import { counted } from "../base/wording";
import type { App } from "../ops/app";
import { tellWorker } from "../ops/lasting-app";
import { edit, EditInput } from "../ops/memories/edit";
import { ExportInput, exportMemories } from "../ops/memories/export";
import { ImportInput, importPath } from "../ops/memories/import";
import { link, LinkInput } from "../ops/memories/link";
import { archive, ArchiveInput, rate, RateInput } from "../ops/memories/mark";
import { memorize, MemorizeInput } from "../ops/memories/memorize";
import { merge, MergeInput } from "../ops/memories/merge";
import { requireOwnSide } from "../ops/memories/own-side";
import { renameTag, RenameTagInput } from "../ops/memories/rename-tag";
import {
  nameOf,
  summariseEdited,
  summariseExport,
  summariseImport,
  summariseMemorized,
} from "../ops/memories/report";
import { embedMemories } from "../ops/memories/vectors";
import { teamRemarks } from "../ops/team/status";
import { defineTool, type Tool } from "./tool";

export const CHANGING_TOOLS: Tool[] = [
  defineTool({
    name: "memorize",
    description: "Store one fact; the same title updates it",
    input: MemorizeInput.omit({ pinned: true }),
    async run(app, input) {
      const stored = await memorize(app, input, "model");
      return reply(app, stored, summariseMemorized(stored));
    },
  }),
  defineTool({
    name: "edit",
    description: "Change a memory",
    input: EditInput.omit({ tags: true, aliases: true, global: true, version: true }),
    run(app, input) {
      const edited = edit(app, input, "model");
      return reply(app, edited, summariseEdited(edited));
    },
  }),
  defineTool({
    name: "rate",
    description: "Say whether memories or hits helped",
    input: RateInput,
    run(app, input) {
      const { memories, hits, unknown } = rate(app, input, "model");
      return `Rated ${memories.length + hits.length}.${unknown.length > 0 ? ` Not found: ${unknown.join(", ")}` : ""}`;
    },
  }),
  defineTool({
    name: "link",
    description: "Link memories: source supersedes or derives from target",
    input: LinkInput,
    run: (app, input) => reply(app, link(app, input, "model"), `Linked as ${input.link_type}.`),
  }),
  defineTool({
    name: "merge",
    description: "Join two memories",
    input: MergeInput,
    run(app, input) {
      const merged = merge(app, input, "model");
      const [keep, discard] = merged.memories.map(nameOf);
      return reply(app, merged, `Merged ${discard} into ${keep}.`);
    },
  }),
  defineTool({
    name: "archive",
    description: "Hide a wrong or outdated memory",
    input: ArchiveInput,
    run(app, input) {
      const changed = archive(app, input, "model");
      const memory = changed.memories[0]!;
      return reply(
        app,
        changed,
        `${nameOf(memory)} is ${memory.status}. Only the user can erase one, with \`keepsake forget\`.`,
      );
    },
  }),
  defineTool({
    name: "rename-tag",
    description: "Rename a tag",
    input: RenameTagInput,
    run(app, input) {
      const renamed = renameTag(app, input, "model");
      return reply(
        app,
        renamed,
        `Renamed the tag on ${counted(renamed.memories.length, "memory", "memories")}.`,
      );
    },
  }),
  defineTool({
    name: "export",
    description: "Write memories as Markdown files",
    input: ExportInput,
    async run(app, input) {
      await requireOwnSide(app, input.directory);
      return reply(app, {}, summariseExport(exportMemories(app, input, "model")));
    },
  }),
  defineTool({
    name: "import",
    description: "Read Markdown files as memories",
    input: ImportInput.omit({ global: true }),
    async run(app, input) {
      await requireOwnSide(app, input.directory);
      const report = await importPath(app, input, "model");
      if (report.change && !app.settings.worker) await embedMemories(app);
      return reply(app, report, summariseImport(report));
    },
  }),
];

/** The first line is our own word on what happened. Any others quote what is stored. */
async function reply(app: App, { change }: { change?: string }, summary: string): Promise<string> {
  if (change) await tellWorker(app);
  const [outcome = "", ...quoting] = [...summary.split("\n"), ...teamRemarks(app, change)];
  return [outcome.replaceAll("<", "‹"), ...(quoting.length > 0 ? [fence(quoting.join("\n"))] : [])].join(
    "\n",
  );
}
