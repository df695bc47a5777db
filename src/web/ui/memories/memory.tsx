import type { VNode } from "preact";

import { shortId } from "../../../base/memory";
import { counted } from "../../../base/wording";
import { act } from "../frame/actions";
import { call, type Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { href } from "../frame/router";
import { ForgetButton } from "../parts/forget";
import { Icon } from "../parts/icon";
import { Page } from "../parts/page";
import { Prose } from "../parts/prose";
import { Waiting } from "../parts/states";
import { Labels, When } from "../parts/text";
import { Links } from "./links";
import { MEMORIES } from "./list";

export type Opened = Reply<"GET /memories/:mnemonic">;

export const AUTHORS: Record<Opened["author"], string> = {
  person: "A person",
  model: "An agent",
  imported: "An import",
};

export function MemoryView({ id }: { id: string }): VNode {
  const { data: memory, error } = useLoad("GET /memories/:mnemonic", { mnemonic: id });
  if (!memory || error) return <Waiting error={error} back={MEMORIES} />;
  return (
    <Page
      title={memory.title}
      back={MEMORIES}
      lead={
        <span class="facts">
          <span class="badge">{memory.scope}</span>
          {memory.pinned && (
            <span class="badge" data-tone="ok">
              <Icon name="pin" />
              pinned
            </span>
          )}
          <Labels labels={memory.labels} />
          {memory.tags.map((tag) => (
            <a class="tag" href={href("/memories", { tag })}>
              {tag}
            </a>
          ))}
        </span>
      }
    >
      <Toolbar memory={memory} />
      <div class="with-side">
        <div class="stack">
          <article class="card padded">
            <Prose html={memory.html} />
          </article>
          <Links memory={memory} />
        </div>
        <Details memory={memory} />
      </div>
    </Page>
  );
}

function Toolbar({ memory }: { memory: Opened }): VNode {
  const { id: mnemonic, pinned } = memory;
  const isActive = memory.status === "active";
  const archive = (): Promise<void> =>
    act(
      isActive ? "Archived." : "Brought back.",
      call("POST /memories/:mnemonic/archive", { mnemonic, restore: !isActive }),
    );
  const pin = (): Promise<void> =>
    act(
      pinned ? "Unpinned." : "Pinned: every session starts with it.",
      call("POST /memories/:mnemonic/pin", { mnemonic, pinned: !pinned }),
    );
  return (
    <div class="actions toolbar">
      {isActive && (
        <>
          <a class="button primary" data-key="e" href={href(`/memories/${mnemonic}/edit`)}>
            <Icon name="edit" />
            Edit
          </a>
          <button class="button" onClick={pin}>
            <Icon name="pin" />
            {pinned ? "Unpin" : "Pin"}
          </button>
          <a class="button" href={href(`/memories/${mnemonic}/merge`)}>
            <Icon name="merge" />
            Merge
          </a>
        </>
      )}
      <a class="button" href={href(`/memories/${mnemonic}/history`)}>
        <Icon name="history" />
        History
      </a>
      <span class="spacer" />
      <button class="button" onClick={archive}>
        <Icon name="archive" />
        {isActive ? "Archive" : "Bring back"}
      </button>
      <ForgetButton id={mnemonic} verb="Delete" what="memory" listPath="/memories" />
    </div>
  );
}

function Details({ memory }: { memory: Opened }): VNode {
  const rate = (useful: boolean): Promise<void> =>
    act(
      useful ? "Rated useful." : "Rated not useful.",
      call("POST /memories/:mnemonic/rate", { mnemonic: memory.id, useful }),
    );
  return (
    <aside>
      <dl class="details">
        <dt>Was it useful?</dt>
        <dd class="actions">
          <button class="button" aria-label="Useful" title="Useful" onClick={() => rate(true)}>
            <Icon name="useful" />
            {memory.usefulCount}
          </button>
          <button class="button" aria-label="Not useful" title="Not useful" onClick={() => rate(false)}>
            <Icon name="useless" />
            {memory.notUsefulCount}
          </button>
        </dd>
        {memory.aliases.length > 0 && <dt>Also known as</dt>}
        {memory.aliases.map((alias) => (
          <dd>{alias}</dd>
        ))}
        {memory.mayShare && memory.status === "active" && <Sharing memory={memory} />}
        <dt>Written by</dt>
        <dd>{AUTHORS[memory.author]}</dd>
        <dt>Created</dt>
        <dd>
          <When atMs={memory.createdAtMs} />
        </dd>
        <dt>Changed</dt>
        <dd>
          <When atMs={memory.updatedAtMs} />, version {memory.version}
        </dd>
        <dt>Recalled</dt>
        <dd>{memory.recallCount > 0 ? counted(memory.recallCount, "time") : "Not yet"}</dd>
        <dt>Id</dt>
        <dd>
          <code title={memory.id}>{shortId(memory)}</code>
        </dd>
      </dl>
    </aside>
  );
}

const SHARED_STATES: Partial<Record<NonNullable<Opened["sharedState"]>, string>> = {
  shared: "Shared through the repository",
  "edited here": "Shared, but its file lacks the latest change",
  "not in this checkout": "Shared, but this checkout lacks its file",
  "unshared here": "Yours alone, but this checkout still has its file",
};

function Sharing({ memory: { id: mnemonic, team, sharedState } }: { memory: Opened }): VNode {
  const share = (): Promise<void> =>
    act(
      "Its file is written into the repository. Commit it.",
      call("POST /memories/:mnemonic/share", { mnemonic }),
    );
  const unshare = (): Promise<void> =>
    act(
      "Its file is deleted, and the memory stays yours. Commit that.",
      call("DELETE /memories/:mnemonic/share", { mnemonic }),
    );
  return (
    <>
      <dt>Team</dt>
      <dd>{sharedState ? SHARED_STATES[sharedState] : "Only you have it"}</dd>
      <dd class="actions">
        {sharedState !== "shared" && (
          <button class="text-button" onClick={share}>
            {team ? "Write its file" : "Share with the team"}
          </button>
        )}
        {team && (
          <button class="text-button" onClick={unshare}>
            Stop sharing
          </button>
        )}
      </dd>
    </>
  );
}
