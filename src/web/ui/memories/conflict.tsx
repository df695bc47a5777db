import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Memory } from "../../../base/memory";
import { Notice } from "../parts/states";
import { type Text, TextDiff } from "./diff";

interface ConflictProps {
  stored: Memory;
  mine: Text;
  onKeepMine(): void;
  onTakeStored(): void;
}

export function Conflict({ stored, mine, onKeepMine, onTakeStored }: ConflictProps): VNode {
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current!.focus(), []);
  return (
    <section ref={section} class="stack conflict" role="alert" tabIndex={-1}>
      <Notice>
        <div>
          <strong>This memory changed while you were editing, so yours was not saved.</strong>
          <p>
            Choose one, or work what you need into your text below first. The history keeps the stored version
            either way.
          </p>
        </div>
      </Notice>
      <div class="pair">
        <div class="card padded stack">
          <h2 class="section-title">Stored now: version {stored.version}</h2>
          <TextDiff from={stored} to={mine} side="from" />
          <button type="button" class="button" onClick={onTakeStored}>
            Drop mine and edit this
          </button>
        </div>
        <div class="card padded stack">
          <h2 class="section-title">Yours</h2>
          <TextDiff from={stored} to={mine} side="to" />
          <button type="button" class="button primary" onClick={onKeepMine}>
            Save mine over it
          </button>
        </div>
      </div>
    </section>
  );
}
