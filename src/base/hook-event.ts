export type StartSource = "startup" | "resume" | "fork" | "clear" | "compact";

export interface HookContext {
  sessionId: string;
  /** Where the agent is working now. */
  cwd: string;
  transcriptPath?: string;
  /** Run by a script, where the agent says so. */
  scripted?: boolean;
  /** Set when a subagent, which has a context of its own, caused the event. */
  subagentId?: string;
}

/** What an agent's hook payload means, in our terms. */
export type HookEvent = HookContext &
  (
    | { kind: "start"; source: StartSource }
    | {
        kind: "prompt";
        prompt: string;
        /** False for a prompt that the client made. */
        typed: boolean;
        /** The context was compacted since the last prompt, and no start event said so. */
        compacted?: boolean;
      }
    | { kind: "command-failed"; command: string; output: string }
    | { kind: "file-read"; path: string }
    | { kind: "stop"; lastReply?: string }
    | { kind: "end"; cleared: boolean }
  );

export interface HookReply {
  /** For the model. */
  context?: string;
  /** One short line for the user. */
  message?: string;
}

/** One run of a hook, before anything of it is understood. */
export interface HookCall {
  agentName: string;
  /** The map has a hook of its own, which runs beside the other. */
  isMap: boolean;
  /** Absent when it could not be read. */
  payload: string | undefined;
  startedAtMs: number;
  parentPid: number;
  /** Set by the worker. Soon after this the hook stops waiting for it. */
  answerByMs?: number;
}
