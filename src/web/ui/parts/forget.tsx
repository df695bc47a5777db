import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { counted } from "../../../base/wording";
import { announce, useTask } from "../frame/actions";
import { call, type Reply } from "../frame/api";
import { reload, useLoad } from "../frame/loading";
import { go, href } from "../frame/router";
import { Dialog } from "./dialog";
import { Icon } from "./icon";
import { Await, Problem } from "./states";

interface ForgetProps {
  id: string;
  verb: "Forget" | "Delete";
  what: "session" | "memory";
  /** Where to go once it is gone. */
  listPath: string;
}

export function ForgetButton(props: ForgetProps): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button class="button" data-tone="fault" onClick={() => setAsking(true)}>
        <Icon name="trash" />
        {props.verb}
      </button>
      {isAsking && <ForgetDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

function ForgetDialog({ id, verb, what, listPath, onClose }: ForgetProps & { onClose: () => void }): VNode {
  const plan = useLoad("GET /forget", { ids: [id] });
  const task = useTask();
  async function erase(): Promise<void> {
    const { notCleared } = await call("POST /forget", { ids: [id] });
    if (notCleared.length > 0)
      alert(`These files were not cleared, and may still hold it:\n\n${notCleared.join("\n")}`);
    announce(`The ${what} is erased.`);
    go(href(listPath), "replace");
    reload();
  }
  return (
    <Dialog title={`${verb} this ${what}?`} onClose={onClose}>
      <Await loaded={plan}>
        {(data) => (
          <ul class="plan">
            {describe(data).map((line) => (
              <li>{line}</li>
            ))}
          </ul>
        )}
      </Await>
      <p>
        It goes from the index and the backups too, and cannot be brought back.
        {what === "session"
          ? " The agent's own transcript stays, and is not read again."
          : " To only hide it, archive it instead."}
      </p>
      <Problem error={task.error} />
      <div class="actions">
        <button class="button" onClick={onClose}>
          Cancel
        </button>
        <button
          class="button primary"
          data-tone="fault"
          disabled={!plan.data || task.isBusy}
          onClick={() => task.run(erase)}
        >
          {task.isBusy ? "Erasing…" : `${verb} for good`}
        </button>
      </div>
    </Dialog>
  );
}

function describe({ sessions, memories }: Reply<"GET /forget">): string[] {
  return [
    ...sessions.map(
      ({ title, lost, whole }) =>
        `${whole ? "All " : ""}${counted(lost, "turn")} of “${title ?? "an untitled session"}”`,
    ),
    ...memories.map(
      ({ title, team }) =>
        `Every version of “${title}”${team ? ". The team's file stays, unless you stop sharing it first" : ""}`,
    ),
  ];
}
