import { modelEmbedder } from "../embed/embedder";
import { type App, type AppOptions, openApp } from "../ops/app";
import { honourNewPatterns } from "../ops/privacy/honour-patterns";
import { refreshOwnCopy } from "../ops/setup/stable-binary";
import { refreshTeam } from "../ops/team/refresh";
import { tell } from "./output";

/** A command may load the model itself, and tells of mistakes in the settings. */
export function openCommandApp(options: AppOptions = {}): App {
  const app = openApp({ embedder: modelEmbedder, ...options });
  for (const problem of app.settingsProblems) tell(problem);
  honourNewPatterns(app);
  refreshOwnCopy(app.paths);
  refreshTeam(app);
  return app;
}
