/** Gemini CLI, and our plugin for OpenCode, put injected text in these tags within prompts and tool results. */

const OPENING = "<hook_context>";
const CLOSING = "</hook_context>";

export function withoutHookContext(text: string): string {
  const [said = "", ...injections] = text.split(OPENING);
  const rests = injections.map((injection) => {
    const end = injection.lastIndexOf(CLOSING);
    return end < 0 ? OPENING + injection : injection.slice(end + CLOSING.length);
  });
  return (said + rests.join("")).trim();
}
