import type { VNode } from "preact";
import { useId } from "preact/hooks";

import { LIMITS } from "../../../base/limits";
import { distinctNames } from "../../../base/memory";
import { Icon } from "../parts/icon";

interface NamesProps {
  label: string;
  hint: string;
  names: string[];
  offered?: string[];
  onChange(names: string[]): void;
}

/** Tags or aliases. Enter, or leaving the field, adds what was typed. */
export function NamesField({ label, hint, names, offered = [], onChange }: NamesProps): VNode {
  const id = useId();
  function add(field: HTMLInputElement): void {
    if (field.value.trim()) onChange(distinctNames([...names, field.value.trim()]));
    field.value = "";
  }
  function onKeyDown(event: KeyboardEvent): void {
    const field = event.target as HTMLInputElement;
    if (event.isComposing) return;
    if (event.key === "Backspace" && !field.value) onChange(names.slice(0, -1));
    if (event.key !== "Enter") return;
    event.preventDefault();
    add(field);
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="names">
        {names.map((name) => (
          <span class="tag" key={name}>
            {name}
            <button
              type="button"
              aria-label={`Remove ${name}`}
              onClick={() => onChange(names.filter((each) => each !== name))}
            >
              <Icon name="close" />
            </button>
          </span>
        ))}
        <input
          key="typed"
          id={id}
          list={`${id}-offered`}
          autocomplete="off"
          maxLength={LIMITS.titleChars}
          placeholder="Type and press Enter"
          onKeyDown={onKeyDown}
          onBlur={(event) => add(event.currentTarget)}
        />
        <datalist id={`${id}-offered`}>
          {offered.map((name) => (
            <option value={name} />
          ))}
        </datalist>
      </div>
      <small>{hint}</small>
    </div>
  );
}
