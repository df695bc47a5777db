import { REDACTION_VERSION } from "../../base/redacted";
import type { Settings } from "../../base/setting-keys";

/** Raise it when notes are read or cut in another way, so that they are indexed again. */
const READING_VERSION = 1;

/** Stands for all that decides how a file becomes stored text. A hash, because a pattern may spell a secret. */
export function rulesStamp(settings: Settings): string {
  return Bun.hash([READING_VERSION, REDACTION_VERSION, ...settings["privacy.patterns"]].join("\0")).toString(
    36,
  );
}
