import { UserError } from "../../base/errors";
import { oneLine } from "../../base/wording";
import { write } from "../../store/database";
import { setSuggestionState } from "../../store/directives";
import { type App, requireWritable } from "../app";
import { memorize, type Memorized, MemorizeInput } from "../memories/memorize";
import { groupOf, openSuggestions, type Suggestion } from "./suggestions";

const TITLE_CHARS = 80;

/** Makes it a pinned memory, in the user's latest words unless they give others. */
export async function acceptSuggestion(
  app: App,
  id: string | undefined,
  wording?: string,
): Promise<Memorized> {
  const suggestion = requireSuggestion(app, id);
  const { text } = suggestion;
  const content = wording || (/[?？]$/.test(text) ? `Check without being asked: ${text}` : text);
  const mnemonic = oneLine(app.redact(content), TITLE_CHARS).replace(/…$/, "");
  const memorized = await memorize(app, MemorizeInput.parse({ mnemonic, content, pinned: true }));
  write(app.db, () => setSuggestionState(app.db, groupOf(suggestion), "accepted"));
  return memorized;
}

/** It is not suggested again, however often it is said. */
export function dismissSuggestion(app: App, id: string | undefined): Suggestion {
  requireWritable(app);
  const suggestion = requireSuggestion(app, id);
  write(app.db, () => setSuggestionState(app.db, groupOf(suggestion), "dismissed"));
  return suggestion;
}

/** The only one needs no id. */
function requireSuggestion(app: App, id: string | undefined): Suggestion {
  const [found, another] = openSuggestions(app).filter((one) => id === undefined || one.id === id);
  if (found && !another) return found;
  throw new UserError(
    another
      ? "There are several suggestions."
      : `This project has no suggestion${id ? ` ${oneLine(id, 40)}` : "s"}.`,
    {
      remedy: "`keepsake suggestions` lists them with their ids.",
    },
  );
}
