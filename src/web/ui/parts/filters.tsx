/** Controls whose value lives in the address. */

import type { VNode } from "preact";

import { param, setParams } from "../frame/router";
import { Icon } from "./icon";

export type Option = [value: string, label: string];

interface ChoiceProps {
  name: string;
  label: string;
  options: Option[];
}

/** The first option is the one that holds when the address says nothing. */
export function SelectFilter({ name, label, options }: ChoiceProps): VNode {
  const value = param(name) ?? "";
  const all: Option[] = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <select
      aria-label={label}
      value={value}
      data-set={value !== ""}
      onChange={(event) => setParams({ [name]: event.currentTarget.value })}
    >
      {all.map(([each, text]) => (
        <option value={each}>{text}</option>
      ))}
    </select>
  );
}

export function SegmentFilter({ name, label, options }: ChoiceProps): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([value, text]) => (
        <button aria-pressed={value === (param(name) ?? "")} onClick={() => setParams({ [name]: value })}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function TextFilter({ name, label }: { name: string; label: string }): VNode {
  return (
    <label class="text-filter">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={param(name) ?? ""}
        onInput={(event) => setParams({ [name]: event.currentTarget.value })}
      />
    </label>
  );
}

export function tagOptions(tags: readonly { tag: string; count: number }[] = []): Option[] {
  return [["", "Any tag"], ...tags.map(({ tag, count }): Option => [tag, `${tag} (${count})`])];
}
