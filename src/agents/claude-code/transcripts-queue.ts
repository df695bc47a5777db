/** Prompts typed mid-turn, which many client versions record only as entries of a queue. */
import { type Fields, textOf } from "../fields";

const MAX_ENTRIES = 32;

export interface Entry {
  record: Fields;
  offsetBytes: number;
}

export class PromptQueue {
  private waiting: Entry[] = [];
  private delivered: { entry: Entry; removalOffsetBytes: number }[] = [];

  /** "dequeue" starts a turn, which gets a user record; "remove" hands the entry to the running turn. */
  apply(record: Fields, offsetBytes: number): void {
    if (record.operation === "enqueue") {
      if (this.waiting.length < MAX_ENTRIES) this.waiting.push({ record, offsetBytes });
    } else if (record.operation === "popAll") {
      this.waiting = [];
    } else {
      const entry = this.waiting.shift();
      // Clients that name what they remove also write it as an attachment.
      if (entry && record.operation === "remove" && !textOf(record.content)) {
        this.delivered.push({ entry, removalOffsetBytes: offsetBytes });
      }
    }
  }

  takeDelivered(): Entry[] {
    return this.delivered.splice(0).map(({ entry }) => entry);
  }

  clear(): void {
    this.waiting = [];
    this.delivered = [];
  }

  held(): number[] {
    return [
      ...this.waiting.map((entry) => entry.offsetBytes),
      ...this.delivered.flatMap(({ entry, removalOffsetBytes }) => [entry.offsetBytes, removalOffsetBytes]),
    ];
  }
}
