/** Tells the user's words from the text that Claude Code puts in a user record. */
import { listOf, textOf } from "../fields";
import type { Step } from "../steps";

const PLAN_OPENING = "Implement the following plan:";
const PLAN_CLOSING = "If you need specific details from before exiting plan mode";
const SUMMARY_OPENING = "This session is being continued from a previous conversation";
const SUMMARY_CLOSING =
  /\n(?:If you need specific details from before compaction|Please continue the conversation from where|Continue the conversation from where)/;
const CLIENT_MADE =
  /^(?:<(?:local-command-|bash-(?:stdout|stderr|notification)|teammate-message|tick>)|\{"task_id":|Caveat: The messages below|\w+ hook feedback:|Operation stopped by hook|Unknown (?:slash command|skill):)/;
const CLIENT_BLOCK =
  /^[ \t]{0,20}<(system-reminder|ide_\w{1,30}|[\w-]{1,30}-hook|keepsake[\w-]{0,30})(?: [^>\n]{0,200})?>[^]*?(?:<\/\1>|$(?![^]))/gm;
const PASTE_TAG = /<\/?pasted_content(?: [^>\n]{0,80})?>/g;

/** The texts of a message's content, which is a string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return listOf(content).flatMap((block) => (block.type === "text" ? [textOf(block.text)] : []));
}

/** What lies between the first opening and the last closing of a tag. */
export function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : "";
}

export function withoutClientBlocks(text: string): string {
  return (text.includes("<") ? text.replace(CLIENT_BLOCK, "").replace(PASTE_TAG, "") : text).trim();
}

export function summaryStep(text: string): Step {
  const start = text.startsWith(SUMMARY_OPENING) ? text.indexOf("\n") + 1 : 0;
  const [summary = ""] = text.slice(start).split(SUMMARY_CLOSING, 1);
  return { kind: "summary", text: summary.trim() };
}

/** The blocks of one message make at most one prompt. */
export function userSteps(texts: readonly string[]): Step[] {
  const steps = texts.flatMap((text) => stepOf(withoutClientBlocks(text)) ?? []);
  const typed = steps.filter((step) => step.kind === "prompt").map((step) => step.text);
  const others = steps.filter((step) => step.kind !== "prompt");
  return typed.length > 0 ? [...others, { kind: "prompt", text: typed.join("\n\n") }] : others;
}

function stepOf(text: string): Step | undefined {
  if (!text || CLIENT_MADE.test(text)) return undefined;
  if (text.startsWith("[Request interrupted by user")) return { kind: "interrupt", text: "" };
  if (text.startsWith("<command-")) return slashCommandStep(text);
  if (text.startsWith("<task-notification>") || text.startsWith("<agent-notification>")) {
    const result = tagged(text, "result");
    return result
      ? { kind: "report", text: result, detail: tagged(text.slice(0, text.indexOf("<result>")), "summary") }
      : undefined;
  }
  if (text.startsWith(SUMMARY_OPENING)) return summaryStep(text);
  if (text.startsWith(PLAN_OPENING)) {
    const [plan = ""] = text.slice(PLAN_OPENING.length).split(PLAN_CLOSING, 1);
    return { kind: "plan", text: plan.trim(), outcome: "ok" };
  }
  return { kind: "prompt", text };
}

/** A command that only steers the client, such as /model, is written with its name first. */
function slashCommandStep(text: string): Step | undefined {
  const name = tagged(text, "command-name").replace(/^\//, "");
  const args = tagged(text, "command-args");
  const steersClient = text.startsWith("<command-name>") && !(args && /^(?:plan|goal)$|:/.test(name));
  if (!name || steersClient || /^(?:mcp__\w*)?keepsake/.test(name)) return undefined;
  return { kind: "prompt", text: `/${name} ${args}`.trim() };
}
