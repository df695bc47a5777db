// Stores real notes as memories, and scores their labelled queries through the CLI and through MCP.
// Usage: bun test/bench/memory-quality.ts DATA [BINARY], where DATA holds notes/ and labels/notes.jsonl.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { splitFrontMatter } from "../../src/markdown/front-matter";
import { connectMcp } from "../support/mcp";

const [data, binaryArgument = join(import.meta.dir, "../../dist/keepsake")] = process.argv.slice(2);
if (!data) throw new Error("Usage: bun test/bench/memory-quality.ts DATA [BINARY]");
const binary = resolve(binaryArgument);
const labels = Bun.JSONL.parse(readFileSync(join(data, "labels/notes.jsonl"), "utf8")) as {
  folder: string;
  query: string;
  files: string[];
}[];

const home = mkdtempSync(join(tmpdir(), "keepsake-bench-"));
const env = { HOME: home, PATH: "/usr/bin:/bin" };
const ranks: Record<string, number[]> = { cli: [], mcp: [] };
try {
  for (const [folder, items] of Map.groupBy(labels, (label) => label.folder)) {
    const cwd = join(home, folder);
    mkdirSync(cwd);
    const run = (...args: string[]) => Bun.spawnSync([binary, ...args], { cwd, env }).stdout.toString();
    await using mcp = await connectMcp(binary, cwd, env);
    const fileById = new Map<string, string>();
    for (const name of readdirSync(join(data, "notes", folder)).filter((each) => each !== "MEMORY.md")) {
      const { fields, body } = splitFrontMatter(readFileSync(join(data, "notes", folder, name), "utf8"));
      const reply = await mcp.call("memorize", {
        mnemonic: String(fields.description ?? name).slice(0, 500),
        content: body,
      });
      fileById.set(/" \(([\da-f]{8})\)/.exec(reply)![1]!, name);
    }
    run("sync");
    for (const { query, files } of items) {
      const rankAmong = (ids: string[]) =>
        ids.findIndex((id) => files.includes(fileById.get(id.slice(0, 8))!));
      const hits: { id: string }[] = JSON.parse(run("recall", "--json", "--", query));
      ranks.cli!.push(rankAmong(hits.map((hit) => hit.id)));
      const reply = await mcp.call("recall", { query });
      ranks.mcp!.push(
        rankAmong(Array.from(reply.matchAll(/^\d+\. \[.*\] \(([\da-f]{8}),/gm), (found) => found[1]!)),
      );
    }
  }
} finally {
  // The worker exits when its store is gone.
  rmSync(home, { recursive: true, force: true });
}

for (const [door, found] of Object.entries(ranks)) {
  const within = (count: number) =>
    ((100 * found.filter((rank) => rank >= 0 && rank < count).length) / found.length).toFixed(1);
  console.log(`${door}: hit@1 ${within(1)}, hit@5 ${within(5)} over ${found.length} queries`);
}
