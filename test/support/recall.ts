// A project with a past, and a running session to fire hooks from.
import { type Home, tempHome } from "./home";
import type { Step } from "./transcript";

export const HISTORY: Step[] = [
  { user: "The Stripe webhook signature check fails in production. Find out why." },
  { edit: "src/webhook.ts" },
  {
    reply:
      "The Stripe webhook signature failed in production because the JSON middleware had parsed the payload. " +
      "src/webhook.ts now verifies the raw request body. Next step: add retries for refund events.",
  },
];

export const QUESTION = "stripe webhook signature check fails in production, is it the JSON middleware?";

/** No process runs behind the hooks, so they go by words and nothing is read unless a test asks. */
export async function quietHome(settings = "") {
  const home = await tempHome({ settings });
  Object.assign(home.env, { KEEPSAKE_WORKER: "off" });
  return home;
}

export function session(home: Home, extra: object = {}) {
  const transcript = home.transcript();
  // Each event of a real client differs from the last.
  const fire = (event: string, fields: object) =>
    home.hook(event, { ...transcript.payload, prompt_id: crypto.randomUUID(), ...extra, ...fields });
  return {
    transcript,
    start: (source = "startup") => fire("SessionStart", { source }),
    prompt: (prompt: string) => fire("UserPromptSubmit", { prompt }),
    stop: () => fire("Stop", {}),
    read: (path: string, fields: object = {}) =>
      fire("PostToolUse", {
        tool_name: "Read",
        tool_input: { file_path: `${home.project}/${path}` },
        ...fields,
      }),
    fail: (command: string, output: string) =>
      fire("PostToolUseFailure", {
        tool_name: "Bash",
        tool_input: { command },
        error: `Exit code 1\n${output}`,
      }),
  };
}
