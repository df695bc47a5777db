/**
 * Splices values into and out of JSON with comments. jsonc-parser's own `modify` reformats the lines beside
 * a change; here every other byte stays, and removing what was added gives the text back.
 */
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** Throws a SyntaxError that names the line. */
export function parseJsonTree(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
    throw new SyntaxError(`line ${line}: ${cause.toLowerCase()}`);
  }
  if (root?.type !== "object") throw new SyntaxError("it does not hold an object");
  return root;
}

/** Of two equal keys the last counts, as it does for the agents. */
export function nodeAt(root: Node, path: readonly string[]): Node | undefined {
  let node: Node | undefined = root;
  for (const key of path) {
    if (node?.type !== "object") return undefined;
    node = node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

const endOf = (node: Node): number => node.offset + node.length;

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function replaceSource(text: string, node: Node, source: string): string {
  return text.slice(0, node.offset) + source + text.slice(endOf(node));
}

export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return replaceSource(text, node, render(text, value, indentAt(text, node.offset)));
}

/** Where the comma that follows a member is, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const trivia = /\s+|\/\/.*|\/\*[^]*?\*\//y;
  let offset = (trivia.lastIndex = endOf(member));
  while (trivia.test(text)) offset = trivia.lastIndex;
  return text[offset] === "," ? offset : undefined;
}

/** Adds a last item to an array, or with `key` a last property to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const eol = lineEnding(text);
  const last = container.children?.at(-1);

  if (!last) {
    const outer = indentAt(text, container.offset);
    const indent = outer + indentUnit(text);
    const closing = sourceOf(text, container).includes("\n") ? "" : eol + outer;
    const inside = container.offset + 1;
    return (
      text.slice(0, inside) +
      eol +
      indent +
      label +
      render(text, value, indent) +
      closing +
      text.slice(inside)
    );
  }

  const indent = indentAt(text, last.offset);
  const hasOwnLine = text[last.offset - indent.length - 1] === "\n";
  const member = hasOwnLine
    ? eol + indent + label + render(text, value, indent)
    : ` ${label}${JSON.stringify(value)}`;
  const comma = commaAfter(text, last);
  const after = comma === undefined ? endOf(last) : comma + 1;
  // A comment at the end of the line stays with the member that it speaks of.
  const comment = (hasOwnLine && /^[ \t]*\/\/.*/.exec(text.slice(after))?.[0]) || "";
  const added = comma === undefined ? `,${comment}${member}` : `${comment}${member},`;
  return text.slice(0, after) + added + text.slice(after + comment.length);
}

/** Removes an array's item, or the property whose value `node` is. */
export function remove(text: string, node: Node): string {
  const member = node.parent?.type === "property" ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const previousComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  const without = (start: number, end: number, comma?: number): string =>
    comma === undefined ? text.slice(start, end) : text.slice(start, comma) + text.slice(comma + 1, end);

  const before = without(0, member.offset, previousComma);
  const after = without(endOf(member), text.length, ownComma);
  const gap = text.slice(previous ? endOf(previous) : member.parent?.offset, member.offset);
  // A line comment must still be followed by the end of its line.
  const needsBreak = /\/\/.*\r?\n\s*$/.test(gap) && !/^[ \t]*\r?\n/.test(after);
  return (needsBreak ? before : before.trimEnd()) + after;
}
