import { defineCommand } from "citty";

import { counted } from "../../base/wording";
import { type Demo, demo, type DemoOptions } from "../../ops/setup/demo";
import { scratchStore } from "../../ops/setup/scratch-store";
import { MANY } from "../arguments";
import { bold, dim, print } from "../output";
import { progressBar } from "../progress";
import { shortPath } from "../render-connections";
import { renderHits } from "../render-hits";

const LINES_SHOWN = 30;

export default defineCommand({
  meta: { description: "See what keepsake does, without changing anything" },
  args: {
    query: {
      type: "positional",
      required: false,
      valueHint: MANY,
      description: "Words of your own to search for",
    },
    sample: { type: "boolean", description: "Use the sample even if this machine has history" },
  },
  async run({ args }) {
    const shown = await runDemo({
      cwd: process.cwd(),
      sample: args.sample ?? false,
      query: args._.join(" ").trim(),
    });
    const { project, search, memories } = shown;
    print(
      shown.isSample
        ? `This is a sample: ${counted(project.sessions, "made-up session")} of a small web shop.`
        : `This is ${project.name} (${shortPath(project.root)}), from its latest ${counted(project.sessions, "session")}.`,
    );
    if (shown.card) printPart("A new session starts with this card", shown.card);
    // The last block says how to open a hit, and these are gone with their store.
    const hits = renderHits(search.hits, search.query, false).split("\n\n").slice(0, -1);
    printPart(
      `Search goes by meaning: "${search.query}"`,
      [...hits, ...search.remarks].join("\n\n") || "No hits.",
    );
    for (const { prompt, offers, reason } of shown.prompts) {
      const context = offers.map(({ text }) => text).join("\n");
      printPart(`At the prompt "${prompt}"`, context || `Nothing is added: ${reason}`);
    }
    printPart(
      "Notes become a map",
      shown.map ?? "This project has no notes. Markdown files in .context/memory/ would be mapped here.",
    );
    printPart(`Memories are recalled in other words: "${memories.query}"`, describeMemories(memories));
    printPart("A first prompt that carries on gets the full brief", shown.brief);
    print(
      "\n`keepsake team on` shares chosen memories through git, and `keepsake export --all DIR` backs up.",
    );
    print("Nothing was changed. `keepsake install` connects your agents.");
  },
});

async function runDemo(options: DemoOptions): Promise<Demo> {
  using scratch = scratchStore();
  using bar = progressBar();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      scratch[Symbol.dispose]();
      process.exit(1);
    });
  }
  return await demo(scratch, { ...options, onProgress: bar.show });
}

function describeMemories({ stored, recalled }: Demo["memories"]): string {
  const found = recalled ? `${recalled.memory.title}: ${recalled.memory.content}` : "Nothing was recalled.";
  return `${found}\n${dim(`(out of ${counted(stored.length, "sample memory", "sample memories")})`)}`;
}

function printPart(heading: string, body: string): void {
  const lines = body.trim().split("\n");
  const more =
    lines.length > LINES_SHOWN ? [dim(`… and ${counted(lines.length - LINES_SHOWN, "more line")}`)] : [];
  const indented = [...lines.slice(0, LINES_SHOWN), ...more].map((line) => `  ${line}`.trimEnd());
  print(`\n${bold(heading)}\n${indented.join("\n")}`);
}
