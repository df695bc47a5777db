import DOMPurify from "dompurify";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { href } from "../frame/router";

const MARKDOWN_ONLY = {
  ALLOWED_TAGS:
    "p br hr h1 h2 h3 h4 h5 h6 strong em del code pre blockquote ul ol li a table thead tbody tr th td input".split(
      " ",
    ),
  ALLOWED_ATTR: ["href", "start", "align", "type", "checked", "disabled", "data-note"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
} as const satisfies Parameters<typeof DOMPurify.sanitize>[1];

const LONG_CHARS = 1400;
const LONG_LINES = 24;

/** Markdown that the server has turned into HTML. */
export function Prose({ html }: { html: string }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const content = DOMPurify.sanitize(html, MARKDOWN_ONLY)!;
    content.querySelectorAll("a").forEach(aim);
    holder.current!.replaceChildren(content);
  }, [html]);
  return <div class="prose" ref={holder} />;
}

/** A link leads to another note or out to the web, and otherwise nowhere. */
function aim(link: HTMLAnchorElement): void {
  const { note } = link.dataset;
  if (note) link.href = href("/notes/file", { path: decodeURIComponent(note) });
  else if (/^https?:\/\//i.test(link.getAttribute("href") ?? "")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  } else link.removeAttribute("href");
}

/** Shows only the start of a long text until it is asked for. */
export function Folded({
  text,
  isOpen,
  children,
}: {
  text: string;
  isOpen?: boolean;
  children: ComponentChildren;
}): VNode {
  const [choice, setChoice] = useState<boolean>();
  const isLong = text.length > LONG_CHARS || text.split("\n").length > LONG_LINES;
  const showsAll = choice ?? isOpen ?? false;
  return (
    <>
      <div class="folded" data-folded={isLong && !showsAll}>
        {children}
      </div>
      {isLong && (
        <button class="text-button" aria-expanded={showsAll} onClick={() => setChoice(!showsAll)}>
          {showsAll ? "Show less" : "Show all"}
        </button>
      )}
    </>
  );
}
