import { defineCommand } from "citty";

import { counted } from "../../base/wording";
import type { Check } from "../../ops/setup/checks/check";
import { doctor } from "../../ops/setup/doctor";
import { dim, green, print, printJson, red, yellow } from "../output";
import { progressBar } from "../progress";

const DETAILS_SHOWN = 10;
const COLOURS = { ok: green, repaired: green, warning: yellow, fault: red };

export default defineCommand({
  meta: { description: "Test the whole chain, and repair what can be repaired" },
  args: {
    "dry-run": { type: "boolean", description: "Repair nothing" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    const checks = await examine(!args["dry-run"]);
    const faults = checks.filter(({ outcome }) => outcome === "fault").length;
    if (faults > 0) process.exitCode = 1;
    if (args.json) return printJson(checks);
    const width = Math.max(...checks.map(({ subject }) => subject.length));
    for (const check of checks) print(renderCheck(check, width));
    print(faults > 0 ? `\n${counted(faults, "fault")} to mend.` : "\nkeepsake is working.");
  },
});

async function examine(repair: boolean): Promise<Check[]> {
  using bar = progressBar();
  return await doctor(process.cwd(), { repair, onProgress: bar.show });
}

function renderCheck({ outcome, subject, finding, remedy, details = [] }: Check, width: number): string {
  const opening = `${COLOURS[outcome](outcome.padEnd(8))}  ${subject.padEnd(width)}  `;
  const more =
    details.length > DETAILS_SHOWN ? [`and ${details.length - DETAILS_SHOWN} more, which --json lists`] : [];
  const lines = [
    finding,
    ...[...details.slice(0, DETAILS_SHOWN), ...more].map(dim),
    ...(remedy ? [`→ ${remedy}`] : []),
  ];
  return opening + lines.join("\n").replaceAll("\n", `\n${" ".repeat(Bun.stringWidth(opening))}`);
}
