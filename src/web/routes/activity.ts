import * as z from "zod";

import { injectionCost } from "../../ops/injections/cost";
import { whyLately, whyPrompt } from "../../ops/injections/why";
import { storeTotals } from "../../ops/setup/status";
import { examine, lastHealth } from "../examination";
import { NoInput, Paged, pageOf, route } from "../route";

export const activityRoutes = {
  // Without a count, `total` tells only whether there is another page.
  "GET /injections": route(Paged, (app, input) =>
    pageOf(whyLately(app, input.offset + input.limit + 1), input),
  ),
  "GET /injections/cost": route(NoInput, (app) => injectionCost(app)),
  "POST /why": route(z.object({ prompt: z.string().trim().min(1) }), (app, { prompt }) =>
    whyPrompt(app, prompt),
  ),
  "GET /totals": route(NoInput, storeTotals),
  "GET /health": route(NoInput, lastHealth),
  "POST /health": route(NoInput, examine),
};
