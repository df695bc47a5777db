import type { Offer } from "../../base/offer";
import { type Brief, linesOf, type SectionName } from "../../brief/brief";
import { type Candidate, continuedSession } from "../../rank/continuation";
import { countPassagesWith } from "../../store/recollection";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";
import { briefOf } from "../sessions/brief";
import { briefOffer } from "../sessions/resume";

/** Words in fewer passages than this are about equally rare. */
const COMMON_PASSAGES = 10;

/** The full brief of the session on the card that a first prompt carries on. */
export async function continuationOffer(
  app: App,
  prompt: string,
  cardIds: readonly string[],
): Promise<Offer | undefined> {
  const sessions = cardIds.flatMap((id) => sessionById(app.db, id) ?? []);
  const candidates: Candidate[] = [];
  for (const session of sessions) {
    const brief = await briefOf(app, session);
    candidates.push({
      id: session.id,
      subject: `${session.title ?? ""}\n${textOf(brief, "goal").slice(0, 300)}`,
      rest: [textOf(brief, "next"), ...brief.files.slice(0, 5)].join("\n"),
    });
  }
  const shelf = { kind: "sessions", ownerId: app.project.rowId } as const;
  const rarityOf = (term: string): number =>
    1 / Math.sqrt(COMMON_PASSAGES + countPassagesWith(app.db, shelf, term));
  const continued = continuedSession(prompt, candidates, rarityOf);
  const session = sessions.find(({ id }) => id === continued?.id);
  return session && continued && briefOffer(app, session, continued.reason);
}

function textOf(brief: Brief, name: SectionName): string {
  return linesOf(brief, name)
    .map((line) => line.text)
    .join("\n");
}
