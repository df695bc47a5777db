export interface FrontMatter {
  /** `invalid` is a block that is not YAML. Its `key: value` lines are still read, as text. */
  status: "none" | "valid" | "invalid";
  fields: Record<string, unknown>;
  /** The rest, with `\n` line ends and no byte-order mark. */
  body: string;
  /** The line of the file that the body starts on, from 1. */
  bodyLine: number;
}

export function splitFrontMatter(saved: string): FrontMatter {
  const text = saved.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const none: FrontMatter = { status: "none", fields: {}, body: text, bodyLine: 1 };
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0];
  if (!opening) return none;
  const rest = text.slice(opening.length);
  const closing = /^(?:---|\.\.\.)[ \t]*(?:\n|$)/m.exec(rest);
  if (!closing) return none;

  const block = rest.slice(0, closing.index);
  const parsed = parseYaml(block);
  const fields = parsed ?? readLoosely(block);
  // Two rules with prose between them are part of the text.
  if (block.trim() !== "" && Object.keys(fields).length === 0) return none;
  const body = rest.slice(closing.index + closing[0].length);
  const bodyLine = text.slice(0, text.length - body.length).split("\n").length;
  return { status: parsed ? "valid" : "invalid", fields, body, bodyLine };
}

function parseYaml(block: string): Record<string, unknown> | undefined {
  try {
    const value = Bun.YAML.parse(block) ?? {};
    return typeof value === "object" && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}

/** Reads each top-level field alone, so that one bad line spoils no other. */
function readLoosely(block: string): Record<string, unknown> {
  const entries = block.split(/\n(?=[\w-]+:)/).flatMap((field): [string, unknown][] => {
    const [, key, value] = /^([\w-]+):(.*)$/s.exec(field) ?? [];
    if (key === undefined || value === undefined) return [];
    return [
      [
        key,
        parseYaml(field)?.[key] ??
          value
            .trim()
            .replace(/\s+/g, " ")
            .replace(/^"(.*)"$/, "$1"),
      ],
    ];
  });
  return Object.fromEntries(entries);
}
