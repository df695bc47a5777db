/** Literals passed to a function that is named after a secret, such as `setPassword("…")` or `.apiKey("…")`. */
import { isSecretText } from "./assignments";
import { suspect } from "./names";
import type { Rule, Span } from "./spans";

/** After any other verb, such as `get` or `reset`, the argument says whose secret it is. */
const TAKES_A_SECRET =
  /^(?:set|with|use|change|update|hash|check|verify|validate|encrypt|encode)?_?((?:new|api|access|auth|bearer|refresh|session|client|secret|private|admin|user|db)?_?(?:access_?)?(?:pass(?:word|wd|phrase)|key|token|secret))$/i;
const MAX_NAME_CHARS = 40;
const MAX_ARGUMENTS = 3;

export const calls: Rule = {
  cues: ["password(", "passwd(", "passphrase(", "key(", "token(", "secret("],
  find(text) {
    const spans: Span[] = [];
    const argument =
      /(?:\s|\\n){0,40}(?:(\\{0,3}["'`])([^\n]{0,400}?)(?<!\\)\1|[\w$.]{1,60})(?:\s|\\n){0,40}([,)])/dy;
    for (const { 0: ending, index } of text.matchAll(/(?:pass(?:word|wd|phrase)|key|token|secret)\(/gi)) {
      argument.lastIndex = index + ending.length;
      const called = text.slice(Math.max(0, index - MAX_NAME_CHARS), argument.lastIndex - 1);
      const name = TAKES_A_SECRET.exec(called.split(/\\n|\W/).at(-1)!)?.[1];
      const suspicion = name && suspect(name);
      for (let count = 0; suspicion && count < MAX_ARGUMENTS; count++) {
        const found = argument.exec(text);
        const value = found?.[2];
        if (value && isSecretText(value, { name, suspicion })) spans.push(found.indices![2]!);
        if (found?.[3] !== ",") break;
      }
    }
    return spans;
  },
};
