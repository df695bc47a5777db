// Replays Claude Code sessions in the order they happened, each against only its past, and reports what the
// triggers would have injected.
//
//   bun test/bench/replay.ts PROJECTS_FOLDER [--words] [--injections FILE] [--vectors FILE]
//
// --words goes without the model. --injections writes every injection as a line of JSON, for reading.
// --vectors keeps the model's answers in a file, which makes a second run much quicker.
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { transcripts } from "../../src/agents/claude-code/transcripts";
import { estimateTokens } from "../../src/base/tokens";
import { modelEmbedder } from "../../src/embed/embedder";
import { appAt, openApp } from "../../src/ops/app";
import { deliver, render } from "../../src/ops/injections/deliver";
import { findDirectives } from "../../src/ops/injections/find-directives";
import { propose } from "../../src/ops/injections/propose";
import { embedPending } from "../../src/ops/search/embed-pending";
import { prepareBriefs } from "../../src/ops/sessions/brief";
import { storeTurns } from "../../src/ops/sessions/store-turns";
import { write } from "../../src/store/database";
import { cachedEmbedder } from "./cached-embedder";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { words: { type: "boolean" }, injections: { type: "string" }, vectors: { type: "string" } },
});
if (!positionals[0]) throw new Error("Name a folder of transcripts, such as a copy of ~/.claude/projects.");

const home = mkdtempSync(join(tmpdir(), "keepsake-replay-"));
symlinkSync(resolve(positionals[0]), join(home, "projects"));
Object.assign(process.env, { KEEPSAKE_HOME: home, KEEPSAKE_DB: "", KEEPSAKE: "", CLAUDE_CONFIG_DIR: home });

/** Reads are not stored as turns, so they come from the transcript itself. */
function fileReads(path: string) {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.includes('"name":"Read"'))
    .flatMap((line) => {
      const { message, timestamp, isSidechain } = (Bun.JSONL.parseChunk(line).values[0] ?? {}) as any;
      const calls = isSidechain || !Array.isArray(message?.content) ? [] : message.content;
      return calls
        .filter((call) => call.name === "Read" && call.input?.file_path)
        .map((call) => ({ atMs: Date.parse(timestamp), path: call.input.file_path as string }));
    });
}

/** The hook event that comes before a turn is stored, if any does. */
function eventOf(turn, first: boolean) {
  if (turn.kind === "summary") return { kind: "start", source: "compact" };
  if (turn.kind === "prompt" && !turn.detail) return { kind: "prompt", prompt: turn.text, typed: true };
  if (turn.kind === "plan" && first)
    return { kind: "prompt", prompt: `Implement the following plan:\n\n${turn.text}`, typed: true };
  if (turn.kind === "command" && turn.outcome === "failed")
    return { kind: "command-failed", command: turn.text, output: turn.detail ?? "" };
}

function loadSession(transcript) {
  const { turns, cwd, scripted } = transcripts.read(transcript, undefined, Infinity);
  if (!cwd || !turns[0]) return [];
  const reads = fileReads(transcript.path);
  const edited = turns.filter((turn) => turn.kind === "edit").map((turn) => turn.text);
  const touched = [...edited, ...reads.map((read) => read.path)];
  const session = {
    id: transcript.sessionId,
    cwd,
    scripted,
    edited,
    touched,
    unstored: [] as any[],
    tokens: 0,
  };
  let atMs = turns[0].atMs;
  const steps: any[] = [
    { session, atMs, event: { kind: "start", source: "startup" } },
    ...turns.map((turn, at) => ({
      session,
      atMs: (atMs = Math.max(atMs, turn.atMs)),
      turn,
      event: eventOf(turn, at === 0),
    })),
    ...reads.map(({ atMs, path }) => ({
      session,
      atMs: Math.max(atMs, turns[0]!.atMs),
      event: { kind: "file-read", path },
    })),
  ];
  return [{ session, steps }];
}

const loaded = transcripts.find(home).flatMap(loadSession);
const sessions = loaded.map(({ session }) => session);
const store = openApp({
  cwd: home,
  workerWaitMs: 0,
  embedder: options.words ? undefined : (paths) => cachedEmbedder(modelEmbedder(paths), options.vectors),
});

async function catchUp() {
  for (const { id, cwd, scripted, unstored } of sessions.filter((one) => one.unstored.length > 0)) {
    const there = appAt(store, cwd);
    write(store.db, () =>
      storeTurns(there, { sessionId: id, agent: "claude-code", scripted, turns: unstored.splice(0) }),
    );
  }
  await embedPending(store, () => {});
}

const events: Record<string, number> = {};
const injections: any[] = [];
let suggestions = 0;
for (const [index, step] of loaded
  .flatMap(({ steps }) => steps)
  .sort((a, b) => a.atMs - b.atMs)
  .entries()) {
  const { session, atMs, turn } = step;
  if (step.event) {
    const event = { ...step.event, sessionId: session.id, cwd: session.cwd, scripted: session.scripted };
    if (event.kind === "start" || event.kind === "prompt") await catchUp();
    if (event.kind === "start") await Promise.all([prepareBriefs(store, "all"), findDirectives(store)]);
    const app = appAt(store, session.cwd);
    const occasion = {
      ...event,
      event: String(index),
      atMs,
      isMap: false,
      resets: event.kind === "start",
      fits: () => true,
    };
    const { offers, notices } = deliver(app, occasion, await propose(app, "claude-code", event, false));
    events[event.kind] = (events[event.kind] ?? 0) + 1;
    suggestions += notices.length;
    const on = (event.prompt ?? event.path ?? (event.command && `${event.command}\n${event.output}`))?.slice(
      0,
      600,
    );
    for (const offer of offers) {
      const text = render(offer);
      session.tokens += estimateTokens(text);
      const briefed = sessions.find(({ id }) => offer.keys[0] === `brief:${id}`);
      const wrong = briefed && !briefed.edited.some((path) => session.touched.includes(path));
      injections.push({ session: session.id, atMs, kind: offer.kind, on, reason: offer.reason, wrong, text });
    }
    for (const text of notices) injections.push({ session: session.id, atMs, kind: "suggestion", text });
  }
  if (turn) session.unstored.push(turn);
}
store[Symbol.dispose]();
rmSync(home, { recursive: true });

const count = (kind: string) => injections.filter((injection) => injection.kind === kind).length;
const tokens = sessions.map((session) => session.tokens).sort((a, b) => a - b);
const percentile = (share: number) => tokens[Math.floor((tokens.length - 1) * share)];
const TRIGGERS = {
  card: "start",
  restore: "start",
  brief: "prompt",
  prompt: "prompt",
  error: "command-failed",
  file: "file-read",
};
console.table(
  Object.entries(TRIGGERS).map(([kind, event]) => ({
    injection: kind,
    fired: count(kind),
    of: `${events[event] ?? 0} ${event} events`,
  })),
);
console.log(`${sessions.length} sessions; ${suggestions} standing instructions suggested`);
console.log(
  `Wrong full briefs: ${injections.filter(({ wrong }) => wrong).length} of ${count("brief")}` +
    " (the new session touched no file that the briefed one had changed)",
);
console.log(
  `Tokens a session: median ${percentile(0.5)}, 90th percentile ${percentile(0.9)}, most ${percentile(1)}`,
);
if (options.injections)
  writeFileSync(options.injections, injections.map((one) => `${JSON.stringify(one)}\n`).join(""));
process.exit(0);
