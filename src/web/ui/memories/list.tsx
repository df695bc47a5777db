import type { VNode } from "preact";

import { counted } from "../../../base/wording";
import type { Input, Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { href, param } from "../frame/router";
import { useScope } from "../frame/scope";
import { type Option, SegmentFilter, SelectFilter, tagOptions } from "../parts/filters";
import { Icon } from "../parts/icon";
import { Page, Pager, paging, pathTabs, type Tab } from "../parts/page";
import { Await, Command, Empty } from "../parts/states";
import { Labels, When } from "../parts/text";

export const MEMORIES = { name: "Memories", path: "/memories" };

const SHOWN: Option[] = [
  ["", "Active"],
  ["pinned", "Pinned"],
  ["team", "The team's"],
  ["archived", "Archived"],
];
const ORDERS: Option[] = [
  ["", "Last changed"],
  ["created", "Newest"],
  ["title", "By title"],
  ["rating", "Best rated"],
];
const TAGS_SHOWN = 5;

export function memoryTabs(): Tab[] {
  return pathTabs({ "All memories": "/memories", "To review": "/memories/review" });
}

export function NewMemoryButton(): VNode {
  return (
    <a class="button primary" href={href("/memories/new")}>
      <Icon name="plus" />
      New memory
    </a>
  );
}

export function MemoryList(): VNode {
  const { all } = useScope();
  const [shown, tag] = [param("show"), param("tag")];
  const memories = useLoad("GET /memories", {
    all,
    tags: tag ? [tag] : [],
    archived: shown === "archived",
    pinned: shown === "pinned" || undefined,
    team: shown === "team" || undefined,
    sort: param("sort") as Input<"GET /memories">["sort"],
    ...paging(),
  });
  const tags = useLoad("GET /tags", { all }).data;
  return (
    <Page
      title="Memories"
      lead="Facts that you, your team or an agent stored on purpose."
      tabs={memoryTabs()}
      actions={
        <>
          <a class="button" href={href("/", { in: "memories" })}>
            <Icon name="search" />
            Search
          </a>
          <NewMemoryButton />
        </>
      }
    >
      <div class="filters">
        <SegmentFilter name="show" label="Show" options={SHOWN} />
        {(tag || Boolean(tags?.length)) && <SelectFilter name="tag" label="Tag" options={tagOptions(tags)} />}
        <SelectFilter name="sort" label="Order" options={ORDERS} />
        {memories.data && <span class="count">{counted(memories.data.total, "memory", "memories")}</span>}
      </div>
      <Await loaded={memories}>
        {({ items, total }) =>
          total === 0 ? (
            <NoMemories shown={shown} isTagged={Boolean(tag)} />
          ) : (
            <>
              <div class="rows">
                {items.map((memory) => (
                  <MemoryRow key={memory.id} memory={memory} />
                ))}
              </div>
              <Pager total={total} />
            </>
          )
        }
      </Await>
    </Page>
  );
}

export function MemoryRow({ memory }: { memory: Reply<"GET /memories">["items"][number] }): VNode {
  const { all } = useScope();
  return (
    <a class="row" href={href(`/memories/${memory.id}`)}>
      <span class="row-title">{memory.title}</span>
      <span class="row-end">
        <When atMs={memory.updatedAtMs} />
      </span>
      <span class="excerpt">{memory.excerpt}</span>
      <span class="facts">
        {memory.pinned && (
          <span class="badge" data-tone="ok">
            <Icon name="pin" />
            pinned
          </span>
        )}
        {(all || memory.scope === "global") && <span class="badge">{memory.scope}</span>}
        <Labels labels={memory.labels} />
        {memory.tags.slice(0, TAGS_SHOWN).map((tag) => (
          <span class="tag">{tag}</span>
        ))}
        {memory.linkCount > 0 && (
          <span>
            <Icon name="link" />
            {counted(memory.linkCount, "link")}
          </span>
        )}
      </span>
    </a>
  );
}

function NoMemories({ shown, isTagged }: { shown?: string; isTagged: boolean }): VNode {
  if (shown === "team" && !isTagged) {
    return (
      <Empty icon="memories" title="The team shares no memories here">
        <p>They travel as files in the repository. Turn that on, and then share a memory from its page.</p>
        <Command>keepsake team on</Command>
      </Empty>
    );
  }
  if (shown || isTagged) {
    return (
      <Empty icon="memories" title="No memory fits these filters">
        <a class="button" href={href("/memories")}>
          Show all memories
        </a>
      </Empty>
    );
  }
  return (
    <Empty icon="memories" title="No memories yet">
      <p>Tell your agent to remember something, or write the first one yourself.</p>
      <a class="button" href={href("/memories/new")}>
        Write a memory
      </a>
    </Empty>
  );
}
