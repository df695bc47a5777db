/** For agents that record a rewind as an event: which prompt the next one follows. */
import type { TranscriptPart } from "./agent";

const START = "start";
const KEPT_PROMPTS = 24;

export class PromptTrail {
  private readonly ids: string[];

  constructor(saved: string = START) {
    this.ids = saved.split(" ").filter(Boolean);
  }

  /** Notes a prompt, and gives the one that it follows. */
  add(id: string): string | undefined {
    const previous = this.ids.at(-1);
    if (this.ids.push(plain(id)) > KEPT_PROMPTS) this.ids.shift();
    return previous;
  }

  isAtStart(): boolean {
    return this.ids.at(-1) === START;
  }

  rewindBy(prompts: number): void {
    if (prompts >= 1) this.ids.splice(-prompts);
  }

  rewindWhile(isUndone: (id: string) => boolean): void {
    this.ids.splice(this.ids.findLastIndex((id) => !isUndone(id)) + 1);
  }

  rewindToBefore(id: string): void {
    const index = this.ids.indexOf(plain(id));
    if (index >= 0) this.ids.splice(index);
  }

  toString(): string {
    return this.ids.join(" ");
  }
}

/** Carries the trail from one read to the next, in front of the position. */
export function readWithTrail(
  position: string | undefined,
  read: (trail: PromptTrail, position: string | undefined) => TranscriptPart,
): TranscriptPart {
  const [saved, inner] = position?.split("|") ?? [];
  const trail = new PromptTrail(saved);
  const part = read(trail, inner);
  return { ...part, position: `${trail.toString()}|${part.position}` };
}

function plain(id: string): string {
  return id.slice(0, 64).replace(/[^\w-]/g, "_");
}
