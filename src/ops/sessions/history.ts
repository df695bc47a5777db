/** The history: an entry a session. In `history.md` each stands between marks, so that `forget` can find it. */
import { unescape } from "node:querystring";

import type { Session } from "../../base/turn";
import { renderRecord } from "../../brief/excerpts";
import type { App } from "../app";
import { briefOf, describeSession } from "./brief";
import { hashOf } from "./saved-context";

const OPENING = /^(?=<!-- keepsake session )/m;
const ENTRY =
  /^<!-- keepsake session (\S+) until (\d+) check (\w+) -->\r?\n([^]*?)<!-- end -->(?:\r?\n){0,2}/;

/** A stretch of the file: one entry and whatever people wrote after it, or only their text. */
export interface Stretch {
  entry?: { sessionId: string; untilMs: number; edited: boolean; text: string };
  rest: string;
}

export async function entryOf(app: App, session: Session): Promise<string> {
  const lines = renderRecord(await briefOf(app, session))
    .split("\n")
    .filter(Boolean);
  return [`## ${describeSession(session)}`, ...lines.map((line) => `- ${line}`)].join("\n");
}

export async function markedEntryOf(app: App, session: Session): Promise<string> {
  // Stored text must not pass for a mark, or hide what follows it from a reader.
  const body = (await entryOf(app, session)).replaceAll("<!--", "&lt;!--");
  const mark = `keepsake session ${encodeURIComponent(session.id)} until ${session.activeAtMs} check ${hashOf(body)}`;
  return `<!-- ${mark} -->\n${body}\n<!-- end -->\n\n`;
}

export function parseHistory(text: string): Stretch[] {
  return text.split(OPENING).map((stretch) => {
    const [whole, id = "", untilMs, check, body = ""] = ENTRY.exec(stretch) ?? [];
    if (!whole) return { rest: stretch };
    const entry = {
      sessionId: unescape(id),
      untilMs: Number(untilMs),
      edited: check !== hashOf(body),
      text: whole,
    };
    return { entry, rest: stretch.slice(whole.length) };
  });
}
