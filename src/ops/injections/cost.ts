import { DAY_MS } from "../../base/dates";
import { type InjectionTotal, injectionTotals } from "../../store/overviews";
import type { App } from "../app";

export interface InjectionCost {
  days: number;
  /** Those that got anything. */
  sessions: number;
  kinds: InjectionTotal[];
  /** What one context may hold. */
  budgetTokens: number;
}

/** What the current project's injections came to lately. */
export function injectionCost(app: App, days: number = 30): InjectionCost {
  const totals = injectionTotals(app.db, app.project.rowId, Date.now() - days * DAY_MS);
  return { ...totals, days, budgetTokens: app.settings["inject.budget_tokens"] };
}
