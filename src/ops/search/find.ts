import type { FindRequest, Found } from "../../base/passage";
import { boundQuery } from "../../rank/query";
import type { App } from "../app";

/** Ranks in the worker, which has the model loaded, or else here with whatever embedder the door gave. */
export async function find(app: App, request: FindRequest): Promise<Found> {
  const bounded = { ...request, query: boundQuery(request.query) };
  const found = await app.askWorker("find", bounded);
  return found ?? (await import("./rank-passages")).rankPassages(app, bounded);
}
