import { type Kind, KINDS } from "../../base/passage";
import { boundQuery, parseQuery } from "../../rank/query";
import { holdsAllTerms } from "../../store/catalog";
import { shelfKey } from "../../store/shelves";
import type { App } from "../app";
import { allShelves, projectShelves } from "./scope";

/** Whether a passage beyond this project's wall holds every term of the query. Tell it to a person, never a model. */
export async function isFoundElsewhere(
  app: App,
  query: string,
  kinds: readonly Kind[] = KINDS,
): Promise<boolean> {
  const { terms } = parseQuery(boundQuery(query));
  const holding = allShelves(app, kinds)
    .map(shelfKey)
    .filter((key) => terms.length > 0 && holdsAllTerms(app.db, key, terms));
  if (holding.length === 0) return false;
  const own = (await projectShelves(app, kinds)).map(shelfKey);
  return holding.some((key) => !own.includes(key));
}
