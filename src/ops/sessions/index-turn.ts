import type { Indexable, Role } from "../../base/passage";
import { type Redacted, reshape } from "../../base/redacted";
import type { Session, Turn } from "../../base/turn";

const COMMAND_CHARS = 300;

/** What search should find of a turn. */
export function indexableOf(session: Session, turnId: number, turn: Turn<Redacted>): Indexable | undefined {
  const found = roleAndText(turn);
  if (!found?.[1].trim()) return undefined;
  const shelf = { kind: "sessions", ownerId: session.projectRowId } as const;
  return { shelf, sourceId: session.rowId, turnId, atMs: turn.atMs, role: found[0], text: found[1] };
}

function roleAndText({
  kind,
  text,
  detail = "" as Redacted,
  outcome,
}: Turn<Redacted>): [Role, Redacted] | undefined {
  switch (kind) {
    case "prompt":
      return [kind, detail ? reshape(text, (answer) => `${detail}\n${answer}`) : text];
    case "reply":
    case "plan":
    case "summary":
    case "report":
      return [kind, text];
    case "commit":
      return [kind, reshape(text, (subject) => `${detail} ${subject}`.trim())];
    case "edit":
      return ["command", reshape(text, (path) => `Edited ${path}`)];
    case "command": {
      const command = reshape(text, (whole) => `$ ${whole.slice(0, COMMAND_CHARS)}`.toWellFormed());
      return outcome === "failed"
        ? ["error", reshape(command, (line) => `${line}\n${detail}`)]
        : [kind, command];
    }
    default:
      return undefined;
  }
}
