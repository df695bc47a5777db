/** Reads the `history.md` that recall writes. */
import type { Turn, TurnKind } from "../base/turn";

const SESSION = /^## Session ([\w-]{1,40}) — (\d{4}-\d\d-\d\d) (\d\d:\d\d)\s*$/;
const SPEAKER = /^\*\*(You|Claude):\*\* ?/;
const TOOL_CALL = /^ {2}- `([\w.-]+)(?:: (.*))?`\s*$/;

const TOOL_KINDS = new Map<string, TurnKind>([
  ["Bash", "command"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["Write", "edit"],
  ["NotebookEdit", "edit"],
]);

/** Text that the client put in the user's mouth. */
const CLIENT_MADE =
  /^(?:\[Request interrupted|<(?:command-|local-command|task-notification|system-reminder|bash-))/;

/** The turns of each session, by the start of its id, which is all that the file has. */
export function parseRecallHistory(text: string): Map<string, Turn[]> {
  const sessions = new Map<string, Turn[]>();
  let turns: Turn[] | undefined;
  let startMs = 0;
  let spoken: Turn | undefined;
  // Only a session's start is dated, so its turns are set a millisecond apart.
  const add = (kind: TurnKind, said: string): Turn | undefined =>
    turns?.[turns.push({ key: "", kind, text: said, atMs: startMs + turns.length }) - 1];

  for (const line of text.split(/\r\n?|\n/)) {
    const [, id, day, time] = SESSION.exec(line) ?? [];
    const [label, speaker] = SPEAKER.exec(line) ?? [];
    const [, tool, detail] = TOOL_CALL.exec(line) ?? [];
    if (id && !Number.isNaN(Date.parse(`${day}T${time}`))) {
      startMs = Date.parse(`${day}T${time}`);
      turns = sessions.get(id) ?? [];
      sessions.set(id, turns);
      spoken = undefined;
    } else if (label) spoken = add(speaker === "You" ? "prompt" : "reply", line.slice(label.length));
    else if (tool) {
      if (detail && TOOL_KINDS.has(tool)) add(TOOL_KINDS.get(tool)!, detail);
    } else if (spoken) spoken.text += `\n${line}`;
  }
  return new Map([...sessions].map(([id, all]) => [id, keyed(id, all)]));
}

/** recall can write a stretch twice. A turn is known by its words and those before it, so a copy is stored once. */
function keyed(sessionId: string, turns: readonly Turn[]): Turn[] {
  return turns
    .map((turn) => ({ ...turn, text: turn.text.trim() }))
    .filter(({ kind, text }) => text && !(kind === "prompt" && CLIENT_MADE.test(text)))
    .map((turn, at, kept) => {
      const hash = Bun.hash(`${kept[at - 1]?.text}\0${turn.kind}\0${turn.text}`).toString(36);
      return { ...turn, key: `recall:${sessionId}:${hash}` };
    });
}
