/** Follows the records of one Codex transcript. */
import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart } from "../agent";
import { type Fields, fieldsOf, textOf } from "../fields";
import { parseRecord, type RecordReader } from "../lines";
import type { PromptTrail } from "../prompt-trail";
import type { Step } from "../steps";
import { ToolCalls } from "./transcripts-calls";
import { itemOf, itemSteps, summarySteps } from "./transcripts-items";

const HEAD_BYTES = 160;
/** Most bytes are the model's own copy of the conversation, and settings that each turn repeats. */
const UNREAD_LINE =
  /^[^{]*\{[^{]*"type":"(?:turn_context|world_state|response_item","payload":\{"type":"(?:message|reasoning))"/;

export class RolloutReader implements RecordReader {
  readonly facts: Pick<TranscriptPart, "cwd" | "scripted"> = {};
  /** A subagent's file is no session: its result reaches the parent's transcript. */
  isSubagent = false;
  private readonly transcript: Transcript;
  private readonly trail: PromptTrail;
  private readonly calls = new ToolCalls();
  private header?: { offsetBytes: number; branch?: string; hasItems: boolean; startedAtMs: number };
  private task?: { offsetBytes: number; id: string; startedAtMs: number };
  private reviewOffsetBytes?: number;

  constructor(transcript: Transcript, trail: PromptTrail) {
    this.transcript = transcript;
    this.trail = trail;
  }

  parse(line: Buffer): Fields | undefined {
    return UNREAD_LINE.test(line.toString("latin1", 0, HEAD_BYTES))
      ? undefined
      : parseRecord(line.toString());
  }

  take(record: Fields, offsetBytes: number): Turn[] {
    if (this.isSubagent) return [];
    const payload = fieldsOf(record.payload);
    const item = record.type === "event_msg" ? itemOf(payload) : undefined;
    const steps = item
      ? this.stepsOfItem(item, offsetBytes, record.ordinal)
      : this.otherSteps(record.type, payload, offsetBytes);
    return steps.map((step, index) => {
      const key = this.keyOf(step, textOf(item?.id) || textOf(payload.call_id), offsetBytes);
      return {
        ...step,
        key: index ? `${key}#${index}` : key,
        atMs: this.timeOf(record),
        branch: this.header?.branch,
      };
    });
  }

  held(): number[] {
    const offsets = [this.header?.offsetBytes, this.task?.offsetBytes, this.reviewOffsetBytes];
    return [...offsets.filter((offsetBytes) => offsetBytes !== undefined), ...this.calls.held()];
  }

  private stepsOfItem(item: Fields, offsetBytes: number, ordinal: unknown): Step[] {
    if (item.type === "EnteredReviewMode") this.reviewOffsetBytes = offsetBytes;
    if (item.type === "ExitedReviewMode") this.reviewOffsetBytes = undefined;
    if (item.type === "FileChange") this.calls.close(item.id);
    // A review is the goal of a session that opens with it, and elsewhere only a step of the work.
    if (item.type === "EnteredReviewMode" && !this.trail.isAtStart()) return [];
    if (item.type !== "UserMessage") return itemSteps(item);
    // During a review, Codex writes its own instructions as if the user had.
    if (this.reviewOffsetBytes !== undefined) return [];
    const follows = this.trail.add(String(typeof ordinal === "number" ? ordinal : offsetBytes));
    return itemSteps(item).map((step) => ({ ...step, follows }));
  }

  private otherSteps(type: unknown, payload: Fields, offsetBytes: number): Step[] {
    if (type === "response_item")
      return this.calls.take(payload, offsetBytes, this.header?.hasItems ?? false);
    if (type === "compacted") return summarySteps(textOf(payload.message));
    // A fork's copy of its parent brings a second header.
    if (type === "session_meta" && !this.header) this.takeHeader(payload, offsetBytes);
    if (type !== "event_msg") return [];

    switch (payload.type) {
      case "task_started":
        this.task = { offsetBytes, id: textOf(payload.turn_id), startedAtMs: startedAtMs(payload) };
        break;
      case "thread_rolled_back":
        if (typeof payload.num_turns === "number") this.trail.rewindBy(payload.num_turns);
        break;
      case "turn_aborted":
        this.reviewOffsetBytes = undefined;
        return payload.reason === "interrupted" ? [{ kind: "interrupt", text: "" }] : [];
    }
    return [];
  }

  private takeHeader(meta: Fields, offsetBytes: number): void {
    this.header = {
      offsetBytes,
      branch: textOf(fieldsOf(meta.git).branch) || undefined,
      hasItems: meta.history_mode === "paginated",
      startedAtMs: Date.parse(textOf(meta.timestamp)),
    };
    const source = fieldsOf(meta.source);
    this.isSubagent = meta.thread_source === "subagent" || "subagent" in source || "internal" in source;
    this.facts.cwd = textOf(meta.cwd) || undefined;
    this.facts.scripted = meta.source === "exec";
  }

  /** A fork copies records with their task, so a key that builds on the task is the same in both files. */
  private keyOf({ kind, text }: Step, id: string, offsetBytes: number): string {
    if (!this.task?.id) return `${this.transcript.sessionId}@${offsetBytes}`;
    return `${this.task.id}:${kind}:${id || Bun.hash(text).toString(36)}`;
  }

  /** Copied records are stamped with the time of the fork, which would carry them past a pause. */
  private timeOf(record: Fields): number {
    const { task, header } = this;
    if (task && header && task.startedAtMs + 1000 < header.startedAtMs)
      return Math.floor(task.startedAtMs) + 999;
    return Date.parse(textOf(record.timestamp)) || this.transcript.modifiedAtMs;
  }
}

function startedAtMs({ started_at: atS }: Fields): number {
  return typeof atS === "number" && atS > 0 ? atS * 1000 : Number.NaN;
}
