// The official client, talking to the binary.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { BINARY, type Home } from "./home";

/** The server of a home's project, started as that home's commands are. */
export function connect(home: Home, env: Record<string, string> = {}) {
  return connectMcp(BINARY, home.project, { ...home.env, ...env }, home.launcher);
}

export async function connectMcp(
  binary: string,
  cwd: string,
  env: Record<string, string>,
  launcher: string[] = [],
) {
  const [command, ...args] = [...launcher, binary, "mcp"];
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({ command, args, cwd, env });
  await client.connect(transport);

  async function attempt(name: string, input: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: input });
    return { text: (result.content as { text: string }[])[0]!.text, isError: Boolean(result.isError) };
  }

  return {
    client,
    pid: transport.pid!,
    attempt,
    /** The reply of a call that must succeed. */
    async call(name: string, input?: Record<string, unknown>) {
      const { text, isError } = await attempt(name, input);
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    /** The reply of a call that must fail. */
    async refusal(name: string, input?: Record<string, unknown>) {
      const { text, isError } = await attempt(name, input);
      if (!isError) throw new Error(`${name} succeeded: ${text}`);
      return text;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
