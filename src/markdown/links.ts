/** What a note points to. */
import { posix } from "node:path";

import { type Note, stemOf } from "./note";
import { proseLines } from "./sections";

export interface Link {
  /** A path from the note's own folder, or a wiki link's name. */
  target: string;
  /** A mention is a note's file name or number in plain text, which is no fault if it leads nowhere. */
  kind: "link" | "wiki" | "mention";
  line: number;
}

export function linksOf(note: Note): Link[] {
  const links: Link[] = [];
  for (const [at, line] of proseLines(note.body).entries()) {
    const add = (kind: Link["kind"], target: string): void => {
      if (target !== "") links.push({ kind, target, line: note.bodyLine + at });
    };
    const withoutCode = line.replace(/`[^`]*`/g, "``");
    for (const wiki of withoutCode.matchAll(/\[\[(?! )([^[\]|#]+)(?:[|#][^[\]]*)?\]\]/g)) {
      add("wiki", wiki[1]!.replace(/\\$/, "").trim());
    }
    for (const link of withoutCode.matchAll(
      /\]\(((?:[^()]|\([^()]{0,80}\)){1,400})\)|^ {0,3}\[[^\]^]+\]: +(\S+)$/g,
    )) {
      add("link", localPath(link[1] ?? link[2]!));
    }
    add("mention", /^\s*[-*] (\d+\.) /.exec(line)?.[1] ?? "");
    for (const word of line.replace(/\]\([^()]*\)/g, " ").split(/[\s`"'()[\]<>*,;:@]+/)) {
      add("mention", /^.+\.md(?=\.?$)/i.exec(word)?.[0] ?? "");
    }
  }
  return links;
}

/** Empty for an address on the web or a place on the same page. */
function localPath(destination: string): string {
  const path = destination
    .trim()
    .replace(/ ["'].*$/, "")
    .replace(/^<|>$/g, "")
    .replace(/[#?].*$/, "");
  if (/^(?:[a-z][a-z\d+-]+:|\/\/)/i.test(path)) return "";
  try {
    return decodeURIComponent(path).replaceAll("\\", "/");
  } catch {
    return path;
  }
}

export type ResolveLink = (from: string, link: Link) => string | undefined;

/** Gives the name of the note that a link leads to. A wiki link may give a note's file name, title or number. */
export function linkResolver(notes: readonly Pick<Note, "name" | "title">[]): ResolveLink {
  const pathKey = (path: string): string => path.normalize().toLowerCase();
  const wikiKey = (name: string): string => pathKey(stemOf(name)).replace(/[\s_-]+/g, "-");
  const byPath = new Map(notes.map(({ name }) => [pathKey(name), name]));
  const byWikiName = new Map([
    ...notes.map(({ name }) => [wikiKey(name).replace(/^\d+-/, ""), name] as const),
    ...notes.flatMap(({ name, title }) => (title ? [[wikiKey(title), name] as const] : [])),
    ...notes.map(({ name }) => [wikiKey(name), name] as const),
  ]);
  const byNumber = Map.groupBy(notes, ({ name }) => Number.parseInt(stemOf(name)));
  const numbered = (target: string): string | undefined => {
    const bearers = /^\d+\.(?: |$)/.test(target) ? byNumber.get(Number.parseInt(target)) : undefined;
    return bearers?.length === 1 ? bearers[0]!.name : undefined;
  };
  return (from, { kind, target }) => {
    const path = pathKey(posix.join(posix.dirname(from), target));
    const direct = byPath.get(path) ?? byPath.get(`${path}.md`);
    if (direct !== undefined || kind === "link") return direct;
    return (
      byPath.get(pathKey(target)) ??
      byPath.get(pathKey(`${target}.md`)) ??
      byWikiName.get(wikiKey(target)) ??
      numbered(target)
    );
  };
}
