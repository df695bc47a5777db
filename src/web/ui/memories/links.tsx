import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { LINK_TYPES, type LinkType } from "../../../base/memory";
import { act, announce, useTask } from "../frame/actions";
import { call } from "../frame/api";
import { reload } from "../frame/loading";
import { href } from "../frame/router";
import { Dialog } from "../parts/dialog";
import { Icon } from "../parts/icon";
import { Problem } from "../parts/states";
import type { Opened } from "./memory";
import { Picker } from "./picker";

const LINK_NAMES: Record<LinkType, Record<"out" | "in", string>> = {
  related: { out: "Related to", in: "Related to" },
  supersedes: { out: "Supersedes", in: "Superseded by" },
  derived_from: { out: "Derived from", in: "Source of" },
};

export function Links({ memory }: { memory: Opened }): VNode {
  const [isAdding, setAdding] = useState(false);
  return (
    <section aria-label="Links">
      <h2 class="section-title">
        Links
        {memory.status === "active" && (
          <button class="text-button" onClick={() => setAdding(true)}>
            Add a link
          </button>
        )}
      </h2>
      {memory.linked.length === 0 && (
        <p class="hint">Nothing is linked to this memory. Linked memories help each other to be found.</p>
      )}
      <div class="rows">
        {memory.linked.map(({ id, title, type, direction }) => (
          <div class="link-row" key={`${id} ${type} ${direction}`}>
            <span class="link-type" data-link={type}>
              {LINK_NAMES[type][direction]}
            </span>
            <a href={href(`/memories/${id}`)}>{title}</a>
            <button
              class="button quiet"
              aria-label={`Unlink ${title}`}
              title="Unlink"
              onClick={() =>
                act("Unlinked.", call("DELETE /links", { source: memory.id, target: id, link_type: type }))
              }
            >
              <Icon name="close" />
            </button>
          </div>
        ))}
      </div>
      {isAdding && <LinkDialog memory={memory} onClose={() => setAdding(false)} />}
    </section>
  );
}

function LinkDialog({ memory, onClose }: { memory: Opened; onClose: () => void }): VNode {
  const [type, setType] = useState<LinkType>("related");
  const task = useTask();
  async function link(target: string): Promise<void> {
    announce("Linked.", await call("POST /links", { source: memory.id, target, link_type: type }));
    onClose();
    reload();
  }
  return (
    <Dialog title="Add a link" onClose={onClose}>
      <div class="segments" role="group" aria-label="Type of link">
        {LINK_TYPES.map((each) => (
          <button aria-pressed={each === type} onClick={() => setType(each)}>
            {LINK_NAMES[each].out}
          </button>
        ))}
      </div>
      <Problem error={task.error} />
      <Picker near={memory} onPick={(target) => task.run(() => link(target))} />
    </Dialog>
  );
}
