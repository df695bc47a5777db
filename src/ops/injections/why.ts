/** Nothing hidden: what was injected lately, and what a prompt would get. */
import { MINUTE_MS } from "../../base/dates";
import type { Offer, OfferKind } from "../../base/offer";
import { estimateTokens } from "../../base/tokens";
import { oneLine } from "../../base/wording";
import { recentInjections } from "../../store/injections";
import { promptAround } from "../../store/recollection";
import type { App } from "../app";
import { activeHold } from "../privacy/holds";
import { resumeOffers } from "../sessions/resume";
import { render } from "./deliver";
import { answerPrompt } from "./on-prompt";

const PROMPT_CHARS = 200;

export interface PastInjection {
  atMs: number;
  session: string;
  subagent?: string;
  kind: OfferKind;
  tokens: number;
  summary: string;
  reason: string;
  /** The start of the prompt that led to it, once the session has stored that. */
  prompt?: string;
  /** As the model saw it. It is empty for old ones, and after `forget`. */
  text: string;
}

export interface PromptAnswer {
  /** Empty when nothing would be injected. */
  offers: Offer[];
  reason: string;
  /** As the model would see it. */
  text: string;
  tokens: number;
}

/** In the current project, newest first. */
export function whyLately(app: App, limit = 10): PastInjection[] {
  return recentInjections(app.db, app.project.rowId, limit).map((injection) => {
    const { atMs, sessionId, subagentId, tokens, summary, reason, text } = injection;
    const kind = injection.kind as OfferKind;
    const prompted = kind === "prompt" || (kind === "brief" && !reason.startsWith("resume"));
    const prompt = prompted ? promptAround(app.db, sessionId, atMs, MINUTE_MS / 6) : undefined;
    return {
      atMs,
      session: sessionId,
      subagent: subagentId,
      kind,
      tokens,
      summary,
      reason,
      prompt: prompt && oneLine(prompt, PROMPT_CHARS),
      text,
    };
  });
}

/** Takes the prompt as the first of a new session, and records nothing. */
export async function whyPrompt(app: App, prompt: string): Promise<PromptAnswer> {
  const silence = (reason: string): PromptAnswer => ({ offers: [], reason, text: "", tokens: 0 });
  if (app.mode === "off") return silence("KEEPSAKE=off is set");
  if (activeHold(app)?.reason === "exclude") return silence("this project is excluded");

  const keys = new Set((await resumeOffers(app, "", "startup")).flatMap((offer) => offer.keys));
  const { offer, reason } = await answerPrompt(app, prompt, { keys });
  if (!offer) return silence(reason);
  const text = render(offer);
  const tokens = estimateTokens(text);
  if (tokens > app.settings["inject.budget_tokens"])
    return silence("it would not fit `inject.budget_tokens`");
  return { offers: [offer], reason, text, tokens };
}
