/** Tests a connection as the agent uses it: by running what its settings name, against a scratch store. */
import { existsSync } from "node:fs";

import { errorMessage } from "../../../base/errors";
import type { Paths } from "../../../base/paths";
import { BUILD } from "../../../base/version";
import { oneLine } from "../../../base/wording";
import type { ConnectionState } from "../connection-state";
import { isWrite } from "../connections";
import { type HookCommand, ourHooksIn } from "../hook-command";
import { SAMPLE_SESSIONS } from "../sample/sessions";
import { storeSampleSessions } from "../sample/store-sessions";
import { type ScratchStore, scratchStore } from "../scratch-store";
import { ownCopyBuild, ownCopyPath, placeBinary, stableBinary } from "../stable-binary";
import { type Examination, fault, type Finding, ok, repaired, warning } from "./check";

const RUN_TIMEOUT_MS = 15_000;

export async function checkAgent(
  paths: Paths,
  connection: ConnectionState,
  { repair }: Examination,
): Promise<Finding> {
  const { agent, binary, configFolder, obstacle, plan, state } = connection;
  const install = `Run \`keepsake install ${agent.name}\`.`;
  if (obstacle) return fault(obstacle.finding, obstacle.remedy);
  if (state === "plugin") return ok(`Connected by the plugin in ${configFolder}.`);
  if (!plan) return warning(`Found in ${configFolder}, and not connected.`, install);
  if (state === "incomplete") {
    const details = plan.changes
      .filter(isWrite)
      .map(({ file, purposes }) => `${file}: ${purposes.join(", ")}`);
    return { ...fault("Entries are missing or out of date.", install), details };
  }

  const isGone = !existsSync(binary);
  if (isGone && !(repair && binary === stableBinary(paths)))
    return fault(`Its hooks run ${binary}, which is gone.`, install);
  if (isGone) placeBinary(paths);
  using scratch = scratchStore();
  const [hook] = ourHooksIn(plan.edits);
  const failure =
    (hook && (await tryStartHook(scratch, agent.name, hook))) ?? (await tryServer(scratch, binary));
  if (failure) return fault(failure, install);

  if (isGone) return repaired(`${binary} was gone, and has been put back.`);
  if (binary === ownCopyPath(paths) && ![BUILD, undefined].includes(ownCopyBuild(paths))) {
    return warning(`Its hooks run ${binary}, which is another build than this one.`, install);
  }
  const tested = hook ? "The start hook and the MCP server answer" : "The MCP server answers";
  return ok(`Connected in ${configFolder}. ${tested}.`);
}

function commandLine({ command, args }: HookCommand): string[] {
  if (args) return [command, ...args];
  if (process.platform !== "win32") return ["sh", "-c", command];
  return command.startsWith("& ")
    ? ["powershell", "-NoProfile", "-Command", command]
    : ["cmd", "/c", command];
}

function start<Input extends Blob | "pipe">(
  scratch: ScratchStore,
  command: string[],
  input: Input,
): Bun.Subprocess<Input, "pipe", "pipe"> {
  return Bun.spawn(command, {
    cwd: scratch.folder,
    env: { ...process.env, ...scratch.env },
    stdio: [input, "pipe", "pipe"],
    timeout: RUN_TIMEOUT_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
}

/** Says what went wrong, or nothing when the hook brought up the last stored session. */
async function tryStartHook(
  scratch: ScratchStore,
  agentName: string,
  hook: HookCommand,
): Promise<string | undefined> {
  {
    using app = scratch.open({ cwd: scratch.folder });
    storeSampleSessions(app, agentName);
  }
  const payload = {
    session_id: crypto.randomUUID(),
    cwd: scratch.folder,
    hook_event_name: "SessionStart",
    source: "startup",
  };
  try {
    const child = start(scratch, commandLine(hook), new Blob([JSON.stringify(payload)]));
    const [output, errors, code] = await Promise.all([
      new Response(child.stdout).text(),
      new Response(child.stderr).text(),
      child.exited,
    ]);
    if (code === 0 && output.includes(SAMPLE_SESSIONS.at(-1)!.id.slice(0, 8))) return undefined;
    return `The start hook did not bring up a test session (exit ${code}). ${oneLine(errors || output, 200)}`.trim();
  } catch (error) {
    return `The start hook cannot be run: ${errorMessage(error)}`;
  }
}

async function tryServer(scratch: ScratchStore, binary: string): Promise<string | undefined> {
  const params = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "doctor", version: "1" },
  };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
  try {
    await using server = start(scratch, [binary, "mcp"], "pipe");
    server.stdin.write(`${request}\n`);
    await server.stdin.flush();
    const { value } = await server.stdout.getReader().read();
    return Buffer.from(value ?? []).includes('"result"') ? undefined : "The MCP server does not answer.";
  } catch (error) {
    return `The MCP server cannot be run: ${errorMessage(error)}`;
  }
}
