/** Follows the records of one Gemini CLI transcript, where a message is written again each time it grows. */
import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart } from "../agent";
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import type { RecordReader } from "../lines";
import type { PromptTrail } from "../prompt-trail";
import type { Step } from "../steps";
import { isScripted, typedPart } from "./text";
import { callSteps } from "./transcripts-tools";

const SNAPSHOT_OPENING = "<state_snapshot>";
/** The client puts these in the model's mouth, to keep the turns alternating. */
const PLACEHOLDER =
  /^\[(?:The previous response was interrupted|Continuing from previous AI thoughts)[^\]]*\]$/;

export class ChatReader implements RecordReader {
  readonly facts: Pick<TranscriptPart, "scripted"> = {};
  private readonly transcript: Transcript;
  private readonly trail: PromptTrail;
  /** The model's latest message, and the turns that its earlier copies gave. */
  private latest?: { id: string; offsetBytes: number; keys: Set<string> };
  /** Compression writes a snapshot, then a canned reply and the messages that it kept, under new ids. */
  private snapshotOffsetBytes?: number;

  constructor(transcript: Transcript, trail: PromptTrail) {
    this.transcript = transcript;
    this.trail = trail;
  }

  take(record: Fields, offsetBytes: number): Turn[] {
    const id = textOf(record.id);
    if (!id) {
      this.snapshotOffsetBytes = undefined;
      if (record.$rewindTo) this.trail.rewindToBefore(textOf(record.$rewindTo));
      return [];
    }
    if (this.snapshotOffsetBytes !== undefined) return [];
    if (record.type === "gemini") return this.modelTurns(id, record, offsetBytes);
    if (record.type === "user") return this.turns(id, record, this.userSteps(id, record, offsetBytes));
    const isCancel = record.type === "info" && record.content === "Request cancelled.";
    return isCancel ? this.turns(id, record, [{ kind: "interrupt", text: "" }]) : [];
  }

  held(): number[] {
    return [this.latest?.offsetBytes, this.snapshotOffsetBytes].filter((offset) => offset !== undefined);
  }

  private userSteps(id: string, record: Fields, offsetBytes: number): Step[] {
    if (listOf(record.content).some((part) => part.functionResponse)) return [];
    const text = textsOf(record.displayContent) || textsOf(record.content);
    const snapshotAt = text.indexOf(SNAPSHOT_OPENING);
    const snapshotEnd = text.lastIndexOf("</state_snapshot>");
    if (snapshotAt >= 0 && snapshotEnd > snapshotAt && !record.displayContent) {
      this.snapshotOffsetBytes = offsetBytes;
      return [
        { kind: "summary", text: untagged(text.slice(snapshotAt + SNAPSHOT_OPENING.length, snapshotEnd)) },
      ];
    }
    const prompt = typedPart(text);
    if (!prompt) return [];
    this.facts.scripted = isScripted(text);
    return [{ kind: "prompt", text: prompt, follows: this.trail.add(id) }];
  }

  private modelTurns(id: string, record: Fields, offsetBytes: number): Turn[] {
    const text = textsOf(record.content).trim();
    const turns = [
      ...this.turns(id, record, text && !PLACEHOLDER.test(text) ? [{ kind: "reply", text }] : []),
      ...listOf(record.toolCalls).flatMap((call) =>
        this.turns(`${id}:${textOf(call.id)}`, call.timestamp ? call : record, callSteps(call)),
      ),
    ];
    const given = this.latest?.id === id ? this.latest.keys : undefined;
    this.latest = { id, offsetBytes, keys: new Set(turns.map(({ key }) => key)) };
    return turns.filter(({ key }) => !given?.has(key));
  }

  private turns(key: string, { timestamp }: Fields, steps: Step[]): Turn[] {
    const atMs = Date.parse(textOf(timestamp)) || this.transcript.modifiedAtMs;
    return steps.map((step, index) => ({ ...step, key: index ? `${key}#${index}` : key, atMs }));
  }
}

function textsOf(content: unknown): string {
  if (typeof content === "string") return content;
  const parts = Array.isArray(content) ? content.map(fieldsOf) : [];
  return parts.map((part) => (part.thought ? "" : textOf(part.text))).join("");
}

/** A snapshot's sections, such as `<overall_goal>`, as Markdown headings. */
function untagged(snapshot: string): string {
  return snapshot
    .replace(/^[ \t]{0,16}<(\w{1,40})>/gm, (_tag, name: string) => `## ${name.replaceAll("_", " ")}\n`)
    .replace(/<\/\w{1,40}>$/gm, "")
    .replace(/^[ \t]+/gm, "")
    .trim();
}
