/** Stored Markdown as HTML, with any HTML in it left as text. The page sanitises the result once more. */

import { unescape } from "node:querystring";

import { oneLine } from "../base/wording";
import type { Link } from "../markdown/links";

const OPTIONS = { noHtmlBlocks: true, noHtmlSpans: true, autolinks: { url: true } };

/** Gives the path of the note that a link leads to. */
export type FindNote = (link: Pick<Link, "kind" | "target">) => string | undefined;

export function renderMarkdown(text: string, findNote?: FindNote): string {
  const html = Bun.markdown
    .html(text, { ...OPTIONS, wikiLinks: findNote !== undefined })
    // An image would be fetched from wherever the text says.
    .replace(/<img src="([^"]*)" alt="([^"]*)"[^>]*>/g, '<a href="$1">[image: $2]</a>');
  return findNote ? linkNotes(html, findNote) : html;
}

/** The start of it on one line, without the marks. */
export function excerptOf(markdown: string, maxChars: number): string {
  const block = (text: string): string => ` ${text} `;
  const blocks = {
    heading: (text: string) => ` ${text.replace(/:$/, "")}: `,
    paragraph: block,
    code: block,
    listItem: block,
    th: block,
    td: block,
  };
  return oneLine(Bun.markdown.render(markdown.slice(0, 3 * maxChars), blocks, OPTIONS), maxChars);
}

function linkNotes(html: string, findNote: FindNote): string {
  const point = (element: HTMLRewriterTypes.Element, kind: Link["kind"], target: string | null): void => {
    const path = findNote({ kind, target: (target ?? "").replace(/#.*/, "") });
    element.tagName = "a";
    if (path) element.setAttribute("data-note", encodeURIComponent(path));
  };
  return new HTMLRewriter()
    .on("a", { element: (link) => point(link, "link", unescape(link.getAttribute("href") ?? "")) })
    .on("x-wikilink", { element: (link) => point(link, "wiki", link.getAttribute("data-target")) })
    .transform(html);
}
