import type { ComponentChildren, VNode } from "preact";

import { counted } from "../../../base/wording";
import type { Reply } from "../frame/api";
import { useLoad, WHILE_TYPING } from "../frame/loading";
import { href, param } from "../frame/router";
import { TextFilter } from "../parts/filters";
import { Page, Pager, paging, pathTabs } from "../parts/page";
import { Await, Command, Empty, Notice } from "../parts/states";
import { When, WithCode } from "../parts/text";

export function NotesPage({ children }: { children: ComponentChildren }): VNode {
  const tabs = pathTabs({ Files: "/notes", Map: "/notes/map", Check: "/notes/check" });
  return (
    <Page title="Notes" lead="Your Markdown files. keepsake reads them and never changes them." tabs={tabs}>
      {children}
    </Page>
  );
}

export function NoteList(): VNode {
  const filter = param("filter");
  const notes = useLoad("GET /notes", { filter, ...paging() }, filter ? WHILE_TYPING : {});
  if (notes.data?.total === 0 && !notes.isLoading && !filter)
    return (
      <NotesPage>
        <NoNotes />
      </NotesPage>
    );
  return (
    <NotesPage>
      <div class="filters">
        <TextFilter name="filter" label="Filter by name" />
        {notes.data && <span class="count">{counted(notes.data.total, "note")}</span>}
      </div>
      <Await loaded={notes}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty icon="notes" title="No note has such a name">
              <a class="button" href={href("/", { q: filter, in: "notes" })}>
                Search their text
              </a>
            </Empty>
          ) : (
            <>
              <div class="rows">
                {items.map((note) => (
                  <NoteRow key={note.path} note={note} />
                ))}
              </div>
              <Pager total={total} />
            </>
          )
        }
      </Await>
    </NotesPage>
  );
}

export function NoteRow({ note }: { note: Reply<"GET /notes">["items"][number] }): VNode {
  return (
    <a class="row" href={href("/notes/file", { path: note.path })}>
      <span class="row-title">{note.title}</span>
      <span class="row-end">
        <When atMs={note.modifiedAtMs} />
      </span>
      {note.description && (
        <span class="excerpt">
          <WithCode text={note.description} />
        </span>
      )}
      <span class="facts">{note.name}</span>
    </a>
  );
}

export function NotesMap(): VNode {
  const map = useLoad("GET /notes/map", {});
  return (
    <NotesPage>
      <Await loaded={map}>
        {({ text, tokens, folders, injected }) => {
          if (folders.length === 0) return <NoNotes />;
          if (!text)
            return (
              <Empty icon="notes" title="There is nothing to map">
                <p>
                  The map tells of the notes that the agent does not load by itself. Add one to{" "}
                  <code>{folders[0]}</code>.
                </p>
              </Empty>
            );
          return (
            <>
              {!injected && (
                <Notice>
                  <p>
                    The model does not get this, because <code>inject.map</code> is off.
                  </p>
                </Notice>
              )}
              <section class="card">
                <header class="card-head">
                  <strong>As the model gets it when a session starts</strong>
                  <span class="count">about {counted(tokens, "token")}</span>
                </header>
                <pre class="verbatim">{text}</pre>
              </section>
            </>
          );
        }}
      </Await>
    </NotesPage>
  );
}

export function NoNotes(): VNode {
  return (
    <Empty icon="notes" title="This project has no notes">
      <p>
        Put Markdown files in this folder of the project. Without it, Claude Code's auto-memory folder is
        read.
      </p>
      <Command>.context/memory/</Command>
    </Empty>
  );
}
