import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { LIMITS } from "../../../base/limits";
import type { Memory } from "../../../base/memory";
import { GLOBAL_OWNER } from "../../../base/passage";
import type { Outcome } from "../../protocol";
import { announce, useTask } from "../frame/actions";
import { call } from "../frame/api";
import { reload, useLoad } from "../frame/loading";
import { go, href, unsaved } from "../frame/router";
import { useScope } from "../frame/scope";
import { Page } from "../parts/page";
import { Problem, Waiting } from "../parts/states";
import { Conflict } from "./conflict";
import type { Text } from "./diff";
import { MEMORIES } from "./list";
import { NamesField } from "./names-field";

interface Draft extends Text {
  global: boolean;
}

interface Saved extends Outcome {
  id: string;
  told: string;
}

const MASKED = "A secret or private text in it was masked.";
const BLANK: Draft = { title: "", content: "", tags: [], aliases: [], global: false };

export function NewMemory(): VNode {
  const { project } = useScope();
  async function create({ title, content, tags, global }: Draft): Promise<Saved> {
    const { memory, change, redacted, duplicates } = await call("POST /memories", {
      mnemonic: title,
      content,
      tags,
      global,
    });
    const remarks = [
      redacted && MASKED,
      duplicates[0] && `It says much the same as “${duplicates[0].title}”.`,
    ];
    return { id: memory.id, change, told: ["Remembered.", ...remarks.filter(Boolean)].join(" ") };
  }
  return (
    <Page title="New memory" lead={`One fact that agents should know in ${project.name}.`} back={MEMORIES}>
      <Editor save={create} />
    </Page>
  );
}

export function EditMemory({ id }: { id: string }): VNode {
  const { data, error, isLoading } = useLoad("GET /memories/:mnemonic", { mnemonic: id });
  // The edit stays based on what was first shown, whatever is loaded later.
  const opened = useRef<typeof data>(undefined);
  const memory = (opened.current ??= isLoading ? undefined : data);
  if (!memory) return <Waiting error={error} back={MEMORIES} />;

  async function change({ title, global, ...text }: Draft, base?: Memory): Promise<Saved> {
    const moved = global === draftOf(base!).global ? undefined : global;
    const outcome = await call("PATCH /memories/:mnemonic", {
      ...text,
      mnemonic: base!.id,
      new_mnemonic: title,
      global: moved,
      version: base!.version,
    });
    const told = outcome.change ? "Saved." : "Nothing was changed.";
    return { ...outcome, id: base!.id, told: outcome.redacted ? `${told} ${MASKED}` : told };
  }
  return (
    <Page title="Edit memory" back={{ name: memory.title, path: `/memories/${memory.id}` }}>
      <Editor memory={memory} save={change} />
    </Page>
  );
}

function Editor({
  memory,
  save,
}: {
  memory?: Memory;
  save: (draft: Draft, base?: Memory) => Promise<Saved>;
}): VNode {
  const [base, setBase] = useState(memory);
  const [draft, setDraft] = useState(draftOf(memory));
  const task = useTask();
  const form = useRef<HTMLFormElement>(null);
  const tags = useLoad("GET /tags", {}).data ?? [];
  const amend = (changes: Partial<Draft>): void => setDraft((now) => ({ ...now, ...changes }));

  useLayoutEffect(() => {
    const field = form.current!.querySelector(memory ? "textarea" : "input")!;
    field.setSelectionRange(0, 0);
    field.focus();
  }, []);
  useEffect(() => {
    unsaved.is = JSON.stringify(draft) !== JSON.stringify(draftOf(base));
    return () => void (unsaved.is = false);
  }, [draft, base]);

  const submit = (basedOn = base): Promise<void> =>
    task.run(async () => {
      const { id, told, ...outcome } = await save(draft, basedOn);
      unsaved.is = false;
      announce(told, outcome);
      go(href(`/memories/${id}`), "replace");
      reload();
    });
  function onKeyDown(event: KeyboardEvent): void {
    // After the redraw, which takes in a tag that the same key has just added.
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      setTimeout(() => form.current?.requestSubmit());
  }

  const current = task.error?.current;
  const isStale = current && current.version !== base?.version;
  return (
    <form
      ref={form}
      class="stack"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      {isStale && (
        <Conflict
          stored={current}
          mine={draft}
          onKeepMine={() => submit(current)}
          onTakeStored={() => {
            setBase(current);
            setDraft(draftOf(current));
          }}
        />
      )}
      <label class="field">
        <span>Title</span>
        <input
          required
          maxLength={LIMITS.titleChars}
          placeholder="A few words that you would search for"
          value={draft.title}
          onInput={(event) => amend({ title: event.currentTarget.value })}
        />
      </label>
      <label class="field">
        <span>Content</span>
        <textarea
          required={base?.content !== ""}
          rows={8}
          placeholder="The fact, and why it holds. Markdown works."
          value={draft.content}
          onInput={(event) => amend({ content: event.currentTarget.value })}
        />
      </label>
      <NamesField
        label="Tags"
        hint="They group memories, and narrow a search."
        names={draft.tags}
        offered={tags.map(({ tag }) => tag)}
        onChange={(tags) => amend({ tags })}
      />
      {memory && (
        <NamesField
          label="Aliases"
          hint="Other titles that find this memory."
          names={draft.aliases}
          onChange={(aliases) => amend({ aliases })}
        />
      )}
      <label class="choice">
        <input
          type="checkbox"
          checked={draft.global}
          onChange={(event) => amend({ global: event.currentTarget.checked })}
        />
        Global: agents see it in every project
      </label>
      {!current && <Problem error={task.error} />}
      <div class="actions">
        <button class="button primary" disabled={task.isBusy}>
          Save
        </button>
        <a class="button" href={href(memory ? `/memories/${memory.id}` : "/memories")}>
          Cancel
        </a>
        <span class="hint">
          <kbd>Ctrl</kbd> <kbd>Enter</kbd> saves
        </span>
      </div>
    </form>
  );
}

function draftOf(memory: Memory | undefined): Draft {
  if (!memory) return BLANK;
  const { title, content, tags, aliases, ownerId } = memory;
  return { title, content, tags, aliases, global: ownerId === GLOBAL_OWNER };
}
