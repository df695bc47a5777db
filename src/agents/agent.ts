import type { HookEvent, HookReply } from "../base/hook-event";
import type { Turn } from "../base/turn";

export interface Transcript {
  sessionId: string;
  path: string;
  /** Changes whenever there is more to read, and is cheap to get. */
  stamp: string;
  modifiedAtMs: number;
  sizeBytes: number;
}

export interface TranscriptPart {
  turns: Turn[];
  /** Where the next read starts. It holds no text of the session, because it is stored unredacted. */
  position: string;
  /** False when the limit ended the read before the transcript did. */
  finished: boolean;
  badLines: number;
  /** The folder that the session was launched in, where this part tells. */
  cwd?: string;
  title?: string;
  scripted?: boolean;
}

/** One change to an agent's settings, as data, so that install, dry run, doctor and uninstall agree. */
export type SettingsEdit = { file: string; purpose: string } & (
  | { kind: "json-value"; at: string[]; value: unknown }
  | { kind: "json-item"; at: string[]; value: unknown }
  | { kind: "toml-table"; at: string[]; value: Record<string, unknown> }
  | { kind: "file"; content: string }
);

/** Reads an agent's record of its sessions. */
export interface Transcripts {
  /** The agent does not record the branch of each turn, so git is asked first. */
  lacksBranches?: boolean;
  find(configFolder: string): Transcript[];
  /** The transcript that a hook event speaks of, if it exists yet. */
  of(event: HookEvent): Transcript | undefined;
  /** Reads about `limitBytes` after `position`. Reading in parts gives the same turns as reading whole. */
  read(transcript: Transcript, position: string | undefined, limitBytes: number): TranscriptPart;
}

/** Translates between an agent's hook protocol and ours. */
export interface Hooks {
  /** Gives nothing for an event that we have no use for, and throws on a payload that makes no sense. */
  parse(payload: unknown): HookEvent | undefined;
  /** What to print; empty for nothing. */
  format(event: HookEvent, reply: HookReply): string;
  /** Whether the agent passes this much context to the model whole. */
  fits(context: string): boolean;
}

export interface Inspection {
  /** A plugin connects it, so that it needs no entries. */
  byPlugin?: boolean;
  /** What keeps our hooks from running. */
  obstacle?: { finding: string; remedy: string };
}

/** Describes how an agent is connected. */
export interface Setup {
  /** `binary` is the stable absolute path that hooks and the MCP entry name. */
  edits(configFolder: string, binary: string): SettingsEdit[];
  /** Steps that are left to the user. */
  userSteps: string[];
  /** What the agent's own settings say about us, apart from our entries. */
  inspect?(configFolder: string): Inspection;
}

/** The notes that an agent keeps by itself. */
export interface AutoNotes {
  /** The folder for a project, by its main root and launch folder; nothing when the feature is off. */
  folderFor(
    configFolder: string,
    projectRoot: string,
    launchFolder: string,
  ):
    | {
        path: string;
        /** The repository's file that chose it, which may be a stranger's. */ namedIn?: string;
      }
    | undefined;
  /** Every project's folder, but for those of projects at or under `exceptRoots`. */
  all(configFolder: string, exceptRoots: readonly string[]): string[];
}

/** A coding agent. Its parts load on demand, because a hook pays for all the code that it loads. */
export interface Agent {
  name: string;
  label: string;
  /** Where its settings live, going by the environment. */
  configFolder(): string;
  transcripts(): Promise<Transcripts>;
  hooks(): Promise<Hooks>;
  setup(): Promise<Setup>;
  autoNotes?(): Promise<AutoNotes>;
}
