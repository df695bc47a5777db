import type { VNode } from "preact";

import { useLoad } from "../frame/loading";
import { href } from "../frame/router";
import { useScope } from "../frame/scope";
import { MemoryRow } from "../memories/list";
import { Await } from "../parts/states";
import { NoSessions, SessionRow } from "../sessions/timeline";

/** What the search shows before anything is typed. */
export function Recent(): VNode {
  const { all } = useScope();
  const sessions = useLoad("GET /sessions", { all, limit: 5 });
  const memories = useLoad("GET /memories", { all, limit: 3 }).data?.items ?? [];
  return (
    <>
      <Await loaded={sessions}>
        {({ items }) =>
          items.length === 0 ? (
            <NoSessions />
          ) : (
            <section>
              <h2 class="section-title">
                Latest sessions<a href={href("/sessions")}>All sessions</a>
              </h2>
              <div class="rows">
                {items.map((session) => (
                  <SessionRow session={session} showsDay />
                ))}
              </div>
            </section>
          )
        }
      </Await>
      {memories.length > 0 && (
        <section>
          <h2 class="section-title">
            Latest memories<a href={href("/memories")}>All memories</a>
          </h2>
          <div class="rows">
            {memories.map((memory) => (
              <MemoryRow memory={memory} />
            ))}
          </div>
        </section>
      )}
    </>
  );
}
