/** What Codex's items amount to. An item is one finished thing: a message, a command, a patch. */
import type { Outcome } from "../../base/turn";
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { commandSteps, type Step } from "../steps";
import { typedPart } from "./hooks";

const SUMMARY_OPENING = "Another language model started to solve this problem";
const SHELL_FLAG = /^(?:-l?c|-Command|\/c)$/i;
const OUTCOMES = new Map<unknown, Outcome>([
  ["completed", "ok"],
  ["failed", "failed"],
  ["declined", "refused"],
]);

/** Transcripts whose `history_mode` is not `paginated` have an event of its own for each kind of item. */
export function itemOf(event: Fields): Fields | undefined {
  switch (event.type) {
    case "item_completed":
      return fieldsOf(event.item);
    case "user_message":
      return { type: "UserMessage", content: [{ text: event.message }] };
    case "agent_message":
      return { type: "AgentMessage", content: [{ text: event.message }] };
    case "patch_apply_end":
      return {
        ...event,
        type: "FileChange",
        id: event.call_id,
        status: event.success ? "completed" : "failed",
      };
    case "entered_review_mode":
      return { ...event, type: "EnteredReviewMode" };
    case "exited_review_mode":
      return { type: "ExitedReviewMode" };
    default:
      return undefined;
  }
}

/** MCP calls are left out, so the replies of our own server are never stored. */
export function itemSteps(item: Fields): Step[] {
  switch (item.type) {
    case "UserMessage":
      return said("prompt", typedPart(textsOf(item.content)));
    case "AgentMessage":
      return said("reply", textsOf(item.content));
    case "Plan":
      return said("plan", textOf(item.text));
    case "EnteredReviewMode":
      return said("prompt", `/review ${textOf(item.user_facing_hint)}`);
    case "CommandExecution":
      return commandSteps(
        commandLine(item.command),
        textOf(item.aggregated_output),
        OUTCOMES.get(item.status),
      );
    case "FileChange":
      if (item.status !== "completed") return [];
      return Object.entries(fieldsOf(item.changes)).flatMap(([path, change]) =>
        said("edit", textOf(fieldsOf(change).move_path) || path),
      );
    case "CollabAgentToolCall":
      return item.tool === "wait" ? reportSteps(item.agents_states) : [];
    default:
      return [];
  }
}

export function said(kind: Step["kind"], text: string): Step[] {
  return text.trim() ? [{ kind, text: text.trim() }] : [];
}

/** Empty when the provider compacted the conversation itself, because it keeps the summary encrypted. */
export function summarySteps(message: string): Step[] {
  return said("summary", message.startsWith(SUMMARY_OPENING) ? message.replace(/.*/, "") : message);
}

/** `states` holds the state of each subagent that was waited for. */
export function reportSteps(states: unknown): Step[] {
  return Object.values(fieldsOf(states)).flatMap((state) =>
    said("report", textOf(fieldsOf(state).completed)),
  );
}

export function textsOf(content: unknown): string {
  if (typeof content === "string") return content;
  return listOf(content)
    .map(({ text }) => textOf(text))
    .filter(Boolean)
    .join("\n");
}

/** The line that a shell was given, or else the words of the command. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command);
  const words = command.map(textOf);
  return words.length <= 4 && SHELL_FLAG.test(words.at(-2) ?? "") ? words.at(-1)! : words.join(" ");
}
