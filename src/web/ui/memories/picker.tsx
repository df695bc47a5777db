import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { useLoad, WHILE_TYPING } from "../frame/loading";
import { Icon } from "../parts/icon";
import { Await } from "../parts/states";
import type { Opened } from "./memory";

const OFFERED = 6;

/** Chooses another memory of the same project. Until something is typed, it offers those most like `near`, then the latest. */
export function Picker({ near, onPick }: { near: Opened; onPick: (id: string) => void }): VNode {
  const [typed, setTyped] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current!.focus(), []);
  const query = typed.trim() || near.title;
  const found = useLoad(
    "GET /search",
    { query, typing: typed !== "", kinds: ["memories"], limit: OFFERED + 1, project: near.projectId },
    WHILE_TYPING,
  );
  const latest =
    useLoad("GET /memories", typed ? undefined : { limit: OFFERED + 1, project: near.projectId }).data
      ?.items ?? [];
  return (
    <div class="stack picker">
      <label class="text-filter">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          aria-label="Find a memory"
          placeholder="Find a memory"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <Await loaded={found}>
        {({ hits }) => {
          const unfound = latest.filter(({ id }) => !hits.some((hit) => id.startsWith(hit.id)));
          const others = [...hits, ...unfound.map(({ id, title, excerpt }) => ({ id, title, text: excerpt }))]
            .filter(({ id }) => !near.id.startsWith(id))
            .slice(0, OFFERED);
          if (others.length === 0)
            return <p class="remark">No other memory was found. Try words of its title.</p>;
          return (
            <div class="rows">
              {others.map(({ id, title, text }) => (
                <button key={id} class="row" onClick={() => onPick(id)}>
                  <span class="row-title">{title}</span>
                  <span class="excerpt">{text}</span>
                </button>
              ))}
            </div>
          );
        }}
      </Await>
    </div>
  );
}
