/** A key presses whatever on the screen carries it as `data-key`. */

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import { Dialog } from "../parts/dialog";
import { go, href } from "./router";
import { SECTIONS, showsShortcuts } from "./sidebar";

const KEYS: [keys: string[], does: string][] = [
  [["/"], "Search"],
  ...SECTIONS.slice(1).map(({ name }, at): [string[], string] => [[String(at + 2)], name]),
  [["j", "k"], "Next and previous in a list"],
  [["n"], "New memory"],
  [["e"], "Edit this memory"],
  [["Ctrl", "Enter"], "Save"],
  [["u"], "Undo, while it is offered"],
  [["+", "-", "0"], "Zoom and fit the graph"],
  [["Esc"], "Leave a field or dialog"],
];

export function Shortcuts(): VNode | null {
  useEffect(() => addEventListener("keydown", onKey), []);
  if (!showsShortcuts.use()) return null;
  return (
    <Dialog title="Keyboard shortcuts" onClose={() => showsShortcuts.set(false)}>
      <dl class="keys">
        {KEYS.map(([keys, does]) => (
          <div>
            <dt>{does}</dt>
            <dd>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

function onKey(event: KeyboardEvent): void {
  if (event.metaKey || event.ctrlKey || event.altKey || event.isComposing || event.defaultPrevented) return;
  const press = actionOf(event.key, event.target as HTMLElement);
  if (!press) return;
  event.preventDefault();
  press();
}

function actionOf(key: string, target: HTMLElement): (() => void) | undefined {
  const dialog = document.querySelector<HTMLElement>("dialog[open]");
  const step = (by: number) => () => moveInList(dialog ?? document.body, by);
  if (target.matches(".row, [type=search]") && key === "ArrowDown") return step(1);
  if (target.matches(".row") && key === "ArrowUp") return step(-1);
  if (dialog) return undefined;
  if (target.matches("input:not([type=checkbox]), textarea, select"))
    return key === "Escape" ? () => target.blur() : undefined;
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  if (key === "n") return () => go(href("/memories/new"));
  if (key === "/") return focusSearch;
  const pressed = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  return pressed ? () => pressed.click() : undefined;
}

function focusSearch(): void {
  const field = document.querySelector<HTMLInputElement>(".search-box input");
  if (field) field.select();
  else go(href("/"));
}

function moveInList(within: HTMLElement, by: number): void {
  const rows = [...within.querySelectorAll<HTMLElement>("a.row, button.row")];
  const next = rows.indexOf(document.activeElement as HTMLElement) + by;
  (next < 0 ? within.querySelector<HTMLElement>("[type=search]") : rows[next])?.focus();
}
