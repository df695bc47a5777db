/** Finds a request's route, gathers its input, and catches once. */

import * as z from "zod";

import { UserError } from "../base/errors";
import { logFailure } from "../base/log";
import type { Paths } from "../base/paths";
import type { App } from "../ops/app";
import { explain } from "../ops/explain";
import { appForCall, tellWorker } from "../ops/lasting-app";
import { StaleEditError } from "../ops/memories/edit";
import { appOfProject } from "../ops/projects/find-project";
import { refreshTeam } from "../ops/team/refresh";
import { teamRemarks } from "../ops/team/status";
import { createRedactor } from "../redact/redact";
import type { Outcome, Refusal } from "./protocol";
import type { Route } from "./route";
import { activityRoutes } from "./routes/activity";
import { memoryRoutes } from "./routes/memories";
import { noteRoutes } from "./routes/notes";
import { projectRoutes } from "./routes/projects";
import { reviewRoutes } from "./routes/review";
import { searchRoutes } from "./routes/search";
import { sessionRoutes } from "./routes/sessions";

const ROUTES = {
  ...projectRoutes,
  ...searchRoutes,
  ...sessionRoutes,
  ...memoryRoutes,
  ...reviewRoutes,
  ...noteRoutes,
  ...activityRoutes,
};

/** The page takes the types of its requests and replies from this. */
export type Api = typeof ROUTES;

const TABLE = Object.entries<Route>(ROUTES).map(([name, route]) => ({
  route,
  pattern: new RegExp(`^${name.replace(" ", " /api").replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`),
  fields: z.toJSONSchema(route.schema, { io: "input" }).properties as Record<string, { type?: string }>,
}));

export async function answer(paths: Paths, request: Request, url: URL): Promise<Response> {
  const asked = `${request.method} ${url.pathname}`;
  const entry = TABLE.find(({ pattern }) => pattern.test(asked));
  if (!entry) return refuse(404, "There is no such route.", "docs/web.md lists them.");
  let app: App | undefined;
  try {
    const { project, ...input } = {
      ...readQuery(url.searchParams, entry.fields),
      ...(await readBody(request)),
      ...readPath(entry.pattern.exec(asked)!.groups),
    };
    app = appIn(z.string().optional().parse(project));
    if (refreshTeam(app)?.changed) await tellWorker(app);
    const reply = await entry.route.run(app, entry.route.schema.strict().parse(input));
    const { change } = reply as Outcome;
    if (!change) return Response.json(reply);
    void tellWorker(app);
    return Response.json({ ...(reply as object), remarks: teamRemarks(app, change) } satisfies Outcome);
  } catch (error) {
    if (error instanceof StaleEditError) return refuse(409, error.message, error.remedy, error.current);
    const known = explain(error);
    if (known) return refuse(400, known.message, known.remedy);
    logFailure(paths, "www", error, app?.redact ?? createRedactor([]));
    return refuse(500, "keepsake ran into a bug.", `The details are in ${paths.log}. Please report it.`);
  }
}

/** The project that keepsake was started in is seen from that folder, which may be a worktree with its own notes. */
function appIn(project: string | undefined): App {
  const here = appForCall();
  const there = appOfProject(here, project);
  return there.project.id === here.project.id ? here : there;
}

export function refuse(
  status: number,
  message: string,
  remedy: string,
  current?: Refusal["current"],
): Response {
  return Response.json({ message, remedy, current } satisfies Refusal, { status });
}

/** A query holds only strings, so lists and flags are told by the schema. */
function readQuery(
  query: URLSearchParams,
  fields: Record<string, { type?: string }>,
): Record<string, unknown> {
  return Object.fromEntries(
    [...query].map(([name, value]) => {
      const type = fields[name]?.type;
      if (type === "array") return [name, query.getAll(name)];
      return [name, type === "boolean" ? z.stringbool().parse(value) : value];
    }),
  );
}

async function readBody(request: Request): Promise<Record<string, unknown>> {
  const text = await request.text();
  try {
    return text ? z.record(z.string(), z.unknown()).parse(JSON.parse(text)) : {};
  } catch (cause) {
    throw new UserError("The body is not a JSON object.", { remedy: "Send one, or no body.", cause });
  }
}

function readPath(parts: Record<string, string> = {}): Record<string, unknown> {
  try {
    return Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, decodeURIComponent(part)]));
  } catch (cause) {
    throw new UserError("The address is not well formed.", { remedy: "Write a % in it as %25.", cause });
  }
}
