import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import { counted } from "../../../base/wording";
import { useTask } from "../frame/actions";
import { call, type Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { Figures } from "../parts/figures";
import { Icon } from "../parts/icon";
import { Problem, Skeleton } from "../parts/states";
import { formatNumber, When, WithCode } from "../parts/text";
import { ActivityPage } from "./injections";

type Checks = NonNullable<Reply<"GET /health">["checks"]>;

const POLL_MS = 400;
const DETAILS_SHOWN = 10;

export function Health(): VNode {
  const totals = useLoad("GET /totals", {}).data;
  const [health, setHealth] = useState<Reply<"GET /health">>();
  const task = useTask();
  const ask = (name: "GET /health" | "POST /health"): Promise<void> =>
    task.run(async () => setHealth(await call(name, {})));
  useEffect(() => void ask("POST /health"), []);
  useEffect(() => {
    const timer = health?.isRunning ? setTimeout(ask, POLL_MS, "GET /health") : undefined;
    return () => clearTimeout(timer);
  }, [health]);
  const isChecking = !task.error && (health?.isRunning ?? true);
  return (
    <ActivityPage>
      {totals && <Figures figures={figuresOf(totals)} />}
      <Problem error={task.error} />
      <section class="card" aria-label="Checks">
        <header class="card-head">
          <strong role="status">
            {isChecking ? "Checking…" : health?.checks && verdictOn(health.checks)}
          </strong>
          <span class="count">{health?.atMs && <When atMs={health.atMs} />}</span>
          <button class="button" disabled={isChecking} onClick={() => ask("POST /health")}>
            Check again
          </button>
        </header>
        {health?.checks?.map((check) => <Check check={check} />) ??
          (isChecking && (
            <div class="padded">
              <Skeleton />
            </div>
          ))}
      </section>
      <p class="hint">
        Nothing is repaired from here. <code>keepsake doctor</code> does that.
      </p>
    </ActivityPage>
  );
}

function figuresOf(store: Reply<"GET /totals">): Record<string, string> {
  return {
    "Sessions stored": formatNumber(store.sessions),
    Memories: formatNumber(store.memories),
    Notes: formatNumber(store.notes),
    "On disk": `${formatNumber(Math.max(1, store.sizeBytes / 1e6))} MB`,
  };
}

function verdictOn(checks: Checks): string {
  const faults = checks.filter(({ outcome }) => outcome === "fault").length;
  return faults > 0 ? `${counted(faults, "fault")} to mend` : "keepsake is working";
}

function Check({
  check: { subject, outcome, finding, remedy, details = [] },
}: {
  check: Checks[number];
}): VNode {
  const isWell = outcome === "ok" || outcome === "repaired";
  return (
    <div class="check">
      <span class="badge" data-tone={isWell ? "ok" : outcome}>
        <Icon name={isWell ? "check" : "warning"} />
        {outcome}
      </span>
      <strong>{subject}</strong>
      <div>
        <p>
          <WithCode text={finding} />
        </p>
        {details.slice(0, DETAILS_SHOWN).map((detail) => (
          <p class="hint">{detail}</p>
        ))}
        {remedy && (
          <p class="hint">
            <WithCode text={remedy} />
          </p>
        )}
      </div>
    </div>
  );
}
