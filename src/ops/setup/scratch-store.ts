/** A store that lasts for one command. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { realPath } from "../../base/files";
import { closeVectorFile } from "../../store/vector-file";
import { type App, type AppOptions, openApp } from "../app";

export interface ScratchStore extends Disposable {
  folder: string;
  /** Points a child process at this store, and keeps it from starting a worker. */
  env: Record<string, string>;
  /** Points this process at the store until the app is disposed of, since settings follow the environment. */
  open(options: AppOptions): App;
}

export function scratchStore(): ScratchStore {
  const folder = realPath(mkdtempSync(join(tmpdir(), "keepsake-scratch-")));
  const home = join(folder, "store");
  const env = {
    KEEPSAKE: "on",
    KEEPSAKE_HOME: home,
    KEEPSAKE_DB: join(home, "keepsake.db"),
    KEEPSAKE_WORKER: "off",
  };
  return {
    folder,
    env,
    open(options) {
      using stack = new DisposableStack();
      stack.use(overrideEnv(env));
      const app = stack.use(openApp({ ...options, workerWaitMs: 0 }));
      const opened = stack.move();
      return Object.create(app, { [Symbol.dispose]: { value: () => opened.dispose() } }) as App;
    },
    [Symbol.dispose]() {
      closeVectorFile();
      try {
        rmSync(folder, { recursive: true, force: true });
      } catch {
        // Windows keeps a library that is still loaded, and clears its temporary folder itself.
      }
    },
  };
}

function overrideEnv(values: Record<string, string>): Disposable {
  const before = Object.keys(values).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, values);
  return {
    [Symbol.dispose]() {
      for (const [name, value] of before) {
        if (value === undefined) delete process.env[name];
        else process.env[name] = value;
      }
    },
  };
}
