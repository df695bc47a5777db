declare const brand: unique symbol;

/** Text whose secrets are masked. The store accepts nothing else, so skipping redaction is a type error. */
export type Redacted = string & { readonly [brand]: true };

export type Redact = (text: string) => Redacted;

/** Applies a cut or a rearrangement, which cannot bring a masked secret back. */
export function reshape(text: Redacted, change: (text: string) => string): Redacted {
  return change(text) as Redacted;
}

/** Raise it when a rule in `redact/` changes, so that what is already stored is redacted again. */
export const REDACTION_VERSION = 1;
