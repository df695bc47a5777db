import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { useLoad } from "../frame/loading";
import { param } from "../frame/router";
import { Page } from "../parts/page";
import { Prose } from "../parts/prose";
import { Waiting } from "../parts/states";
import { When, WithCode } from "../parts/text";
import { NoteRow } from "./list";

const NOTES = { name: "Notes", path: "/notes" };

export function NoteView(): VNode {
  const [path = "", heading] = [param("path"), param("heading")];
  const { data: note, error } = useLoad("GET /note", { path });
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    const headings = [...(article.current?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [])];
    const wanted = headings.find(
      ({ textContent }) => heading && lettersOf(textContent) === lettersOf(heading),
    );
    if (wanted && wanted !== headings[0]) wanted.scrollIntoView();
  }, [note?.path, heading]);
  if (!note || error) return <Waiting error={error} back={NOTES} />;
  return (
    <Page
      title={note.title}
      back={NOTES}
      lead={
        <span class="facts">
          <span title={note.path}>{note.name}</span>
          <When atMs={note.modifiedAtMs} />
        </span>
      }
    >
      {note.description && (
        <p class="lead">
          <WithCode text={note.description} />
        </p>
      )}
      <article ref={article} class="card padded">
        <Prose html={note.html} />
      </article>
      {note.linkedFrom.length > 0 && (
        <section aria-label="Linked from">
          <h2 class="section-title">Linked from</h2>
          <div class="rows">
            {note.linkedFrom.map((other) => (
              <NoteRow key={other.path} note={other} />
            ))}
          </div>
        </section>
      )}
    </Page>
  );
}

/** A heading is the same with and without its Markdown. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
