// The other tools, each in a home of its own with the same data.
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import { options } from "./options";
import { envOf, execute, requireMatch } from "./program";
import { layOut } from "./setup/lay-out";
import { hookLaunch, type Payload, type Site } from "./site";

export const besideDeja = (site: Site) => options.deja && site.size === "real";
export const besideTrivia = (site: Site) => options.trivia && site.size === "memories";

export async function openDeja(sites: Site[]) {
  if (!sites.some(besideDeja)) return undefined;
  const home = join(options.work, "deja-vu");
  const { cwd, folders } = await layOut(home, "real");
  const launch = { cwd, env: envOf(home) };
  const deja = {
    ...launch,
    folders,
    index: join(home, ".cache/deja"),
    run: (args: string[], there = cwd) => execute([options.deja!, ...args], { ...launch, cwd: there }),
    hook: (name: string, payload: Payload) => execute([options.deja!, name], hookLaunch(launch, payload)),
  };
  await deja.run(["index"]);
  return deja;
}

export async function openTrivia(sites: Site[]) {
  const site = sites.find(besideTrivia);
  if (!site) return undefined;
  const home = join(options.work, "trivia");
  const [store, prepared] = [join(home, ".claude"), join(home, "prepared")];
  const launch = { cwd: home, env: envOf(home, options.triviaEnv) };
  const run = (args: string[]) => execute([options.trivia!, ...args], launch);
  rmSync(store, { recursive: true, force: true });
  if (!existsSync(prepared)) {
    console.error(`Indexing ${home}`);
    mkdirSync(store, { recursive: true });
    const report = await run(["import", join(site.home, "memories")]);
    requireMatch("trivia's import", report, new RegExp(`\\b${site.layout.memories}\\b`));
    renameSync(store, prepared);
  }
  cpSync(prepared, store, { recursive: true });
  return { ...launch, run };
}
