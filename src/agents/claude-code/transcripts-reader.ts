/** Follows the records of one Claude Code transcript. */
import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart } from "../agent";
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { parseRecord, type RecordReader } from "../lines";
import { commandSteps, type Step } from "../steps";
import { type Entry, PromptQueue } from "./transcripts-queue";
import { summaryStep, tagged, textsOf, userSteps } from "./transcripts-text";
import { isRemembered, resultSteps } from "./transcripts-tools";

const MAX_OPEN_CALLS = 64;
const SHORT_LINE_BYTES = 2048;
const HEAD_BYTES = 600;
/** A record's own type, where no nested object comes before it. */
const LEADING_TYPE = /^\{[^{]*?"type":"([\w-]+)"/;
const READ_TYPES = new Set([
  "user",
  "assistant",
  "attachment",
  "queue-operation",
  "ai-title",
  "custom-title",
]);
const LEADING_RESULT = /"content":\[\{"tool_use_id":"([\w-]+)"/;
const NEXT_BLOCK = Buffer.from('},{"');
const IS_ERROR = Buffer.from('"is_error":true');
const RESULT_COPY = Buffer.from(',"toolUseResult":');

export class TranscriptReader implements RecordReader {
  readonly facts: Pick<TranscriptPart, "cwd" | "title" | "scripted"> = {};
  private readonly transcript: Transcript;
  private readonly openCalls = new Map<unknown, Entry & { block: Fields }>();
  private readonly queue = new PromptQueue();
  /** A `!` command, whose output is the next user record. */
  private typedCommand?: { command: string; offsetBytes: number };
  private customTitleOffsetBytes?: number;

  constructor(transcript: Transcript) {
    this.transcript = transcript;
  }

  /** Most bytes are progress records, and second copies of tool results with whole files in them. */
  parse(line: Buffer): Fields | undefined {
    if (line.length <= SHORT_LINE_BYTES) return parseRecord(line.toString());
    const type = LEADING_TYPE.exec(line.toString("latin1", 0, HEAD_BYTES))?.[1];
    if (type && !READ_TYPES.has(type)) return undefined;

    const copyAt = type === "user" && !this.awaitsAnswers() ? line.indexOf(RESULT_COPY) : -1;
    if (copyAt > 0) {
      if (this.isIdleResult(line.subarray(0, copyAt))) return undefined;
      try {
        const record = parseRecord(`${line.toString("utf8", 0, copyAt)}}`);
        if (record.message && record.uuid && record.timestamp) return record;
      } catch {
        // The field belonged to a nested object.
      }
    }
    return parseRecord(line.toString());
  }

  take(record: Fields, offsetBytes: number): Turn[] {
    if (record.isSidechain === true) return [];
    this.facts.cwd ??= textOf(record.cwd) || undefined;
    const entry = { record, offsetBytes };
    switch (record.type) {
      case "assistant":
        return [...this.deliveredTurns(record), ...this.turns(entry, this.assistantSteps(entry))];
      case "user":
        return this.userTurns(entry);
      case "attachment":
        return this.turns(entry, this.attachmentSteps(fieldsOf(record.attachment)));
      case "queue-operation":
        this.queue.apply(record, offsetBytes);
        break;
      case "custom-title":
        this.facts.title = textOf(record.customTitle) || undefined;
        this.customTitleOffsetBytes = offsetBytes;
        break;
      case "ai-title":
        if (this.customTitleOffsetBytes === undefined) this.facts.title = textOf(record.aiTitle) || undefined;
    }
    return [];
  }

  held(): number[] {
    const calls = [...this.openCalls.values()].map((call) => call.offsetBytes);
    const offsets = [
      ...calls,
      ...this.queue.held(),
      this.typedCommand?.offsetBytes,
      this.customTitleOffsetBytes,
    ];
    return offsets.filter((offsetBytes) => offsetBytes !== undefined);
  }

  /** The lone, successful result of a tool that is not remembered. Quotes inside strings are escaped, so none match. */
  private isIdleResult(start: Buffer): boolean {
    const id = LEADING_RESULT.exec(start.toString("latin1", 0, HEAD_BYTES))?.[1];
    return (
      id !== undefined && !this.openCalls.has(id) && !start.includes(NEXT_BLOCK) && !start.includes(IS_ERROR)
    );
  }

  private awaitsAnswers(): boolean {
    return this.openCalls.values().some((call) => call.block.name === "AskUserQuestion");
  }

  private assistantSteps(entry: Entry): Step[] {
    const message = fieldsOf(entry.record.message);
    if (message.model === "<synthetic>" || entry.record.isApiErrorMessage === true) return [];
    for (const block of listOf(message.content)) {
      if (block.type === "tool_use" && isRemembered(block)) this.openCalls.set(block.id, { ...entry, block });
      if (this.openCalls.size > MAX_OPEN_CALLS) this.openCalls.delete(this.openCalls.keys().next().value);
    }
    const text = textsOf(message.content).join("\n\n").trim();
    return text && text !== "(no content)" ? [{ kind: "reply", text }] : [];
  }

  private userTurns(entry: Entry): Turn[] {
    const { record } = entry;
    const { content } = fieldsOf(record.message);
    const texts = textsOf(content);
    if (record.isCompactSummary === true) return this.turns(entry, [summaryStep(texts.join("\n"))]);
    if (record.isMeta === true) return [];

    const results = listOf(content).filter((block) => block.type === "tool_result");
    if (results.length > 0) return this.resultTurns(entry, results, texts);

    const [first = ""] = texts;
    const { typedCommand } = this;
    this.typedCommand = undefined;
    if (first.startsWith("<bash-input>")) {
      this.typedCommand = { command: tagged(first, "bash-input"), offsetBytes: entry.offsetBytes };
      return [];
    }
    if (typedCommand && first.startsWith("<bash-std")) {
      const output = `${tagged(first, "bash-stdout")}\n${tagged(first, "bash-stderr")}`.trim();
      return this.turns(entry, commandSteps(typedCommand.command, output, undefined));
    }

    const steps = spokenSteps(texts, record.origin);
    const opening = steps.find((step) => step.kind === "prompt" || step.kind === "plan");
    if (opening) {
      opening.follows = textOf(record.parentUuid) || undefined;
      this.facts.scripted = isScripted(record);
      // A new turn begins, so whatever a killed client left open will never be answered.
      this.openCalls.clear();
      this.queue.clear();
    }
    return this.turns(entry, steps);
  }

  private resultTurns(entry: Entry, results: Fields[], texts: string[]): Turn[] {
    let branch: unknown;
    const steps = results.flatMap((block) => {
      const call = this.openCalls.get(block.tool_use_id);
      this.openCalls.delete(block.tool_use_id);
      branch ??= call?.record.gitBranch;
      return resultSteps(call?.block, block, entry.record.toolUseResult);
    });
    // Some clients put a notice beside a result, and others what the user said in allowing the call.
    const said = userSteps(texts.filter((text) => text !== "Tool loaded."));
    return this.turns(entry, [...steps, ...said], entry.record.gitBranch ?? branch);
  }

  private attachmentSteps(attachment: Fields): Step[] {
    if (attachment.type !== "queued_command") return [];
    this.queue.takeDelivered();
    return attachment.isMeta === true ? [] : spokenSteps(textsOf(attachment.prompt), attachment.origin);
  }

  private deliveredTurns(reply: Fields): Turn[] {
    return this.queue.takeDelivered().flatMap((entry) => {
      const steps = userSteps(textsOf(entry.record.content));
      return this.turns(
        entry,
        steps.filter((step) => !step.text.startsWith("/")),
        reply.gitBranch,
      );
    });
  }

  private turns({ record, offsetBytes }: Entry, steps: Step[], branch: unknown = record.gitBranch): Turn[] {
    if (steps.length === 0) return [];
    const key = textOf(record.uuid) || `${this.transcript.sessionId}@${offsetBytes}`;
    const atMs = Date.parse(textOf(record.timestamp)) || Math.floor(this.transcript.modifiedAtMs);
    const name = branch === "HEAD" ? "" : textOf(branch);
    return steps.map((step, index) => ({
      ...step,
      key: index ? `${key}#${index}` : key,
      atMs,
      branch: name || undefined,
      cwd: textOf(record.cwd) || undefined,
    }));
  }
}

/** Old clients name no origin. Where one is named, only a human's text is a prompt. */
function spokenSteps(texts: string[], origin: unknown): Step[] {
  const { kind = "human" } = fieldsOf(origin);
  return userSteps(texts).filter((step) => kind === "human" || step.kind !== "prompt");
}

/** Editors and desktop apps drive the client through its SDK too, but under entry points of their own. */
function isScripted(record: Fields): boolean {
  const entrypoint = textOf(record.entrypoint);
  return entrypoint ? entrypoint.startsWith("sdk-") : record.promptSource === "sdk";
}
