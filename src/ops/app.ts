import type { Database } from "bun:sqlite";

import { UserError } from "../base/errors";
import type { Embedder } from "../base/passage";
import { type Paths, resolvePaths } from "../base/paths";
import type { Project } from "../base/project";
import type { Redact } from "../base/redacted";
import { type LoadedSettings, loadSettings } from "../base/settings";
import { type AskWorker, askWorker } from "../embed/worker-client";
import { openDatabase } from "../store/database";
import { projectByRowId } from "../store/projects";
import { sessionById } from "../store/sessions";
import { locate, type Place } from "./projects/locate";
import { resolveProject } from "./projects/resolve";

const COMMAND_WORKER_WAIT_MS = 3000;

/** What every operation works with. The door that opens it decides how it gets vectors and how long it waits. */
export interface App extends LoadedSettings, Disposable {
  db: Database;
  paths: Paths;
  cwd: string;
  /** `KEEPSAKE` in the environment. */
  mode: "on" | "read-only" | "off";
  /** Where `cwd` lies; found on first use. */
  readonly place: Place;
  /** The current project; found, and recorded if it is new, on first use. */
  readonly project: Project;
  redact: Redact;
  /** Runs in this process, and gives nothing where the door has no model. */
  embed: Embedder;
  /** Gives nothing when no worker answers in time. */
  askWorker: AskWorker;
}

export interface AppOptions {
  cwd?: string;
  /** A stored session keeps its project, wherever the agent has moved to since. */
  sessionId?: string;
  embedder?: (paths: Paths) => Embedder;
  /** 0 never asks. */
  workerWaitMs?: number;
  busyTimeoutMs?: number;
}

export function openApp(options: AppOptions = {}): App {
  const { cwd = process.cwd(), workerWaitMs = COMMAND_WORKER_WAIT_MS } = options;
  const loaded = loadSettings(cwd);
  const paths = resolvePaths(loaded.userSettings.database);
  const db = openDatabase(paths, options.busyTimeoutMs);
  const shared: Shared = {
    db,
    paths,
    mode: readMode(),
    embed: options.embedder?.(paths) ?? (async () => undefined),
    askWorker: async (method, input) =>
      workerWaitMs > 0 && loaded.settings.worker ? askWorker(paths, method, input, workerWaitMs) : undefined,
  };
  const project = options.sessionId === undefined ? undefined : projectOfSession(db, options.sessionId);
  return Object.assign(view(shared, cwd, loaded, project), { [Symbol.dispose]: () => db.close() });
}

/** The same store as seen from another folder, with the settings as they are now. Disposing of it does nothing. */
export function appAt(app: Shared, cwd: string, project?: Project): App {
  return view(sharedOf(app), cwd, loadSettings(cwd), project);
}

/** The same store as `openApp` would give it to a session now. */
export function appOfSession(app: App, cwd: string, sessionId: string): App {
  return appAt({ ...sharedOf(app), mode: readMode() }, cwd, projectOfSession(app.db, sessionId));
}

/** Refuses to store something new while `KEEPSAKE` says not to. */
export function requireWritable(app: App): void {
  if (app.mode === "on") return;
  throw new UserError(`Nothing is stored while KEEPSAKE=${app.mode} is set.`, {
    remedy: "Start without that variable to change what keepsake remembers.",
  });
}

type Shared = Pick<App, "db" | "paths" | "mode" | "embed" | "askWorker">;

function sharedOf({ db, paths, mode, embed, askWorker }: Shared): Shared {
  return { db, paths, mode, embed, askWorker };
}

function projectOfSession(db: Database, sessionId: string): Project | undefined {
  const session = sessionById(db, sessionId);
  return session && projectByRowId(db, session.projectRowId);
}

function view(shared: Shared, cwd: string, loaded: LoadedSettings, knownProject?: Project): App {
  let place: Place | undefined;
  let project = knownProject;
  let redact: Redact | undefined;
  return {
    ...shared,
    ...loaded,
    cwd,
    get place() {
      return (place ??= locate(cwd));
    },
    get project() {
      return (project ??= resolveProject(shared.db, this.place));
    },
    redact: (text) => (redact ??= loadRedactor(loaded.settings["privacy.patterns"]))(text),
    [Symbol.dispose]() {},
  };
}

/** Most hooks mask nothing, and should not pay for loading the rules. */
function loadRedactor(patterns: readonly string[]): Redact {
  return (require("../redact/redact") as typeof import("../redact/redact")).createRedactor(patterns);
}

/** A value that we do not know was meant to restrict something, so it counts as `off`. */
function readMode(): App["mode"] {
  const value = (process.env.KEEPSAKE || "on").toLowerCase();
  return value === "on" || value === "read-only" ? value : "off";
}
