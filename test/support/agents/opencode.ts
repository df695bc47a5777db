/** Writes sessions into a database with the tables and columns that we read of OpenCode's. */
import { Database } from "bun:sqlite";
import { join, resolve } from "node:path";

import type { Step } from "../transcript";
import { clock, type Fixture, INJECTED } from "./fixture";

const TABLES = `PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, title, permission, time_updated);
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, data)`;

export const tool = (name: string, input: object, output = "", metadata = {}) => ({
  type: "tool",
  tool: name,
  state: { status: "completed", input, output, metadata },
});

/** A raw step is one part of a message of the model's. */
function messageOf(step: Step, cwd: string): [message: object, ...parts: (object | string)[]] {
  const finished = { role: "assistant", time: { completed: 1 } };
  if ("raw" in step) return [finished, step.raw];
  if ("user" in step)
    return [
      { role: "user" },
      { type: "text", text: step.user },
      { type: "text", synthetic: true, text: INJECTED },
    ];
  if ("reply" in step)
    return [finished, tool("keepsake_search", {}, INJECTED), { type: "text", text: step.reply }];
  if ("summary" in step)
    return [
      { ...finished, summary: true },
      { type: "text", text: step.summary },
    ];
  if ("edit" in step) return [finished, tool("edit", { filePath: resolve(cwd, step.edit) })];
  const output = `${step.output ?? ""}\n\n<hook_context>${INJECTED}</hook_context>`;
  return [finished, tool("bash", { command: step.command }, output, { exit: step.failed ? 1 : 0 })];
}

export const opencode: Fixture = {
  agent: "opencode",
  events: { prompt: "UserPromptSubmit", stop: "Stop" },
  write(home, steps, { id = `ses_${crypto.randomUUID().replaceAll("-", "")}`, atMs } = {}) {
    const now = clock(atMs);
    const path = join(home.folder(".local/share/opencode"), "opencode.db");
    using db = new Database(path);
    db.run(TABLES);
    db.run("INSERT OR REPLACE INTO session VALUES (?, NULL, ?, 'New session - today', NULL, 0)", [
      id,
      home.project,
    ]);
    for (const [index, step] of steps.entries()) {
      const [message, ...parts] = messageOf(step, home.project);
      const [messageId, createdAtMs] = [`msg_${id}_${index}`, now()];
      db.run("INSERT OR REPLACE INTO message VALUES (?1, ?2, ?3, ?3, ?4)", [
        messageId,
        id,
        createdAtMs,
        JSON.stringify(message),
      ]);
      for (const [place, part] of parts.entries()) {
        const data = typeof part === "string" ? part : JSON.stringify(part);
        db.run("INSERT OR REPLACE INTO part VALUES (?, ?, ?)", [
          `prt_${messageId}_${place}`,
          messageId,
          data,
        ]);
      }
    }
    return { id, path, payload: { session_id: id, cwd: home.project } };
  },
};
