import { countTags, type TagCount } from "../../store/memories";
import type { App } from "../app";
import { visibleOwners } from "./reach";

/** Commonest first. */
export function listTags(app: App, all: boolean = false): TagCount[] {
  return countTags(app.db, visibleOwners(app, all));
}
