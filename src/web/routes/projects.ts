import { knowledgeGraph } from "../../ops/graph";
import { findNoteFolders } from "../../ops/notes/folders";
import { forget } from "../../ops/privacy/forget";
import { ForgetInput, planForget } from "../../ops/privacy/plan-forget";
import { listProjects } from "../../ops/projects/list-projects";
import { NoInput, route } from "../route";

/** Erasing by date, text or project stays with the command, where a slip of the mouse cannot start it. */
const ForgetIds = ForgetInput.pick({ ids: true });

export const projectRoutes = {
  "GET /projects": route(NoInput, async (app) => ({
    projects: listProjects(app),
    current: app.project,
    currentHasNotes: (await findNoteFolders(app)).folders.length > 0,
    mode: app.mode,
  })),

  "GET /graph": route(NoInput, knowledgeGraph),

  "GET /forget": route(ForgetIds, (app, input) => {
    const plan = planForget(app, ForgetInput.parse(input));
    return {
      turnCount: plan.turns.length,
      sessions: plan.sessions.map(({ session: { id, title }, lost, whole }) => ({ id, title, lost, whole })),
      memories: plan.memories.map(({ id, title, team }) => ({ id, title, team })),
    };
  }),

  "POST /forget": route(ForgetIds, (app, input) => forget(app, planForget(app, ForgetInput.parse(input)))),
};
