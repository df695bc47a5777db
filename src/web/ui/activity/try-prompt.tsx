import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { counted } from "../../../base/wording";
import { useLoad } from "../frame/loading";
import { Await } from "../parts/states";
import { WithCode } from "../parts/text";
import { ActivityPage } from "./injections";

const PAUSE_MS = 300;

export function TryPrompt(): VNode {
  const [prompt, setPrompt] = useState("");
  const answer = useLoad("POST /why", prompt.trim() ? { prompt } : undefined, { delayMs: PAUSE_MS });
  return (
    <ActivityPage>
      <label class="field">
        <span>Prompt</span>
        <textarea
          rows={3}
          placeholder="Type what you would ask your agent"
          value={prompt}
          onInput={(event) => setPrompt(event.currentTarget.value)}
        />
        <small>It is taken as the first of a new session. Nothing is stored.</small>
      </label>
      {prompt.trim() && (
        <Await loaded={answer}>
          {({ text, tokens, reason }) => (
            <section class="card">
              <header class="card-head">
                <strong>
                  {text ? `About ${counted(tokens, "token")} would be injected` : "Nothing would be injected"}
                </strong>
                <span class="hint">
                  Why: <WithCode text={reason} />
                </span>
              </header>
              {text && <pre class="verbatim">{text}</pre>}
            </section>
          )}
        </Await>
      )}
    </ActivityPage>
  );
}
