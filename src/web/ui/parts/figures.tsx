import type { VNode } from "preact";

export function Figures({ figures }: { figures: Record<string, string> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div class="card">
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
