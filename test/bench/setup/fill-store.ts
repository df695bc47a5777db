// Does what `import` and `sync` do in this HOME, with the vectors of known texts taken from a file.
import { existsSync } from "node:fs";

import { parallelEmbedder } from "../../../src/embed/parallel-embedder";
import { openApp } from "../../../src/ops/app";
import { catchUp } from "../../../src/ops/catch-up";
import { ImportInput, importPath } from "../../../src/ops/memories/import";
import { embeddingCounts } from "../../../src/ops/search/embed-pending";
import { cachedEmbedder } from "../cached-embedder";

const [vectors, directory] = process.argv.slice(2);
using app = openApp({ embedder: (paths) => cachedEmbedder(parallelEmbedder(paths), vectors) });
if (existsSync(directory!)) await importPath(app, ImportInput.parse({ directory }));
await catchUp(app, { embed: true });
if (embeddingCounts(app).pending > 0) throw new Error("Some passages were not embedded.");
