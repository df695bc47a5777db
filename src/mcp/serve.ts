/** `keepsake mcp`. It opens nothing before the first call, so it answers a client's greeting at once. */
import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";

import { errorMessage, UserError } from "../base/errors";
import { plain } from "../base/fence";
import { LIMITS, sizeName } from "../base/limits";
import { logFailure } from "../base/log";
import { VERSION } from "../base/version";
import type { App } from "../ops/app";
import { explain } from "../ops/explain";
import { appForCall, tellWorker } from "../ops/lasting-app";
import { refreshTeam } from "../ops/team/refresh";
import { CHANGING_TOOLS } from "./changing-tools";
import { READING_TOOLS } from "./reading-tools";
import { definitionOf } from "./tool";

const INSTRUCTIONS = `keepsake is this project's memory. Use search when the user refers to earlier work, or before \
redoing something that may have been tried, and show to open a hit. Use recall for stored facts. Use memorize when \
asked to remember, or on learning a lasting decision or preference that the code does not show. A mnemonic is a \
memory's title; its id works too. Every change can be undone by the user.`;

const TOOLS = [...READING_TOOLS, ...CHANGING_TOOLS];
const PARENT_CHECK_MS = 2000;
const TOO_LARGE = `The request is over ${sizeName(LIMITS.requestBytes)}.`;

export function serve(): void {
  // The transport can only close on a message that it cannot hold, so it holds more than a call may have.
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: 8 * LIMITS.requestBytes,
  });
  serveStdio(createServer, { transport, onerror: stopIfFlooded });
  // Another process may hold our input open after the client has died.
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.exit(0), PARENT_CHECK_MS).unref();
  process.stdin.once("close", () => process.exit(0));
}

function stopIfFlooded(error: Error): void {
  if (!error.message.includes("exceeded maximum size")) return;
  console.error(TOO_LARGE);
  process.exit(1);
}

function createServer(): Server {
  const server = new Server(
    { name: "keepsake", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS.map(definitionOf) }));
  server.setRequestHandler("tools/call", ({ params }) => call(params.name, params.arguments ?? {}));
  return server;
}

async function call(name: string, given: Record<string, unknown>): Promise<CallToolResult> {
  let app: App | undefined;
  try {
    if (Buffer.byteLength(JSON.stringify(given)) > LIMITS.requestBytes)
      throw new UserError(TOO_LARGE, { remedy: "Send less text." });
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool)
      throw new UserError("There is no such tool.", {
        remedy: `Use one of ${TOOLS.map((each) => each.name).join(", ")}.`,
      });
    // Clients send null for what they leave out.
    const input = tool.input.parse(
      Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
    );
    app = appForCall();
    if (app.mode === "off") {
      throw new UserError("The user has switched keepsake off for this session.", {
        remedy: "Carry on without it.",
      });
    }
    if (refreshTeam(app)?.changed) await tellWorker(app);
    return { content: [{ type: "text", text: await tool.run(app, input) }] };
  } catch (error) {
    const known = explain(error);
    if (!known && app) logFailure(app.paths, `mcp ${name}`, error, app.redact);
    const text = known
      ? `${known.message}\n${known.remedy}`
      : `keepsake failed: ${errorMessage(error)}\nCarry on without it.`;
    // An error may quote a title or a file name, which must not pass for a tag.
    return { content: [{ type: "text", text: plain(text).replace(/<(?!=)/g, "‹") }], isError: true };
  }
}
