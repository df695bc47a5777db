import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readTextIfPresent } from "../../../src/base/files";
import { BUILD } from "../../../src/base/version";
import { options } from "../options";
import { execute } from "../program";
import { Site } from "../site";
import { layOut } from "./lay-out";

/** A site for each chosen size, with a store that this source has made. */
export async function prepareSites() {
  const sites: Site[] = [];
  for (const size of options.sizes) {
    const home = join(options.work, size);
    const site = new Site(size, home, await layOut(home, size));
    const stamp = join(site.prepared, "build");
    if (options.keepStores ? !existsSync(stamp) : readTextIfPresent(stamp) !== BUILD) {
      console.error(`Indexing ${home}`);
      await fillStore(site);
      writeFileSync(stamp, BUILD);
    }
    sites.push(site);
  }
  return sites;
}

async function fillStore(site: Site) {
  rmSync(site.prepared, { recursive: true, force: true });
  await site.clear();
  const vectors = join(options.work, "vectors.db");
  await execute(
    [process.execPath, join(import.meta.dir, "fill-store.ts"), vectors, join(site.home, "memories")],
    {
      cwd: site.cwd,
      env: { ...site.env, ORT_DISABLE_TELEMETRY: "1" },
    },
  );
  renameSync(site.paths.home, site.prepared);
}
