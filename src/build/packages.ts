import { existsSync } from "node:fs";
import { join } from "node:path";

import { cachedFolder, ROOT } from "./folders";
import type { Target } from "./targets";

/** The folder of an npm package that is made for one target, fetched if this machine is not that target. */
export async function platformPackage(name: string, version: string, target: Target): Promise<string> {
  const installed = join(ROOT, "node_modules", name);
  if (existsSync(installed)) return installed;
  const folder = await cachedFolder(`packages/${name}@${version}`, async (draft) => {
    await Bun.write(join(draft, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
    await Bun.$`${process.execPath} install --silent --os ${target.os} --cpu ${target.cpu}`.cwd(draft);
  });
  return join(folder, "node_modules", name);
}
