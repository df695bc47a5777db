/** What a typed prompt is answered with: the brief of the session that it carries on, a few hits, or nothing. */
import type { RecallRequest, Verdict } from "../../base/offer";
import type { App } from "../app";
import { projectShelves } from "../search/scope";
import { heldOfKind, type Standpoint } from "./standpoint";

/** The key of a context whose first prompt has passed. */
export const PROMPTED = "prompted";

export async function answerPrompt(app: App, prompt: string, standpoint: Standpoint): Promise<Verdict> {
  const request: RecallRequest = {
    cwd: app.cwd,
    projectRowId: app.project.rowId,
    prompt: prompt.toWellFormed(),
    first: awaitsFirstPrompt(standpoint),
    shelves: await projectShelves(app),
    keys: [...standpoint.keys],
    sessionRowId: standpoint.session?.rowId,
  };
  return (await app.askWorker("recall", request)) ?? (await import("./recall")).recallFor(app, request);
}

export function awaitsFirstPrompt({ keys, session }: Standpoint): boolean {
  return !keys.has(PROMPTED) && !session?.promptCount && heldOfKind(keys, "card").length > 0;
}
