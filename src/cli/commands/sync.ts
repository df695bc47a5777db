import { defineCommand } from "citty";

import { LIMITS, sizeName } from "../../base/limits";
import { counted } from "../../base/wording";
import { parallelEmbedder } from "../../embed/parallel-embedder";
import { catchUp, type CaughtUp } from "../../ops/catch-up";
import { openCommandApp } from "../app";
import { renderSkipped } from "../notes-report";
import { printJson, tell } from "../output";
import { progressBar } from "../progress";

export default defineCommand({
  meta: { description: "Read all new transcripts and notes" },
  args: {
    embed: {
      type: "boolean",
      default: true,
      description: "Return once everything can be found by meaning",
      negativeDescription: "Return once everything can be found by its words",
    },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    using app = openCommandApp({ embedder: parallelEmbedder });
    let result: CaughtUp;
    {
      using bar = progressBar();
      result = await catchUp(app, { embed: args.embed, onProgress: bar.show });
    }
    for (const failure of result.failures) tell(`Could not read ${failure}`);
    for (const skipped of result.skippedNotes) tell(renderSkipped(skipped));
    if (args.json) return printJson(result);
    const done = [
      `Stored ${counted(result.turns, "new turn")} from ${counted(result.transcripts, "transcript")}.`,
      result.notes > 0 && `Updated ${counted(result.notes, "note")}.`,
      result.embedded > 0 && `Embedded ${counted(result.embedded, "passage")}.`,
      result.badLines > 0 &&
        `Skipped ${counted(result.badLines, "unreadable line")} (damaged, or over ${sizeName(LIMITS.transcriptLineBytes)}).`,
    ];
    tell(done.filter(Boolean).join(" "));
  },
});
