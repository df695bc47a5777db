import { type Change, diffLines, diffWordsWithSpace } from "diff";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

export interface Text {
  title: string;
  content: string;
  tags: string[];
  aliases: string[];
}

/** Long texts that have little in common would hold the page up. */
const PATIENCE = { timeout: 150 };
const CONTEXT_CHARS = 160;

/** With `side`, it shows one of the two texts, and marks what only that one has. */
export function TextDiff({ from, to, side }: { from: Text; to: Text; side?: "from" | "to" }): VNode {
  const listed = (label: string, list: "tags" | "aliases"): VNode | false =>
    from[list].length + to[list].length > 0 && (
      <p class="diff-names">
        <span>{label}</span>
        <Diff from={from[list].join(", ")} to={to[list].join(", ")} side={side} />
      </p>
    );
  return (
    <div class="diff">
      <h3>
        <Diff from={from.title} to={to.title} side={side} />
      </h3>
      <p class="as-typed">
        <Diff from={from.content} to={to.content} side={side} />
      </p>
      {listed("Tags", "tags")}
      {listed("Aliases", "aliases")}
    </div>
  );
}

function Diff({ from, to, side }: { from: string; to: string; side?: "from" | "to" }): VNode {
  const parts = useMemo(() => compare(from, to), [from, to]);
  return (
    <>
      {parts.map(({ value, added, removed }) => {
        if (added) return side !== "from" && <ins>{value}</ins>;
        if (removed) return side !== "to" && <del>{value}</del>;
        return parts.length > 1 ? <Unchanged text={value!} /> : value;
      })}
    </>
  );
}

/** A long stretch is folded, so that the changes around it are seen together. */
function Unchanged({ text }: { text: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || text.length < 4 * CONTEXT_CHARS) return <>{text}</>;
  return (
    <>
      {text.slice(0, CONTEXT_CHARS).replace(/\s+\S*$/, "")}
      <button type="button" class="text-button unchanged" onClick={() => setOpen(true)}>
        Show the unchanged text
      </button>
      {text.slice(-CONTEXT_CHARS).replace(/^\S*\s+/, "")}
    </>
  );
}

function compare(from: string, to: string): Partial<Change>[] {
  const wholly = [
    { value: from, removed: true },
    { value: to, added: true },
  ];
  return diffWordsWithSpace(from, to, PATIENCE) ?? diffLines(from, to, PATIENCE) ?? wholly;
}
