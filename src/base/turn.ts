import type { Redacted } from "./redacted";

/**
 * | Kind      | `text`                                         | `detail`          | `outcome`           |
 * | --------- | ---------------------------------------------- | ----------------- | ------------------- |
 * | prompt    | the user's own words, answers and refusals too | what they answer  |                     |
 * | reply     | what the model said                            |                   |                     |
 * | plan      | a plan that the model wrote                    |                   | ok, refused         |
 * | summary   | a compaction summary                           |                   |                     |
 * | report    | a subagent's result                            | its assignment    |                     |
 * | command   | a shell command                                | its output        | ok, failed, refused |
 * | edit      | the path of a file that was changed            |                   |                     |
 * | commit    | the commit's subject                           | its hash          |                     |
 * | task      | a task's subject, or nothing in an update      | the task's id     | open, ok, refused   |
 * | tasks     | a whole list, as `[ ] ` and `[x] ` lines       |                   |                     |
 * | interrupt | nothing                                        |                   |                     |
 */
export const TURN_KINDS = [
  "prompt",
  "reply",
  "plan",
  "summary",
  "report",
  "command",
  "edit",
  "commit",
  "task",
  "tasks",
  "interrupt",
] as const;
export type TurnKind = (typeof TURN_KINDS)[number];

export const OUTCOMES = ["ok", "failed", "refused", "open"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** One step of a session. Agents hand over whole, uncut text; capture redacts it and then cuts it. */
export interface Turn<Text extends string = string> {
  /** The same for every copy of the record, in any transcript, and different for every other record. */
  key: string;
  kind: TurnKind;
  atMs: number;
  text: Text;
  detail?: Text;
  outcome?: Outcome;
  branch?: string;
  /** The agent's working folder, whose privacy rules also apply. It is not stored. */
  cwd?: string;
  /** The record that a prompt follows. A second prompt after the same record means that the user rewound. */
  follows?: string;
}

export interface StoredTurn extends Turn<Redacted> {
  /** Rises through a session. */
  id: number;
  /** The user went back to before this turn. */
  rewound: boolean;
}

export interface Session {
  /** The store's own number. */
  rowId: number;
  /** The agent's full session id. */
  id: string;
  agent: string;
  projectRowId: number;
  /** The worktree that it ran in, or its launch folder outside git. */
  folder: string;
  /** The branch of its latest turn. */
  branch?: string;
  /** The agent's title for it, else the start of its first prompt or plan. */
  title?: Redacted;
  startedAtMs: number;
  activeAtMs: number;
  lastTurnId: number;
  promptCount: number;
  editCount: number;
  /** Run by a script, such as `claude -p`. */
  scripted: boolean;
  /** The agent's process, while no end of the session has been seen. */
  pid?: number;
  endedAtMs?: number;
  /** It ended because the user cleared the conversation. */
  cleared: boolean;
  /** Something said in it was paused, private or forgotten. */
  withheld: boolean;
}
