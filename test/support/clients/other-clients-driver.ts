/** Runs inside the network namespace: starts the scripted model, then one real client against it. */
import { cleanEnv, clientPath, drive } from "./isolated";
import { serveModel } from "./other-apis";
import type { ClientJob } from "./other-clients";

const LAUNCHES = {
  codex: (origin: string) => ({
    args: [
      "exec",
      "--dangerously-bypass-hook-trust",
      // Its own sandbox cannot be nested in the namespace everywhere.
      "--sandbox=danger-full-access",
      "--config=model_provider=scripted",
      `--config=model_providers.scripted={name="scripted",base_url="${origin}/v1",wire_api="responses"}`,
    ],
    env: {},
  }),

  opencode(origin: string) {
    const models = { model: { limit: { context: 100_000, output: 4000 } } };
    const scripted = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${origin}/v1` }, models };
    const env = {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "scripted/model", provider: { scripted } }),
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    };
    return { args: ["run"], env };
  },

  gemini(origin: string) {
    const env = {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: origin,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    };
    // Our own tools are left to the permissions that install gives them.
    return { args: ["--model=gemini-2.5-pro", "--allowed-tools=run_shell_command,write_file"], env };
  },
};

await drive(async (job: ClientJob) => {
  const { origin, requests } = serveModel(job.client, job.moves ?? [], job.aside);
  const { args, env } = LAUNCHES[job.client](origin);
  const prompt = job.client === "gemini" ? ["--prompt", job.prompt] : [job.prompt];
  const client = Bun.spawn([clientPath(job.client), ...args, ...(job.args ?? []), ...prompt], {
    cwd: job.cwd,
    env: { ...cleanEnv(job.home), ...env, ...job.env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 90_000,
  });
  const [stdout, stderr] = await Promise.all([client.stdout.text(), client.stderr.text()]);
  return { output: stdout + stderr, exitCode: await client.exited, requests };
});
