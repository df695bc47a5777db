import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside any view, and redraws the views that use it. */
export class Shared<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }

  use(): Value {
    const [, redraw] = useState(this.value);
    useLayoutEffect(() => {
      redraw(this.value);
      this.listeners.add(redraw);
      return () => void this.listeners.delete(redraw);
    }, []);
    return this.value;
  }
}
