/** Runs inside the network namespace: starts the scripted model, then the real Claude Code against it. */
import { realpathSync } from "node:fs";
import { join } from "node:path";

import type { ClaudeJob } from "./claude-code";
import { cleanEnv, clientPath, drive } from "./isolated";
import { isConversation, serveMessagesApi } from "./messages-api";

const API_KEY = "dummy-key-for-the-scripted-model";
const STILL_SCREEN_MS = 1500;

async function runCommand(command: string[], options) {
  const client = Bun.spawn(command, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr] = await Promise.all([client.stdout.text(), client.stderr.text()]);
  return { output: stdout + stderr, exitCode: await client.exited };
}

/** Each prompt is sent once the turn before it has its result. */
async function runHeadless(command: string[], options, prompts: string[]) {
  const flags = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"];
  const client = Bun.spawn([...command, ...flags], { ...options, stdio: ["pipe", "pipe", "inherit"] });
  let sent = 0;
  function sendNext() {
    if (sent === prompts.length) return client.stdin.end();
    const message = { role: "user", content: prompts[sent++] };
    client.stdin.write(`${JSON.stringify({ type: "user", message })}\n`);
    return client.stdin.flush();
  }
  await sendNext();
  let output = "";
  let linesSeen = 0;
  for await (const chunk of client.stdout.pipeThrough(new TextDecoderStream())) {
    output += chunk;
    const lines = output.split("\n").slice(linesSeen, -1);
    linesSeen += lines.length;
    for (const line of lines) if (JSON.parse(line).type === "result") await sendNext();
  }
  return { output, exitCode: await client.exited };
}

/** The first launch in a folder asks questions, which a script cannot answer. */
async function skipDialogs({ cwd, env }) {
  const file = Bun.file(join(env.CLAUDE_CONFIG_DIR ?? env.HOME, ".claude.json"));
  const state = (await file.exists()) ? await file.json() : {};
  state.hasCompletedOnboarding = true;
  state.customApiKeyResponses = { approved: [API_KEY.slice(-20)], rejected: [] };
  ((state.projects ??= {})[realpathSync(cwd)] ??= {}).hasTrustDialogAccepted = true;
  await file.write(JSON.stringify(state));
}

/** Each prompt is typed once the screen is still and the model has been asked about the one before. */
async function runInteractive(command: string[], options, job: ClaudeJob, requestCount: () => number) {
  await skipDialogs(options);
  const screen: Uint8Array[] = [];
  let drawnAtMs = Infinity;
  function data(_terminal, bytes: Uint8Array) {
    drawnAtMs = Date.now();
    screen.push(bytes.slice());
  }
  const client = Bun.spawn(command, { ...options, terminal: { cols: 200, rows: 50, data } });
  const shown = () => Bun.stripANSI(Buffer.concat(screen).toString());
  async function waitUntil(isReady: () => boolean) {
    do await Bun.sleep(200);
    while (client.exitCode === null && client.signalCode === null && !isReady());
  }
  const isStill = () => Date.now() - drawnAtMs > STILL_SCREEN_MS;
  async function type(text: string) {
    client.terminal.write(text);
    await Bun.sleep(500);
    client.terminal.write("\r");
    drawnAtMs = Date.now();
  }

  await waitUntil(() => shown().includes("❯") && isStill());
  for (const prompt of job.prompts) {
    const before = requestCount();
    await type(prompt);
    await waitUntil(() => (prompt.startsWith("/") || requestCount() > before) && isStill());
  }
  if (job.killed) client.kill("SIGKILL");
  else await type("/exit");
  const exitCode = await client.exited;
  return { output: shown(), exitCode };
}

await drive(async (job: ClaudeJob) => {
  const model = serveMessagesApi(job.replies ?? []);
  const requests = () => model.received.filter(isConversation).map(({ body }) => body);
  const env = {
    ...cleanEnv(job.home),
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: model.origin,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ...job.env,
  };
  const options = { cwd: job.cwd, env, timeout: 100_000 };
  const command = [clientPath("claude"), ...(job.args ?? [])];

  let ended;
  if (!job.prompts) ended = await runCommand(command, options);
  else if (job.tty) ended = await runInteractive(command, options, job, () => requests().length);
  else ended = await runHeadless(command, options, job.prompts);
  return { ...ended, requests: requests() };
});
