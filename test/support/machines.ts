// Homes that each have a clone of one bare repository.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

import { type Home, tempHome } from "./home";

export async function twoMachines() {
  const server = await tempHome();
  const origin = server.folder("shop.git");
  server.git(origin, "init", "-q", "--bare");
  server.git(server.repository(), "push", "-q", origin, "main");
  const homes = [server];

  async function machine(cloned = true) {
    const home = await tempHome();
    homes.push(home);
    if (cloned) home.git(home.project, "clone", "-q", origin, ".");
    return home;
  }
  return {
    server,
    origin,
    machine,
    one: await machine(),
    two: await machine(),
    async [Symbol.asyncDispose]() {
      for (const home of homes) await home[Symbol.asyncDispose]();
    },
  };
}

export function commit(home: Home, folder = home.project) {
  home.git(folder, "add", "-A");
  home.git(folder, "commit", "-q", "--allow-empty", "-m", "Change");
}

export function pull(home: Home, folder = home.project) {
  home.git(folder, "pull", "-q", "--no-rebase", "--no-edit", "origin", "main");
}

export function push(home: Home, folder = home.project) {
  commit(home, folder);
  pull(home, folder);
  home.git(folder, "push", "-q", "origin", "main");
}

/** Each file's text, by its path in the folder. */
export function filesUnder(folder: string) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith(".git/"));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

/** The content of each memory in use, by title. */
export async function memoriesIn(home: Home, cwd = home.project): Promise<Record<string, string>> {
  const memories = await home.json("memories", "--limit", "500", { cwd });
  return Object.fromEntries(memories.map((memory: any) => [memory.mnemonic, memory.content]));
}

/** Through a file, because `memorize` would link it to those that are like it. */
export async function remember(home: Home, title: string, content: string) {
  await home.run("import", home.write(`drafts/${title}.md`, content));
}
