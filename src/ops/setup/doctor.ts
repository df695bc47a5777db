import { errorMessage } from "../../base/errors";
import { modelEmbedder } from "../../embed/embedder";
import { openApp } from "../app";
import { explain } from "../explain";
import { refreshTeam } from "../team/refresh";
import { teamStatus } from "../team/status";
import { checkAgent } from "./checks/agents";
import { checkCaptureIsOn, checkLog, checkTranscripts } from "./checks/capture";
import { type Check, type Examination, fault, type Finding } from "./checks/check";
import { checkDatabase } from "./checks/database";
import { checkKnowledge } from "./checks/knowledge";
import { checkDisk, checkGit, checkSettings } from "./checks/machine";
import { checkMeaning } from "./checks/meaning";
import { checkTeam } from "./checks/team";
import { checkWorker } from "./checks/worker";
import { connectionStates } from "./connection-state";
import { storePaths } from "./targets";

/**
 * Tests the chain from the disk up, and leaves out what rests on a link that is broken. It opens the store
 * itself, because that may be the very thing that fails.
 */
export async function doctor(cwd: string, examination: Examination): Promise<Check[]> {
  const checks: Check[] = [];
  async function passes(subject: string, check: () => Finding | Promise<Finding>): Promise<boolean> {
    const finding = await Promise.try(check).catch(asFault);
    checks.push({ subject, ...finding });
    return finding.outcome !== "fault";
  }

  if (!(await passes("Settings", () => checkSettings(cwd)))) return checks;
  const paths = storePaths(cwd);
  const isWritable = await passes("Disk", () => checkDisk(paths, examination));
  // A hung worker may be what holds the database locked.
  if (isWritable) await passes("Worker", () => checkWorker(paths, examination));
  if (isWritable && (await passes("Database", () => checkDatabase(paths, examination)))) {
    using app = openApp({ cwd, embedder: modelEmbedder });
    await passes("Capture", () => checkCaptureIsOn(app));
    await passes("Transcripts", () => checkTranscripts(app, examination));
    await passes("Knowledge", () => checkKnowledge(app));
    if (refreshTeam(app)) await passes("Team", () => checkTeam(teamStatus(app)));
    await passes("Meaning", () => checkMeaning(app, examination));
  }

  const connections = await connectionStates(paths);
  for (const connection of connections) {
    await passes(connection.agent.label, () => checkAgent(paths, connection, examination));
  }
  if (connections.every(({ state }) => state === "not connected")) {
    await passes("Agents", () => fault("No agent is connected.", "Run `keepsake install`."));
  }
  await passes("Git", () => checkGit(paths));
  await passes("Log", () => checkLog(paths));
  return checks;
}

function asFault(error: unknown): Finding {
  const known = explain(error);
  if (!known) return fault(errorMessage(error), "This is a bug in keepsake. Please report it.");
  return fault(known.message, known.remedy);
}
