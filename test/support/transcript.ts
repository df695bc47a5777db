// Writes Claude Code transcripts for tests.
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export type Step =
  | { user: string }
  | { reply: string }
  | { command: string; output?: string; failed?: boolean }
  | { edit: string }
  | { summary: string }
  | { raw: string };

export interface SessionOptions {
  id?: string;
  cwd?: string;
  branch?: string;
  /** The time of the first record; each later one is a second on. Without it, records are stamped as written. */
  at?: string | number;
  scripted?: boolean;
}

export class Transcript {
  readonly id: string;
  readonly cwd: string;
  readonly path: string;
  parent: string | null = null;
  private atMs?: number;

  constructor(
    configFolder: string,
    private options: SessionOptions & { cwd: string },
  ) {
    this.id = options.id ?? crypto.randomUUID();
    this.cwd = options.cwd;
    this.path = join(configFolder, "projects", this.cwd.replace(/[^A-Za-z0-9]/g, "-"), `${this.id}.jsonl`);
    this.atMs = options.at === undefined ? undefined : new Date(options.at).getTime();
  }

  add(...steps: Step[]) {
    mkdirSync(dirname(this.path), { recursive: true });
    appendFileSync(this.path, steps.map((step) => this.lines(step)).join(""));
    return this;
  }

  /** What every hook payload of this session holds. */
  get payload() {
    return { session_id: this.id, transcript_path: this.path, cwd: this.cwd };
  }

  private lines(step: Step): string {
    if ("raw" in step) return `${step.raw}\n`;
    if ("user" in step) {
      const origin = this.options.scripted ? { promptSource: "sdk" } : { origin: { kind: "human" } };
      return this.record("user", step.user, origin);
    }
    if ("summary" in step) return this.record("user", step.summary, { isCompactSummary: true });
    if ("reply" in step) return this.record("assistant", [{ type: "text", text: step.reply }]);
    if ("edit" in step) {
      const input = { file_path: resolve(this.cwd, step.edit), old_string: "a", new_string: "b" };
      return this.toolCall("Edit", input, "The file has been updated.", false);
    }
    const output = `${step.failed ? "Exit code 1\n" : ""}${step.output ?? ""}`;
    return this.toolCall("Bash", { command: step.command }, output, step.failed ?? false);
  }

  private toolCall(name: string, input: object, content: string, failed: boolean) {
    const id = `toolu_${crypto.randomUUID().replaceAll("-", "")}`;
    return (
      this.record("assistant", [{ type: "tool_use", id, name, input }]) +
      this.record("user", [{ type: "tool_result", tool_use_id: id, content, is_error: failed }])
    );
  }

  private record(type: "user" | "assistant", content: unknown, extra: object = {}) {
    const uuid = crypto.randomUUID();
    const record = {
      parentUuid: this.parent,
      isSidechain: false,
      type,
      message: { role: type, content },
      uuid,
      timestamp: new Date(this.atMs ?? Date.now()).toISOString(),
      entrypoint: this.options.scripted ? "sdk-cli" : "cli",
      cwd: this.cwd,
      sessionId: this.id,
      gitBranch: this.options.branch ?? "main",
      ...extra,
    };
    this.parent = uuid;
    if (this.atMs !== undefined) this.atMs += 1000;
    return `${JSON.stringify(record)}\n`;
  }
}
