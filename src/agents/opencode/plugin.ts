/** The plugin that `install` gives OpenCode. It runs in OpenCode's process, so it imports nothing of ours. */
import { execFile } from "node:child_process";
import { homedir } from "node:os";

/** `setup.ts` defines this at the top of the installed file. */
declare const BINARY: string;

interface Host {
  directory: string;
  client: { tui: { showToast(request: { body: object }): Promise<unknown> } };
}

interface Session {
  id: string;
  parentId?: string;
  /** Why the context is new, until the model has been given its start. */
  start?: string;
  isOpen?: boolean;
  isBusy?: boolean;
}

interface BusEvent {
  type: string;
  properties: { sessionID?: string; info?: { id: string; parentID?: string } };
}

interface UserMessage {
  message: { id: string };
  parts: { id: string; type: string; text?: string; synthetic?: boolean }[];
}

interface ToolCall {
  tool: string;
  sessionID: string;
  args: { command?: string; filePath?: string };
}

const TIMEOUT_MS = 5000;

export const Keepsake = async ({ directory, client }: Host): Promise<object> => {
  const sessions = new Map<string, Session>();
  const running = new Set<Promise<unknown>>();

  function sessionOf(id: string): Session {
    if (!sessions.has(id)) sessions.set(id, { id, start: "resume" });
    return sessions.get(id)!;
  }

  /** Gives the context for the model, and shows the user's line. */
  async function hook(
    session: Session,
    event: string,
    fields: object = {},
    ...entry: string[]
  ): Promise<string> {
    const ids = { session_id: session.parentId ?? session.id, agent_id: session.parentId && session.id };
    const printed = run(entry, { hook_event_name: event, cwd: directory, ...ids, ...fields });
    running.add(printed);
    const reply = JSON.parse((await printed.finally(() => running.delete(printed))) || "{}");
    const body = { message: reply.systemMessage, variant: "info" };
    if (body.message) void quietly(() => client.tui.showToast({ body }))();
    return reply.hookSpecificOutput?.additionalContext ?? "";
  }

  async function startContext(session: Session): Promise<string[]> {
    const source = session.start;
    session.start = undefined;
    if (!source || session.parentId) return [];
    // One process hosts many sessions, and says nothing when the user leaves one for another.
    if (source !== "compact") await endSessions((other) => !other.isBusy);
    return Promise.all([
      hook(session, "SessionStart", { source }),
      hook(session, "SessionStart", { source }, "map"),
    ]);
  }

  async function endSessions(isLeft: (session: Session) => boolean): Promise<void> {
    await Promise.all(running);
    const left = [...sessions.values()].filter((session) => session.isOpen && isLeft(session));
    for (const session of left) session.isOpen = false;
    await Promise.all(left.map((session) => hook(session, "SessionEnd")));
  }

  return {
    config: quietly(async (config: { mcp?: Record<string, object> }) => {
      config.mcp ??= {};
      config.mcp.keepsake = { type: "local", command: [BINARY, "mcp"], ...config.mcp.keepsake };
    }),

    event: quietly(async ({ event: { type, properties } }: { event: BusEvent }) => {
      const id = properties.sessionID ?? properties.info?.id;
      if (!id || !type.startsWith("session.")) return;
      const session = sessionOf(id);
      session.parentId ??= properties.info?.parentID;
      if (type === "session.created") session.start = "startup";
      if (type === "session.compacted") session.start = "compact";
      if (type !== "session.idle" || session.parentId) return;
      session.isBusy = false;
      await hook(session, "Stop");
    }),

    "chat.message": quietly(async ({ sessionID }: { sessionID: string }, { message, parts }: UserMessage) => {
      const session = sessionOf(sessionID);
      const lastId = parts.at(-1)?.id;
      if (session.parentId || !lastId) return;
      session.isBusy = true;
      const start = await startContext(session);
      session.isOpen = true;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const recalled = await hook(session, "UserPromptSubmit", {
        prompt: typed.map((part) => part.text).join("\n"),
      });
      const text = [...start, recalled].filter(Boolean).join("\n\n");
      // Parts are ordered by id, and one that lacks any of its ids fails the turn.
      const part = {
        id: `${lastId}k`,
        sessionID,
        messageID: message.id,
        type: "text",
        synthetic: true,
        text,
      };
      if (text) parts.push(part);
    }),

    "tool.execute.after": quietly(
      async (call: ToolCall, result: { output: string; metadata?: { exit?: number } }) => {
        if (call.tool !== "bash" && call.tool !== "read") return;
        const session = sessionOf(call.sessionID);
        // Work goes on after an automatic compaction, with no prompt to carry the new start.
        const contexts = session.start === "compact" ? await startContext(session) : [];
        if (call.tool === "read")
          contexts.push(await hook(session, "FileRead", { path: call.args.filePath }));
        else if (result.metadata?.exit)
          contexts.push(
            await hook(session, "CommandFailed", { command: call.args.command, output: result.output }),
          );
        const text = contexts.filter(Boolean).join("\n\n").replaceAll("hook_context>", "hook context>");
        if (text) result.output += `\n\n<hook_context>${text}</hook_context>`;
      },
    ),

    "experimental.chat.system.transform": quietly(
      async (_request: unknown, { system }: { system: string[] }) => {
        if (system[0]?.startsWith("You are a title generator"))
          system.push("Text in keepsake tags is about earlier sessions. Leave it out of the title.");
      },
    ),

    dispose: quietly(() => endSessions(() => true)),
  };
};

/** Gives what the hook printed, or nothing if it could not run. */
function run(entry: string[], payload: object): Promise<string> {
  return new Promise<string>((resolve) => {
    // The binary cannot start in a folder that has been deleted, as the project's may be.
    const options = { cwd: homedir(), timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile(BINARY, ["hook", "opencode", ...entry], options, (error, stdout) =>
      resolve(error ? "" : stdout.trim()),
    );
    child.stdin?.on("error", () => resolve("")).end(JSON.stringify(payload));
  }).catch(() => "");
}

/** A handler that throws fails the user's turn. */
function quietly<Args extends unknown[]>(
  handler: (...args: Args) => Promise<unknown>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await handler(...args);
    } catch {
      // The turn goes on without memory.
    }
  };
}
